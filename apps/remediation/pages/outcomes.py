"""A plan's three answers: did the commands finish, did the node pass under load, did the work resume."""

from dataclasses import dataclass

from django.utils import timezone

from apps.remediation.models import Outcome
from apps.remediation.pages.progress import Progress
from apps.remediation.services import recovery
from gpufleet.domain.actions import TESTS, Kind

_TONES = {
    Outcome.SUCCEEDED: "ok",
    Outcome.FAILED: "critical",
    Outcome.UNKNOWN: "unknown",
    Outcome.PENDING: "info",
    Outcome.NOT_APPLICABLE: "neutral",
}
# In the order of `_TONES`.
_WORDS = {
    "Did the commands finish?": ("Yes", "No, one failed", "Unknown", "Not yet", "Not all were run"),
    "Did the node pass under load?": ("Yes", "No", "Unknown", "Not yet", "Not tested"),
    "Is the work running again?": ("Yes", "No", "It was deleted", "Not yet", "None was stopped"),
}


@dataclass(frozen=True)
class Answer:
    question: str
    tone: str
    word: str


def of(progress: Progress) -> list[Answer]:
    outcomes = (_command(progress), _node(progress), _workload(progress))
    answers = [
        Answer(question, _TONES[outcome], dict(zip(_TONES, words, strict=True))[outcome])
        for (question, words), outcome in zip(_WORDS.items(), outcomes, strict=True)
    ]
    if progress.plan.replica:
        return [answers[0], answers[2]]
    return answers[:1] if progress.plan.is_fleet_wide else answers


def _command(progress: Progress) -> Outcome:
    step = progress.current
    # A test that ran and found a fault is the node's failure, not the command's.
    is_judged = step and step.kind in TESTS and step.node_outcome == Outcome.FAILED
    return step.command_outcome if step and not is_judged else Outcome.SUCCEEDED


def _node(progress: Progress) -> Outcome:
    if any(step.kind == Kind.VALIDATE for step in progress.open):
        return Outcome.PENDING
    judged = (Outcome(step.node_outcome) for step in reversed(progress.steps))
    return next((each for each in judged if each != Outcome.NOT_APPLICABLE), Outcome.NOT_APPLICABLE)


def _workload(progress: Progress) -> Outcome:
    outcome, incident = Outcome(progress.plan.workload_outcome), progress.plan.home
    if outcome != Outcome.NOT_APPLICABLE or incident is None or progress.plan.replica:
        return outcome
    # A plan follows the jobs that the fault stopped only from the node's return.
    found = {job.outcome for job in recovery.jobs_of_incident(incident, timezone.now())}
    return next(
        (each for each in (Outcome.PENDING, Outcome.UNKNOWN, Outcome.SUCCEEDED) if each in found), outcome
    )
