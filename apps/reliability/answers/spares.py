"""The spares that are ready now, the pool that a model asks for, and the pool that history needed."""

from collections import defaultdict
from datetime import datetime

import msgspec
from django import forms

from apps.inventory.models import Cluster, Node
from apps.inventory.selectors import TAKES_PODS
from apps.inventory.services.health import AT_REST
from apps.reliability import record as records
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from gpufleet.analysis.fleet import spares
from gpufleet.analysis.fleet.downtime import Downtime
from gpufleet.analysis.fleet.record import Record
from gpufleet.analysis.fleet.spares import Domains, Model

# With less, the worst weeks have probably not been seen.
ENOUGH_DAYS, ENOUGH_OUTAGES = 90, 30


class SpareControls(Controls):
    days = controls.period(controls.LONG_PERIODS)
    model = forms.CharField(label="GPU model", max_length=200, widget=forms.Select)
    level = controls.amount("Full strength, % of the time", 50, 99.99, 99)
    pool = controls.whole("Spares you own", 0, 100_000)
    nodes = controls.whole("Nodes in the fleet", 1, 100_000)
    repair_days = controls.amount("Mean days to repair", 0.001, 365)
    domain_nodes = controls.whole("Nodes that fail together", 0, 10_000)
    domain_per_year = controls.amount("Such failures a year", 0, 365)
    domain_days = controls.amount("Days that they last", 0, 60)
    spare_racks = controls.whole("Racks that hold spares", 0, 10_000, 0)


class Place(msgspec.Struct, frozen=True):
    model: str
    rack: str
    nodes: int
    ready: int
    in_repair: int


class Assumed(msgspec.Struct, frozen=True):
    """What the record says, unless something else was asked."""

    nodes: int
    repair_days: float
    domain_nodes: int
    domain_per_year: float
    domain_days: float


class BackTest(msgspec.Struct, frozen=True):
    basis: str
    spares: int
    # The share of the time with too few: as promised, and as it would have been.
    predicted_short: float
    observed_short: float


class Point(msgspec.Struct, frozen=True):
    at: datetime
    most_down: int | None


class Spares(msgspec.Struct, frozen=True, kw_only=True):
    ready: int
    in_repair: int
    # The ready ones that are left if the rack that holds most of them fails.
    ready_outside_any_rack: int
    models: list[str]
    level: float
    assumed: Assumed | None = None
    is_what_if: bool = False
    is_thin: bool = True
    days: float = 0
    mean_in_repair: float | None = None
    # With independent failures, with shared domains too, and by the record.
    modelled: int | None = None
    with_domains: int | None = None
    observed: int | None = None
    mean_ready: float | None = None
    most_down: int | None = None
    # For a fleet of another size, which cannot be replayed: how often the model has your pool short.
    pool_short: float | None = None
    back_tests: list[BackTest] = []
    places: list[Place]
    timeline: list[Point] = []


