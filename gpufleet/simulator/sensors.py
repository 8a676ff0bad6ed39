"""What a GPU's sensors read at a given time, from the load on it."""

import math
import zlib
from collections.abc import Sequence

from gpufleet.domain.telemetry import Field
from gpufleet.simulator.host import Host, Load

MIB = 2**20
RESERVED_MIB = 480
SAMPLE_SECONDS = 5
CHECKPOINT_EVERY_SECONDS = 600
CHECKPOINT_SECONDS = 30
# With most of its cooling gone, a rack levels off just short of the limit.
WARMING_A_MINUTE, MOST_WARMING, SLOWDOWN_CELSIUS = 1.5, 14, 89
IDLE_CLOCKS, POWER_CAP = 0x1, 0x4
# Hardware slowdown, with the software's and the hardware's thermal reasons.
TOO_HOT = 0x8 | 0x20 | 0x40

Readings = dict[Field, float]


def read_board(host: Host, gpu: int, loads: Sequence[Load], now: float) -> Readings:
    """The readings of a whole card, however it is shared."""
    model, uuid = host.model, host.uuids[gpu]
    busy = activity(uuid, loads, now)
    watts = model.idle_watts + (model.limit_watts - model.idle_watts) * 0.9 * busy + 3 * _noise(uuid, now)
    # Each card sits a little warmer or cooler, and the room drifts over the hour.
    celsius = 32 + 3 * _noise(uuid, 0) + 1.5 * math.sin(now / 573) + 36 * busy
    celsius += min(max(now - host.cooling_lost_at, 0) / 60 * WARMING_A_MINUTE, MOST_WARMING)
    held = 0.75 if gpu in host.held_clocks else 1
    readings: Readings = {
        Field.TEMPERATURE_CELSIUS: round(celsius),
        Field.MEMORY_TEMPERATURE_CELSIUS: round(celsius + 4 + 5 * busy),
        Field.POWER_WATTS: round(watts, 3),
        Field.ENERGY_JOULES: _meter(host, gpu, watts, now),
        Field.SM_CLOCK_HERTZ: (model.boost_mhz * held if loads else model.idle_mhz) * 1e6,
        Field.MEMORY_CLOCK_HERTZ: model.memory_mhz * 1e6,
        Field.PCIE_REPLAYS: 0,
    }
    if gpu in host.xids:
        readings[Field.LAST_XID] = host.xids[gpu]
    readings |= _health(host, gpu, busy, now) if host.health_fields else {}
    return readings | (_overheated(host, gpu, readings, now) if gpu in host.hot_since else {})


def read_engines(identity: str, memory_mib: int, loads: Sequence[Load], now: float) -> Readings:
    """The readings that a GPU and a MIG instance both have."""
    busy = activity(identity, loads, now)
    usable_mib = memory_mib - RESERVED_MIB
    used_mib = round(usable_mib * min(sum(load.memory for load in loads), 0.99))
    return {
        Field.MEMORY_USED_BYTES: used_mib * MIB,
        Field.MEMORY_FREE_BYTES: (usable_mib - used_mib) * MIB,
        Field.ENGINE_ACTIVE_RATIO: round(busy * 0.98, 6),
        Field.TENSOR_ACTIVE_RATIO: round(busy * 0.55, 6),
        Field.DRAM_ACTIVE_RATIO: round(busy * 0.4, 6),
    }


def read_unpartitioned(host: Host, gpu: int, loads: Sequence[Load], now: float) -> Readings:
    """The readings that the driver withholds from a GPU in MIG mode."""
    busy = activity(host.uuids[gpu], loads, now)
    return {
        Field.UTILIZATION_RATIO: round(busy, 2),
        Field.MEMORY_UTILIZATION_RATIO: round(busy * 0.45, 2),
        Field.PCIE_TX_BYTES_PER_SECOND: round(busy * 4e8),
        Field.PCIE_RX_BYTES_PER_SECOND: round(busy * 1.6e9),
        Field.NVLINK_BYTES_PER_SECOND: round(busy * 9e4) * 1e6 * any(load.checkpoints for load in loads),
        Field.REMAPPED_ROWS_CORRECTABLE: 0,
        Field.REMAPPED_ROWS_UNCORRECTABLE: host.memory_errors[gpu],
        Field.ROW_REMAP_FAILED: int(gpu in host.worn_memory),
    }


