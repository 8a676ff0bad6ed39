"""Faults that can be injected. To add one, write a `@fault` function and list it in FAMILIES."""

from gpufleet.simulator.faults import (
    fabric,
    flaws,
    gradual,
    hardware,
    mistakes,
    node,
    progress,
    shared,
    workload,
)
from gpufleet.simulator.faults.base import Fault, FaultError, Injection
from gpufleet.simulator.world import World

FAMILIES: dict[str, tuple[Fault, ...]] = {
    "GPU hardware": (
        hardware.gpu_off_bus,
        hardware.gpu_off_bus_no_kernel_log,
        hardware.gpu_off_bus_pod_stuck,
        hardware.gpu_off_bus_fails_under_load,
        hardware.uncorrectable_memory,
        hardware.worn_out_memory,
        hardware.lost_allocatable,
        flaws.corrected_pcie_errors,
        flaws.overheating,
    ),
    "NVLink and network": (
        fabric.nvlink_domain_failure,
        fabric.fabric_manager_down,
        fabric.adapter_firmware_failure,
        gradual.noisy_nvlink,
    ),
    "Nodes, racks and rollouts": (
        node.node_not_ready,
        shared.rack_power_loss,
        gradual.rack_cooling_loss,
        shared.bad_driver_rollout,
        gradual.slow_driver,
        shared.operator_image_unreachable,
        flaws.disk_pressure,
        node.exporter_down,
    ),
    "Jobs that go wrong": (
        workload.illegal_access,
        workload.gpu_oom,
        mistakes.model_too_large,
        workload.greedy_neighbour,
        workload.host_oom,
        workload.shm_too_small,
        mistakes.idle_siblings,
        workload.unexplained_crash,
    ),
    "Work that goes badly": (
        progress.hang,
        progress.straggler,
        progress.wrong_results,
        progress.slow_replica,
    ),
    "Jobs that cannot start": (workload.unplaceable_pod, mistakes.quota_refusal, mistakes.bad_image),
    "Routine work": (node.node_reboot, node.driver_upgrade, node.scale_down),
    "Putting things right": (node.repair, node.repair_all, node.gpu_swap, mistakes.correct),
}
FAULTS = {fault.name: fault for family in FAMILIES.values() for fault in family}


def inject(world: World, fault: str, node_name: str | None = None) -> Injection:
    if fault not in FAULTS:
        raise FaultError(f"There is no fault called {fault!r}. Choose from: {', '.join(FAULTS)}.")
    if node_name and node_name not in world.hosts:
        raise FaultError(f"There is no GPU node called {node_name!r}.")
    if node_name in world.busy:
        raise FaultError(f"{node_name} is {world.busy[node_name]}. Try again in a minute.")
    outcome = FAULTS[fault].apply(world, world.hosts[node_name] if node_name else None)
    if outcome.host:
        world.disturbed.add(outcome.host.name)
    return Injection(
        fault=fault,
        node=outcome.host.name if outcome.host else "",
        summary=outcome.summary,
        gpu_uuid=outcome.gpu_uuid,
        pod=outcome.pod.key if outcome.pod else "",
    )
