"""Gathering a review's facts."""

from collections.abc import Sequence
from datetime import timedelta

from apps.activity.models import Event
from apps.incidents.timeline import Lane, Marker, Moment, story
from apps.postmortems import selectors
from apps.postmortems.facts import Facts, Line
from apps.postmortems.record import blameless, drafting
from apps.postmortems.record.reckoning import Reckoning
from apps.remediation.models import Plan

MOST_LINES = 200
# The event of a resolution is written just after its time is taken.
_CLOSING = timedelta(seconds=5)


def of_incident(found: Reckoning) -> Facts:
    incident, events = found.record.incident, found.record.events
    # What follows the resolution, the review's own history included, must not change what is being signed.
    last = max(found.end, incident.closed_at or found.end) + _CLOSING
    moments = [
        moment
        for moment in story(incident)
        if not moment.kind.startswith("review.") and (moment.at <= last or moment.marker == Marker.REPORT)
    ]
    people = {event.actor_id for event in events} | {event.data.get("owner") for event in events}
    hide = blameless.by_role({pk for pk in people if isinstance(pk, int)})
    lines = [
        Line(m.at, m.lane, hide(m.text), [hide(note) for note in _notes(m)])
        if m.lane in (Lane.PEOPLE, Lane.ACTIONS)
        else Line(m.at, m.lane, m.text, [hide(note) for note in _notes(m)])
        for m in moments
    ]
    cause = selectors.cause_of(incident)
    confidence = incident.diagnosis.body["confidence"] if incident.diagnosis else "unknown"
    return Facts(
        timeline=_abridged(lines),
        drafted={name: hide(text) for name, text in drafting.of_incident(found, moments).items()},
        cause=cause,
        cause_name=selectors.name_of(cause),
        certainty="a responder's verdict" if hasattr(incident, "verdict") else f"diagnosed as {confidence}",
        severity=incident.severity,
        resolved_at=found.end if incident.closed_at else None,
        recovery_seconds=found.recovery_seconds if incident.closed_at else None,
        jobs_stopped=len(found.lost.jobs),
        gpus_lost=found.lost.gpus,
        discarded_gpu_hours=found.discarded_gpu_hours,
        jobs_measured=len(found.discarded),
        spans=found.spans,
        stages=found.shares,
        milestones=found.marks,
    )


def of_override(plan: Plan) -> Facts:
    events = list(Event.objects.filter(node_id=plan.node_id, data__plan=plan.pk).order_by("at", "pk"))
    hide = blameless.by_role({event.actor_id for event in events if event.actor_id})
    lines = [Line(event.at, Lane.ACTIONS, hide(event.summary), []) for event in events]
    drafted = drafting.of_override(plan, list(plan.steps.all()))
    return Facts(_abridged(lines), {name: hide(text) for name, text in drafted.items()})


def _notes(moment: Moment) -> list[str]:
    return [*moment.notes, *([f"{moment.times:,} times"] if moment.times > 1 else [])]


def _abridged(lines: Sequence[Line]) -> list[Line]:
    if len(lines) <= MOST_LINES:
        return list(lines)
    half = MOST_LINES // 2
    gap = f"{len(lines) - MOST_LINES:,} moments are left out here. The incident's own timeline has them."
    return [*lines[:half], Line(lines[half].at, "", gap, []), *lines[-half:]]
