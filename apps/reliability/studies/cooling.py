"""Each rack's temperature now, and an illustration of how little time lost cooling leaves."""

import math
from datetime import datetime, timedelta

import msgspec
import numpy as np
from django.urls import reverse
from django.utils import timezone

from apps.core import figures
from apps.core.figures import Figure
from apps.core.formats import duration
from apps.inventory.models import Cluster, Node
from apps.reliability import racks
from apps.reliability.services import cooling
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Asked, Controls, Study
from apps.reliability.studies.tables import Cell, Column, Table
from apps.telemetry import history
from gpufleet.analysis.fleet import heat
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.telemetry import Field

CHARTED, MOST_LINES, STEP_SECONDS = timedelta(minutes=30), 6, 30


class CoolingControls(Controls):
    coolant_kg = base.amount("Water in the loop, kg", 0.1, 10**6, 200)
    coolant_celsius = base.amount("It is at, °C", 0, 100, 35)
    coolant_limit = base.amount("Its limit, °C", 0, 100, 45)
    heat_kw = base.amount("Heat going in, kW", 0.001, 10**6)
    cooling_left = base.amount("Cooling left, %", 0, 100, 0)


class Rack(msgspec.Struct, frozen=True):
    """Its figures are those of the median GPU on three of its nodes."""

    rack: str
    nodes: int
    celsius: float | None
    limit_celsius: float | None
    gpu_kw: float | None
    is_heating: bool = False
    celsius_per_minute: float | None = None
    seconds_to_limit: float | None = None
    summary: str = ""
    incident_id: int | None = None


class Reading(msgspec.Struct, frozen=True):
    rack: str
    at: datetime
    celsius: float


class Assumed(msgspec.Struct, frozen=True):
    # The GPUs of the rack that draws most.
    heat_kw: float | None


class Cooling(msgspec.Struct, frozen=True):
    racks: list[Rack]
    nodes_without_rack: int
    readings: list[Reading]
    assumed: Assumed
    # An illustration. Empty if the heat is unknown, or the cooling that is left keeps up.
    illustrated_seconds: float | None


def run(cluster: Cluster, asked: Asked) -> Cooling:
    now, every, nodes = timezone.now(), racks.of(cluster), Node.objects.with_gpus().filter(cluster=cluster)
    seen = racks.glances([pk for ids in every.values() for pk in racks.probes(ids)], now)
    gpus = dict(nodes.values_list("pk", "gpus_capacity"))
    raised = (
        cooling.heating(cluster)
        .filter(kind=FleetKind.RACK_HEATING)
        .values_list("details", "text", "exhibit__incident")
    )
    heating = {
        said["rack"]: (True, said["celsius_per_minute"], said["seconds_to_limit"], text, pk)
        for said, text, pk in raised
    }
    rows = []
    for rack, ids in every.items():
        said, cards = heating.get(rack, ()), sum(gpus.get(pk, 0) for pk in ids)
        if glance := racks.together(seen, ids):
            rows.append(
                Rack(rack, len(ids), glance.celsius, glance.limit_celsius, glance.watts * cards / 1000, *said)
            )
        else:
            rows.append(Rack(rack, len(ids), None, None, None, *said))
    rows.sort(key=lambda row: (not row.is_heating, -(row.celsius or 0), row.rack))
    heat_kw, seconds = (
        asked["heat_kw"] or max((row.gpu_kw for row in rows if row.gpu_kw), default=None),
        math.inf,
    )
    if heat_kw:
        seconds = heat.coolant_seconds(
            kilograms=asked["coolant_kg"],
            celsius=asked["coolant_celsius"],
            limit=asked["coolant_limit"],
            heat_kw=heat_kw,
            removed_kw=heat_kw * asked["cooling_left"] / 100,
        )
    readings = [
        each for row in rows[:MOST_LINES] for each in _readings(row.rack, racks.probes(every[row.rack]), now)
    ]
    return Cooling(
        rows,
        nodes.filter(rack="").count(),
        readings,
        Assumed(heat_kw),
        None if math.isinf(seconds) else seconds,
    )


def _readings(rack: str, node_ids: list[int], now: datetime) -> list[Reading]:
    block = history.block(node_ids, now - CHARTED, now)
    if not block.node_ids:
        return []
    celsius, steps = racks.medians(block.values[Field.TEMPERATURE_CELSIUS], 2), block.seconds // STEP_SECONDS
    known = np.isfinite(celsius + steps)
    return [
        Reading(
            rack,
            datetime.fromtimestamp(step * STEP_SECONDS, now.tzinfo),
            float(np.median(celsius[known & (steps == step)])),
        )
        for step in np.unique(steps[known]).tolist()
    ]


def charts(result: Cooling) -> dict[str, Figure]:
    if not result.readings:
        return {}
    lines = []
    for number, row in enumerate(result.racks[:MOST_LINES]):
        own = [each for each in result.readings if each.rack == row.rack]
        colour = "critical" if row.is_heating else f"series-{(1, 2, 5, 6, 7, 8)[number]}"
        lines.append(
            figures.line(
                row.rack, [figures.milliseconds(e.at) for e in own], [e.celsius for e in own], colour, "°C"
            )
            | {"mode": "lines"}
        )
    limit = result.racks[0].limit_celsius or racks.USUAL_LIMIT_CELSIUS
    rules = [
        figures.rule(
            "y", limit, "GPUs slow down" if result.racks[0].limit_celsius else "Assumed limit", "critical"
        )
    ]
    return {
        "readings": figures.figure(
            lines,
            figures.time_axis(),
            figures.axis(ticksuffix=" °C", autorangeoptions={"include": limit + 5}),
            showlegend=True,
            shapes=rules,
        )
    }


def _state(row: Rack) -> Cell:
    if not row.is_heating:
        return Cell("No readings", tone="unknown") if row.celsius is None else Cell(note="No rack-wide rise")
    href = reverse("incidents:detail", args=[row.incident_id]) if row.incident_id else ""
    left = row.seconds_to_limit
    return Cell(
        "Heating up", "" if left is None else f"{duration(left, units=1)} to the limit", href, "critical"
    )


STUDY = Study(
    "cooling",
    "Cooling",
    "Whether a whole rack is getting hotter with no more work, and how soon it would reach its limit at that"
    " pace.",
    "It reads GPUs, not coolant or air, and it protects nothing: that must be automatic.",
    CoolingControls,
    Cooling,
    run,
    charts,
    [
        Table(
            "racks",
            "Racks now",
            Rack,
            [
                tables.text("Rack", "rack"),
                tables.figure("Nodes", "nodes"),
                tables.figure("Median GPU", "celsius", "{:.0f} °C".format),
                tables.figure("GPUs draw about", "gpu_kw", "{:,.0f} kW".format),
                Column("State", _state),
            ],
            "No watched node has a rack label. GPUFLEET_RACK_LABELS names the labels that are read.",
        ),
        Table(
            "readings",
            "The hottest racks, over 30 minutes",
            Reading,
            [
                tables.text("Rack", "rack"),
                tables.moment("At", "at"),
                tables.figure("Median GPU", "celsius", "{:.0f} °C".format),
            ],
        ),
    ],
)
