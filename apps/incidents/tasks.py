from celery import shared_task

from apps.incidents.services import review


@shared_task
def review_cluster(cluster_id: int) -> None:
    review.review_cluster(cluster_id)
