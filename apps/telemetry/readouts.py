"""One GPU's latest values, in the words and units that pages show. None is unknown, never zero."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from apps.core import formats
from gpufleet.domain.telemetry import Field
from gpufleet.domain.xid import xid

GIB = 1024**3
# A GPU that is divided by MIG reports this in place of its utilisation.
MIG_UTILIZATION = Field.ENGINE_ACTIVE_RATIO
_RECOVERY = ("None", "Reset the GPU", "Reboot the node", "Drain peer traffic", "Drain and reset")
# The other bits, such as idle and the power cap, are normal.
_SLOWDOWNS = {0x8: "hardware slowdown", 0x20 | 0x40: "heat", 0x80: "power brake"}

Values = Mapping[Field, float]


@dataclass(frozen=True)
class Vitals:
    celsius: float | None
    watts: float | None
    percent: float | None
    used_gib: float | None
    total_gib: float | None


@dataclass(frozen=True)
class Counter:
    label: str
    text: str | None
    worrying: bool


def vitals(values: Values) -> Vitals:
    busy = values.get(Field.UTILIZATION_RATIO, values.get(MIG_UTILIZATION))
    used, free = values.get(Field.MEMORY_USED_BYTES), values.get(Field.MEMORY_FREE_BYTES)
    return Vitals(
        celsius=values.get(Field.TEMPERATURE_CELSIUS),
        watts=values.get(Field.POWER_WATTS),
        percent=None if busy is None else busy * 100,
        used_gib=None if used is None else used / GIB,
        total_gib=None if used is None or free is None else (used + free) / GIB,
    )


def counters(values: Values) -> list[Counter]:
    found = []
    for field, label, write, worries in _COUNTERS:
        value = values.get(field)
        text = None if value is None else write(int(value))
        found.append(Counter(label, text, worries and text not in (None, "0", "No", "None")))
    return found


def _count(value: int) -> str:
    return f"{value:,}"


def _flag(value: int) -> str:
    return "Yes" if value else "No"


def _last_xid(code: int) -> str:
    entry = xid(code)
    return f"{code}: {entry.title}" if code and entry else str(code or "None")


def _recovery(code: int) -> str:
    return _RECOVERY[code] if 0 <= code < len(_RECOVERY) else f"Code {code}"


def slowdowns(bits: int) -> str:
    return ", ".join(reason for mask, reason in _SLOWDOWNS.items() if bits & mask).capitalize() or "No"


# The last column: whether anything but zero deserves a look.
_COUNTERS: list[tuple[Field, str, Callable[[int], str], bool]] = [
    (Field.LAST_XID, "Last driver error (Xid), of any age", _last_xid, False),
    (Field.RECOVERY_ACTION, "Recovery that the driver asks for", _recovery, True),
    (Field.ECC_UNCORRECTED_VOLATILE, "Uncorrectable memory errors since reset", _count, True),
    (Field.ECC_UNCORRECTED_AGGREGATE, "Uncorrectable memory errors, lifetime", _count, False),
    (Field.ECC_CORRECTED_VOLATILE, "Corrected memory errors since reset", _count, False),
    (Field.REMAPPED_ROWS_UNCORRECTABLE, "Memory rows replaced after errors", _count, False),
    (Field.ROW_REMAP_PENDING, "Memory repair waiting for a reset", _flag, True),
    (Field.ROW_REMAP_FAILED, "Memory repair failed", _flag, True),
    (Field.SRAM_THRESHOLD_EXCEEDED, "On-chip memory failing", _flag, True),
    (Field.CLOCK_EVENT_REASONS, "Being slowed down", slowdowns, True),
    (Field.THERMAL_THROTTLE_SECONDS, "Time slowed by heat", formats.duration, False),
    (Field.PCIE_REPLAYS, "PCIe retransmissions", _count, False),
    (Field.NVLINK_CRC_ERRORS, "NVLink checksum errors", _count, False),
    (Field.NVLINK_RECOVERIES, "NVLink recoveries", _count, False),
]
