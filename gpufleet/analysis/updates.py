"""A customer update's first draft.

It is built from fixed sentences, the customer's own job names and the catalog's names for causes. No log
line, title or note goes in, so it can neither guess at a cause nor name another tenant.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto

from gpufleet.analysis.training.losses import Lost, minutes
from gpufleet.domain.actions import Kind

MOST_JOBS = 10
_DAY = re.compile(r"(?<=UTC) on \d+ [A-Z][a-z]+")


class Fate(Enum):
    FAILED = auto()
    # By our own drain or reboot.
    STOPPED = auto()
    WAITING = auto()
    AT_RISK = auto()
    AFFECTED = auto()


class Sign(Enum):
    """What was seen, which is never a cause."""

    KERNEL_ERRORS = "A machine's own log recorded errors"
    READINGS = "Our monitoring of the GPUs showed something unusual"
    NODE_DOWN = "A machine stopped responding"
    FEWER_GPUS = "A machine offered fewer GPUs than it has"
    TOOL_OUTPUT = "A check of a machine showed errors"
    OWN_PODS = "Your job's pods ended with errors"
    NO_STEPS = "Your job stopped reporting steps"
    UNPLACED = "The scheduler found no machine for your job"
    REPORT = "A customer told us of a problem"


@dataclass(frozen=True)
class Job:
    name: str
    fate: Fate
    since: datetime
    is_back: bool = False
    # Replicas of a service hold no progress.
    keeps_progress: bool = True
    # Known only for a job that reports its steps.
    lost: Lost | None = None


@dataclass(frozen=True)
class Step:
    node: int
    kind: str
    state: str


@dataclass(frozen=True)
class Record:
    began_at: datetime
    jobs: Sequence[Job] = ()
    signs: Sequence[tuple[datetime, Sign]] = ()
    # The latest of each kind on each node, in order.
    actions: Sequence[Step] = ()
    # Empty unless a person or a diagnostic has confirmed it.
    confirmed_cause: str = ""
    acknowledged: bool = False
    mitigated: bool = False
    resolved_at: datetime | None = None


_FATES = {
    Fate.FAILED: "stopped at {at}",
    Fate.STOPPED: "was stopped by us at {at}, so that we could work on its machine",
    Fate.WAITING: "has had to wait for GPUs since {at}",
    Fate.AT_RISK: "runs on an affected machine, and may be stopped if we have to repair that",
    Fate.AFFECTED: "has been affected since {at}",
}
_STOPPED = (Fate.FAILED, Fate.STOPPED)
# While it runs, and once it has succeeded.
_ACTIONS: dict[str, tuple[str, str]] = {
    Kind.CORDON: ("We are keeping new work off a machine.", "We kept new work off the machine."),
    Kind.DRAIN: ("We are moving any work off the machine.", "We made sure that no work was left on it."),
    Kind.DIAGNOSTICS: ("We are testing the machine.", "We ran tests on the machine."),
    Kind.GPU_RESET: ("We are resetting a GPU.", "We reset a GPU."),
    Kind.DRIVER_RESTART: ("We are restarting the GPU driver.", "We restarted the GPU driver."),
    Kind.REBOOT: ("We are restarting the machine.", "We restarted the machine."),
    Kind.VALIDATE: ("We are testing it under load.", "It passed a test under load."),
    Kind.REPLACE: ("We have asked for new hardware.", "We replaced hardware."),
    Kind.UNCORDON: ("We are returning it to service.", "It is back in service."),
    Kind.MAKE_ROOM: ("We are making room in the cluster.", "We made room in the cluster."),
}


def moment(at: datetime) -> str:
    utc = at.astimezone(UTC)
    return f"{utc:%H:%M} UTC on {utc.day} {utc:%B}"


def subject(record: Record) -> str:
    state = "Resolved" if record.resolved_at else "Mitigated" if record.mitigated else "Ongoing"
    if not record.jobs:
        return f"{state}: a problem in the GPU cluster"
    whose = record.jobs[0].name if len(record.jobs) == 1 else f"{len(record.jobs):,} of your jobs"
    return f"{state}: a problem affecting {whose}"


def body(record: Record) -> str:
    sections = {
        "Impact": _impact(record),
        "What we saw": _evidence(record),
        "What we have done": _action(record),
        "Still uncertain": _uncertain(record),
        "Lost progress": _progress(record),
    }
    told = {heading: " ".join(sentences) for heading, sentences in sections.items()}
    whole = "\n\n".join(f"{heading}: {text}" for heading, text in told.items() if text)
    if len(days := set(_DAY.findall(whole))) != 1:
        return whole
    # It all happened on one day, which needs saying once.
    first, day, rest = whole.partition(days.pop())
    return first + day + rest.replace(day, "")


def checkpoint(due_at: datetime | None) -> str:
    """A promise of news, never of a repair."""
    return f"Next update: by {moment(due_at)}." if due_at else "This is our last planned update."


def _impact(record: Record) -> Iterator[str]:
    if not record.jobs:
        yield f"Some GPU work may have been affected since {moment(record.began_at)}."
    for job in record.jobs[:MOST_JOBS]:
        yield f"Your job {job.name} {_FATES[job.fate].format(at=moment(job.since))}."
        if job.fate in _STOPPED:
            yield "It is running again." if job.is_back else "We have not seen it run again."
    if (more := len(record.jobs) - MOST_JOBS) > 0:
        yield f"This also concerns {more:,} more of your jobs."
    if record.resolved_at:
        yield f"We closed the incident at {moment(record.resolved_at)}."


def _evidence(record: Record) -> Iterator[str]:
    yield from (
        f"{sign.value} at {moment(at)}." for at, sign in sorted(record.signs, key=lambda pair: pair[0])
    )
    if record.confirmed_cause:
        yield f"Our confirmed finding: {record.confirmed_cause}."
    elif not record.signs:
        yield "We have no evidence to share yet."


def _action(record: Record) -> Iterator[str]:
    told = [step for step in record.actions if step.kind in _ACTIONS]
    if (machines := len({step.node for step in told})) > 1:
        back = sum((step.kind, step.state) == (Kind.UNCORDON, "succeeded") for step in told)
        yield f"We have begun work on {machines:,} machines, and returned {back or 'none'} to service."
    else:
        for step in told:
            doing, done = _ACTIONS[step.kind]
            yield {"running": doing, "succeeded": done}.get(step.state, "One step did not finish as planned.")
    if record.mitigated:
        yield "We have taken steps to stop the harm."
    elif not told and record.resolved_at:
        yield "We changed nothing through our repair system."
    elif not told:
        yield "An engineer is looking into it." if record.acknowledged else "We have opened an incident."


def _uncertain(record: Record) -> Iterator[str]:
    if not record.confirmed_cause:
        yield "We have not confirmed the cause."
    is_down = any(job.fate in (*_STOPPED, Fate.WAITING) and not job.is_back for job in record.jobs)
    if not record.resolved_at:
        yield f"We cannot yet say when {'your work will run again' if is_down else 'this will be over'}."


def _progress(record: Record) -> Iterator[str]:
    stopped = [job for job in record.jobs if job.fate in _STOPPED and job.keeps_progress]
    for job in stopped[:MOST_JOBS]:
        if job.lost and job.lost.seconds:
            amount = f"{minutes(job.lost.seconds)} of work ({job.lost.gpu_hours:,.1f} GPU-hours)"
            if job.lost.is_final:
                yield f"{job.name} lost {amount}."
            else:
                yield f"If {job.name} restarts from its last checkpoint, it loses {amount}."
        elif job.lost:
            yield f"{job.name} lost no finished step."
    if any(job.lost is None for job in stopped):
        whose = "the other jobs'" if any(job.lost for job in stopped) else "your"
        yield f"Work done after {whose} last checkpoint is lost."
        yield f"We cannot see {whose} checkpoints, so we do not know how much that is."
