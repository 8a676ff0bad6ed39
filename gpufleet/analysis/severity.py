"""How severe an incident is, by what it costs."""

from dataclasses import dataclass

from gpufleet.domain.diagnosis import Severity

MEDIUM_GPUS = 8
JOBS = {Severity.CRITICAL: 20, Severity.HIGH: 5, Severity.MEDIUM: 2}
_BY_DIAGNOSIS = {
    Severity.CRITICAL: "Much hardware is in danger, though work may not have stopped yet.",
    Severity.HIGH: "A node needs isolating, or its fault has stopped work.",
    Severity.MEDIUM: "It needs a look, though little work has stopped.",
    Severity.LOW: "Little work has stopped, and no node is blamed.",
}


@dataclass(frozen=True)
class Harm:
    jobs_stopped: int
    gpus_lost: int
    budget_burning: bool


def rate(harm: Harm, diagnosed: Severity, *, high_gpus: int, critical_gpus: int) -> tuple[Severity, str]:
    """With its reason. It is never less than the diagnosis says, since a faulty node will stop more work."""
    gpus = {Severity.CRITICAL: critical_gpus, Severity.HIGH: high_gpus, Severity.MEDIUM: MEDIUM_GPUS}
    for level, jobs in JOBS.items():
        if harm.gpus_lost >= gpus[level]:
            return level, f"{harm.gpus_lost:,} GPUs are lost or idle, and {level} starts at {gpus[level]:,}."
        if harm.jobs_stopped >= jobs:
            return level, f"{harm.jobs_stopped:,} jobs have stopped, and {level} starts at {jobs}."
        if level is Severity.HIGH and harm.budget_burning:
            return level, "An error budget is burning."
        if level is diagnosed:
            break
    return diagnosed, _BY_DIAGNOSIS[diagnosed]


def worst(*levels: str) -> Severity:
    return next(level for level in Severity if level in levels)


def at_least(level: str, floor: str) -> bool:
    return worst(level, floor) == level
