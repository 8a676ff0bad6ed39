"""Packs a node's readings into one small value, without loss.

Stored form: float64 numbers ordered by plane, column and device, their bytes regrouped by significance
(so that like bytes sit together), then zlib. Column 0 is the device's id, and NaN means unknown.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpufleet.domain.telemetry import Field

# Stored rows depend on these lists, so never edit one. To add or drop a field, add a layout.
LAYOUTS: dict[int, tuple[str, ...]] = {
    1: (
        "temperature_celsius",
        "memory_temperature_celsius",
        "power_watts",
        "energy_joules",
        "utilization_ratio",
        "memory_utilization_ratio",
        "engine_active_ratio",
        "tensor_active_ratio",
        "dram_active_ratio",
        "sm_clock_hertz",
        "memory_clock_hertz",
        "memory_used_bytes",
        "memory_free_bytes",
        "pcie_replays",
        "pcie_tx_bytes_per_second",
        "pcie_rx_bytes_per_second",
        "nvlink_bytes_per_second",
        "last_xid",
        "remapped_rows_correctable",
        "remapped_rows_uncorrectable",
        "row_remap_failed",
        "row_remap_pending",
        "ecc_corrected_volatile",
        "ecc_corrected_aggregate",
        "ecc_uncorrected_volatile",
        "ecc_uncorrected_aggregate",
        "sram_threshold_exceeded",
        "recovery_action",
        "clock_event_reasons",
        "power_throttle_seconds",
        "thermal_throttle_seconds",
        "nvlink_crc_errors",
        "nvlink_replays",
        "nvlink_recoveries",
    ),
}
LAYOUTS[2] = (*LAYOUTS[1], "nvlink_packed_ber", "power_limit_watts", "slowdown_celsius")
LAYOUT = max(LAYOUTS)
FIELDS = tuple(Field(name) for name in LAYOUTS[LAYOUT])

_ROWS = np.array([list(Field).index(field) for field in FIELDS])
_FLOAT = np.dtype("<f8")
LEAST, MEAN, GREATEST = range(3)


class Frame(NamedTuple):
    devices: tuple[int, ...]
    # Indexed by plane, field (as in FIELDS) and device. A scrape has one plane; a summary has three.
    values: NDArray[np.float64]


def frame_of(readings: Mapping[int, Mapping[Field, float]]) -> Frame:
    devices = tuple(sorted(readings))
    rows = [[readings[device].get(field, math.nan) for field in FIELDS] for device in devices]
    return Frame(devices, np.array(rows, dtype=_FLOAT).T.reshape(1, len(FIELDS), len(devices)))


def frame_of_table(devices: Sequence[int], table: NDArray[np.float64]) -> Frame:
    """`table` has a row for each `Field`, and a column for each of these devices."""
    order = sorted(range(len(devices)), key=devices.__getitem__)
    return Frame(tuple(sorted(devices)), table.take(_ROWS, 0).take(order, 1)[np.newaxis])


def readings_of(frame: Frame) -> dict[int, dict[Field, float]]:
    return {
        device: {field: value for field, value in zip(FIELDS, row, strict=True) if not math.isnan(value)}
        for device, row in zip(frame.devices, frame.values[0].T.tolist(), strict=True)
    }


def pack(frame: Frame) -> bytes:
    """The frame in the current LAYOUT. The first byte counts its planes."""
    planes, fields, devices = frame.values.shape
    table = np.empty((planes, 1 + fields, devices), dtype=_FLOAT)
    table[:, 0], table[:, 1:] = frame.devices, frame.values
    shuffled = table.reshape(-1).view(np.uint8).reshape(-1, _FLOAT.itemsize).T
    # Small tables, since clearing the usual ones takes longer than compressing so little.
    packer = zlib.compressobj(1, wbits=12, memLevel=5)
    return bytes([planes]) + packer.compress(shuffled.tobytes()) + packer.flush()


def unpack(layout: int, data: bytes | memoryview) -> Frame:
    """A stored row. Fields that its layout lacks are unknown."""
    data = bytes(data)
    planes, columns = data[0], 1 + len(LAYOUTS[layout])
    shuffled = np.frombuffer(zlib.decompress(data[1:]), np.uint8).reshape(_FLOAT.itemsize, -1)
    table = np.frombuffer(shuffled.T.tobytes(), _FLOAT).reshape(planes, columns, -1)
    devices = tuple(map(int, table[0, 0].tolist()))
    if layout == LAYOUT:
        return Frame(devices, table[:, 1:])
    unknown = np.full((planes, 1, len(devices)), np.nan)
    return Frame(devices, np.concatenate([table, unknown], axis=1)[:, _columns(LAYOUTS[layout])])


@cache
def _columns(names: tuple[str, ...]) -> list[int]:
    return [1 + names.index(field) if field in names else -1 for field in FIELDS]


def stack(frames: Sequence[Frame]) -> tuple[tuple[int, ...], NDArray[np.float64]]:
    """Every device in the frames, and their values by frame, plane (always three), field and device."""
    devices = tuple(sorted({device for frame in frames for device in frame.devices}))
    values = np.full((len(frames), 3, len(FIELDS), len(devices)), np.nan)
    for slot, frame in zip(values, frames, strict=True):
        if frame.devices == devices:
            slot[:] = frame.values
        else:
            slot[:, :, [devices.index(device) for device in frame.devices]] = frame.values
    return devices, values


def summarise(frames: Sequence[Frame]) -> Frame:
    """Least, mean and greatest of what is known in these scrapes or summaries."""
    devices, values = stack(frames)
    known = np.count_nonzero(~np.isnan(values[:, MEAN]), axis=0)
    mean = np.nansum(values[:, MEAN], axis=0) / np.where(known, known, np.nan)
    return Frame(
        devices, np.stack([np.fmin.reduce(values[:, LEAST]), mean, np.fmax.reduce(values[:, GREATEST])])
    )
