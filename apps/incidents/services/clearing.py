"""Whether an incident's trouble is over. A node's fault never ends by itself."""

from datetime import datetime, timedelta

from apps.inventory.models import Cluster
from gpufleet.diagnosis.grouping import Group, Scope
from gpufleet.domain.signals import Kind

# A crash loop is Running for a moment each time round.
STABLE = timedelta(seconds=60)
# Long enough for a controller to retry, and for late kernel lines to change the diagnosis.
QUIET = timedelta(minutes=10)
ABANDONED = timedelta(hours=24)

_ENDED = {
    Scope.QUEUE: "Its pods were placed, or withdrawn.",
    Scope.NODE: "The node is Ready again, or has left the cluster.",
    Scope.MONITORING: "Telemetry is back, or its nodes have left the cluster.",
}


def reason_to_close(cluster: Cluster, group: Group, now: datetime) -> str:
    """Empty while the trouble lasts."""
    if group.scope is Scope.FAULT or any(signal.ongoing for signal in group.signals):
        return ""
    return _job_recovered(cluster, group, now) if group.scope is Scope.JOB else _ENDED[group.scope]


def _job_recovered(cluster: Cluster, group: Group, now: datetime) -> str:
    last = max(signal.last_at for signal in group.anchors)
    failures = [signal for signal in group.anchors if signal.kind == Kind.POD_FAILED]
    if not failures:
        return "The job went on, and the error has not come back." if now - last >= QUIET else ""
    failed_at = max(signal.at for signal in failures)
    pods = cluster.pods.filter(job_key__in={signal.pod.job_key for signal in failures if signal.pod})
    if now - last >= STABLE and pods.filter(running_since__range=(failed_at, now - STABLE)).exists():
        return "The job is running again."
    if (
        pods.filter(phase="Succeeded", ended_at__gte=failed_at).exists()
        and not pods.filter(ended_at=None).exists()
    ):
        return "The job went on to finish."
    if now - last >= QUIET and not pods.filter(gone_at=None).exists():
        return "The job was deleted."
    return "The job has neither failed nor been retried for a day." if now - last >= ABANDONED else ""
