from datetime import datetime

from celery import shared_task

from apps.activity import leases
from apps.activity.duties import duty
from apps.training.services import results, watching
from apps.workloads.services import following


@duty(lambda now: [following.due(now), watching.due_runs(now), results.due(now)], pause=2)
def send_looks(now: datetime) -> None:
    if watching.LEASE not in leases.held_names():
        keep_up.apply_async(expires=5)


@shared_task
def keep_up() -> None:
    watching.keep_up()


@shared_task
def expire() -> None:
    watching.expire()
