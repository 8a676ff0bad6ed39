"""The worst night: dozens of open incidents, one across half the fleet, and one that stopped a huge job."""

import io
from contextlib import suppress
from datetime import timedelta
from itertools import cycle, islice
from random import Random

from django.utils import timezone

from apps.collection.services.ingest import ingest_kernel_log
from apps.incidents.models import Incident
from apps.incidents.services import notes
from apps.inventory.models import Health, Node
from apps.paging.services import silences
from apps.pastes import services as pastes
from apps.reliability.models import Tally
from apps.reliability.services import upkeep as reliability
from apps.remediation import selectors
from apps.remediation.services import decisions, execution, sweeps
from apps.slos.services import evaluation
from apps.training.services import reports, watching
from apps.tuning.models import Trial
from apps.workloads.services import following
from benchmarks.pages.fleet import Fleet
from gpufleet.demo import outage_sheet, promises
from gpufleet.demo.history import failing, troubles
from gpufleet.demo.history.clock import Clock
from gpufleet.demo.history.past import Past
from gpufleet.domain.progress import Report
from gpufleet.simulator import FaultError
from gpufleet.simulator.host import DRIVERS
from gpufleet.simulator.world import World

# Of different causes, or they would be one incident.
_FAULTS = (
    *("gpu_off_bus", "unplaceable_pod", "uncorrectable_memory", "gpu_oom", "illegal_access", "host_oom"),
    *("worn_out_memory", "shm_too_small", "unexplained_crash", "quota_refusal", "gpu_oom", "bad_image"),
)
_HUNG = (
    "NVRM: Xid (PCI:{pci}): 119, pid=48211, name=python3, "
    "Timeout after 6s of waiting for RPC response from GPU0 GSP!\n"
)


def add_sweep(fleet: Fleet) -> None:
    """Before the faults, whose restarted jobs can leave a small fleet with no idle node."""
    healthy = Node.objects.with_gpus().filter(health=Health.HEALTHY).order_by("gpus_assigned", "pk")
    like = next(node for node in healthy if sweeps.candidates(node).exists())
    sweeps.request(like, reason="The same batch of boards.", actor=fleet.people["on-call"])


def add_faults(fleet: Fleet, count: int) -> None:
    """The simulator's own, found by collection. Half the plans that they call for are under way."""
    for fault in islice(cycle(_FAULTS), count):
        with suppress(FaultError):
            fleet.simulator.inject(fault)
    for seconds in (3, 3, 3, 300):
        fleet.ship_kernel_lines()
        fleet.wait(seconds)
    fleet.read()
    fleet.scrape()
    fleet.diagnose()
    fleet.respond(1)
    for plan in list(selectors.awaiting_approval().filter(sweep=None).order_by("pk"))[1::2]:
        steps = list(plan.steps.values_list("pk", flat=True))
        decisions.approve_steps(plan, steps, actor=fleet.people["approver"])
        execution.advance(steps[0])


def add_peoples_work(fleet: Fleet) -> None:
    """One of each other thing that only a person makes."""
    actor, incident = fleet.people["on-call"], Incident.objects.latest("pk")
    like = Node.objects.with_gpus().filter(health=Health.HEALTHY).order_by("gpus_assigned", "pk")[0]
    silences.add(
        actor=actor, reason="Recabling.", ends_at=timezone.now() + timedelta(hours=4), rack=like.rack
    )
    notes.add(incident, "Asked the job's team to hold their retries.", actor=actor)
    pastes.diagnose([("dmesg.txt", io.BytesIO(_HUNG.format(pci="0000:18:00").encode()))], actor=actor)
    Trial.objects.create(by=actor, hours=1, present={}, changes={})


def add_progress(fleet: Fleet) -> None:
    """The jobs' reports, with a straggler where there is room for one, and SLOs of which one burns."""
    cluster, simulator = fleet.cluster, fleet.simulator
    for fault in ("straggler", "hang", "slow_replica"):
        with suppress(FaultError):
            simulator.inject(fault)
    for namespace, report in simulator.run(_reports):
        reports.take(cluster, namespace, report)
    for is_inference in (True, False):
        promises.agree(cluster, fleet.people["manager"], inference=is_inference)
    while following.follow_some(cluster):
        pass
    watching.keep_up()
    fleet.keep_fresh()
    for slo in cluster.slos.all():
        evaluation.evaluate(slo.pk)
    fleet.diagnose()


def add_record(fleet: Fleet, days: int) -> None:
    """An imported year, a driver that is spreading, and so many days of tallies."""
    cluster = fleet.cluster
    hosts = fleet.simulator.run(lambda world: list(world.hosts.values()))
    outage_sheet.load(cluster.name, hosts, fleet.people["manager"])
    cluster.rollouts.get_or_create(
        part="driver", version=DRIVERS[1], previous=DRIVERS[0], began_at=timezone.now()
    )
    fleet.wait(15)
    fleet.scrape()
    fleet.wait(15)
    reliability.begin()
    reliability.keep_up(cluster.pk)
    today = list(Tally.objects.values("cluster_id", "sort", "shard", "day", "data"))
    Tally.objects.bulk_create(
        Tally(**row | {"day": row["day"] - timedelta(ago)}) for row in today for ago in range(1, days)
    )


def _reports(world: World) -> list[tuple[str, Report]]:
    found = []
    for course in (each for each in world.courses if each.is_running):
        past, ranks = list(course.catch_up(world.now())), range(len(course.seats) if course.all_ranks else 1)
        present = [course.report(rank, world.now()) for rank in ranks]
        found += [(course.workload.program.namespace, report) for report in (*past, *present)]
    return found


def hang_firmware(fleet: Fleet, count: int) -> None:
    """On so many more nodes at once."""
    cluster = fleet.cluster
    for node in _untroubled(count):
        card = node.devices.order_by("index")[0]
        ingest_kernel_log(cluster, node.name, node.boot_id, _HUNG.format(pci=card.pci))


def crash_job(fleet: Fleet, pods: int, key: str = "research/Job/frontier-pretrain") -> None:
    """So many more of its pods run out of memory. The simulator has no job this large."""
    cluster, clock = fleet.cluster, Clock()
    past = Past(cluster, clock, Random(pods), fleet.people)
    namespace, kind, name = key.split("/")
    cluster.jobs.get_or_create(key=key, kind=kind, namespace=namespace, name=name)
    clock.wait(-600)
    started = past.run(key, _untroubled(pods))
    clock.wait(600)
    for pod in started:
        assert pod.node
        failing.crash(past, pod.node, pod, troubles.OUT_OF_MEMORY.error)
    past.end(started, "Failed")


def _untroubled(count: int) -> list[Node]:
    quiet = Node.objects.with_gpus().filter(health=Health.HEALTHY, gpus_assigned__gt=0)
    return list(
        quiet.exclude(signals__occurred_at__gte=timezone.now() - timedelta(hours=1)).order_by("pk")[:count]
    )
