"""A host's readings as dcgm-exporter prints them."""

from collections.abc import Iterator
from typing import NamedTuple

from gpufleet.domain.telemetry import Field
from gpufleet.simulator import sensors
from gpufleet.simulator.host import BUSES, EXPORTER, MIG_INSTANCES, Holder, Host
from gpufleet.simulator.sensors import MIB, Readings


class Metric(NamedTuple):
    """Names without `DCGM_FI_`. From 4.9.0 values are in base units; before, in units of `old_unit`."""

    old: str
    new: str = ""
    old_unit: float = 1
    type: str = "gauge"


METRICS = {
    Field.SM_CLOCK_HERTZ: Metric("DEV_SM_CLOCK", "DEV_SM_CLOCK_HERTZ", 1e6),
    Field.MEMORY_CLOCK_HERTZ: Metric("DEV_MEM_CLOCK", "DEV_MEMORY_CLOCK_HERTZ", 1e6),
    Field.MEMORY_TEMPERATURE_CELSIUS: Metric("DEV_MEMORY_TEMP", "DEV_MEMORY_TEMP_CELSIUS"),
    Field.TEMPERATURE_CELSIUS: Metric("DEV_GPU_TEMP", "DEV_GPU_TEMP_CELSIUS"),
    Field.POWER_WATTS: Metric("DEV_POWER_USAGE", "DEV_BOARD_POWER_WATTS"),
    Field.ENERGY_JOULES: Metric(
        "DEV_TOTAL_ENERGY_CONSUMPTION", "DEV_GPU_ENERGY_JOULES_TOTAL", 1e-3, "counter"
    ),
    Field.PCIE_REPLAYS: Metric("DEV_PCIE_REPLAY_COUNTER", "DEV_PCIE_REPLAY_TOTAL", type="counter"),
    Field.UTILIZATION_RATIO: Metric("DEV_GPU_UTIL", "DEV_GPU_UTIL_RATIO", 0.01),
    Field.MEMORY_UTILIZATION_RATIO: Metric("DEV_MEM_COPY_UTIL", "DEV_MEMORY_UTIL_RATIO", 0.01),
    Field.LAST_XID: Metric("DEV_XID_ERRORS", "DEV_XID_ERROR"),
    Field.MEMORY_FREE_BYTES: Metric("DEV_FB_FREE", "DEV_FB_FREE_BYTES", MIB),
    Field.MEMORY_USED_BYTES: Metric("DEV_FB_USED", "DEV_FB_USED_BYTES", MIB),
    Field.REMAPPED_ROWS_UNCORRECTABLE: Metric(
        "DEV_UNCORRECTABLE_REMAPPED_ROWS", "DEV_ROW_REMAP_UNCORRECTABLE_TOTAL", type="counter"
    ),
    Field.REMAPPED_ROWS_CORRECTABLE: Metric(
        "DEV_CORRECTABLE_REMAPPED_ROWS", "DEV_ROW_REMAP_CORRECTABLE_TOTAL", type="counter"
    ),
    Field.ROW_REMAP_FAILED: Metric("DEV_ROW_REMAP_FAILURE", "DEV_ROW_REMAP_FAILED"),
    Field.NVLINK_BYTES_PER_SECOND: Metric(
        "DEV_NVLINK_BANDWIDTH_TOTAL", "DEV_NVLINK_THROUGHPUT_BYTES_PER_SECOND", 1e6
    ),
    Field.ENGINE_ACTIVE_RATIO: Metric("PROF_GR_ENGINE_ACTIVE", "PROF_GR_ENGINE_UTIL_RATIO"),
    Field.TENSOR_ACTIVE_RATIO: Metric("PROF_PIPE_TENSOR_ACTIVE", "PROF_TENSOR_UTIL_RATIO"),
    Field.DRAM_ACTIVE_RATIO: Metric("PROF_DRAM_ACTIVE", "PROF_DRAM_UTIL_RATIO"),
    Field.PCIE_TX_BYTES_PER_SECOND: Metric("PROF_PCIE_TX_BYTES"),
    Field.PCIE_RX_BYTES_PER_SECOND: Metric("PROF_PCIE_RX_BYTES"),
    Field.POWER_LIMIT_WATTS: Metric("DEV_ENFORCED_POWER_LIMIT", "DEV_BOARD_POWER_LIMIT_ENFORCED_WATTS"),
    Field.SLOWDOWN_CELSIUS: Metric("DEV_SLOWDOWN_TEMP", "DEV_GPU_TEMP_SLOWDOWN_CELSIUS"),
    Field.ECC_CORRECTED_VOLATILE: Metric("DEV_ECC_SBE_VOL_TOTAL", type="counter"),
    Field.ECC_CORRECTED_AGGREGATE: Metric("DEV_ECC_SBE_AGG_TOTAL", type="counter"),
    Field.ECC_UNCORRECTED_VOLATILE: Metric("DEV_ECC_DBE_VOL_TOTAL", type="counter"),
    Field.ECC_UNCORRECTED_AGGREGATE: Metric("DEV_ECC_DBE_AGG_TOTAL", type="counter"),
    Field.ROW_REMAP_PENDING: Metric("DEV_ROW_REMAP_PENDING"),
    Field.SRAM_THRESHOLD_EXCEEDED: Metric("DEV_THRESHOLD_SRM", "DEV_SRAM_EXCEEDED"),
    Field.RECOVERY_ACTION: Metric("DEV_GET_GPU_RECOVERY_ACTION", "DEV_GPU_RECOVERY_ACTION"),
    Field.CLOCK_EVENT_REASONS: Metric("DEV_CLOCKS_EVENT_REASONS"),
    Field.POWER_THROTTLE_SECONDS: Metric(
        "DEV_POWER_VIOLATION", "DEV_GPU_POWER_THROTTLE_SECONDS_TOTAL", 1e-9, "counter"
    ),
    Field.THERMAL_THROTTLE_SECONDS: Metric(
        "DEV_THERMAL_VIOLATION", "DEV_GPU_THERMAL_THROTTLE_SECONDS_TOTAL", 1e-9, "counter"
    ),
    Field.NVLINK_CRC_ERRORS: Metric("DEV_NVLINK_ERROR_DL_CRC", "DEV_NVLINK_CRC_ERROR_TOTAL", type="counter"),
    Field.NVLINK_REPLAYS: Metric("DEV_NVLINK_ERROR_DL_REPLAY", "DEV_NVLINK_REPLAY_TOTAL", type="counter"),
    Field.NVLINK_RECOVERIES: Metric(
        "DEV_NVLINK_ERROR_DL_RECOVERY", "DEV_NVLINK_RECOVERY_TOTAL", type="counter"
    ),
}


