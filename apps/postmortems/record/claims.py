"""Which stages the record shows at which times. They may overlap: `stages.split` settles that."""

from collections.abc import Iterator
from datetime import datetime

from apps.activity.models import Event
from apps.incidents import events as incident_events
from apps.postmortems.record.reading import Record
from apps.remediation import events as plan_events
from apps.remediation.models import State
from gpufleet.analysis.stages import Span, Stage
from gpufleet.domain.actions import FLEET_WIDE, FOR_A_POD, Kind

STAGE_OF: dict[str, Stage] = {
    **dict.fromkeys((Kind.CORDON, Kind.ADOPT_CORDON, Kind.COLLECT_EVIDENCE, Kind.DRAIN), Stage.DRAIN),
    **dict.fromkeys(
        (Kind.GPU_RESET, Kind.DRIVER_RESTART, Kind.REBOOT, Kind.PLUGIN_RESTART, Kind.REPLACE), Stage.REPAIR
    ),
    **dict.fromkeys((Kind.DIAGNOSTICS, Kind.VALIDATE, Kind.UNCORDON), Stage.VALIDATION),
    **dict.fromkeys(FLEET_WIDE, Stage.REPAIR),
    **dict.fromkeys(FOR_A_POD, Stage.JOB_RECOVERY),
}
_ASKS = {
    incident_events.REOPENED.name,
    plan_events.ESCALATED.name,
    *(plan_events.ENTERED[state].name for state in (State.EXPIRED, State.FAILED, State.UNKNOWN)),
}
_DECISIONS = {plan_events.ENTERED[state].name for state in (State.APPROVED, State.REJECTED)}


def of_steps(record: Record, end: datetime) -> Iterator[Span]:
    for step in record.steps:
        finished_at = step.finished_at or end
        yield Span(Stage.APPROVAL, step.created_at, step.started_at or finished_at)
        if step.started_at:
            yield Span(STAGE_OF[step.kind], step.started_at, finished_at)


def while_resolved(record: Record) -> Iterator[Span]:
    resolved_at = None
    for event in record.events:
        if event.incident_id == record.incident.pk:
            if event.kind == incident_events.RESOLVED.name:
                resolved_at = event.at
            elif event.kind == incident_events.REOPENED.name and resolved_at:
                yield Span(Stage.THOUGHT_RESOLVED, resolved_at, event.at)
                resolved_at = None


def waits(record: Record, detected_at: datetime, answered_at: datetime | None) -> Iterator[Span]:
    """From each call for a person until someone did anything. `answered_at` corrects the first answer."""
    if answered_at:
        yield Span(Stage.WAITING, detected_at, answered_at)
    asked_at = None if answered_at else detected_at
    for event in record.events:
        if event.actor_id and asked_at:
            yield Span(Stage.WAITING, asked_at, _proposed_at(record, event) or event.at)
            asked_at = None
        elif not event.actor_id and event.kind in _ASKS:
            asked_at = asked_at or event.at


def _proposed_at(record: Record, answer: Event) -> datetime | None:
    """Where the first answer is an approver's decision, the wait since the proposal was for approval."""
    decided = answer.data.get("action") if answer.kind in _DECISIONS else None
    return next((step.created_at for step in record.steps if step.pk == decided), None)
