"""Faults that can be injected. To add one, write a `@fault` function and list it in FAULTS."""

from gpufleet.simulator.faults import hardware, node, workload
from gpufleet.simulator.faults.base import Fault, FaultError, Injection
from gpufleet.simulator.world import World

FAULTS: dict[str, Fault] = {
    fault.name: fault
    for fault in (
        hardware.gpu_off_bus,
        hardware.gpu_off_bus_no_kernel_log,
        hardware.uncorrectable_memory,
        hardware.lost_allocatable,
        workload.illegal_access,
        workload.gpu_oom,
        workload.host_oom,
        workload.unplaceable_pod,
        workload.unexplained_crash,
        node.exporter_down,
        node.node_not_ready,
        node.node_reboot,
        node.driver_upgrade,
        node.gpu_swap,
        node.scale_down,
        node.repair,
    )
}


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
