"""Resets, restarts and reboots. None of them makes a node healthy: only a validation can."""

from django.utils import timezone

from apps.inventory.services import grace
from apps.learning.models import Fix
from apps.remediation import selectors
from apps.remediation.models import Attempt, State
from apps.remediation.performers import delegation, jobs, pausing
from apps.remediation.performers.run import Progress, Run, failed, succeeded, waiting
from gpufleet.analysis.nodes import is_ready
from gpufleet.domain.actions import Check, Kind, Status
from gpufleet.domain.words import listed

_FIXES: dict[str, Fix] = {
    Kind.GPU_RESET: Fix.RESET_GPU,
    Kind.DRIVER_RESTART: Fix.RESTART_SERVICE,
    Kind.REBOOT: Fix.REBOOT,
}


def restart_gpus(run: Run) -> Progress:
    _begin(run)
    if delegation.applies(run):
        return delegation.send(run)
    task = run.action.kind
    if task not in run.memory.get("tasks", ()) and (pause := pausing.pause(run)):
        return pause
    result = jobs.outcome(run, task)
    if isinstance(result, Progress):
        return result
    if result.status is Status.PASS:
        pausing.restart_plugin(run)
    if not pausing.resume(run):
        return waiting(f"{result.detail} Starting the services that hold the GPUs again.")
    if result.status is not Status.PASS:
        return (
            failed(result.detail) if result.status is Status.FAIL else Progress(State.UNKNOWN, result.detail)
        )
    return _back(run, f"{result.detail} The services that hold the GPUs run again.")


def reboot(run: Run) -> Progress:
    """The machine's own word decides: the Job or the webhook may well die with it."""
    _begin(run)
    boot_id = run.node.status.node_info.boot_id
    if boot_id and boot_id != run.memory["boot_id_before"]:
        run.remember(boot_id=boot_id)
        if not is_ready(run.node):
            return waiting("It has booted, and is not Ready yet.")
        return succeeded(f"It is Ready again, with boot ID {boot_id}.")
    asked = delegation.send(run) if delegation.applies(run) else jobs.outcome(run, Kind.REBOOT)
    if asked.status is Status.FAIL if isinstance(asked, Check) else asked.state == State.FAILED:
        return failed(asked.detail)
    is_unsure = isinstance(asked, Progress) and asked.state == State.UNKNOWN
    now = "It is still up, with the same boot ID." if is_ready(run.node) else "It is down, and not back yet."
    return waiting(f"{now} {asked.detail}", blind=is_unsure)


def restart_plugin(run: Run) -> Progress:
    if delegation.applies(run):
        return delegation.send(run)
    if not run.action.begun_at:
        run.permit()
    pausing.restart_plugin(run)
    if not pausing.resume(run):
        return waiting("Waiting for the new plugin to start.")
    return _back(run, "A new plugin is running. That it offers a GPU again proves no repair.")


def _back(run: Run, detail: str) -> Progress:
    absent = pausing.missing(run)
    return (
        failed(f"The command worked, but {listed(absent)} did not start again.")
        if absent
        else succeeded(detail)
    )


def _begin(run: Run) -> None:
    """From here on it counts as an attempt, and absent GPUs and telemetry are no new fault."""
    if "boot_id_before" in run.memory:
        return
    run.permit()
    node = run.action.node
    with run.transaction():
        Attempt.objects.create(node=node, fix=_FIXES[run.action.kind], action=run.action)
        if not is_ready(run.node):
            selectors.open_holds().filter(node=node).update(for_fault=True)
        grace.begin(node, "repairing", timezone.now())
        node.save(update_fields=["grace_until", "grace_reason"])
        run.remember(boot_id_before=run.node.status.node_info.boot_id)
