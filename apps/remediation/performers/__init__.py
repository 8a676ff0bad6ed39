"""Carrying out each kind of action.

A performer is called again and again until it gives an outcome. It starts from what the cluster shows, and
stores its intent before any call that is not safe to repeat.
"""

from collections.abc import Callable

from apps.remediation.performers import (
    evictions,
    inspections,
    jobs,
    pausing,
    quarantine,
    repairs,
    replacement,
    upgrades,
)
from apps.remediation.performers.run import Progress, Run
from apps.remediation.services import recovery
from gpufleet.domain.actions import EVICTING, FLEET_WIDE, ISOLATING, Kind

_PERFORMERS: dict[str, Callable[[Run], Progress]] = {
    Kind.CORDON: quarantine.cordon,
    Kind.ADOPT_CORDON: quarantine.adopt,
    Kind.UNCORDON: quarantine.uncordon,
    Kind.DRAIN: evictions.drain,
    Kind.RESTART_WORKLOAD: evictions.restart_workload,
    Kind.EVICT_REPLICA: evictions.restart_workload,
    Kind.MAKE_ROOM: evictions.make_room,
    Kind.COLLECT_EVIDENCE: inspections.collect_evidence,
    Kind.DIAGNOSTICS: inspections.diagnostics,
    Kind.VALIDATE: inspections.validate,
    Kind.GPU_RESET: repairs.restart_gpus,
    Kind.DRIVER_RESTART: repairs.restart_gpus,
    Kind.REBOOT: repairs.reboot,
    Kind.PLUGIN_RESTART: repairs.restart_plugin,
    Kind.REPLACE: replacement.watch,
    **dict.fromkeys(FLEET_WIDE, upgrades.visit),
}


def perform(run: Run) -> Progress:
    return _PERFORMERS[run.action.kind](run)


def conclude(run: Run, progress: Progress) -> None:
    """In the transaction that ends the action."""
    if progress.effect:
        progress.effect()
    stopped_work = run.action.kind in {*EVICTING, Kind.REBOOT} and run.action.previewed.victims
    is_for_an_incident = run.action.plan.incident_id and run.action.kind not in FLEET_WIDE
    if run.action.begun_at and (stopped_work or is_for_an_incident):
        recovery.expect(run.action.plan)


def tidy(run: Run) -> bool:
    """However the action ended. Returns whether nothing is left to do."""
    if run.action.kind in ISOLATING:
        quarantine.settle(run)
    if run.action.kind == Kind.UNCORDON:
        quarantine.settle_return(run)
    return jobs.stop(run) and pausing.resume(run)
