"""The first draft, in Markdown. It says what the record shows, of systems and roles, and guesses nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC

import msgspec

from apps.core import markdown
from apps.core.formats import duration
from apps.incidents.models import FALSE_ALARM, Exclusion
from apps.incidents.timeline import Lane, Marker, Moment
from apps.postmortems import selectors
from apps.postmortems.record.reckoning import Reckoning
from apps.remediation.models import Action, Plan, State
from gpufleet.analysis.stages import Stage
from gpufleet.domain.diagnosis import Confidence, Diagnosis
from gpufleet.domain.words import counted, listed

# A wait shorter than this is no condition worth a reader's time.
NOTABLE_SECONDS = 600
MOST_OF_A_SORT = 5
_SLOW = {
    Stage.DETECTION: "The fault showed {} before an incident opened.",
    Stage.WAITING: "The incident waited {} for a response. How did the page reach whoever was on call?",
    Stage.APPROVAL: "Steps waited {} for approval or for a gate.",
    Stage.JOB_RECOVERY: "With no node out, stopped work took {} to run again.",
    Stage.THOUGHT_RESOLVED: "It was thought resolved for {}, and then reopened.",
}


def of_incident(found: Reckoning, story: Sequence[Moment]) -> dict[str, str]:
    incident = found.record.incident
    diagnosis = msgspec.convert(incident.diagnosis.body, Diagnosis) if incident.diagnosis else None
    return {
        "summary": "\n\n".join(_summary(found, diagnosis)),
        "conditions": _bullets(_conditions(found, story)),
        "unknowns": _bullets(_unknowns(found, diagnosis, story)),
    }


def of_override(plan: Plan, steps: Sequence[Action]) -> dict[str, str]:
    summary = f"An emergency override was used on {plan.node}, outside any incident, for: {plan.reason}"
    return {
        "summary": _escape(summary),
        "conditions": _bullets(_overrides(steps)),
        "unknowns": _bullets(["With no incident, the record does not show what waiting would have cost."]),
    }


def _escape(text: str) -> str:
    """People edit this, so it is spared the backslash after a number that could not begin a list."""
    return re.sub(r"^(\d+\\)|(?<=\d)\\(?=[.)])", lambda found: found[1] or "", markdown.escape(text))


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_escape(sentence)}" for sentence in dict.fromkeys(sentences))


def _summary(found: Reckoning, diagnosis: Diagnosis | None) -> Iterator[str]:
    incident, verdict = found.record.incident, getattr(found.record.incident, "verdict", None)
    began = f"It began at {found.start.astimezone(UTC):%H:%M} UTC on {found.start.astimezone(UTC):%-d %B %Y}."
    said = diagnosis.summary if diagnosis else incident.title
    if verdict and verdict.cause != incident.cause:
        truth = (
            "nothing was wrong" if verdict.cause == FALSE_ALARM else f"the cause was: {verdict.cause_name}"
        )
        said = f"It was diagnosed as “{incident.title}”, but a responder found that {truth}. {verdict.note}"
    yield _escape(f"{began} {said}")
    longest = max(found.shares, key=lambda share: share.seconds)
    yield (
        f"It stopped {counted(len(found.lost.jobs), 'job')} and left {counted(found.lost.gpus, 'GPU')} lost"
        f" or idle, which came to {found.gpu_hours:,.1f} GPU-hours. It"
        f" {'lasted' if incident.closed_at else 'is still open, and has lasted'}"
        f" {duration(found.end - found.start)}."
        + (f" The longest stage was {longest.stage.label.lower()}." if longest.seconds else "")
    )
    if hours := found.discarded_gpu_hours:
        yield f"Apart from that, {hours:,.1f} GPU-hours of work since the last checkpoint were discarded."
    if incident.closed_at and (down := len(found.lost.jobs.keys() - found.resumed.keys())):
        yield f"The record does not show {counted(down, 'job')} running again. The figures end at resolution."
    if incident.resolution:
        yield _escape(f"How it ended: {incident.resolution}")


def _conditions(found: Reckoning, story: Sequence[Moment]) -> Iterator[str]:
    incident, steps = found.record.incident, found.record.steps
    for change in [m for m in story if m.lane == Lane.CHANGES and m.at < found.start][-MOST_OF_A_SORT:]:
        yield f"{duration(found.start - change.at)} earlier, which may be chance: {change.text}"
    alike = selectors.with_cause(selectors.cause_of(incident)).filter(cluster=incident.cluster_id)
    if earlier := alike.filter(began_at__lt=incident.began_at).count():
        yield f"This cluster had had {counted(earlier, 'incident')} with the same cause before."
    if found.lost.node_gpus and (idle := sum(found.lost.job_gpus.values())):
        yield f"The stopped work also held {counted(idle, 'GPU')} on nodes that stayed in service."
    for share in found.shares:
        if share.stage in _SLOW and share.seconds >= NOTABLE_SECONDS:
            yield _SLOW[share.stage].format(duration(share.seconds))
    setbacks = (State.FAILED, State.UNKNOWN, State.EXPIRED, State.LAPSED, State.REJECTED)
    for step in [step for step in steps if step.state in setbacks][:MOST_OF_A_SORT]:
        yield f"The step “{step.about.name}” ended as {step.state}. {step.detail}"
    yield from _overrides(steps)


def _overrides(steps: Sequence[Action]) -> Iterator[str]:
    for reason in list(dict.fromkeys(s.override_reason for s in steps if s.override_reason))[:MOST_OF_A_SORT]:
        names = listed(step.about.name.lower() for step in steps if step.override_reason == reason)
        yield f"An emergency override let {names} go ahead. The reason given: {reason}"


def _unknowns(found: Reckoning, diagnosis: Diagnosis | None, story: Sequence[Moment]) -> Iterator[str]:
    incident = found.record.incident
    cause, is_judged = selectors.cause_of(incident), hasattr(incident, "verdict")
    exclusions = list(Exclusion.objects.filter(incident__in=found.record.family).order_by("pk"))
    if not is_judged and not selectors.is_known(cause):
        yield "The cause was never established."
    elif not is_judged and diagnosis and diagnosis.confidence != Confidence.CONFIRMED:
        yield f"The cause is {diagnosis.confidence}, and no test or responder has confirmed it."
    for hypothesis in diagnosis.hypotheses[:MOST_OF_A_SORT] if diagnosis else ():
        if hypothesis.cause == cause:
            yield from (f"Evidence that was missing: {missing}" for missing in hypothesis.missing)
        elif not is_judged and all(each.cause != hypothesis.cause for each in exclusions):
            yield f"Not ruled out: {hypothesis.name}."
    for exclusion in exclusions:
        yield f"Ruled out on a responder's word: {exclusion}. {exclusion.reason}"
    for gap in [moment for moment in story if moment.marker == Marker.GAP][:MOST_OF_A_SORT]:
        yield f"A gap in coverage: {gap.text}."
    unexplained = next(share.seconds for share in found.shares if share.stage is Stage.UNEXPLAINED)
    if unexplained >= NOTABLE_SECONDS:
        yield f"The record does not say what was happening for {duration(unexplained)}."
