"""The state of some GPUs over the last few minutes, to set beside a rank or a replica that is slow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

import msgspec

from apps.inventory.models import Device
from apps.telemetry import readouts
from apps.telemetry import selectors as telemetry
from gpufleet.diagnosis.groups import by
from gpufleet.domain.telemetry import Field

WINDOW = timedelta(minutes=5)
_NOW = 4


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    unit: str
    # A value is worrying if it is further than this from its peers' median, in the direction of its sign.
    margin: float


MEASURES = (
    Measure("clock_mhz", "Clock", "MHz", -100),
    Measure("celsius", "Temperature", "°C", 8),
    Measure("watts", "Power", "W", -100),
    Measure("pcie_replays", "PCIe replays in 5 min", "", 10),
    Measure("nvlink_errors", "NVLink errors in 5 min", "", 10),
)


class State(msgspec.Struct, frozen=True):
    """None is unknown."""

    busy_percent: float | None = None
    clock_mhz: float | None = None
    celsius: float | None = None
    watts: float | None = None
    pcie_replays: float | None = None
    nvlink_errors: float | None = None
    slowed_by: str | None = None


class Beside(msgspec.Struct, frozen=True):
    label: str
    unit: str
    own: float | None
    peers: float | None
    stands_out: bool


def states(cards: Iterable[Device], now: datetime) -> dict[int, State]:
    """By device id."""
    found: dict[int, State] = {}
    for node_id, here in by(cards, lambda card: card.node_id).items():
        values = telemetry.series(node_id, _FIELDS, now - WINDOW, now).values
        found |= {card.pk: _state(values.get(card.pk, {})) for card in here}
    return found


def beside(own: Sequence[State], peers: Sequence[State]) -> list[Beside]:
    """Of several cards of its own, the worst counts."""
    rows = []
    for measure in MEASURES:
        mine, theirs = (
            [v for s in each if (v := getattr(s, measure.name)) is not None] for each in (own, peers)
        )
        worst, usual = (
            (min if measure.margin < 0 else max)(mine, default=None),
            median(theirs) if theirs else None,
        )
        is_odd = worst is not None and usual is not None and (worst - usual) / measure.margin > 1
        rows.append(Beside(measure.label, measure.unit, worst, usual, is_odd))
    return rows


_NVLINK = (Field.NVLINK_CRC_ERRORS, Field.NVLINK_REPLAYS, Field.NVLINK_RECOVERIES)
_FIELDS = (
    *(Field.UTILIZATION_RATIO, readouts.MIG_UTILIZATION, Field.SM_CLOCK_HERTZ, Field.TEMPERATURE_CELSIUS),
    *(Field.POWER_WATTS, Field.PCIE_REPLAYS, Field.CLOCK_EVENT_REASONS, *_NVLINK),
)


def _state(columns: dict[Field, list[float | None]]) -> State:
    known = {field: [value for value in columns.get(field, ()) if value is not None] for field in _FIELDS}

    def lately(field: Field, scale: float = 1) -> float | None:
        return median(known[field][-_NOW:]) * scale if known[field] else None

    def rise(*fields: Field) -> float | None:
        counts = [known[field] for field in fields if known[field]]
        return sum(max(each[-1] - each[0], 0) for each in counts) if counts else None

    reasons = known[Field.CLOCK_EVENT_REASONS]
    return State(
        lately(Field.UTILIZATION_RATIO if known[Field.UTILIZATION_RATIO] else readouts.MIG_UTILIZATION, 100),
        lately(Field.SM_CLOCK_HERTZ, 1e-6),
        lately(Field.TEMPERATURE_CELSIUS),
        lately(Field.POWER_WATTS),
        rise(Field.PCIE_REPLAYS),
        rise(*_NVLINK),
        readouts.slowdowns(int(reasons[-1])) if reasons else None,
    )
