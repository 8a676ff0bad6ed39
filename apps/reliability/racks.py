"""Each rack's temperatures, read cheaply enough to do it all the time."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

import numpy as np
from django.conf import settings

from apps.inventory.models import Cluster, Node
from apps.telemetry import history
from gpufleet.analysis.fleet import heat
from gpufleet.analysis.fleet.heat import Warming
from gpufleet.domain.telemetry import Field

WINDOW = timedelta(minutes=12)
# Where the exporter does not give a card's own.
USUAL_LIMIT_CELSIUS = 87


@dataclass(frozen=True)
class Glance:
    """The median GPU of one node, at one time."""

    celsius: float
    watts: float
    limit_celsius: float | None


def of(cluster: Cluster) -> dict[str, list[int]]:
    """The ids of each rack's nodes."""
    racks = defaultdict(list)
    nodes = Node.objects.with_gpus().filter(cluster=cluster).exclude(rack="")
    for rack, pk in nodes.order_by("rack", "name").values_list("rack", "pk"):
        racks[rack].append(pk)
    return dict(racks)


def probes(node_ids: Sequence[int]) -> list[int]:
    """The first, the middle and the last."""
    return sorted({node_ids[0], node_ids[len(node_ids) // 2], node_ids[-1]})


def glances(node_ids: Sequence[int], at: datetime) -> dict[int, Glance]:
    """From each node's last scrape before then."""
    block = history.block(node_ids, at - timedelta(seconds=1.5 * settings.SCRAPE_INTERVAL_SECONDS + 5), at)
    if not block.node_ids:
        return {}
    last = np.arange(len(block.node_ids)), np.nanargmax(block.seconds, axis=1)
    fields = (Field.TEMPERATURE_CELSIUS, Field.POWER_WATTS, Field.SLOWDOWN_CELSIUS)
    rows = np.column_stack([medians(block.values[field][last], 1) for field in fields]).tolist()
    return {
        pk: Glance(celsius, watts, limit if 0 < limit < 200 else None)
        for pk, (celsius, watts, limit) in zip(block.node_ids, rows, strict=True)
        if np.isfinite(celsius + watts)
    }


def together(seen: Mapping[int, Glance], node_ids: Sequence[int]) -> Glance | None:
    if not (own := [seen[pk] for pk in node_ids if pk in seen]):
        return None
    limit = min((each.limit_celsius for each in own if each.limit_celsius), default=None)
    return Glance(median(each.celsius for each in own), median(each.watts for each in own), limit)


def warmings(node_ids: Sequence[int], now: datetime) -> dict[int, list[Warming | None]]:
    """For each GPU of the nodes that are still answering."""
    block, found = history.block(node_ids, now - WINDOW, now), {}
    for place, (pk, devices) in enumerate(zip(block.node_ids, block.devices, strict=True)):
        read = np.isfinite(block.seconds[place])
        seconds = block.seconds[place, read]
        celsius, watts = (
            block.values[field][place, read] for field in (Field.TEMPERATURE_CELSIUS, Field.POWER_WATTS)
        )
        if len(seconds) > 2 and now.timestamp() - seconds[-1] < 4 * settings.SCRAPE_INTERVAL_SECONDS:
            found[pk] = [heat.warming(seconds, celsius[:, gpu], watts[:, gpu]) for gpu in range(len(devices))]
    return found


def medians(values: np.ndarray, axis: int | tuple[int, ...]) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        return np.nanmedian(values, axis=axis)
