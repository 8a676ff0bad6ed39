"""Whether an incident's trouble is over. A node's fault never ends by itself."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from apps.inventory.models import Cluster, Pod
from apps.workloads import progress
from gpufleet.diagnosis.groups import Group, Scope
from gpufleet.diagnosis.nearness import NEAR
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Kind, Signal

# A crash loop is Running for a while each time round, so a run must outlast the loop's period.
SHORTEST_PROOF, LONGEST_PROOF = timedelta(seconds=60), timedelta(minutes=30)
# Long enough for a controller to retry, and for late kernel lines to change the diagnosis.
QUIET = timedelta(minutes=10)
WATCHED_FOR = timedelta(hours=1)
ABANDONED = timedelta(hours=24)

_ENDED = {
    Scope.QUEUE: "Its pods were placed, or withdrawn.",
    Scope.NODE: "The node is Ready again, or has left the cluster.",
    Scope.MONITORING: "Telemetry is back, or its nodes have left the cluster.",
    Scope.CONDITION: "It is no longer reported.",
}


def reason_to_close(cluster: Cluster, group: Group, now: datetime) -> str:
    """Empty while the trouble lasts."""
    if group.scope in (Scope.FAULT, Scope.REPORTED) or any(signal.ongoing for signal in group.signals):
        return ""
    if group.scope is Scope.WATCH:
        quiet = now - max(signal.last_at for signal in group.anchors) >= WATCHED_FOR
        return "It has stopped, and has not come back for an hour." if quiet else ""
    if group.scope is Scope.NODE and group.spread:
        return "Each node is Ready again, or has left the cluster."
    return _job_recovered(cluster, group, now) if group.scope is Scope.JOB else _ENDED[group.scope]


def _job_recovered(cluster: Cluster, group: Group, now: datetime) -> str:
    quiet_for = now - max(signal.last_at for signal in group.anchors)
    failures = sorted((s for s in group.anchors if s.kind == Kind.POD_FAILED), key=lambda signal: signal.at)
    stops = sorted(
        [*failures, *(s for s in group.signals if s.kind == JobKind.NO_PROGRESS)], key=lambda s: s.at
    )
    if not stops:
        return "The job went on, and the error has not come back." if quiet_for >= QUIET else ""
    keys = {signal.pod.job_key for signal in stops if signal.pod}
    job = cluster.pods.filter(job_key__in=keys)
    pods = list(job.only("cluster", "uid", "phase", "created_at", "running_since", "ended_at", "gone_at"))
    if not failures or _runs_again(pods, failures, now):
        reported = progress.of_jobs(cluster.pk, keys).values()
        if reported and all(each.moves_since(stops[-1].at) for each in reported):
            return "The job is making progress again."
        if not reported:
            return "The job is running again."
    ends = [pod.ended_at for pod in pods if pod.phase == "Succeeded" and pod.ended_at]
    if all(pod.ended_at for pod in pods) and any(end >= stops[-1].at for end in ends):
        return "The job went on to finish."
    if quiet_for >= QUIET and all(pod.gone_at for pod in pods):
        return "The job was deleted."
    return "The job has neither failed nor been retried for a day." if quiet_for >= ABANDONED else ""


def _runs_again(pods: Sequence[Pod], failures: Sequence[Signal], now: datetime) -> bool:
    """A new run has held, and every pod that just failed has been restarted or replaced."""
    last = failures[-1].at
    wave = [failure for failure in failures if last - failure.at <= NEAR]
    failed = {failure.pod.uid for failure in wave if failure.pod}
    down = [pod for pod in pods if pod.uid in failed and pod.running_since is None]
    replacements = [pod for pod in pods if pod.created_at >= wave[0].at]
    if any(pod.ended_at is None for pod in down) or len(replacements) < len(down):
        return False
    held_since = now - _proof(failures)
    return any(pod.running_since and last <= pod.running_since <= held_since for pod in pods)


def _proof(failures: Sequence[Signal]) -> timedelta:
    gaps = [later.at - earlier.at for earlier, later in pairwise(failures)]
    period = next((gap for gap in reversed(gaps) if 2 * gap > SHORTEST_PROOF), SHORTEST_PROOF / 2)
    return min(2 * period, LONGEST_PROOF)
