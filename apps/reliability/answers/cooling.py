"""Each rack's temperature now, and an illustration of how little time lost cooling leaves."""

import math
from datetime import datetime, timedelta

import msgspec
import numpy as np
from django.utils import timezone

from apps.inventory.models import Cluster, Node
from apps.reliability import racks
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.services import cooling
from apps.telemetry import history
from gpufleet.analysis.fleet import heat
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.telemetry import Field

CHARTED, MOST_LINES, STEP_SECONDS = timedelta(minutes=30), 6, 30


class CoolingControls(Controls):
    coolant_kg = controls.amount("Water in the loop, kg", 0.1, 10**6, 200)
    coolant_celsius = controls.amount("It is at, °C", 0, 100, 35)
    coolant_limit = controls.amount("Its limit, °C", 0, 100, 45)
    heat_kw = controls.amount("Heat going in, kW", 0.001, 10**6)
    cooling_left = controls.amount("Cooling left, %", 0, 100, 0)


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
