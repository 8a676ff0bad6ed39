from collections.abc import Iterable
from datetime import datetime

from django.db.models import Exists, OuterRef

from apps.inventory.models import Cluster, Pod
from apps.workloads.models import Job
from gpufleet.analysis.jobs import job_of
from gpufleet.domain import kube


def register(cluster: Cluster, pods: Iterable[kube.Pod]) -> None:
    refs = {ref.key: ref for ref in (job_of(pod.metadata) for pod in pods)}
    jobs = (
        Job(cluster=cluster, key=r.key, kind=r.kind, namespace=r.namespace, name=r.name)
        for r in refs.values()
    )
    Job.objects.bulk_create(jobs, ignore_conflicts=True)


def expire(before: datetime) -> None:
    pods = Pod.objects.filter(cluster=OuterRef("cluster"), job_key=OuterRef("key"))
    Job.objects.filter(~Exists(pods), first_seen_at__lt=before).delete()
