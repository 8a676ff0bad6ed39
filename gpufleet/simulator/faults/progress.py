"""Work that goes on holding its GPUs, and goes badly."""

import math

from gpufleet.simulator import serving
from gpufleet.simulator.faults.base import FaultError, Outcome, fault, running_pods, until_corrected
from gpufleet.simulator.host import Host
from gpufleet.simulator.training import Course
from gpufleet.simulator.workloads import Pod, State
from gpufleet.simulator.world import Script, World

SLOW_FOR_SECONDS = 45 * 60


@fault(
    "Training job hangs", "One rank sticks in its data loader. The others wait, with their GPUs fully busy."
)
def hang(world: World, named: Host | None) -> Outcome:
    course, rank, pod, host, _ = _rank(world, named)
    course.stuck = rank, _start(world, course)
    return Outcome(
        f"Rank {rank} of {course.workload.name}, on {host.name}, is stuck in its loader.", host, pod=pod
    )


@fault("One rank is slow", "One GPU's clock is held down, and every other rank waits for it at each step.")
def straggler(world: World, named: Host | None) -> Outcome:
    course, rank, pod, host, gpu = _rank(world, named)
    host.held_clocks[gpu] = _start(world, course)
    world.play(_hold(world, host, gpu))
    return Outcome(
        f"Rank {rank} of {course.workload.name} is slow on GPU {gpu} of {host.name}.",
        host,
        host.uuids[gpu],
        pod,
    )


@fault(
    "GPU computes wrongly", "It reports no error. The job's next probe batch, within five minutes, shows it."
)
def wrong_results(world: World, named: Host | None) -> Outcome:
    _, _, pod, host, gpu = _rank(world, named)
    host.miscounting.add(gpu)
    return Outcome(f"GPU {gpu} of {host.name} now gives wrong results.", host, host.uuids[gpu], pod)


@fault(
    "One replica is slow",
    "A replica of the chat service has been slow for 45 minutes, and burns its error budget.",
)
def slow_replica(world: World, named: Host | None) -> Outcome:
    pods = [pod for pod in serving.replicas(world) if pod.host and named in (None, pod.host)]
    pod = next((each for each in reversed(pods) if each not in world.slow_replicas), None)
    if pod is None or pod.host is None:
        raise FaultError(
            f"No fast replica of {serving.SERVICE} runs on {named.name if named else 'any node'}."
        )
    world.slow_replicas[pod] = world.now() - SLOW_FOR_SECONDS, math.inf
    world.play(_slow_while_it_lives(world, pod, pod.host, pod.devices[0]))
    return Outcome(f"{pod.key} has been slow on {pod.host.name} for 45 minutes.", pod.host, pod=pod)


def _rank(world: World, named: Host | None) -> tuple[Course, int, Pod, Host, int]:
    """In a job whose every rank reports, and that has no trouble yet."""
    for course in (each for each in world.courses if each.all_ranks and each.is_running and not each.stuck):
        seats = [(rank, pod, pod.host, gpu) for rank, (pod, gpu) in enumerate(course.seats) if pod.host]
        is_well = all(pod in running_pods(world, host) and not host.held_clocks for _, pod, host, _ in seats)
        if is_well and (fitting := [seat for seat in seats[1:] if named in (None, seat[2])]):
            world.disturbed.update(host.name for _, _, host, _ in seats)
            return course, *fitting[len(fitting) * 2 // 3]
    raise FaultError(
        f"No untroubled job whose ranks all report runs on {named.name if named else 'any node'}."
    )


def _start(world: World, course: Course) -> float:
    """Where nobody has listened yet, it may as well have begun a while ago."""
    return world.now() - (0 if course.run else 300)


def _hold(world: World, host: Host, gpu: int) -> Script:
    yield from until_corrected(world, f"The clock of GPU {gpu} on {host.name} is free again.")
    host.held_clocks.pop(gpu, None)


def _slow_while_it_lives(world: World, pod: Pod, host: Host, gpu: int) -> Script:
    host.held_clocks[gpu] = world.now()
    while pod.state is State.RUNNING:
        yield 1
    host.held_clocks.pop(gpu, None)
    world.slow_replicas[pod] = world.slow_replicas[pod][0], world.now()
