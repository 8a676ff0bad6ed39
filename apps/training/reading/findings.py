"""A job's hangs, stragglers and compared results, as its pages and the API show them."""

from datetime import datetime, timedelta

import msgspec
from django.db.models import Q, QuerySet

from apps.agents.models import Agent
from apps.evidence import sentences
from apps.evidence.models import Signal
from apps.inventory.models import Device
from apps.training import models, places
from apps.training.places import Place
from apps.training.services import results, stragglers
from apps.workloads import devices
from apps.workloads import models as workloads
from apps.workloads.devices import Beside
from apps.workloads.models import Job
from gpufleet.analysis.training import corruption
from gpufleet.analysis.training.stragglers import Comparison
from gpufleet.diagnosis import catalog
from gpufleet.diagnosis.cause import Evidence
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.nearness import NEAR
from gpufleet.domain import signals as domain
from gpufleet.domain.diagnosis import Step
from gpufleet.domain.ranks import Verdict
from gpufleet.domain.signals import Origin

MOST_LISTED, MOST_EVENTS, PEER_NODES = 20, 8, 6
_OF_MACHINES = (Origin.KERNEL_LOG, Origin.EXPORTER, Origin.NODE_TOOL, Origin.NODE_SERVICE, Origin.MONITOR)
_PORT_ERRORS = ("link_downed", "link_error_recovery", "symbol_error", "port_rcv_errors")


class DeviceEvent(msgspec.Struct, frozen=True):
    at: datetime
    node: str
    gpu: str
    text: str


class Hang(msgspec.Struct, frozen=True):
    id: int
    began_at: datetime
    ended_at: datetime | None
    resumed: bool
    uploaded_by: str | None
    summary: str
    verdict: Verdict | None
    places: list[Place]
    next_checks: list[Step]
    device_events: list[DeviceEvent]


class Swap(msgspec.Struct, frozen=True):
    at: datetime
    by: str
    place: Place
    changed: str
    outcome: str
    summary: str
    note: str


class Machine(msgspec.Struct, frozen=True):
    """The suspect's GPU beside the job's others, as they are now."""

    readings: list[Beside]
    slowed_by: str | None
    # Null without an agent on the node.
    ports: list[str] | None


class Stragglers(msgspec.Struct, frozen=True, kw_only=True):
    at: datetime | None = None
    is_current: bool = False
    summary: str = ""
    comparison: Comparison
    places: list[Place] = []
    suspect: Place | None = None
    machine: Machine | None = None
    device_events: list[DeviceEvent] = []
    swaps_to_try: list[str] = []
    swaps: list[Swap] = []


class Compared(msgspec.Struct, frozen=True):
    name: str
    step: int
    at: datetime
    # Null while its ranks are still reporting.
    verdict: corruption.Verdict | None
    outliers: list[Place]


class Results(msgspec.Struct, frozen=True):
    compared: int
    # Of seeing, in that many comparisons, a fault that spoils one in a hundred.
    chance_to_see: float
    comparisons: list[Compared]


def hangs(job: Job) -> list[Hang]:
    return [hang(each) for each in job.hangs.select_related("by").order_by("-pk")[:MOST_LISTED]]


def hang(row: workloads.Hang) -> Hang:
    verdict, seated = msgspec.convert(row.verdict, Verdict | None), places.stored(row.places)
    events = _events(row.job, Q(occurred_at__lte=row.began_at + NEAR), row.began_at - NEAR)
    by = row.by.username if row.by else None
    checks = _checks(verdict, seated, row.began_at)
    return Hang(
        row.pk, row.began_at, row.ended_at, row.resumed, by, row.summary, verdict, seated, checks, events
    )


def _checks(verdict: Verdict | None, seated: list[Place], at: datetime) -> list[Step]:
    """Those of the cause that its incident would name."""
    if verdict is None:
        return []
    node = domain.NodeRef("", seated[0].node) if seated and seated[0].node else None
    said = domain.Signal(
        "", verdict.sort.kind, Origin.PROGRESS, "", at, at, node=node, details=verdict.details
    )
    cause = min(catalog.claimants(said), key=lambda each: not each.explains, default=None)
    return filled(cause.checks, [said], Evidence([said])) if cause else []


