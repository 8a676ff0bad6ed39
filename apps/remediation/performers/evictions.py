"""Asking pods to leave through the Eviction API, and saying exactly what is being waited for."""

from collections.abc import Callable

from django.utils import timezone

from apps.remediation import selectors
from apps.remediation.performers import delegation, quarantine
from apps.remediation.performers.run import Progress, Run, succeeded, waiting
from apps.remediation.services import previews, targets
from gpufleet.analysis.nodes import is_ready
from gpufleet.connectors import kubernetes
from gpufleet.domain import kube
from gpufleet.domain.actions import Kind
from gpufleet.domain.words import counted
from gpufleet.safety import pods
from gpufleet.safety.gates.impact import protection
from gpufleet.safety.preview import Victim
from gpufleet.safety.quarantine import is_isolated

MOST_NAMED = 5


def drain(run: Run) -> Progress:
    hold = selectors.hold_on(run.action.node)
    if not (hold and hold.placed_at and is_isolated(run.node)):
        quarantine.impose(run)
    return _empty(run, lambda: run.sight.tenants) or succeeded(
        f"{_left(run)} Only DaemonSet and static pods remain."
    )


def restart_workload(run: Run) -> Progress:
    wait = _empty(run, lambda: targets.still_there(run.action, run.sight))
    return wait or succeeded(f"{_left(run)} Starting it again is up to its controller.")


def make_room(run: Run) -> Progress:
    if wait := _empty(run, lambda: targets.still_there(run.action, run.sight)):
        return wait
    name = run.action.asked.pod
    if (pending := run.sight.pod(name)) is None:
        return succeeded(f"{_left(run)} {name} was deleted meanwhile.")
    if pending.spec.node_name:
        return succeeded(f"{_left(run)} {name} is placed on {pending.spec.node_name}.")
    return waiting(f"{_left(run)} The scheduler has not placed {name} yet.")


def _left(run: Run) -> str:
    count = len(run.action.previewed.victims)
    return f"Evicted {counted(count, 'pod')}." if count else "No pod had to leave."


def _empty(run: Run, remaining: Callable[[], list[kube.Pod]]) -> Progress | None:
    """None once they are all gone."""
    if delegation.applies(run):
        if not (sent := delegation.send(run)).succeeded:
            return sent
        return _waiting(run, remaining(), {}) if remaining() else None
    if any(_needs_asking(run, pod) for pod in remaining()):
        run.permit()
    errors = {}
    for pod in (pod for pod in remaining() if _needs_asking(run, pod)):
        run.permit()
        try:
            if pod.metadata.deletion_timestamp:
                run.controls.delete_pod(pod, force=True)
            else:
                run.controls.evict(pod)
        except (kubernetes.Throttled, kubernetes.BadReply) as error:
            errors[pod.metadata.uid] = str(error)
    return _waiting(run, remaining(), errors) if remaining() else None


def _needs_asking(run: Run, pod: kube.Pod) -> bool:
    if pod.metadata.deletion_timestamp:
        return run.action.asked.force_delete and pods.is_stuck(pod, timezone.now())
    return not _spared(run, pod)


def _spared(run: Run, pod: kube.Pod) -> str:
    """kubectl's rules for a drain."""
    asked = run.action.asked
    if run.action.kind == Kind.DRAIN and pods.is_unmanaged(pod) and not asked.evict_unmanaged:
        return "has no controller, and this drain was not asked to evict such pods"
    if run.action.kind == Kind.DRAIN and pods.has_local_data(pod) and not asked.delete_local_data:
        return "has local data, and this drain was not asked to delete it"
    return ""


def _waiting(run: Run, remaining: list[kube.Pod], errors: dict[str, str]) -> Progress:
    victims = previews.victims(run.action.node.cluster, remaining, run.sight.budgets_for(remaining))
    pairs = sorted(zip(remaining, victims, strict=True), key=lambda pair: pair[1].uid not in errors)
    said = [_why(run, pod, victim, errors.get(victim.uid, "")) for pod, victim in pairs[:MOST_NAMED]]
    more = f" And {len(pairs) - MOST_NAMED} more." if pairs[MOST_NAMED:] else ""
    is_stuck = run.action.kind == Kind.DRAIN and all(_is_stuck(run, pod) for pod in remaining)
    return waiting(f"{'. '.join(said)}.{more}", stuck=is_stuck)


def _is_stuck(run: Run, pod: kube.Pod) -> bool:
    """Only the kubelet can finish a pod's termination."""
    is_dead = run.action.kind == Kind.DRAIN and not is_ready(run.node)
    return pods.is_stuck(pod, timezone.now()) or (is_dead and pod.metadata.deletion_timestamp is not None)


def _why(run: Run, pod: kube.Pod, victim: Victim, error: str) -> str:
    who = f"{victim.pod} ({victim.team or 'no known team'})"
    if error:
        return protection(victim) if victim.budgets else f"{who} was not evicted. {error.rstrip('.')}"
    if _is_stuck(run, pod):
        return f"{who} is stuck terminating, and may still hold its GPUs"
    return f"{who} {(not victim.terminating and _spared(run, pod)) or 'is shutting down'}"