def run(cluster: Cluster, asked: Asked) -> Spares:
    record = records.of(cluster, asked["days"]).of_outages()
    level, places = asked["level"] / 100, _places(cluster, asked["model"])
    by_rack = defaultdict[str, int](int)
    for place in places:
        by_rack[place.rack] += place.ready
    now = Spares(
        ready=sum(by_rack.values()),
        in_repair=sum(place.in_repair for place in places),
        ready_outside_any_rack=sum(by_rack.values()) - max(by_rack.values(), default=0),
        models=sorted({stay.facts.get("model", "") for stay in record.stays} - {""}),
        level=level,
        places=places,
    )
    record = record.only("model", asked["model"]) if asked["model"] else record
    if not (record.stays and any(outage.days for outage in record.down)):
        return now
    measured = _measured(record)
    changed = {name: asked[name] for name in Assumed.__struct_fields__ if asked[name] is not None}
    assumed, slower = msgspec.structs.replace(measured, **changed), 1.0
    if asked["repair_days"]:
        record = spares.with_repairs_scaled(record, slower := assumed.repair_days / measured.repair_days)
        assumed = msgspec.structs.replace(assumed, **{"domain_days": measured.domain_days * slower} | changed)
    down, growth = Downtime.of(record), assumed.nodes / measured.nodes
    seen = spares.domains_of(record)
    racks = len({stay.facts.get("rack") for stay in record.stays})
    plain = Model(down.mean * growth)
    shared = Model(
        max(down.mean - seen.nodes * seen.mean_down, 0) * growth,
        Domains(
            assumed.domain_nodes,
            assumed.domain_per_year * (1 if "domain_per_year" in changed else growth),
            assumed.domain_days,
        ),
        asked["spare_racks"],
        round(racks * growth) if racks > 1 else assumed.nodes // max(assumed.domain_nodes, 1),
    )
    modelled = plain.pool(level)
    return msgspec.structs.replace(
        now,
        assumed=assumed,
        is_what_if=bool(changed),
        is_thin=record.days < ENOUGH_DAYS or len(record.down) < ENOUGH_OUTAGES,
        days=record.days,
        mean_in_repair=plain.mean_in_repair,
        modelled=modelled,
        with_domains=shared.pool(level) if shared.domains.nodes * shared.domains.mean_down else None,
        observed=down.needed(level),
        mean_ready=plain.mean_ready(modelled or 0),
        most_down=down.most,
        back_tests=_back_tests(record, down, seen, level, asked["pool"] if growth == 1 else None),
        pool_short=None if growth == 1 or asked["pool"] is None else 1 - shared.coverage(asked["pool"]),
        timeline=[Point(*each) for each in down.peaks()],
    )


def _places(cluster: Cluster, model: str | None) -> list[Place]:
    nodes = Node.objects.with_gpus().filter(cluster=cluster, **({"model": model} if model else {}))
    ready = set(nodes.filter(TAKES_PODS, gpus_assigned=0, short_since=None).values_list("pk", flat=True))
    counts: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for pk, own_model, rack, health, is_up in nodes.values_list("pk", "model", "rack", "health", "ready"):
        for at, counts_here in enumerate((True, pk in ready, health not in AT_REST or not is_up)):
            counts[own_model, rack][at] += counts_here
    places = (Place(*key, *each) for key, each in counts.items())
    return sorted(places, key=lambda place: (-place.ready, -place.in_repair, place.rack))


def _measured(record: Record) -> Assumed:
    domains, repair_days = (
        spares.domains_of(record),
        sum(each.days for each in record.down) / len(record.down),
    )
    return Assumed(
        max(round(record.node_days / record.days), 1),
        repair_days,
        domains.nodes,
        domains.per_year,
        domains.days,
    )


def _back_tests(
    record: Record, down: Downtime, domains: Domains, level: float, own: int | None
) -> list[BackTest]:
    """For the fleet as it was: no other can be replayed."""
    plain = Model(down.mean)
    shared = Model(max(down.mean - domains.nodes * domains.mean_down, 0), domains)
    pools = [
        ("Independent failures", plain.pool(level), plain),
        ("With the rack failures on record", shared.pool(level) if domains.nodes else None, shared),
        ("Your pool", own, shared),
    ]
    found = [
        BackTest(name, size, 1 - model.coverage(size), down.short(size))
        for name, size, model in pools
        if size is not None
    ]
    found.append(
        BackTest("What the record needed", down.needed(level), 1 - level, down.short(down.needed(level)))
    )
    middle = record.start + (record.end - record.start) / 2
    halves = record.between(record.start, middle), record.between(middle, record.end)
    if all(half.stays and half.down for half in halves):
        first, second = map(Downtime.of, halves)
        basis = "What the first half needed, tried on the second"
        found.append(BackTest(basis, first.needed(level), 1 - level, second.short(first.needed(level))))
    return found
