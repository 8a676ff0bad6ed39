"""What successive readings of GPUs and network ports add up to."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpufleet.analysis.fleet import counters
from gpufleet.analysis.fleet.counters import Table
from gpufleet.analysis.readings import probes
from gpufleet.domain.telemetry import Field

# These are stored by name. One that ends in `_most` keeps its greatest value, and the others add up.
Columns = dict[str, Table]

POWER_CAP = 0x4
_THERMAL = probes.SOFT_THERMAL | probes.HARD_THERMAL
_COUNTS = {
    "nvlink_errors": Field.NVLINK_CRC_ERRORS,
    "nvlink_replays": Field.NVLINK_REPLAYS,
    "nvlink_recoveries": Field.NVLINK_RECOVERIES,
    "pcie_replays": Field.PCIE_REPLAYS,
}
PORT_COUNTERS = (*counters.PORT_COUNTER_BITS, "port_rcv_data", "port_xmit_wait")


def of_gpus(seconds: Table, values: Mapping[Field, Table]) -> Columns:
    """`values` are by node, reading and GPU. `seconds` lie between two readings, and are NaN over a gap."""

    def lasted(of: NDArray[Any]) -> Table:
        return np.nansum(of[:, 1:] * seconds, axis=1)

    def rose(field: Field) -> Table:
        return counters.rises(values[field][:, :-1], values[field][:, 1:]) + 0 * seconds

    def fell(field: Field) -> Table:
        return ((values[field][:, 1:] < values[field][:, :-1]) & np.isfinite(seconds)).sum(axis=1) * 1.0

    known = {field: np.isfinite(table) for field, table in values.items()}
    bits = np.nan_to_num(values[Field.CLOCK_EVENT_REASONS]).clip(0, 2**32).astype(np.int64)

    def slowed(flagged: NDArray[np.bool_], counter: Field | None = None) -> Table:
        """The counter is exact, where a flag is only a sample. Some cards have just one of the two."""
        counted = np.nansum(np.minimum(rose(counter), seconds), axis=1) if counter else 0
        return np.maximum(counted, lasted(flagged))

    busy = np.where(
        known[Field.UTILIZATION_RATIO], values[Field.UTILIZATION_RATIO], values[Field.ENGINE_ACTIVE_RATIO]
    )
    tells = reduce(
        np.logical_or,
        (
            known[f]
            for f in (Field.CLOCK_EVENT_REASONS, Field.THERMAL_THROTTLE_SECONDS, Field.POWER_THROTTLE_SECONDS)
        ),
    )
    packed = np.nan_to_num(values[Field.NVLINK_PACKED_BER]).clip(0, 4095).astype(np.int64)
    corrected = np.fmax(rose(Field.ECC_CORRECTED_VOLATILE), rose(Field.ECC_CORRECTED_AGGREGATE))
    has_nvlink = (
        known[Field.NVLINK_CRC_ERRORS] | known[Field.NVLINK_RECOVERIES] | known[Field.NVLINK_PACKED_BER]
    )
    return {
        "seen_seconds": lasted(np.isfinite(busy) * 1.0),
        "busy_seconds": lasted(busy),
        "judged_seconds": lasted(tells * 1.0),
        "cap_seconds": slowed(bits & POWER_CAP > 0, Field.POWER_THROTTLE_SECONDS),
        "thermal_seconds": slowed(bits & _THERMAL > 0, Field.THERMAL_THROTTLE_SECONDS),
        "brake_seconds": slowed(bits & probes.POWER_BRAKE > 0),
        "other_seconds": slowed(
            bits & (probes.SLOWDOWN | probes.HARD_THERMAL | probes.POWER_BRAKE) == probes.SLOWDOWN
        ),
        "corrected": np.nansum(corrected, axis=1),
        "corrected_seconds": np.nansum(np.isfinite(corrected) * seconds, axis=1),
        **{name: np.nansum(rose(field), axis=1) for name, field in _COUNTS.items()},
        # Traffic counts only while errors could be counted too.
        "nvlink_seconds": lasted(has_nvlink * 1.0),
        "nvlink_bits": 8 * lasted(values[Field.NVLINK_BYTES_PER_SECOND] * has_nvlink),
        "nvlink_ber_most": np.where(packed, _BER[packed], 0).max(axis=1),
        "nvlink_resets": fell(Field.NVLINK_CRC_ERRORS),
        "nvlink_saturated_most": _stuck(values[Field.NVLINK_CRC_ERRORS]),
        "pcie_seconds": lasted(known[Field.PCIE_REPLAYS] * 1.0),
        "pcie_bits": 8
        * lasted(
            (values[Field.PCIE_TX_BYTES_PER_SECOND] + values[Field.PCIE_RX_BYTES_PER_SECOND])
            * known[Field.PCIE_REPLAYS]
        ),
        "pcie_resets": fell(Field.PCIE_REPLAYS),
        "pcie_saturated_most": _stuck(values[Field.PCIE_REPLAYS]),
    }


def of_ports(seconds: Table, before: Table, after: Table) -> Columns:
    """Each has a row for each port, and a column for each of PORT_COUNTERS."""
    rose = dict(zip(PORT_COUNTERS, np.nan_to_num(counters.rises(before, after)).T, strict=True))
    stuck = [
        counters.is_saturated(after[:, at], bits)
        for at, bits in enumerate(counters.PORT_COUNTER_BITS.values())
    ]
    return {
        "seconds": seconds,
        "bits": counters.BITS_A_WORD * rose.pop("port_rcv_data"),
        "resets": (after < before).any(axis=1) * 1.0,
        "saturated_most": np.any(stuck, axis=0) * 1.0,
        **rose,
    }


_BER = np.array([counters.unpacked_ber(packed) for packed in range(4096)])


def _stuck(counts: Table) -> Table:
    return np.asarray(counters.is_saturated(counts, 32).any(axis=1), float)
