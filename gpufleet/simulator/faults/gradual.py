"""Trouble that breaks nothing, and shows only beside other nodes or over time."""

import math
from collections import Counter

from gpufleet.simulator import nodes
from gpufleet.simulator.faults.base import (
    FaultError,
    Outcome,
    choose_host,
    fault,
    running_pods,
    until_corrected,
    working_hosts,
)
from gpufleet.simulator.host import Host
from gpufleet.simulator.population import NODES_TO_COMPARE
from gpufleet.simulator.world import Script, World

SLOW_DRIVER = "575.57.08"


@fault(
    "Rack loses cooling",
    "Every GPU of a rack warms by a degree and a half a minute, at the same power. It shows within ten"
    " minutes.",
)
def rack_cooling_loss(world: World, named: Host | None) -> Outcome:
    # Warming shows only under a steady load.
    busy = Counter(
        host.rack
        for host in world.hosts.values()
        if any(p.workload.distributed for p in running_pods(world, host))
    )
    rack = max(working_hosts(world, named), key=lambda host: (busy[host.rack], host.rack)).rack
    hosts = [host for host in world.hosts.values() if host.rack == rack]
    for host in hosts:
        host.cooling_lost_at = world.now()
    world.play(_until_cooled(world, hosts))
    return Outcome(f"{rack} has lost most of its cooling.")


@fault(
    "New driver is slower",
    "Half the nodes of one training job get a driver that computes 4% more slowly. Nothing fails.",
)
def slow_driver(world: World, named: Host | None) -> Outcome:
    for course in (each for each in world.courses if each.all_ranks and each.is_running):
        hosts = [pod.host for pod in course.workload.pods if pod.host]
        if len(hosts) >= NODES_TO_COMPARE and named in (None, *hosts) and len({h.driver for h in hosts}) == 1:
            upgraded = hosts[: len(hosts) // 2]
            world.disturbed.update(host.name for host in hosts)
            world.play(_until_rolled_back(world, upgraded, hosts[0].driver))
            for host in upgraded:
                host.driver, host.slow_driver_since = SLOW_DRIVER, world.now() if course.run else 0
                nodes.report(world, host)
            return Outcome(f"{', '.join(host.name for host in upgraded)} now have driver {SLOW_DRIVER}.")
    raise FaultError(f"This needs a job on {NODES_TO_COMPARE} nodes with one driver, whose ranks all report.")


@fault("NVLink has errors", "One GPU's links count CRC errors, and go on working.")
def noisy_nvlink(world: World, named: Host | None) -> Outcome:
    if not (hosts := [host for host in working_hosts(world, named) if host.health_fields]):
        raise FaultError("This needs a node whose exporter gives the health fields.")
    host = choose_host(world, hosts, lambda host: (len(host.holders),))
    host.noisy_nvlink[gpu := world.random.randrange(len(host.uuids))] = world.now(), 3
    world.play(_until_reseated(world, host))
    return Outcome(f"The NVLink of GPU {gpu} on {host.name} has errors.", host, host.uuids[gpu])


def _until_cooled(world: World, hosts: list[Host]) -> Script:
    yield from until_corrected(world, f"The cooling of {hosts[0].rack} works again.")
    for host in hosts:
        host.cooling_lost_at = math.inf


def _until_rolled_back(world: World, hosts: list[Host], driver: str) -> Script:
    yield from until_corrected(world, f"Driver {SLOW_DRIVER} was rolled back.")
    for host in hosts:
        host.driver, host.slow_driver_since = driver, math.inf
        if host.name in world.hosts:
            nodes.report(world, host)


def _until_reseated(world: World, host: Host) -> Script:
    yield from until_corrected(world, f"The links of {host.name} were reseated.")
    host.noisy_nvlink.clear()
