"""The names that dcgm-exporter gives each field, before and since its release 4.9.0, and their units."""

from dataclasses import dataclass
from typing import NamedTuple

from gpufleet.domain.telemetry import Field


class Metric(NamedTuple):
    field: Field
    # Two factors, because 57 / 100 is 0.57 and 57 * 0.01 is not.
    times: float = 1.0
    over: float = 1.0


@dataclass(frozen=True, slots=True)
class HealthField:
    # The name to add to the exporter's counters file.
    metric: str
    purpose: str


def _device(metrics: dict[str, Metric]) -> dict[str, Metric]:
    return {f"DCGM_FI_DEV_{name}": metric for name, metric in metrics.items()}


_MEBI = 1024 * 1024

OLD_UNITS = _device(
    {
        "SM_CLOCK": Metric(Field.SM_CLOCK_HERTZ, times=1e6),
        "MEM_CLOCK": Metric(Field.MEMORY_CLOCK_HERTZ, times=1e6),
        "TOTAL_ENERGY_CONSUMPTION": Metric(Field.ENERGY_JOULES, over=1e3),
        "GPU_UTIL": Metric(Field.UTILIZATION_RATIO, over=100),
        "MEM_COPY_UTIL": Metric(Field.MEMORY_UTILIZATION_RATIO, over=100),
        "FB_USED": Metric(Field.MEMORY_USED_BYTES, times=_MEBI),
        "FB_FREE": Metric(Field.MEMORY_FREE_BYTES, times=_MEBI),
        # Typed as a counter, but a rate in MB/s.
        "NVLINK_BANDWIDTH_TOTAL": Metric(Field.NVLINK_BYTES_PER_SECOND, times=1e6),
        # Nanoseconds, whatever the HELP text says.
        "POWER_VIOLATION": Metric(Field.POWER_THROTTLE_SECONDS, over=1e9),
        "THERMAL_VIOLATION": Metric(Field.THERMAL_THROTTLE_SECONDS, over=1e9),
    }
)
NEW_UNITS = _device(
    {
        "SM_CLOCK_HERTZ": Metric(Field.SM_CLOCK_HERTZ),
        "MEMORY_CLOCK_HERTZ": Metric(Field.MEMORY_CLOCK_HERTZ),
        "GPU_ENERGY_JOULES_TOTAL": Metric(Field.ENERGY_JOULES),
        "FB_USED_BYTES": Metric(Field.MEMORY_USED_BYTES),
        "FB_FREE_BYTES": Metric(Field.MEMORY_FREE_BYTES),
        "NVLINK_THROUGHPUT_BYTES_PER_SECOND": Metric(Field.NVLINK_BYTES_PER_SECOND),
        "GPU_POWER_THROTTLE_SECONDS_TOTAL": Metric(Field.POWER_THROTTLE_SECONDS),
        "GPU_THERMAL_THROTTLE_SECONDS_TOTAL": Metric(Field.THERMAL_THROTTLE_SECONDS),
    }
)
_SAME_UNITS = {
    Field.TEMPERATURE_CELSIUS: "DEV_GPU_TEMP DEV_GPU_TEMP_CELSIUS",
    Field.MEMORY_TEMPERATURE_CELSIUS: "DEV_MEMORY_TEMP DEV_MEMORY_TEMP_CELSIUS",
    Field.POWER_WATTS: "DEV_POWER_USAGE DEV_BOARD_POWER_WATTS",
    Field.POWER_LIMIT_WATTS: "DEV_ENFORCED_POWER_LIMIT DEV_BOARD_POWER_LIMIT_ENFORCED_WATTS "
    "DEV_POWER_MGMT_LIMIT DEV_BOARD_POWER_LIMIT_REQUESTED_WATTS",
    Field.SLOWDOWN_CELSIUS: "DEV_SLOWDOWN_TEMP DEV_GPU_TEMP_SLOWDOWN_CELSIUS",
    Field.NVLINK_PACKED_BER: "DEV_NVLINK_COUNT_EFFECTIVE_BER",
    Field.ENGINE_ACTIVE_RATIO: "PROF_GR_ENGINE_ACTIVE PROF_GR_ENGINE_UTIL_RATIO",
    Field.TENSOR_ACTIVE_RATIO: "PROF_PIPE_TENSOR_ACTIVE PROF_TENSOR_UTIL_RATIO",
    Field.DRAM_ACTIVE_RATIO: "PROF_DRAM_ACTIVE PROF_DRAM_UTIL_RATIO",
    Field.PCIE_REPLAYS: "DEV_PCIE_REPLAY_COUNTER DEV_PCIE_REPLAY_TOTAL",
    Field.PCIE_TX_BYTES_PER_SECOND: "PROF_PCIE_TX_BYTES",
    Field.PCIE_RX_BYTES_PER_SECOND: "PROF_PCIE_RX_BYTES",
    Field.LAST_XID: "DEV_XID_ERRORS DEV_XID_ERROR",
    Field.REMAPPED_ROWS_CORRECTABLE: "DEV_CORRECTABLE_REMAPPED_ROWS DEV_ROW_REMAP_CORRECTABLE_TOTAL",
    Field.REMAPPED_ROWS_UNCORRECTABLE: "DEV_UNCORRECTABLE_REMAPPED_ROWS DEV_ROW_REMAP_UNCORRECTABLE_TOTAL",
    Field.ROW_REMAP_FAILED: "DEV_ROW_REMAP_FAILURE DEV_ROW_REMAP_FAILED",
    Field.ROW_REMAP_PENDING: "DEV_ROW_REMAP_PENDING",
    Field.ECC_CORRECTED_VOLATILE: "DEV_ECC_SBE_VOL_TOTAL",
    Field.ECC_CORRECTED_AGGREGATE: "DEV_ECC_SBE_AGG_TOTAL",
    Field.ECC_UNCORRECTED_VOLATILE: "DEV_ECC_DBE_VOL_TOTAL",
    Field.ECC_UNCORRECTED_AGGREGATE: "DEV_ECC_DBE_AGG_TOTAL",
    Field.SRAM_THRESHOLD_EXCEEDED: "DEV_THRESHOLD_SRM DEV_SRAM_EXCEEDED",
    Field.RECOVERY_ACTION: "DEV_GET_GPU_RECOVERY_ACTION DEV_GPU_RECOVERY_ACTION",
    Field.CLOCK_EVENT_REASONS: "DEV_CLOCK_THROTTLE_REASONS DEV_CLOCKS_EVENT_REASONS",
    Field.NVLINK_CRC_ERRORS: "DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL DEV_NVLINK_CRC_FLIT_ERROR_TOTAL "
    "DEV_NVLINK_ERROR_DL_CRC DEV_NVLINK_CRC_ERROR_TOTAL",
    Field.NVLINK_REPLAYS: "DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL DEV_NVLINK_REPLAY_ERROR_TOTAL "
    "DEV_NVLINK_ERROR_DL_REPLAY DEV_NVLINK_REPLAY_TOTAL",
    Field.NVLINK_RECOVERIES: "DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL DEV_NVLINK_RECOVERY_ERROR_TOTAL "
    "DEV_NVLINK_ERROR_DL_RECOVERY DEV_NVLINK_RECOVERY_TOTAL "
    "DEV_NVLINK_COUNT_LINK_RECOVERY_SUCCESSFUL_EVENTS DEV_NVLINK_RECOVERY_SUCCESSFUL_TOTAL",
}
METRICS = (
    OLD_UNITS
    | NEW_UNITS
    | {f"DCGM_FI_{name}": Metric(field) for field, names in _SAME_UNITS.items() for name in names.split()}
)

