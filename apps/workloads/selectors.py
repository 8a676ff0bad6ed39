from collections.abc import Iterable

from apps.inventory.models import Pod
from apps.workloads.models import Job


def jobs_of(pods: Iterable[Pod]) -> dict[int, Job]:
    """Each pod's job, by the pod's id."""
    pods = list(pods)
    jobs = {
        (job.cluster_id, job.key): job for job in Job.objects.filter(key__in={pod.job_key for pod in pods})
    }
    return {pod.pk: job for pod in pods if (job := jobs.get((pod.cluster_id, pod.job_key)))}