def activity(identity: str, loads: Sequence[Load], now: float) -> float:
    """The share of time that a device is at work, from 0 to 1."""
    if not any(load.level for load in loads):
        return 0.0
    sampled_at = now - now % SAMPLE_SECONDS
    level = sum(_level(load, sampled_at) for load in loads)
    return min(max(level + 0.02 * _noise(identity, now), 0.0), 1.0)


def _level(load: Load, now: float) -> float:
    into_cycle = (now + load.phase * CHECKPOINT_EVERY_SECONDS) % CHECKPOINT_EVERY_SECONDS
    if load.checkpoints and into_cycle < CHECKPOINT_SECONDS:
        return 0.12
    angle = load.phase * math.tau
    return load.level + load.swing * (0.7 * math.sin(now / 140 + angle) + 0.3 * math.sin(now / 23 + angle))


def _health(host: Host, gpu: int, busy: float, now: float) -> Readings:
    noisy_since, errors_a_second = host.noisy_nvlink.get(gpu, (now, 0))
    return {
        Field.POWER_LIMIT_WATTS: host.model.limit_watts,
        Field.SLOWDOWN_CELSIUS: SLOWDOWN_CELSIUS,
        Field.ECC_CORRECTED_VOLATILE: 0,
        Field.ECC_CORRECTED_AGGREGATE: 0,
        Field.ECC_UNCORRECTED_VOLATILE: host.memory_errors_since_boot[gpu],
        Field.ECC_UNCORRECTED_AGGREGATE: host.memory_errors[gpu],
        Field.ROW_REMAP_PENDING: int(host.memory_errors_since_boot[gpu] > 0),
        Field.SRAM_THRESHOLD_EXCEEDED: 0,
        Field.RECOVERY_ACTION: host.recovery_actions.get(gpu, 0),
        Field.CLOCK_EVENT_REASONS: IDLE_CLOCKS if not busy else POWER_CAP if busy > 0.975 else 0,
        Field.POWER_THROTTLE_SECONDS: 0,
        Field.THERMAL_THROTTLE_SECONDS: 0,
        Field.NVLINK_CRC_ERRORS: int(max(now - noisy_since, 0) * errors_a_second),
        Field.NVLINK_REPLAYS: 0,
        Field.NVLINK_RECOVERIES: 0,
    }


def _overheated(host: Host, gpu: int, normal: Readings, now: float) -> Readings:
    """Only the fields that this host exports."""
    celsius = round(91 + _noise(host.uuids[gpu], now))
    hot: Readings = {
        Field.TEMPERATURE_CELSIUS: celsius,
        Field.MEMORY_TEMPERATURE_CELSIUS: celsius + 2,
        Field.SM_CLOCK_HERTZ: min(normal[Field.SM_CLOCK_HERTZ], host.model.boost_mhz * 1e6 / 3),
        Field.POWER_WATTS: round(max(normal[Field.POWER_WATTS] / 2, host.model.idle_watts), 3),
        Field.CLOCK_EVENT_REASONS: TOO_HOT,
        Field.THERMAL_THROTTLE_SECONDS: round(now - host.hot_since.get(gpu, now)),
    }
    return {field: value for field, value in hot.items() if field in normal}


def _meter(host: Host, gpu: int, watts: float, now: float) -> float:
    read_at, joules = host.energy_meters.get(gpu, (host.booted_at, 0.0))
    joules += watts * max(now - read_at, 0)
    host.energy_meters[gpu] = now, joules
    return round(joules)


def _noise(identity: str, now: float) -> float:
    """From -1 to 1, and the same for one device throughout one sample."""
    return math.sin(zlib.crc32(f"{identity}{now // SAMPLE_SECONDS}".encode()))
