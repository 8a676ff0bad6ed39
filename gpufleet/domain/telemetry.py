"""One scrape of one node, in units that do not depend on the exporter's version."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

# In nvidia-smi's words, and numbered like Xid 154's.
RECOVERY_ACTIONS = (
    "None",
    "Reset",
    "Reboot",
    "Drain P2P",
    "Drain and Reset",
    "Recover IMEX Domain",
    "Bus Reset",
    "System Reboot",
)


class Field(StrEnum):
    TEMPERATURE_CELSIUS = "temperature_celsius"
    MEMORY_TEMPERATURE_CELSIUS = "memory_temperature_celsius"
    POWER_WATTS = "power_watts"
    ENERGY_JOULES = "energy_joules"
    UTILIZATION_RATIO = "utilization_ratio"
    MEMORY_UTILIZATION_RATIO = "memory_utilization_ratio"
    ENGINE_ACTIVE_RATIO = "engine_active_ratio"
    TENSOR_ACTIVE_RATIO = "tensor_active_ratio"
    DRAM_ACTIVE_RATIO = "dram_active_ratio"
    SM_CLOCK_HERTZ = "sm_clock_hertz"
    MEMORY_CLOCK_HERTZ = "memory_clock_hertz"
    MEMORY_USED_BYTES = "memory_used_bytes"
    MEMORY_FREE_BYTES = "memory_free_bytes"
    PCIE_REPLAYS = "pcie_replays"
    PCIE_TX_BYTES_PER_SECOND = "pcie_tx_bytes_per_second"
    PCIE_RX_BYTES_PER_SECOND = "pcie_rx_bytes_per_second"
    NVLINK_BYTES_PER_SECOND = "nvlink_bytes_per_second"
    LAST_XID = "last_xid"
    REMAPPED_ROWS_CORRECTABLE = "remapped_rows_correctable"
    REMAPPED_ROWS_UNCORRECTABLE = "remapped_rows_uncorrectable"
    ROW_REMAP_FAILED = "row_remap_failed"
    ROW_REMAP_PENDING = "row_remap_pending"
    ECC_CORRECTED_VOLATILE = "ecc_corrected_volatile"
    ECC_CORRECTED_AGGREGATE = "ecc_corrected_aggregate"
    ECC_UNCORRECTED_VOLATILE = "ecc_uncorrected_volatile"
    ECC_UNCORRECTED_AGGREGATE = "ecc_uncorrected_aggregate"
    SRAM_THRESHOLD_EXCEEDED = "sram_threshold_exceeded"
    RECOVERY_ACTION = "recovery_action"
    CLOCK_EVENT_REASONS = "clock_event_reasons"
    POWER_THROTTLE_SECONDS = "power_throttle_seconds"
    THERMAL_THROTTLE_SECONDS = "thermal_throttle_seconds"
    NVLINK_CRC_ERRORS = "nvlink_crc_errors"
    NVLINK_REPLAYS = "nvlink_replays"
    NVLINK_RECOVERIES = "nvlink_recoveries"
    # From NVLink 5, as `analysis.fleet.counters.unpacked_ber` reads it.
    NVLINK_PACKED_BER = "nvlink_packed_ber"
    POWER_LIMIT_WATTS = "power_limit_watts"
    SLOWDOWN_CELSIUS = "slowdown_celsius"


@dataclass(frozen=True, slots=True)
class Holder:
    """A pod that the exporter names as using a GPU, or one MIG instance of it."""

    namespace: str
    pod: str
    mig_instance: int | None = None


@dataclass(frozen=True, slots=True)
class GpuReading:
    """One physical GPU. A field that is absent from `values` is unknown, not zero."""

    uuid: str
    index: int
    values: Mapping[Field, float]
    pci: str = ""
    model: str = ""
    serial: str = ""
    holders: tuple[Holder, ...] = ()
    mig_profiles: tuple[str, ...] = ()

    @property
    def answering(self) -> bool:
        """A GPU that has left the bus can keep its Xid gauge, and nothing else."""
        return any(name is not Field.LAST_XID for name in self.values)


@dataclass(frozen=True, slots=True)
class Scrape:
    gpus: tuple[GpuReading, ...]
    driver: str = ""
