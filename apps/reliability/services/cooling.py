"""Keeping a signal for each rack that is heating up."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from apps.core.formats import duration
from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.inventory.models import Cluster, Node
from apps.reliability import racks
from apps.reliability.racks import Glance
from gpufleet.analysis.fleet import heat
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.job_kinds import MATTER
from gpufleet.domain.signals import Origin

EVERY = timedelta(seconds=15)
# A rack that has cooled only because its work stopped proves nothing, and is given up on after this.
DOUBTED_FOR, REMEMBERED_FOR = timedelta(minutes=30), timedelta(days=3)
FEWEST_NODES = 2
_LOOKS_BACK = (timedelta(minutes=2), timedelta(minutes=5), racks.WINDOW - timedelta(minutes=3))


@dataclass(frozen=True)
class Look:
    cluster: Cluster
    rack: str
    node_ids: Sequence[int]
    now: datetime


def heating(cluster: Cluster) -> QuerySet[Signal]:
    return cluster.signals.filter(ongoing=True, kind__in=(FleetKind.RACK_HEATING, FleetKind.NODE_HEATING))


def check(cluster: Cluster, now: datetime) -> None:
    every, standing = racks.of(cluster), list(heating(cluster))
    known = {
        signal.details["rack"]: signal.details for signal in standing if signal.kind == FleetKind.RACK_HEATING
    }
    unproven, holding = _unproven(cluster, now), list[Signal]()
    for rack in sorted(every.keys() & (_suspects(every, now) | known.keys() | unproven.keys())):
        look = Look(cluster, rack, every[rack], now)
        # Nodes that have joined afresh are other rows, of which nothing is known.
        if rack in known and set(known[rack]["node_ids"]) & set(look.node_ids):
            holding += _followed(
                look, known[rack], [each for each in standing if each.details["rack"] == rack]
            )
        else:
            holding += list(_found(look)) or _found_again(look, unproven.get(rack))
    if holding or standing:
        with transaction.atomic():
            cluster.lock()
            signals.hold_only(heating(cluster), holding, now)


def _unproven(cluster: Cluster, now: datetime) -> dict[str, Mapping[str, Any]]:
    """The racks that were last seen to cool only because their work had stopped."""
    ended = cluster.signals.filter(
        kind=FleetKind.RACK_HEATING, ongoing=False, updated_at__gte=now - REMEMBERED_FOR
    )
    latest = {details["rack"]: details for details in ended.order_by("pk").values_list("details", flat=True)}
    return {rack: details for rack, details in latest.items() if details.get("doubted_since")}


def _found_again(look: Look, before: Mapping[str, Any] | None) -> list[Signal]:
    """Work that starts on a rack whose cooling is still broken shows no rise at the same power."""
    present = before and racks.together(racks.glances(look.node_ids, look.now), look.node_ids)
    if not (before and present) or present.celsius < before["reference_celsius"] + heat.RISE_CELSIUS:
        return []
    if present.watts > before["watts"] and not heat.is_like(present.watts, before["watts"]):
        return []
    details = {**before, "node_ids": list(look.node_ids), "doubted_since": None}
    return [_of_rack(look, details, present, racks.warmings(racks.probes(look.node_ids), look.now))]


def _suspects(every: Mapping[str, Sequence[int]], now: datetime) -> set[str]:
    """Reading every scrape twice would double the work, so three nodes of each rack are glanced at."""
    rack_of = {
        pk: rack for rack, ids in every.items() if len(ids) >= FEWEST_NODES for pk in racks.probes(ids)
    }
    present = racks.glances(list(rack_of), now)
    return {
        rack_of[pk]
        for ago in _LOOKS_BACK
        for pk, then in racks.glances(list(present), now - ago).items()
        if present[pk].celsius - then.celsius >= heat.RISE_CELSIUS - 2
        and (present[pk].watts < then.watts or heat.is_like(present[pk].watts, then.watts))
    }


def _found(look: Look) -> Iterator[Signal]:
    seen = racks.warmings(look.node_ids, look.now)
    rising = {pk: [gpu for gpu in gpus if gpu] for pk, gpus in seen.items() if heat.is_rising(gpus)}
    if len(rising) < max(FEWEST_NODES, len(seen) / 2):
        return
    gpus = [gpu for each in rising.values() for gpu in each]
    details = {
        MATTER: "cooling",
        "rack": look.rack,
        "node_ids": sorted(rising),
        "reference_celsius": round(median(gpu.reference_celsius for gpu in gpus)),
        "watts": round(median(gpu.watts for gpu in gpus)),
    }
    yield _of_rack(look, details, racks.together(racks.glances(list(rising), look.now), list(rising)), seen)
    for node in Node.objects.filter(pk__in=rising):
        rise = median(gpu.rise for gpu in rising[node.pk])
        yield _signal(
            look,
            FleetKind.NODE_HEATING,
            f"The GPUs of {node} rose by {rise:.0f} °C at the same power.",
            {MATTER: "cooling", "rack": look.rack},
            node,
        )


def _followed(look: Look, before: Mapping[str, Any], standing: Sequence[Signal]) -> Sequence[Signal]:
    """Against the temperature before it began, which has left the window by now. No data clears nothing."""
    ids, details = before["node_ids"], {**before, "doubted_since": None}
    present = racks.together(racks.glances(ids, look.now), ids)
    if present is None:
        return standing
    if present.celsius <= before["reference_celsius"] + heat.BACK_WITHIN_CELSIUS:
        details["doubted_since"] = since = before.get("doubted_since") or look.now.timestamp()
        is_proven = present.watts > before["watts"] or heat.is_like(present.watts, before["watts"])
        if is_proven or look.now.timestamp() - since >= DOUBTED_FOR.total_seconds():
            return []
    of_nodes = [signal for signal in standing if signal.node_id]
    return [_of_rack(look, details, present, racks.warmings(racks.probes(ids), look.now)), *of_nodes]


def _of_rack(
    look: Look,
    details: dict[str, Any],
    present: Glance | None,
    seen: Mapping[int, Sequence[heat.Warming | None]],
) -> Signal:
    gpus = [gpu for pk in details["node_ids"] for gpu in seen.get(pk, ()) if gpu]
    celsius = present.celsius if present else median(gpu.celsius for gpu in gpus)
    limit = (present and present.limit_celsius) or racks.USUAL_LIMIT_CELSIUS
    pace = median(gpu.celsius_per_minute for gpu in gpus) if gpus else 0
    # The hottest card gets there first.
    left = heat.seconds_to_limit(max([celsius, *(gpu.celsius for gpu in gpus)]), limit, pace)
    named = f"{'their' if present and present.limit_celsius else 'an assumed'} limit of {limit:.0f} °C"
    if details.get("doubted_since"):
        outlook = "They have cooled only since the work stopped, so the cooling is unproven."
    elif left == 0:
        outlook = f"The hottest has reached {named}."
    elif not gpus:
        outlook = f"That is below {named}."
    elif math.isinf(left):
        outlook = f"They have stopped rising, below {named}."
    else:
        outlook = (
            f"At {pace:.1f} °C a minute, the hottest reaches {named} in about {duration(left, units=1)}."
        )
    text = (
        f"The GPUs in {look.rack} are at {celsius:.0f} °C, where they were at {details['reference_celsius']}"
        f" °C under as much load. {outlook}"
    )
    observed = {
        "celsius_per_minute": round(pace, 1),
        "seconds_to_limit": None if math.isinf(left) else round(left),
    }
    return _signal(look, FleetKind.RACK_HEATING, text, details | observed)


def _signal(
    look: Look, kind: FleetKind, text: str, details: dict[str, Any], node: Node | None = None
) -> Signal:
    return Signal(
        cluster=look.cluster,
        node=node,
        kind=kind,
        source=Origin.FLEET,
        subject=f"node {node.pk}" if node else f"rack {look.rack}"[:200],
        text=text,
        details=details,
        occurred_at=look.now,
    )
