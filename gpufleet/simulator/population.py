"""Fills an empty world with nodes, exporters and work that has been running for hours."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import cycle

from gpufleet.simulator import controllers, gpu_operator, kernel, kubelet, names, nodes, scheduler
from gpufleet.simulator.host import Host, Sharing
from gpufleet.simulator.layout import INFERENCE, SHARED, TRAINING
from gpufleet.simulator.store import PODS, key_of, timestamp
from gpufleet.simulator.training import Course
from gpufleet.simulator.workloads import (
    NOTEBOOKS,
    SHARING_PROGRAMS,
    SMALL_PROGRAMS,
    WHOLE_NODE_PROGRAMS,
    Program,
)
from gpufleet.simulator.world import World

REPORTING_JOBS, JOBS_OF_ALL_RANKS, NODES_TO_COMPARE = 9, 3, 6
CPU_NODES = ("cpu-node-1", "cpu-node-2")

# A workload to be: its program, and the host of each pod.
Placement = tuple[Program, list[Host]]


def populate(world: World, exporter_ports: Mapping[str, int], pods: int = 0) -> None:
    world.exporter_ports = {name: exporter_ports[name] for name in world.hosts}
    for name in CPU_NODES:
        nodes.add_cpu_node(world, name)
    for host in world.hosts.values():
        nodes.add_gpu_node(world, host)
        gpu_operator.install(world, host)
        kernel.log_boot(world, host)
    _start(world, _plan(world))
    for _, host in zip(range(pods - len(world.store[PODS])), cycle(world.hosts.values()), strict=False):
        add_cpu_pod(world, host)
    world.play(scheduler.run(world))
    world.play(kernel.chatter(world))


def add_cpu_pod(world: World, host: Host) -> str:
    """A running pod that asks for no GPU. Returns its key."""
    name = f"data-loader-{names.suffix(world.random, 10)}"
    container = {
        "name": "main",
        "image": "registry.example/data/loader:1.4",
        "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}},
    }
    running = {"running": {"startedAt": timestamp(world.now())}}
    pod = {
        "metadata": world.metadata(name, "data") | {"labels": {"app": "data-loader"}},
        "spec": {"nodeName": host.name, "containers": [container]},
        "status": kubelet.plain_status(container, "Running", running, world.now()),
    }
    world.store.put(PODS, pod)
    return key_of(pod)


def _plan(world: World) -> list[Placement]:
    pools: dict[str, list[Host]] = defaultdict(list)
    for host in world.hosts.values():
        pools[host.pool].append(host)
    # Of every twelve training nodes one is idle and one part full. The first and third always run
    # one job together, so that the smallest fleet has a job that spans two racks.
    training = pools[TRAINING]
    idle, part_full = training[3::12], training[1::12]
    spared = {*idle, *part_full}
    full = [host for host in training if host not in spared]
    return [*_whole_nodes(full), *_fragments(world, part_full + pools[INFERENCE]), *_shares(pools[SHARED])]


def _whole_nodes(hosts: list[Host]) -> list[Placement]:
    placements = []
    programs, largest = cycle(WHOLE_NODE_PROGRAMS), max(len(hosts) // 4, 2)
    while hosts:
        program = next(programs)
        size = min(program.replicas, largest)
        placements.append((program, hosts[:size]))
        hosts = hosts[size:]
    return placements


def _fragments(world: World, hosts: list[Host]) -> list[Placement]:
    spots: dict[tuple[Program, str], list[Host]] = defaultdict(list)
    programs = cycle(SMALL_PROGRAMS)
    for host in hosts:
        room = world.random.choice((4, 5, 6, 7))
        while room:
            if (program := next(programs)).gpus <= room:
                spots[program, host.pool].append(host)
                room -= program.gpus
    return [
        (program, taken[first : first + program.replicas])
        for (program, _), taken in spots.items()
        for first in range(0, len(taken), program.replicas)
    ]


def _shares(hosts: list[Host]) -> list[Placement]:
    placements = []
    for host in hosts:
        fitting = [program for program in SHARING_PROGRAMS if program.resource in host.capacity()]
        if host.sharing is Sharing.TIME_SLICED:
            fitting.append(NOTEBOOKS)
        placements += [(program, [host] * program.replicas) for program in fitting]
    return placements


def _start(world: World, placements: list[Placement]) -> None:
    runs: Counter[str] = Counter()
    for program, hosts in placements:
        runs[program.name] += 1
        name = program.name if runs[program.name] == 1 else f"{program.name}-r{runs[program.name]}"
        at = world.now() - world.random.uniform(0.5, 60) * 3600
        workload = controllers.submit(world, program, name, hosts[0].pool, len(hosts), at)
        for pod, host in zip(workload.pods, hosts, strict=True):
            kubelet.start(world, pod, host, at + 2)
        if workload.distributed and program.load.checkpoints and len(world.courses) < REPORTING_JOBS:
            world.courses.append(Course(workload, all_ranks=False))
    for course in sorted(world.courses, key=lambda course: len(course.seats))[:JOBS_OF_ALL_RANKS]:
        course.all_ranks = True
    # And one that is large enough to compare two drivers in.
    alike = (
        each
        for each in world.courses
        if len({pod.host.driver for pod in each.workload.pods if pod.host}) == 1
    )
    if large := [each for each in alike if len(each.workload.pods) >= NODES_TO_COMPARE]:
        large[-1].all_ranks = True
