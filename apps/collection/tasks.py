"""Celery tasks. `gpufleet.celery` says which queue runs each."""

from celery import shared_task
from django.utils import timezone

from apps.activity import leases
from apps.collection.services import conditions, exporters, pod_logs, retention, schedule, scrapes, sync
from apps.incidents.tasks import review_cluster


@shared_task
def sweep() -> None:
    now, busy, expires = timezone.now(), leases.held_names(), schedule.MESSAGE_SECONDS
    for cluster_id in schedule.reviews(now, busy):
        review_cluster.apply_async((cluster_id,), expires=expires)
    for lane in schedule.log_lanes(now, busy):
        fetch_logs.apply_async(lane, expires=expires)
    for source_id in schedule.sources(now, busy):
        sync_source.apply_async((source_id,), expires=expires)
    for shard in schedule.shards(now):
        scrape.apply_async(shard, expires=expires)
    for cluster_id in schedule.discoveries(now):
        discover_exporters.apply_async((cluster_id,), expires=expires)
    for cluster_id in schedule.condition_checks(now):
        check_conditions.apply_async((cluster_id,), expires=expires)


@shared_task
def sync_source(source_id: int) -> None:
    sync.sync(source_id)


@shared_task
def scrape(cluster_id: int, exporter_ids: list[int]) -> None:
    scrapes.scrape(cluster_id, exporter_ids)


@shared_task
def fetch_logs(cluster_id: int, lane: int) -> None:
    pod_logs.fetch_due(cluster_id, lane)


@shared_task
def discover_exporters(cluster_id: int) -> None:
    exporters.discover(cluster_id)


@shared_task
def check_conditions(cluster_id: int) -> None:
    conditions.check(cluster_id)


@shared_task
def expire() -> None:
    retention.expire()
