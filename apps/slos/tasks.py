from datetime import datetime

from celery import shared_task

from apps.activity.duties import duty
from apps.collection.services import claims
from apps.slos.services import evaluation


@duty(lambda now: [evaluation.due(now)], pause=1)
def send_evaluations(now: datetime) -> None:
    for slo_id in claims.stamp(evaluation.due(now), "due_at", now + evaluation.EVERY):
        evaluate.apply_async((slo_id,), expires=30)


@shared_task
def evaluate(slo_id: int) -> None:
    evaluation.evaluate(slo_id)
