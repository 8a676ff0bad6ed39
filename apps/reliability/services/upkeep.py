"""The periodic work behind the fleet's figures."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from apps.activity import leases
from apps.inventory.models import Cluster, Node
from apps.reliability.models import Round
from apps.reliability.services import cooling, measuring, rollouts, tallying

# A round costs something for each node however little is new, so large fleets have fewer.
LEAST_PAUSE, NODES_A_SECOND = timedelta(seconds=30), 7


def without_round() -> QuerySet[Cluster]:
    return Cluster.objects.filter(watched_since__isnull=False, round=None)


def due(field: str, now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(cluster__watched_since__isnull=False, **{f"{field}__lte": now})


def begin() -> None:
    Round.objects.bulk_create((Round(cluster=each) for each in without_round()), ignore_conflicts=True)


def keep_up(cluster_id: int) -> None:
    with leases.claim(f"reliability:{cluster_id}", seconds=60) as lease:
        if lease is None:
            return
        with lease.kept():
            round_, now = Round.objects.select_related("cluster").get(pk=cluster_id), timezone.now()
            nodes = Node.objects.with_gpus().filter(cluster=cluster_id).count()
            pause = max(LEAST_PAUSE, timedelta(seconds=nodes / NODES_A_SECOND))
            is_current = tallying.catch_up(round_, now)
            Round.objects.filter(pk=cluster_id).update(due_at=now + pause * is_current)
            measuring.measure(round_.cluster, now)
            rollouts.keep_up(round_.cluster, now)


def check_cooling(cluster_id: int) -> None:
    with leases.claim(f"cooling:{cluster_id}", seconds=60) as lease:
        if lease:
            cooling.check(Cluster.objects.get(pk=cluster_id), timezone.now())
