"""Replace or keep: two decisions about one GPU, and what each rests on."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import msgspec
from django import forms
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.core.errors import Invalid
from apps.incidents.models import Incident, Status, cause_name
from apps.inventory.models import Cluster, Device, Slot
from apps.postmortems.selectors import rules
from apps.reliability import tallies
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from apps.remediation.models import Action, State, Validation
from apps.telemetry import selectors as telemetry
from gpufleet.analysis.fleet import cards
from gpufleet.analysis.fleet.cards import Criterion, Decision, Trend
from gpufleet.analysis.fleet.record import YEAR_DAYS
from gpufleet.domain import actions
from gpufleet.domain.signals import Kind
from gpufleet.domain.telemetry import Field

TREND_DAYS = 28
# The card's own faults, unless a responder has said otherwise.
ITS_FAULT = (Q(verdict__node_at_fault=True) | Q(blames_node=True, verdict__node_at_fault=None)) & ~Q(
    status=Status.MERGED
)
FLAGS = {
    Kind.ROW_REMAP_FAILED: ("Failed row remapping", Field.ROW_REMAP_FAILED),
    Kind.SRAM_THRESHOLD: ("Too many SRAM errors", Field.SRAM_THRESHOLD_EXCEEDED),
}
# The driver's own word that a remapping failed.
_REMAP_FAILURE_XID = 64


class CardControls(Controls):
    uuid = forms.CharField(label="The GPU's UUID", max_length=64)


class Happening(msgspec.Struct, frozen=True):
    at: datetime
    node: str
    # `installed`, `fault` or `test`.
    sort: str
    what: str
    # Of a fault, `open` or `resolved`. Of a test, `pass`, `fail` or `skip`.
    outcome: str = ""
    gpu_hours: float | None = None
    url: str = ""


class Day(msgspec.Struct, frozen=True):
    day: date
    corrected_errors: int
    hours_watched: float


class Cost(msgspec.Struct, frozen=True):
    """From its resolved faults. The yearly figures need a fault that has come back."""

    gpu_hours_a_fault: float | None
    gpu_hours_a_year: float | None
    a_fault: float | None
    a_year: float | None
    currency: str


class Card(msgspec.Struct, frozen=True):
    uuid: str
    production: Decision
    vendor: Decision
    criteria: list[Criterion]
    trend: Trend
    cost: Cost
    history: list[Happening]
    corrected: list[Day]


def run(cluster: Cluster, asked: Asked) -> Card:
    if not (device := Device.objects.filter(uuid=asked["uuid"] or "", node__cluster=cluster).first()):
        raise Invalid(f"uuid: Give that of a GPU that last sat in cluster {cluster}.")
    return assess(device)


def assess(device: Device) -> Card:
    now, slots = timezone.now(), list(device.slots.select_related("node__cluster").order_by("started_at"))
    incidents = list(
        device.incidents.filter(ITS_FAULT)
        .select_related("account", "verdict", "diagnosis")
        .order_by("began_at")
    )
    faults = [_fault(incident, slots) for incident in incidents]
    tests, days = _tests(slots, now), _corrected(device, slots)
    criteria = _criteria(device)
    trend = cards.trend(
        [
            ((controls.first_day(1) - each.day).days, each.corrected_errors, each.hours_watched)
            for each in days
        ]
    )
    evidence = cards.Evidence(
        criteria=criteria,
        faults=[(each.at, each.node) for each in faults],
        must_isolate=any(
            each.is_open and each.diagnosis and each.diagnosis.body["isolate"] for each in incidents
        ),
        trend=trend,
        now=now,
    )
    moves = [
        Happening(
            slot.started_at,
            slot.node.name,
            "installed",
            "Seen in this node",
            url=slot.node.get_absolute_url(),
        )
        for slot in slots
    ]
    history = sorted((*moves, *faults, *tests), key=lambda each: each.at, reverse=True)
    cost = _cost(faults, (now - device.first_seen_at) / timedelta(YEAR_DAYS))
    return Card(
        device.uuid,
        cards.for_production(evidence),
        cards.for_vendor(criteria),
        criteria,
        trend,
        cost,
        history,
        days,
    )


def flagged() -> Q:
    """The signals that meet one of the vendor's criteria."""
    return Q(kind__in=FLAGS) | Q(kind=Kind.XID, code=_REMAP_FAILURE_XID)


