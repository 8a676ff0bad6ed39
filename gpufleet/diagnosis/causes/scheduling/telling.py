"""What the scheduling causes share: who is waiting, what was said, and what our own placement found."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Confidence, Severity, Step
from gpufleet.domain.kubectl import Shown
from gpufleet.domain.patterns import LogPattern, log_pattern
from gpufleet.domain.signals import Kind, Origin, Signal
from gpufleet.domain.words import sentence

DESCRIBE = Step(
    "Read the events of {who:the pod or job}. They can be out of date, and last about an hour.",
    "kubectl describe -n {namespace} {object:<kind>/<name>}",
)
_WITH_MESSAGES = (
    Kind.POD_UNSCHEDULED,
    Kind.POD_FAILED,
    Shown.WARNING_EVENT,
    Shown.OBJECT_UNWELL,
    Shown.JOB_QUEUED,
)


@dataclass(frozen=True)
class Reading:
    """What a cause makes of the evidence. `facts` are further names for its templates."""

    claimed: Sequence[Signal]
    facts: Mapping[str, object] = field(default_factory=dict)
    confidence: Confidence | None = None
    backing: Sequence[Signal] = ()
    # Whether the nodes are the obstacle, so that our own placement has the whole answer.
    about_nodes: bool = False


Read = Callable[[Sequence[Signal], Evidence], Reading | None]


def said(kind: str, meaning: str, *wordings: str, unless: str = "") -> LogPattern:
    return log_pattern(kind, meaning, *wordings, origin=Origin.KUBERNETES, unless=unless)


def message(signal: Signal) -> str:
    if signal.kind == Kind.POD_UNSCHEDULED:
        return str(signal.details.get("scheduler") or "")
    text = str(signal.details.get("message") or signal.details.get("verdict") or signal.text)
    return text.replace('\\"', '"').replace("''", "'")


def is_placement(signal: Signal) -> bool:
    """Whether it carries our own answer, worked out from the live cluster."""
    return signal.kind == Kind.POD_UNSCHEDULED and "fits" in signal.details


def first_match(claimed: Sequence[Signal], *wordings: str) -> dict[str, str]:
    """The named groups of the first wording that any of the signals has."""
    matches = (re.search(wording, message(signal)) for wording in wordings for signal in claimed)
    found = next(filter(None, matches), None)
    return {name: value for name, value in found.groupdict().items() if value} if found else {}


def told(cause: Cause, read: Read | None = None) -> Cause:
    """The cause, also claiming the Kubernetes signals whose message has one of its wordings.

    Its templates may use `{who}` ("Job a/b"), `{object}` ("job/b") and `{said}`, besides the reading's facts.
    """

    has_wording = lru_cache(maxsize=256)(partial(_has, cause.patterns))

    def claims(signal: Signal) -> bool:
        if signal.kind in _WITH_MESSAGES and has_wording(message(signal)):
            return True
        return cause.also_claims is not None and cause.also_claims(signal)

    def weigh(draft: Finding, evidence: Evidence) -> Finding | None:
        reading = read(draft.claimed, evidence) if read else Reading(draft.claimed)
        return _finding(cause, draft, reading, evidence) if reading and reading.claimed else None

    return replace(cause, also_claims=claims, weigh=weigh)


def _has(patterns: Sequence[LogPattern], text: str) -> bool:
    return any(
        any(re.search(wording, text, re.IGNORECASE) for wording in pattern.wordings)
        and not (pattern.unless and re.search(pattern.unless, text, re.IGNORECASE))
        for pattern in patterns
    )


def _finding(cause: Cause, draft: Finding, reading: Reading, evidence: Evidence) -> Finding:
    claimed = [signal for signal in reading.claimed if signal.ongoing] or list(reading.claimed)
    # A reader's signal names the object and has its whole message. A pattern's has one line.
    first = next((signal for signal in claimed if signal.kind in _WITH_MESSAGES), claimed[0])
    details = {name: value for signal in reversed(claimed) for name, value in signal.details.items()}
    quoted = _quoted(first)
    facts = {**details, **first.details, **_who(first, claimed), "said": quoted, **reading.facts}
    named = [replace(first, details=facts)]
    names = Names(named)
    finding = replace(
        draft,
        claimed=reading.claimed,
        confidence=reading.confidence or cause.confidence,
        title=names.words(cause.title),
        summary=names.words(cause.summary),
        supports=[*reading.claimed, *reading.backing, *evidence.of(*cause.backed_by)],
        steps=filled(cause.plan, named, Evidence(())),
        checks=filled(cause.checks, named, Evidence(())),
    )
    return _with_placement(finding, claimed, reading, quoted) if is_placement(first) else finding


def _quoted(signal: Signal) -> str:
    # A table's row has only a status to quote.
    text = str(signal.details.get("reason", "")) if signal.details.get("message") == "" else message(signal)
    text = re.sub(r"(?i)^\W*message\W+", "", text.partition(" preemption:")[0])
    return text.removesuffix(" no new claims to deallocate,")[:400].strip().rstrip(",.")


def _who(first: Signal, claimed: Sequence[Signal]) -> dict[str, str]:
    kind, name = (str(first.details.get(key, "")) for key in ("object_kind", "object_name"))
    if first.pod:
        several = len(say.pods_of(s for s in claimed if s.pod and s.pod.job_key == first.pod.job_key)) > 1
        who = first.pod.job if several or is_placement(first) else str(first.pod)
        return {"who": who, "object": f"pod/{first.pod.name}"}
    if not name:
        return {}
    # The API server names a kind as a resource, such as "jobs.batch".
    kind = kind.partition(".")[0].removesuffix("s")
    path = f"{first.details.get('namespace', '')}/{name}".removeprefix("/")
    return {"who": f"{sentence(kind)} {path}".strip(), "object": f"{kind.lower()}/{name}" if kind else ""}


def _with_placement(finding: Finding, claimed: Sequence[Signal], reading: Reading, quoted: str) -> Finding:
    waiting = [signal for signal in claimed if is_placement(signal)]
    placement, pods = waiting[0].details, say.pods_of(waiting)
    options = [Step(option) for option in placement.get("options", [])]
    explained, ours = placement.get("fits") is False, placement.get("summary", "")
    finding = replace(
        finding,
        severity=Severity.MEDIUM if placement.get("blocked_by_lost_gpus") else Severity.LOW,
        missing=[f"Not modelled, and could decide: {what}" for what in placement.get("unmodelled", [])],
    )
    if not reading.about_nodes:
        return replace(finding, summary=f"{finding.summary} {ours}".strip(), steps=[*finding.steps, *options])
    who = f"{len(pods)} pods of {say.job_of(waiting)} are" if len(pods) > 1 else f"Pod {waiting[0].pod} is"
    # Where our model finds no obstacle, the scheduler's own words are the best that there is.
    theirs = f" The scheduler says: {quoted}." if quoted and not explained else ""
    return replace(
        finding,
        confidence=Confidence.LIKELY if explained else finding.confidence,
        summary=f"{who} Pending. {ours}".strip() + theirs,
        steps=options or finding.steps,
    )
