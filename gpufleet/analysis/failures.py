"""Telling a pod's failures from its ordinary endings."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from gpufleet.domain import kube

# What a process exits with after SIGINT, SIGKILL and SIGTERM.
_STOPPED = (130, 137, 143)


@dataclass(frozen=True, slots=True)
class Failure:
    """One run of one container that ended badly; with no container, the kubelet failed the whole pod."""

    key: str
    container: str
    exit_code: int | None
    reason: str
    message: str
    at: datetime | None
    # The container has been started again, so this run's log is its "previous" one.
    restarted: bool = False


def failures_of(pod: kube.Pod) -> list[Failure]:
    """The same run has the same key in every later version of the pod."""
    found = []
    for status in (*pod.status.init_container_statuses, *pod.status.container_statuses):
        for state, restarted in ((status.last_state, True), (status.state, False)):
            ended = state.terminated
            if ended and _went_wrong(ended) and not _was_stopped(pod, status.name, ended):
                found.append(_container_failure(pod, status, ended, restarted))
    if not found and pod.status.phase == "Failed" and pod.status.reason and not _disrupted_at(pod):
        found.append(Failure("pod", "", None, pod.status.reason, pod.status.message, None))
    return found


def _went_wrong(ended: kube.Terminated) -> bool:
    return ended.exit_code != 0 or ended.reason == "OOMKilled"


def _container_failure(
    pod: kube.Pod, status: kube.ContainerStatus, ended: kube.Terminated, restarted: bool
) -> Failure:
    run = ended.container_id or (ended.finished_at.isoformat() if ended.finished_at else "")
    # An eviction or a missed deadline is told on the pod; the container only says that it was killed.
    by_pod = bool(pod.status.reason) and not restarted
    return Failure(
        key=f"{status.name}:{run}"[:200],
        container=status.name,
        exit_code=ended.exit_code,
        reason=pod.status.reason if by_pod else ended.reason,
        message=pod.status.message if by_pod else ended.message,
        at=ended.finished_at,
        restarted=restarted,
    )


def _was_stopped(pod: kube.Pod, container: str, ended: kube.Terminated) -> bool:
    """Whether someone meant it to end: a deletion, a preemption, a drain, or a sidecar's job being done."""
    if ended.reason == "OOMKilled":
        return False
    if pod.status.phase == "Succeeded":
        return True
    signalled = ended.exit_code in _STOPPED
    if (
        signalled
        and pod.status.phase == "Failed"
        and any(c.name == container and c.restart_policy for c in pod.spec.init_containers)
    ):
        return True
    asked_at = _disrupted_at(pod)
    if asked_at is None:
        return False
    if ended.finished_at is None:
        return signalled
    # Launchers turn SIGTERM into exit 1, so the order decides. A controller deletes a failed pod within
    # the same second, though, so a tie goes by the exit code.
    return ended.finished_at > asked_at or (signalled and ended.finished_at > asked_at - timedelta(minutes=1))


def _disrupted_at(pod: kube.Pod) -> datetime | None:
    times = []
    disruption = kube.condition(pod.status.conditions, "DisruptionTarget")
    # The kubelet's own evictions, for memory or disk, are failures that the job's owner must hear about.
    if disruption and disruption.status == "True" and pod.status.reason != "Evicted":
        times.append(disruption.last_transition_time)
    if deadline := pod.metadata.deletion_timestamp:
        times.append(deadline - timedelta(seconds=pod.metadata.deletion_grace_period_seconds or 0))
    return min((time for time in times if time), default=None)