def _criteria(device: Device) -> list[Criterion]:
    """The flags never clear, so one that was seen on any node still holds."""
    seen = {
        Kind.ROW_REMAP_FAILED if kind == Kind.XID else kind
        for kind in device.signals.filter(flagged()).values_list("kind", flat=True)
    }
    latest = telemetry.latest(device.node_id)
    readings = latest[1].get(device.pk, {}) if latest else {}
    return [
        Criterion(name, True if kind in seen else bool(readings[field]) if field in readings else None)
        for kind, (name, field) in FLAGS.items()
    ]


def _fault(incident: Incident, slots: Sequence[Slot]) -> Happening:
    slot = next(
        (each for each in reversed(slots) if each.started_at <= incident.began_at), next(iter(slots), None)
    )
    account, cause = getattr(incident, "account", None), getattr(incident, "verdict", incident).cause
    # An incident with several cards cost more than this one card did.
    hours = account and account.gpu_hours / max(incident.devices.count(), 1)
    node = slot.node.name if slot else ""
    return Happening(
        incident.began_at,
        node,
        "fault",
        cause_name(cause),
        incident.status,
        hours,
        incident.get_absolute_url(),
    )


def _tests(slots: Sequence[Slot], now: datetime) -> list[Happening]:
    """Of the whole node, while the card was in it."""
    found = []
    for slot in slots:
        span, name = (slot.started_at, slot.ended_at or now), slot.node.name
        validations = Validation.objects.filter(node=slot.node_id, started_at__range=span)
        for pk, at, status in validations.values_list("pk", "started_at", "status"):
            found.append(
                Happening(
                    at,
                    name,
                    "test",
                    "Validation under load",
                    status,
                    url=reverse("remediation:validation", args=[pk]),
                )
            )
        for action in _tested(slot.node_id, span):
            status = (
                "pass"
                if action.state == State.SUCCEEDED
                else "fail"
                if action.node_outcome == "failed"
                else "skip"
            )
            found.append(
                Happening(
                    action.begun_at or now,
                    name,
                    "test",
                    action.about.name,
                    status,
                    url=action.get_absolute_url(),
                )
            )
    return found


def _tested(node_id: int, span: tuple[datetime, datetime]) -> QuerySet[Action]:
    ended = Action.objects.filter(
        node=node_id, begun_at__range=span, state__in=(State.SUCCEEDED, State.FAILED)
    )
    return ended.filter(kind__in=actions.TESTS, validation=None)


def _corrected(device: Device, slots: Sequence[Slot]) -> list[Day]:
    days: dict[date, Day] = {}
    for node in {slot.node for slot in slots}:
        key = tallies.key(node.pk, device.pk)
        for day, sums in tallies.daily(
            node.cluster_id, node.pk, controls.first_day(TREND_DAYS), ("corrected", "corrected_seconds")
        ):
            errors, seconds = (
                float(sums[name][sums.keys == key].sum()) for name in ("corrected", "corrected_seconds")
            )
            before = days.get(day, Day(day, 0, 0))
            days[day] = Day(
                day, before.corrected_errors + round(errors), before.hours_watched + seconds / 3600
            )
    return [each for _, each in sorted(days.items()) if each.hours_watched]


def _cost(faults: Sequence[Happening], years: float) -> Cost:
    costs, price = [each.gpu_hours for each in faults if each.gpu_hours is not None], rules()
    a_fault = sum(costs) / len(costs) if costs else None
    # A card that has only just been seen has no yearly rate to speak of.
    a_year = a_fault * len(faults) / max(years, 1 / 12) if a_fault is not None and len(faults) > 1 else None
    money = [
        None if hours is None or price.cost_per_gpu_hour is None else hours * price.cost_per_gpu_hour
        for hours in (a_fault, a_year)
    ]
    return Cost(a_fault, a_year, money[0], money[1], price.currency)
