"""Stored readings in the form that rules take."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from apps.telemetry import packing
from apps.telemetry.models import Rollup, Sample
from gpufleet.domain.telemetry import Field

_ROWS = {field: row for row, field in enumerate(packing.FIELDS)}


def frames(rows: QuerySet[Sample] | QuerySet[Rollup]) -> Iterator[tuple[int, datetime, packing.Frame]]:
    """Each row's node id, time and values, oldest first."""
    for node_id, at, layout, data in rows.order_by("at").values_list("node_id", "at", "layout", "data"):
        yield node_id, at, packing.unpack(layout, data)


def values(frame: packing.Frame, plane: int, fields: Sequence[Field]) -> dict[int, dict[Field, float]]:
    """What is known of these fields, by device id."""
    table = frame.values[plane][[_ROWS[field] for field in fields]].T.tolist()
    return {
        device: {field: value for field, value in zip(fields, row, strict=True) if not math.isnan(value)}
        for device, row in zip(frame.devices, table, strict=True)
    }


def values_of(frame: packing.Frame, plane: int, device: int) -> dict[Field, float]:
    """All that is known of one device."""
    if device not in frame.devices:
        return {}
    row = frame.values[plane, :, frame.devices.index(device)].tolist()
    return {field: value for field, value in zip(packing.FIELDS, row, strict=True) if not math.isnan(value)}


class Block(NamedTuple):
    """Some nodes' scrapes, padded with NaN. `values` are by node, scrape and GPU."""

    node_ids: list[int]
    devices: list[tuple[int, ...]]
    # Since the epoch, by node and scrape.
    seconds: NDArray[np.float64]
    values: dict[Field, NDArray[np.float64]]


def block(node_ids: Sequence[int], start: datetime, end: datetime) -> Block:
    """From after `start` up to `end`, for those of the nodes that have any."""
    found = defaultdict(list)
    for node_id, at, frame in frames(Sample.objects.filter(node_id__any=node_ids, at__gt=start, at__lte=end)):
        found[node_id].append((at.timestamp(), frame))
    stacks = [packing.stack([frame for _, frame in rows]) for rows in found.values()]
    scrapes, gpus = max(map(len, found.values()), default=0), max((len(d) for d, _ in stacks), default=0)
    seconds = np.full((len(found), scrapes), np.nan)
    table = np.full((len(found), scrapes, len(packing.FIELDS), gpus), np.nan)
    for place, (rows, (devices, stacked)) in enumerate(zip(found.values(), stacks, strict=True)):
        seconds[place, : len(rows)] = [at for at, _ in rows]
        table[place, : len(rows), :, : len(devices)] = stacked[:, packing.MEAN]
    by_field = {field: table[:, :, row] for field, row in _ROWS.items()}
    return Block(list(found), [devices for devices, _ in stacks], seconds, by_field)
