"""One story from signals, node changes, the incident's own events and Kubernetes' warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import TruncMinute

from apps.activity.models import Event
from apps.evidence.models import ClusterEvent
from apps.incidents import events
from apps.incidents.ledger import Entry, Stance
from apps.incidents.models import Incident
from apps.inventory import events as inventory
from apps.inventory.models import Node

# A new driver can take hours to show its fault.
BEFORE, AFTER = timedelta(hours=24), timedelta(minutes=10)
MOST_OF_A_SORT = 20
_NODE_KINDS = (
    *(inventory.NODE_JOINED, inventory.NODE_LEFT, inventory.NODE_CHANGED),
    *(inventory.HEALTH_CHANGED, inventory.DEVICE_SWAPPED, inventory.DEVICE_MOVED),
)


@dataclass(frozen=True)
class Moment:
    at: datetime
    text: str
    notes: Sequence[str]
    tone: str = ""


@dataclass(frozen=True)
class Timeline:
    moments: list[Moment]
    # Whether some sort of event had more than we show.
    cut_short: bool


def timeline(incident: Incident, ledger: Sequence[Entry]) -> Timeline:
    changes = Event.objects.filter(
        node_id__in=incident.nodes.values("pk"), kind__in=[kind.name for kind in _NODE_KINDS]
    ).exclude(incident_id=incident.pk)
    if incident.closed_at:
        changes = changes.filter(at__lte=incident.closed_at + AFTER)
    # Capped apart, so that a flapping node cannot push out the change that came before the fault.
    sorts = [
        _node_changes(changes.filter(at__gte=incident.began_at - BEFORE, at__lt=incident.began_at)),
        _node_changes(changes.filter(at__gte=incident.began_at)),
        _own_events(incident),
        _warnings(incident),
    ]
    moments = [*_signals(ledger), *(moment for sort in sorts for moment in sort[:MOST_OF_A_SORT][::-1])]
    return Timeline(sorted(moments, key=lambda m: m.at), any(len(sort) > MOST_OF_A_SORT for sort in sorts))


def _signals(ledger: Sequence[Entry]) -> Iterator[Moment]:
    for entry in ledger:
        age = [] if entry.first.age_known else ["first noticed then, age unknown"]
        tone = "warning" if entry.stance is Stance.SUPPORTS else ""
        yield Moment(entry.first.occurred_at, entry.sentence, [*entry.subjects, *age], tone)
        if entry.ended:
            yield Moment(entry.last_at, f"Ended: {entry.sentence}", entry.subjects)


def _node_changes(changes: QuerySet[Event]) -> list[Moment]:
    """Newest first. The same change to many nodes in one minute is one moment."""
    name = Subquery(Node.objects.filter(pk=OuterRef("node_id")).values("name"))
    folded = (
        changes.annotate(minute=TruncMinute("at"))
        .values("summary", "minute")
        .annotate(first=Min("at"), nodes=Count("node_id", distinct=True), node=Min(name))
        .order_by("-first")
    )
    return [
        Moment(row["first"], row["summary"], [_one_or_many(row["node"], row["nodes"], "nodes")])
        for row in folded[: MOST_OF_A_SORT + 1]
    ]


def _own_events(incident: Incident) -> list[Moment]:
    own = Event.objects.filter(incident_id=incident.pk).select_related("actor").order_by("-at", "-pk")
    return [
        Moment(
            event.at,
            event.summary,
            [f"by {event.actor or 'gpufleet'}"],
            "ok" if event.kind == events.RESOLVED.name else "info",
        )
        for event in own[: MOST_OF_A_SORT + 1]
    ]


def _warnings(incident: Incident) -> list[Moment]:
    """Newest first, one for each reason. Each pod's own panel has their messages."""
    warnings = ClusterEvent.objects.filter(
        cluster=incident.cluster_id, object_uid__in=incident.pods.values("uid"), warning=True
    )
    folded = warnings.values("reason").annotate(
        first=Min("first_at"), pods=Count("object_uid", distinct=True), pod=Min("name"), times=Sum("count")
    )
    return [
        Moment(
            row["first"],
            f"Kubernetes warned: {row['reason']}",
            [
                _one_or_many(row["pod"], row["pods"], "pods"),
                *([f"{row['times']:,} times"] if row["times"] > row["pods"] else []),
            ],
        )
        for row in folded.order_by("-first")[: MOST_OF_A_SORT + 1]
    ]


def _one_or_many(name: str, count: int, plural: str) -> str:
    return name if count == 1 else f"{count:,} {plural}"
