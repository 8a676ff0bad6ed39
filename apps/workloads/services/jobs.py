from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.inventory.models import Cluster, Pod
from apps.workloads.models import Attempt, Job
from gpufleet.analysis.jobs import job_of
from gpufleet.domain import kube


def register(cluster: Cluster, pods: Iterable[kube.Pod]) -> None:
    """Their jobs exist afterwards, and are due to be followed."""
    refs = {ref.key: ref for ref in (job_of(pod.metadata) for pod in pods)}
    jobs = (
        Job(cluster=cluster, key=r.key, kind=r.kind, namespace=r.namespace, name=r.name)
        for r in refs.values()
    )
    Job.objects.bulk_create(
        jobs, update_conflicts=True, unique_fields=["cluster", "key"], update_fields=["due_at"]
    )


def notice_removal(cluster: Cluster, uids: Collection[str]) -> None:
    keys = cluster.pods.filter(uid__in=uids, wants_gpus=True).values("job_key")
    cluster.jobs.filter(key__in=keys).update(due_at=timezone.now())


def expired(before: datetime) -> QuerySet[Job]:
    """Those whose pods are all forgotten. Attempts keep a job for longer, since rates are made of them."""
    pods = Pod.objects.filter(cluster=OuterRef("cluster"), job_key=OuterRef("key"))
    recent = Q(ended_at__gte=timezone.now() - timedelta(days=settings.JOB_HISTORY_DAYS))
    attempts = Attempt.objects.filter(recent, job=OuterRef("pk"))
    return Job.objects.filter(~Exists(pods), ~Exists(attempts), first_seen_at__lt=before)
