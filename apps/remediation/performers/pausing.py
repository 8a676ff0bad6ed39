"""Stopping what holds the GPUs open, and bringing it back whatever happens."""

from collections.abc import Sequence
from datetime import timedelta

from apps.remediation import selectors
from apps.remediation.models import State
from apps.remediation.performers import jobs
from apps.remediation.performers.run import Progress, Run, waiting
from apps.remediation.services import standing
from gpufleet.analysis.nodes import is_ready
from gpufleet.domain import kube
from gpufleet.domain.actions import OPERATOR_SERVICES, PAUSED, Check, Status
from gpufleet.domain.words import listed
from gpufleet.hostjobs import Task
from gpufleet.safety import pods, quarantine

# A pod that is still there after this makes the reset refuse, which says more than waiting would.
GONE_WITHIN = timedelta(minutes=3)
BACK_WITHIN = timedelta(minutes=5)


def pause(run: Run) -> Progress | None:
    """None once the GPU Operator's services have left the node."""
    if _running(run):
        run.permit()
    keys = _running(run)
    paused = sorted({*keys, *run.memory.get("paused", ())})
    left = [
        pod for pod in run.sight.pods if pod.metadata.labels.get("app") in map(OPERATOR_SERVICES.get, paused)
    ]
    if keys:
        _expect_back(run, left)
        run.remember(paused=paused)
        run.controls.patch_node(run.node, labels=dict.fromkeys(keys, PAUSED))
    if left and run.since("pausing") < GONE_WITHIN:
        return waiting(f"Pausing {listed(pod.metadata.name for pod in left)}.")
    return None


def restart_plugin(run: Run) -> None:
    """One that the Operator's label did not stop must forget the old fault too."""
    if "plugins" not in run.memory:
        was_paused = any("device-plugin" in key for key in run.memory.get("paused", ()))
        found = [] if was_paused else list(filter(pods.is_device_plugin, run.sight.pods))
        if found:
            run.permit()
            _expect_back(run, found)
        run.remember(plugins=[pod.metadata.uid for pod in found])
    for pod in run.sight.pods:
        if pod.metadata.uid in run.memory["plugins"] and not pod.metadata.deletion_timestamp:
            run.permit()
            run.controls.delete_pod(pod)


def resume(run: Run) -> bool:
    """Returns whether nothing is left to do: the host's own services come first, then the pods."""
    if not run.action.begun_at or run.memory.get("resumed") or run.same_node is None:
        return True
    if not _host_restored(run):
        return False
    node, is_patient = run.node, bool(run.memory.get("daemons") or run.memory.get("paused"))
    is_patient = is_patient and run.since("resuming") < BACK_WITHIN
    values = {key: node.metadata.labels.get(key, "") for key in run.memory.get("paused", ())}
    # The Operator's own tools add a suffix to a label while they work. Any other change makes it theirs.
    if ours := {key: value.replace(PAUSED, "true") for key, value in values.items() if PAUSED in value}:
        run.controls.patch_node(node, labels=ours)
        return False
    if missing(run) and is_patient:
        _let_in(run)
        return False
    if run.memory.get("let_in") and selectors.hold_on(run.action.node) and not quarantine.has_our_taint(node):
        run.controls.patch_node(node, spec=quarantine.taints(node, ours=True))
    run.remember(resumed=True)
    return True


def missing(run: Run) -> list[str]:
    """The DaemonSets whose pods were stopped, and have no running successor."""
    new = (pod for pod in run.sight.pods if pod.metadata.uid not in run.memory.get("stopped", ()))
    back = {pods.daemon_set_of(pod) for pod in new if pod.status.phase == "Running"}
    return [name for name in run.memory.get("daemons", ()) if name not in back]


def _expect_back(run: Run, stopped: Sequence[kube.Pod]) -> None:
    run.remember(
        daemons=sorted({*run.memory.get("daemons", ()), *map(pods.daemon_set_of, stopped)} - {""}),
        stopped=sorted({*run.memory.get("stopped", ()), *(pod.metadata.uid for pod in stopped)}),
        kept_out=run.memory.get("kept_out") or not all(map(quarantine.tolerates_our_taint, stopped)),
    )


def _let_in(run: Run) -> None:
    """By default the Operator's pods tolerate a cordon but not our taint, so the cordon stands alone."""
    node = run.node
    if run.memory.get("kept_out") and node.spec.unschedulable and quarantine.has_our_taint(node):
        run.remember(let_in=True)
        run.controls.patch_node(node, spec=quarantine.taints(node, ours=False))


def _running(run: Run) -> list[str]:
    return [key for key in OPERATOR_SERVICES if run.node.metadata.labels.get(key) == "true"]


def _host_restored(run: Run) -> bool:
    """A script that was killed could not put persistence mode back, so another Job does."""
    task = run.action.kind
    was_run = task in run.memory.get("tasks", ()) and task in (Task.GPU_RESET, Task.DRIVER_RESTART)
    if not was_run or run.memory.get(f"{task}.restored") or run.memory.get("host_restored"):
        return True
    if run.node.status.node_info.boot_id != run.memory.get("boot_id_before"):
        return True
    result = (
        jobs.outcome(run, Task.RESTORE) if is_ready(run.node) else Check("", Status.SKIP, "It is not Ready.")
    )
    if isinstance(result, Progress) and result.state == State.RUNNING:
        return False
    with run.transaction():
        run.remember(host_restored=True)
        if not (isinstance(result, Check) and result.status is Status.PASS):
            standing.escalate(
                run.action.node, f"Persistence mode and host services may still be off. {result.detail}"
            )
    return True