def _events(job: Job, when: Q, since: datetime) -> list[DeviceEvent]:
    """What the job's machines said of themselves."""
    nodes = job.pods.filter(Q(ended_at=None) | Q(ended_at__gte=since)).values("node")
    found = Signal.objects.filter(when, Q(ongoing=True) | Q(last_seen_at__gte=since), node__in=nodes)
    found = found.filter(source__in=_OF_MACHINES, role=domain.Role.FAILURE).select_related("node", "device")
    return [
        DeviceEvent(s.occurred_at, str(s.node), s.device.label if s.device else "", sentences.sentence(s))
        for s in found.order_by("occurred_at")[:MOST_EVENTS]
    ]


def straggling(job: Job, now: datetime) -> Stragglers:
    pacing = models.Pacing.objects.filter(job=job).select_related("run").first()
    if pacing is None:
        return Stragglers(comparison=Comparison(lacking="Its ranks have reported no steps."))
    seated, suspect = places.stored(pacing.places), msgspec.convert(pacing.suspect, Place | None)
    found, summary = msgspec.convert(pacing.comparison, Comparison), stragglers.summary(pacing)
    is_current = pacing.run.due_at is not None
    return Stragglers(
        at=pacing.at,
        is_current=is_current,
        summary=summary,
        comparison=found,
        places=seated,
        suspect=suspect,
        machine=_machine(suspect, seated, now) if suspect and found.stragglers and is_current else None,
        device_events=_events(job, Q(), pacing.at - timedelta(minutes=30)) if summary else [],
        swaps_to_try=_swaps_to_try(suspect, pacing.phase) if suspect else [],
        swaps=[swap(each) for each in job.swaps.select_related("by").order_by("-pk")[:MOST_LISTED]],
    )


def swap(row: models.Swap) -> Swap:
    place = msgspec.convert(row.place, Place)
    return Swap(row.at, row.by.username, place, row.changed, row.outcome, str(row), row.note)


def _swaps_to_try(suspect: Place, phase: str) -> list[str]:
    machine = f"Run rank {suspect.rank} on another node with the same data, and another rank on {suspect}."
    data = f"Keep rank {suspect.rank} on {suspect}, and swap its share of the data with another rank's."
    return {"input": [data, machine], "compute": [machine, data]}.get(phase, [machine])


def _machine(suspect: Place, seated: list[Place], now: datetime) -> Machine:
    nodes = list(dict.fromkeys(place.node_id for place in (suspect, *seated)))[:PEER_NODES]
    cards = Device.objects.filter(pk__in={place.device_id for place in seated if place.node_id in nodes})
    states = devices.states(cards, now)
    own = states.pop(suspect.device_id or 0, devices.State())
    agent = Agent.objects.filter(node=suspect.node_id or 0).first()
    ports = [
        f"{port.name}: {port.state.lower()}, {port.gigabits:g} Gb/s"
        + "".join(f", {name} {port.counters[name]:,}" for name in _PORT_ERRORS if port.counters.get(name))
        for port in (agent.read.ports if agent else ())
    ]
    return Machine(devices.beside([own], list(states.values())), own.slowed_by, ports if agent else None)


def comparisons_of(job: Job) -> QuerySet[models.Comparison]:
    return models.Comparison.objects.filter(pk__in=job.results.values("comparison"))


def compared(job: Job) -> Results:
    ours = comparisons_of(job).order_by("-pk")
    shown = dict.fromkeys([*ours.filter(outcome__in=results.ALARMING)[:MOST_LISTED], *ours[:MOST_LISTED]])
    count = ours.exclude(outcome__in=("", corruption.Outcome.UNKNOWN)).count()
    rows = [
        Compared(
            row.name,
            row.step,
            row.at,
            msgspec.convert(row.verdict, corruption.Verdict | None),
            places.stored(row.places),
        )
        for row in shown
    ]
    return Results(count, corruption.chance_to_see(0.01, count), rows)
