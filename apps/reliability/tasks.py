from datetime import datetime

from celery import shared_task
from django.utils import timezone

from apps.activity.duties import duty
from apps.collection.services import claims
from apps.reliability.services import cooling, tallying, upkeep


@duty(
    lambda now: [upkeep.without_round(), upkeep.due("due_at", now), upkeep.due("cooling_due_at", now)],
    pause=1,
)
def send_rounds(now: datetime) -> None:
    upkeep.begin()
    for cluster_id in claims.stamp(upkeep.due("cooling_due_at", now), "cooling_due_at", now + cooling.EVERY):
        check_cooling.apply_async((cluster_id,), expires=15)
    for cluster_id in claims.stamp(upkeep.due("due_at", now), "due_at", now + upkeep.LEAST_PAUSE):
        keep_up.apply_async((cluster_id,), expires=30)


@shared_task
def keep_up(cluster_id: int) -> None:
    upkeep.keep_up(cluster_id)


@shared_task
def check_cooling(cluster_id: int) -> None:
    upkeep.check_cooling(cluster_id)


@shared_task
def expire() -> None:
    tallying.expire(timezone.now())