# A ratio from exporter 4.9.0, but a percentage under the same name from DCGM 4.6.
RATIO_OR_PERCENT = {
    "DCGM_FI_DEV_GPU_UTIL_RATIO": Field.UTILIZATION_RATIO,
    "DCGM_FI_DEV_MEMORY_UTIL_RATIO": Field.MEMORY_UTILIZATION_RATIO,
}
# Counts that DCGM keeps in two halves. The other half is in METRICS.
SECOND_HALVES = {
    "DCGM_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL": Field.NVLINK_CRC_ERRORS,
    "DCGM_FI_DEV_NVLINK_CRC_DATA_ERROR_TOTAL": Field.NVLINK_CRC_ERRORS,
    "DCGM_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_FAILED_EVENTS": Field.NVLINK_RECOVERIES,
    "DCGM_FI_DEV_NVLINK_RECOVERY_FAILED_TOTAL": Field.NVLINK_RECOVERIES,
}

# The Xid gauge is not here: newer exporters leave it out until a GPU has its first Xid.
HEALTH_FIELDS = {
    field: HealthField(f"DCGM_FI_DEV_{name}", purpose)
    for field, name, purpose in (
        (Field.ECC_UNCORRECTED_VOLATILE, "ECC_DBE_VOL_TOTAL", "Uncorrectable memory errors as they happen"),
        (Field.ECC_UNCORRECTED_AGGREGATE, "ECC_DBE_AGG_TOTAL", "Uncorrectable memory errors in a GPU's life"),
        (Field.ECC_CORRECTED_VOLATILE, "ECC_SBE_VOL_TOTAL", "Memory errors that the GPU corrected"),
        (Field.REMAPPED_ROWS_UNCORRECTABLE, "UNCORRECTABLE_REMAPPED_ROWS", "Memory replaced after errors"),
        (Field.ROW_REMAP_FAILED, "ROW_REMAP_FAILURE", "A GPU that can no longer repair its memory"),
        (Field.ROW_REMAP_PENDING, "ROW_REMAP_PENDING", "A memory repair that is waiting for a GPU reset"),
        (Field.SRAM_THRESHOLD_EXCEEDED, "THRESHOLD_SRM", "Failing on-chip memory (needs DCGM 4.2 or later)"),
        (
            Field.RECOVERY_ACTION,
            "GET_GPU_RECOVERY_ACTION",
            "Whether the driver wants a reset or a reboot (needs DCGM 4.5 or later)",
        ),
        (Field.CLOCK_EVENT_REASONS, "CLOCK_THROTTLE_REASONS", "Why a GPU is running slowly"),
        (Field.THERMAL_THROTTLE_SECONDS, "THERMAL_VIOLATION", "Time that a GPU was slowed by heat"),
        (Field.TEMPERATURE_CELSIUS, "GPU_TEMP", "A GPU that is running hot"),
        (Field.PCIE_REPLAYS, "PCIE_REPLAY_COUNTER", "A poor connection between a GPU and its host"),
    )
}
