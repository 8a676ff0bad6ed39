"""Stays, outages and replacements, from what gpufleet itself has seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from apps.evidence.models import Signal
from apps.incidents.models import FALSE_ALARM, Clearance, Incident, Status, cause_name
from apps.inventory.models import Cluster, HealthPeriod, Node, NodeFact, Removal, Slot
from apps.inventory.services.health import OUT_OF_SERVICE
from apps.learning.models import Fix, Repair
from apps.remediation.models import Action, Attempt, State
from gpufleet.analysis.fleet.record import Outage, Stay, Swap
from gpufleet.domain import actions
from gpufleet.domain.diagnosis import Domain
from gpufleet.domain.history import TRAY_CARDS, Part
from gpufleet.domain.signals import Kind

FACTS = ("model", "rack", "pool", "driver", "kernel", "firmware", "policy")
ONE_VISIT = timedelta(hours=1)
# A responder's verdict outranks the diagnosis.
BLAMES_NODE = Q(incident__verdict__node_at_fault=True) | Q(
    incident__blames_node=True, incident__verdict__node_at_fault=None
)
_PARTS = {Fix.REPLACE_GPU.value: Part.GPU, Fix.REPLACE_PART.value: Part.OTHER}

# A fact's name, its value, and since when.
Change = tuple[str, str, datetime]


def stays(cluster: Cluster, now: datetime) -> list[Stay]:
    nodes = cluster.nodes.filter(has_gpus=True)
    changes: dict[int, list[Any]] = defaultdict(list)
    # A node's own row has the values that never changed, which are nearly all.
    ended = NodeFact.objects.filter(node__cluster=cluster, name__in=FACTS, ended_at__isnull=False)
    for node_id, *change in ended.order_by("ended_at").values_list("node", "name", "value", "ended_at"):
        changes[node_id].append(tuple(change))
    found = []
    columns = ("pk", "name", "first_seen_at", "removed_at", "created_at", "gpus_capacity", *FACTS)
    for pk, name, start, end, born_at, gpus, *values in nodes.values_list(*columns):
        present, end = dict(zip(FACTS, values, strict=True)), end or now
        edges = sorted({start, end, *(at for _, _, at in changes[pk] if start < at < end)})
        for since, until in pairwise(edges):
            found.append(Stay(name, since, until, gpus, present | _before(changes[pk], since), born_at))
    return found


def _before(ended: Sequence[Change], at: datetime) -> dict[str, str]:
    """The facts that were otherwise then."""
    return {name: value for name, value, until in reversed(ended) if until > at}


def outages(cluster: Cluster, now: datetime) -> list[Outage]:
    return [*faults(cluster, now), *_silences(cluster, now), *_absences(cluster, now)]


def faults(cluster: Cluster, now: datetime) -> Iterator[Outage]:
    """From a fault's first evidence until the node was proven fit, had left, or the incident was resolved."""
    cleared = Clearance.objects.filter(incident=OuterRef("incident"), node=OuterRef("node")).values("at")
    rows = Incident.nodes.through.objects.filter(BLAMES_NODE, incident__cluster=cluster)
    for node, joined_at, pk, start, cause, domain, *ends in rows.exclude(
        incident__status=Status.MERGED
    ).values_list(
        "node__name",
        "node__first_seen_at",
        "incident",
        "incident__began_at",
        Coalesce("incident__verdict__cause", "incident__cause"),
        "incident__domain",
        Subquery(cleared),
        "incident__closed_at",
        "node__removed_at",
    ):
        end = min(filter(None, ends), default=None)
        is_software = domain in (Domain.DRIVER, Domain.RUNTIME)
        found = Outage(
            node, start, max(end or now, start), cause_name(cause), bool(end), False, is_software, pk
        )
        yield _since(joined_at, found)


def _since(joined_at: datetime, outage: Outage) -> Outage:
    """One that was found under way counts as downtime from then on, but not as a new outage."""
    start = max(outage.start, joined_at - timedelta(microseconds=1))
    return outage if start == outage.start else replace(outage, start=start, end=max(outage.end, start))


