"""What static/js/charts.js draws. Plotly reads a little HTML in text, so all text leaves here escaped."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from apps.activity.models import Event
from apps.evidence.models import Signal
from apps.evidence.sentences import sentence
from apps.inventory.models import Device, Node
from apps.inventory.selectors import changes
from apps.telemetry.readouts import GIB, MIG_UTILIZATION
from apps.telemetry.selectors import series
from gpufleet.domain.telemetry import Field

RANGES = {
    "15m": timedelta(minutes=15),
    "1h": timedelta(hours=1),
    "6h": timedelta(hours=6),
    "24h": timedelta(hours=24),
    "7d": timedelta(days=7),
    "30d": timedelta(days=30),
}
DEFAULT_RANGE = "1h"
MAX_MARKS = 100
COLOURS = 8
_LEAD_IN = timedelta(seconds=5)


@dataclass(frozen=True)
class Chart:
    field: Field
    title: str
    unit: str
    factor: float = 1


CHARTS = (
    Chart(Field.UTILIZATION_RATIO, "Utilisation", "%", 100),
    Chart(Field.TEMPERATURE_CELSIUS, "Temperature", "°C"),
    Chart(Field.POWER_WATTS, "Power", "W"),
    Chart(Field.MEMORY_USED_BYTES, "Memory used", "GiB", 1 / GIB),
)


def of_node(node: Node, span: timedelta, now: datetime) -> dict[str, Any]:
    end = node.removed_at or now
    # A node first seen a minute ago would otherwise be a sliver at the edge of an empty hour.
    start = max(end - span, node.first_seen_at - _LEAD_IN)
    cards = Device.objects.filter(slots__node=node).distinct().order_by("index", "pk")
    lines = list(_lines(node.pk, list(cards), start, end))
    return _figure(start, end, lines, node.signals.all(), changes(node))


def of_device(device: Device, span: timedelta, now: datetime) -> dict[str, Any]:
    """A card's readings follow it from node to node."""
    slots = list(device.slots.order_by("started_at"))
    end = (slots and slots[-1].ended_at) or now
    start = max(end - span, device.first_seen_at - _LEAD_IN)
    node_ids = {slot.node_id for slot in slots if slot.ended_at is None or slot.ended_at >= start}
    lines = [line for node_id in sorted(node_ids) for line in _lines(node_id, [device], start, end)]
    events = changes(device.node).filter(Q(device_id=None) | Q(device_id=device.pk))
    return _figure(start, end, lines, device.signals.all(), events)


def _figure(
    start: datetime,
    end: datetime,
    lines: list[dict[str, Any]],
    signals: QuerySet[Signal],
    events: QuerySet[Event],
) -> dict[str, Any]:
    signals = signals.filter(occurred_at__range=(start, end), age_known=True).select_related("device")
    marks = [
        *(_mark(s.occurred_at, "signal", _named(s)) for s in signals.order_by("-occurred_at")[:MAX_MARKS]),
        *(_mark(e.at, "change", e.summary) for e in events.filter(at__range=(start, end))[:MAX_MARKS]),
    ]
    return {
        "start": _milliseconds(start),
        "end": _milliseconds(end),
        "lines": lines,
        "marks": sorted(marks, key=lambda mark: mark["at"]),
    }


def _lines(node_id: int, cards: Sequence[Device], start: datetime, end: datetime) -> Iterator[dict[str, Any]]:
    found = series(node_id, [MIG_UTILIZATION, *(chart.field for chart in CHARTS)], start, end)
    times = [_milliseconds(time) for time in found.times]
    for card in cards:
        if columns := found.values.get(card.pk):
            busy = zip(columns[Field.UTILIZATION_RATIO], columns[MIG_UTILIZATION], strict=True)
            columns[Field.UTILIZATION_RATIO] = [
                divided if whole is None else whole for whole, divided in busy
            ]
            here = card.installed and card.node_id == node_id
            label = card.label if here else f"{card.label} (removed)"
            yield {
                "label": label,
                "name": html.escape(label, quote=False),
                "colour": (card.index or 0) % COLOURS + 1,
                "times": times,
                "values": {chart.field: _scaled(columns[chart.field], chart.factor) for chart in CHARTS},
            }


def _scaled(values: Iterable[float | None], factor: float) -> list[float | None]:
    return [None if value is None else round(value * factor, 1) for value in values]


def _named(signal: Signal) -> str:
    return f"{sentence(signal)} ({signal.device.label})" if signal.device else sentence(signal)


def _mark(at: datetime, kind: str, text: str) -> dict[str, Any]:
    # Plotly never wraps hover text.
    lines = textwrap.wrap(text, width=44, max_lines=3, placeholder="…")
    return {
        "at": _milliseconds(at),
        "kind": kind,
        "text": "<br>".join(html.escape(line, quote=False) for line in lines),
    }


def _milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
