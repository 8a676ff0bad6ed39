"""Evidence that a person or an action brings: it opens an incident, or joins one."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.core.errors import Invalid, Refused
from apps.evidence.models import Signal
from apps.incidents import events
from apps.incidents.models import Exhibit, Incident, Status
from apps.incidents.services import review
from apps.incidents.services.places import Places
from apps.inventory.models import Cluster, Node
from gpufleet.diagnosis.cause import Blame
from gpufleet.diagnosis.engine import findings, in_order
from gpufleet.diagnosis.groups import by
from gpufleet.diagnosis.nearness import NEAR
from gpufleet.domain import signals as domain
from gpufleet.domain.signals import REPORTED_FAULT
from gpufleet.domain.words import listed

MOST_SIGNALS = 500
# Many logs name no year or zone, so a date far from now is more likely ours to have guessed wrong.
BELIEVABLE = timedelta(days=90)
EARLIER_BOOT = "earlier"


@transaction.atomic
def open_incident(
    cluster: Cluster, given: Sequence[domain.Signal], *, node: Node | None, actor: User | None
) -> Incident:
    """Returns the incident that holds the evidence: one that was open already, if it has the same fault."""
    _check(cluster, given, node, actor)
    if not (found := findings(given)):
        raise Refused("These files show no failure, so there is nothing to open an incident on.")
    cluster.lock()
    incident = cluster.incidents.create(title=found[0][1].title, began_at=timezone.now())
    how = "pasted evidence" if actor else "an action's log"
    events.record(events.OPENED, incident, f"Incident opened from {how}", actor=actor)
    return _add(incident, given, node)


@transaction.atomic
def attach(
    incident: Incident, given: Sequence[domain.Signal], *, node: Node | None, actor: User | None
) -> Incident:
    """`node` is where the files came from. Without it, only names in the files tie them to a node."""
    _check(incident.cluster, given, node, actor)
    incident.cluster.lock()
    incident.refresh_from_db()
    incident = incident.merged_into or incident
    if incident.status != Status.OPEN:
        raise Refused(f"Incident #{incident.pk} is {incident.status}. Open a new one instead.")
    files = listed(signal.file for signal in given)
    events.record(events.ATTACHED, incident, f"Evidence added from {files}", actor=actor)
    return _add(incident, given, node)


def _check(cluster: Cluster, given: Sequence[domain.Signal], node: Node | None, actor: User | None) -> None:
    require(actor, Role.RESPONDER, "Adding evidence to an incident")
    if not given:
        raise Refused("Nothing in these files was recognised, so there is no evidence to add.")
    if node and node.cluster_id != cluster.pk:
        raise Invalid(f"{node} is not in cluster {cluster}.")


def _add(incident: Incident, given: Sequence[domain.Signal], source: Node | None) -> Incident:
    now, known = (
        timezone.now(),
        list(Signal.objects.filter(exhibit__incident=incident).order_by("occurred_at")),
    )
    nodes = list(incident.nodes.all()[:2])
    places = Places(incident.cluster, given, source or (nodes[0] if len(nodes) == 1 else None))
    faults = _faults(given, places)
    if known and any(places.node(signal) is None for signal in given if signal.id in faults):
        raise Invalid("These files show a fault of a node, and do not say which. Name the node.")
    rows = [
        _row(signal, places, known, now, is_fault=signal.id in faults) for signal in _worth_keeping(given)
    ]
    new = Signal.objects.bulk_create(row for row in rows if not any(_repeats(row, other) for other in known))
    Exhibit.objects.bulk_create(Exhibit(incident=incident, signal=signal) for signal in new)
    review.review_now(incident.cluster)
    # Another node's fault gets an incident of its own, and that is the one to see.
    telling = [signal for signal in new if REPORTED_FAULT in signal.details] or new
    holder = Incident.objects.filter(exhibits__signal__in=telling[:1]).first() or incident
    if holder.diagnosis is None:
        raise Refused("On that node these files show no failure, so there is nothing to open an incident on.")
    return holder


def _faults(given: Sequence[domain.Signal], places: Places) -> set[str]:
    found = (pair for alike in by(given, places.node).values() for pair in findings(alike))
    return {signal.id for _, finding in found if finding.blames is Blame.NODE for signal in finding.claimed}


def _repeats(row: Signal, other: Signal) -> bool:
    """A pod's log that we have read says no more for being pasted."""
    is_same_place = (
        (row.line, row.node_id) == (other.line, other.node_id) if other.file else bool(other.failure_id)
    )
    return row.kind == other.kind and is_same_place and (row.text in other.text or other.text in row.text)


def _worth_keeping(given: Sequence[domain.Signal]) -> list[domain.Signal]:
    """One of every sort, then failures before context."""
    ordered = in_order(given)
    firsts = {(signal.kind, signal.code): signal.id for signal in reversed(ordered)}.values()
    ranked = sorted(ordered, key=lambda signal: (signal.id not in firsts, not signal.role.is_trouble))
    return in_order(ranked[:MOST_SIGNALS])


def _row(
    signal: domain.Signal, places: Places, known: list[Signal], now: datetime, *, is_fault: bool
) -> Signal:
    node = places.node(signal)
    dated = signal.age_known and now - BELIEVABLE <= signal.at <= now
    at = signal.at if dated else now
    # A log often has no zone, or only uptimes. Whoever attaches it says that it is about this trouble.
    trouble = next(
        (other for other in known if node and other.node_id == node.pk and other.role == "failure"), None
    )
    if trouble and not (dated and abs(at - trouble.occurred_at) <= NEAR):
        at, dated = trouble.occurred_at, False
    return Signal(
        cluster=places.cluster,
        node=node,
        device=places.card(signal, node, at),
        pod=places.pod(signal) or (trouble.pod if trouble and is_fault else None),
        kind=signal.kind,
        code=signal.code,
        source=signal.source,
        role=signal.role,
        file=signal.file,
        line=signal.line,
        text=signal.text,
        pci=signal.gpu.pci if signal.gpu else "",
        boot_id=EARLIER_BOOT if signal.from_another_boot else "",
        details={**signal.details, **({REPORTED_FAULT: True} if is_fault else {})},
        count=signal.count,
        occurred_at=at,
        last_seen_at=min(signal.last_at, now) if dated else at,
        age_known=dated,
    )