def _silences(cluster: Cluster, now: datetime) -> Iterator[Outage]:
    """A node that stops answering is down, whoever is to blame."""
    rows = Signal.objects.filter(
        node__cluster=cluster, node__has_gpus=True, kind=Kind.NODE_NOT_READY, file="", exhibit__isnull=False
    ).exclude(exhibit__incident__verdict__cause=FALSE_ALARM)
    cause = Coalesce("exhibit__incident__verdict__cause", "exhibit__incident__cause")
    for node, joined_at, start, end, lasts, pk, said in rows.values_list(
        "node__name",
        "node__first_seen_at",
        "occurred_at",
        "last_seen_at",
        "ongoing",
        "exhibit__incident",
        cause,
    ):
        end = now if lasts else max(end, start)
        yield _since(joined_at, Outage(node, start, end, cause_name(said), not lasts, incident_id=pk))


def _absences(cluster: Cluster, now: datetime) -> Iterator[Outage]:
    """Time out of service. It lengthens a fault that it touches, and is otherwise planned."""
    periods = HealthPeriod.objects.filter(node__cluster=cluster, state__in=OUT_OF_SERVICE)
    for node, start, *ends in periods.values_list("node__name", "started_at", "ended_at", "node__removed_at"):
        end = min(filter(None, ends), default=None)
        yield Outage(node, start, max(end or now, start), is_timed=bool(end), is_planned=True)


def swaps(cluster: Cluster) -> Iterator[Swap]:
    """The most exact source comes first."""
    yield from _cards_that_left(cluster)
    done = Action.objects.filter(plan__cluster=cluster, kind=actions.Kind.REPLACE, state=State.SUCCEEDED)
    for node, at, options in done.values_list("node__name", Coalesce("finished_at", "created_at"), "options"):
        yield Swap(node, at, Part.GPU if options.get("gpus") else Part.NODE, "action")
    by_hand = Attempt.objects.filter(node__cluster=cluster, fix__in=_PARTS, action=None)
    for node, at, fix in by_hand.values_list("node__name", "at", "fix"):
        yield Swap(node, at, _PARTS[fix], "node's repairs")
    # Those that a validation wrote repeat the above. With several nodes, which was repaired is unknown.
    told = Repair.objects.filter(incident__cluster=cluster, fix__in=_PARTS, by__isnull=False)
    of_one = told.filter(pk__in=told.annotate(count=Count("incident__nodes")).filter(count=1).values("pk"))
    for node, at, fix in of_one.values_list("incident__nodes__name", "at", "fix"):
        yield Swap(node, at, _PARTS[fix], "incident's repairs")


def _cards_that_left(cluster: Cluster) -> Iterator[Swap]:
    stayed = Slot.objects.filter(
        device=OuterRef("device"), node=OuterRef("node"), started_at=OuterRef("ended_at")
    )
    left = Slot.objects.filter(~Exists(stayed), node__cluster=cluster, ended_at__isnull=False).filter(
        Q(node__removed_at=None) | Q(ended_at__lt=F("node__removed_at"))
    )
    rows: list[Any] = [
        *left.values_list("node__name", "ended_at", "device__serial"),
        *_swapped_while_away(cluster),
    ]
    visits: list[list[Swap]] = []
    for node, at, serial in sorted(rows):
        if not (visits and visits[-1][0].node == node and at - visits[-1][0].at <= ONE_VISIT):
            visits.append([])
        visits[-1].append(Swap(node, at, Part.GPU, "inventory", serial))
    for cards in visits:
        first = cards[0]
        yield from cards if len(cards) < TRAY_CARDS else [Swap(first.node, first.at, Part.TRAY, "inventory")]


def _swapped_while_away(cluster: Cluster) -> Iterator[tuple[str, datetime, str]]:
    """The cards that a node no longer had when it joined again. An autoscaler's names are merely reused."""
    heirs = Node.objects.filter(
        cluster=cluster, name=OuterRef("node__name"), first_seen_at__gte=OuterRef("node__removed_at")
    )
    heir = Subquery(heirs.exclude(pk=OuterRef("node")).order_by("first_seen_at").values("pk")[:1])
    last = Slot.objects.filter(
        node__cluster=cluster,
        ended_at__gte=F("node__removed_at"),
        node__removal__in=(Removal.DELETED, Removal.REPLACED),
    )
    rows = list(
        last.annotate(heir=heir)
        .filter(heir__isnull=False)
        .values_list("node__name", "heir", "device", "device__serial")
    )
    later = list(
        Slot.objects.filter(node__id__any=list({row[1] for row in rows}))
        .order_by("-started_at")
        .values_list("node", "device", "started_at")
    )
    back_at, kept = {node: at for node, _, at in later}, {(node, device) for node, device, _ in later}
    return (
        (name, back_at[node], serial)
        for name, node, device, serial in rows
        if node in back_at and (node, device) not in kept
    )
