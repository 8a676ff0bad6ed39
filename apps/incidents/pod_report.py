"""An affected pod: its failures and their logs, its events and its spec."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import yaml
from django.db.models import F, OuterRef, QuerySet, Subquery

from apps.evidence import sentences
from apps.evidence.models import ClusterEvent, PodFailure, Signal
from apps.incidents.models import Incident
from apps.inventory.models import Pod
from gpufleet.domain.signals import Kind

MOST_FAILURES, MOST_EVENTS = 3, 30
LINES_AROUND, LAST_LINES = 4, 8


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    # What the diagnosis read in it. Empty for a line that it does not cite.
    meaning: str


@dataclass(frozen=True)
class Passage:
    lines: list[Line]
    folded: bool


def affected_pods(incident: Incident) -> QuerySet[Pod]:
    """The first to fail comes first: in a distributed job, it holds the cause."""
    failed = Signal.objects.filter(pod=OuterRef("pk"), kind=Kind.POD_FAILED, exhibit__incident=incident)
    failed_at = Subquery(failed.order_by("occurred_at").values("occurred_at")[:1])
    pods = incident.pods.defer("spec", "labels").annotate(failed_at=failed_at)
    return pods.order_by(F("failed_at").asc(nulls_last=True), "created_at", "pk")


def report(incident: Incident, pod: Pod) -> dict[str, Any]:
    failures = pod.failures.filter(signals__exhibit__incident=incident, signals__kind=Kind.POD_FAILED)
    # Of a crash loop, the first run and the latest ones.
    pks = list(failures.order_by("at", "pk").values_list("pk", flat=True))
    shown = PodFailure.objects.filter(pk__in={*pks[:1], *pks[1 - MOST_FAILURES :]}).order_by("at", "pk")
    events = ClusterEvent.objects.filter(cluster=pod.cluster_id, object_uid=pod.uid)
    return {
        "failures": [(failure, passages(failure)) for failure in shown.prefetch_related("signals")],
        "failure_count": len(pks),
        "events": list(events.order_by("-last_at", "-pk")[:MOST_EVENTS])[::-1],
        "event_count": events.count(),
        "spec": yaml.safe_dump(pod.spec, sort_keys=False, allow_unicode=True, width=200),
    }


def passages(failure: PodFailure) -> list[Passage]:
    """The log, with all but the cited lines, their neighbours and its end folded away."""
    if not failure.log.strip():
        return []
    cited = {signal.line: sentences.sentence(signal) for signal in failure.signals.all() if signal.line}
    # Not `splitlines`, which breaks at more characters than the scan that numbered the lines.
    texts = failure.log.rstrip("\n").split("\n")
    lines = [Line(number, text, cited.get(number, "")) for number, text in enumerate(texts, 1)]

    def dull(line: Line) -> bool:
        near = any(abs(line.number - number) <= LINES_AROUND for number in cited)
        return not near and line.number <= len(lines) - LAST_LINES

    runs = ((list(run), folded) for folded, run in groupby(lines, dull))
    return [Passage(run, folded and len(run) > LINES_AROUND) for run, folded in runs]