def answer_scrape(host: Host, now: float) -> tuple[int, str]:
    """The status and body of `/metrics`. A lost GPU is simply missing from a good reply."""
    if not (host.exporter_up and EXPORTER in host.services):
        return 500, "internal server error\n"
    series = [one for gpu in range(len(BUSES)) if gpu not in host.lost for one in _series(host, gpu, now)]
    return 200, "".join(line for field in METRICS for line in _family(field, series, host.new_metric_names))


def read_gpu(host: Host, gpu: int, now: float) -> Readings:
    return next(_series(host, gpu, now))[1]


def _family(field: Field, series: list[tuple[str, Readings]], new_names: bool) -> Iterator[str]:
    metric = METRICS[field]
    name = f"DCGM_FI_{metric.new if new_names and metric.new else metric.old}"
    unit = 1 if new_names else metric.old_unit
    samples = [(labels, readings[field]) for labels, readings in series if field in readings]
    if samples:
        yield f"# HELP {name} Simulated reading.\n# TYPE {name} {metric.type}\n"
    for labels, value in samples:
        extra = f',err_code="{value}"' if field is Field.LAST_XID else ""
        yield f"{name}{{{labels}{extra}}} {value / unit:.15g}\n"


def _series(host: Host, gpu: int, now: float) -> Iterator[tuple[str, Readings]]:
    parts = [(device, host.holders.get(n)) for n, device in enumerate(host.devices) if device.gpu == gpu]
    holders = [holder for _, holder in parts if holder]
    loads = [holder.load for holder in holders]
    instances = {device.mig_instance: holder for device, holder in parts if device.mig_instance}
    if not instances:
        readings = (
            sensors.read_board(host, gpu, loads, now)
            | sensors.read_engines(host.uuids[gpu], host.model.memory_mib, loads, now)
            | sensors.read_unpartitioned(host, gpu, loads, now)
        )
        # Of the pods that share a time-sliced GPU, the exporter names just one.
        yield _labels(host, gpu, holders[0] if holders else None), readings
        return
    # Before 4.9.0, each MIG instance repeats the board's values.
    shares = [load._replace(level=load.level / len(instances)) for load in loads]
    board = sensors.read_board(host, gpu, shares, now)
    for instance, holder in instances.items():
        profile = MIG_INSTANCES[instance]
        memory_mib = int(profile.partition(".")[2].removesuffix("gb")) * 1024
        own_loads = [holder.load] if holder else []
        engines = sensors.read_engines(f"{host.uuids[gpu]}/{instance}", memory_mib, own_loads, now)
        yield f'{_labels(host, gpu, holder)},GPU_I_PROFILE="{profile}",GPU_I_ID="{instance}"', board | engines


def _labels(host: Host, gpu: int, holder: Holder | None) -> str:
    driver = "DCGM_FI_SYSTEM_DRIVER_VERSION" if host.new_metric_names else "DCGM_FI_DRIVER_VERSION"
    hostname = "hostname" if host.new_metric_names else "Hostname"
    labels = (
        f'gpu="{gpu}",UUID="{host.uuids[gpu]}",pci_bus_id="00000000:{BUSES[gpu].upper()}:00.0",'
        f'device="nvidia{gpu}",modelName="{host.model.name}",{hostname}="{host.name}",{driver}="{host.driver}"'
    )
    if holder:
        labels += f',container="{holder.container}",namespace="{holder.namespace}",pod="{holder.pod}"'
    return labels
