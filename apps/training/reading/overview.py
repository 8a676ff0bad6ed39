"""One job as its page and the API show it."""

from bisect import bisect_right
from datetime import datetime, timedelta

import msgspec
from django.db.models import Min

from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.inventory.models import Device
from apps.workloads import devices, progress
from apps.workloads.accounts import History
from apps.workloads.models import Job, Pace
from gpufleet.analysis.training.checkpoints import Advice
from gpufleet.analysis.training.goodput import IN_READING_ORDER, WASTE, Category, Ledger, Slice
from gpufleet.analysis.training.losses import Checkpoint
from gpufleet.domain.signals import Kind

MOST_PODS, MOST_SLICES, MOST_ATTEMPTS, MOST_POINTS = 16, 2000, 200, 600
CHARTED = timedelta(hours=48)
# Kubernetes can date a pod's end a moment before the evidence of why.
_CLOSE = timedelta(seconds=60)


class Link(msgspec.Struct, frozen=True):
    id: int
    title: str
    status: str


class Attempt(msgspec.Struct, frozen=True):
    number: int
    began_at: datetime
    placed_at: datetime | None
    ended_at: datetime | None
    ending: str | None
    gpus: int
    nodes: list[str]
    discarded_gpu_hours: float | None
    incidents: list[Link]


class Share(msgspec.Struct, frozen=True):
    category: Category
    seconds: float
    gpu_hours: float
    share: float | None


class Goodput(msgspec.Struct, frozen=True):
    """Shares are from 0 to 1, and null for a job that has never reported a step."""

    of_allocated: float | None
    of_wall_time: float | None
    at_risk: float | None
    waste: float | None
    seconds: float
    gpu_hours: float
    categories: list[Share]
    slices: list[Slice]


class Point(msgspec.Struct, frozen=True):
    at: datetime
    step: int
    seconds: float
    run: int


class Progress(msgspec.Struct, frozen=True):
    step: int
    stepped_at: datetime
    heard_at: datetime
    step_seconds: float | None
    checkpoint: Checkpoint | None


class Member(msgspec.Struct, frozen=True):
    pod: str
    node: str
    gpus: int
    busy_percent: float | None
    hottest_celsius: float | None


class Overview(msgspec.Struct, frozen=True):
    progress: Progress | None
    goodput: Goodput
    checkpoint_advice: Advice
    attempts: list[Attempt]
    step_times: list[Point]
    pods: list[Member]
    pod_count: int
    incidents: list[Link]


def of(job: Job, now: datetime) -> Overview:
    history, run = History.of(job, now), job.runs.exclude(stepped_at=None).last()
    ledger, struck = history.ledger(now), _incidents(job)
    saved = progress.checkpoints(job.cluster_id, [job.key]).get(job.key)
    return Overview(
        Progress(run.last_step, run.stepped_at, run.heard_at, run.step_seconds, saved)
        if run and run.stepped_at
        else None,
        _goodput(ledger),
        history.advice(now),
        _attempts(history, ledger, struck),
        _step_times(job, run.stepped_at) if run and run.stepped_at else [],
        _members(job, now),
        job.pods.live().count(),
        [link for _, link in struck],
    )


def _goodput(ledger: Ledger) -> Goodput:
    shares = [
        Share(each, ledger.seconds(each), ledger.gpu_hours(each), ledger.share(each))
        for each in IN_READING_ORDER
    ]
    return Goodput(
        ledger.goodput,
        ledger.goodput_of_wall_time,
        ledger.share(Category.AT_RISK),
        ledger.share(*WASTE),
        ledger.seconds(),
        ledger.gpu_hours(),
        shares,
        ledger.slices[-MOST_SLICES:],
    )


def _incidents(job: Job) -> list[tuple[datetime, Link]]:
    """Each with when it first touched this job."""
    filed = Signal.objects.filter(cluster=job.cluster_id, exhibit__isnull=False)
    firsts = dict(
        filed.filter(pod__job_key=job.key).values_list("exhibit__incident").annotate(Min("occurred_at"))
    )
    down = filed.filter(kind=Kind.NODE_NOT_READY, node__in=job.pods.values("node"))
    for incident, at, jobs in down.values_list("exhibit__incident", "occurred_at", "details__jobs"):
        if job.key in (jobs or ()):
            firsts.setdefault(incident, at)
    rows = Incident.objects.filter(pk__in=firsts).order_by("-pk").values_list("pk", "title", "status")
    return [(firsts[row[0]], Link(*row)) for row in rows[:MOST_ATTEMPTS]]


def _attempts(history: History, ledger: Ledger, struck: list[tuple[datetime, Link]]) -> list[Attempt]:
    starts = [attempt.began_at for attempt in history.attempts]
    lost, links = [0.0] * len(starts), [list[Link]() for _ in starts]
    for each in (each for each in ledger.slices if each.category is Category.DISCARDED):
        lost[bisect_right(starts, each.start) - 1] += each.gpu_hours
    for at, link in struck if starts else ():
        links[max(bisect_right(starts, at - _CLOSE) - 1, 0)].append(link)
    found = [
        Attempt(
            a.number,
            a.began_at,
            a.placed_at,
            a.ended_at,
            a.ending or None,
            a.gpus,
            a.nodes,
            hours if ledger.is_measured else None,
            own,
        )
        for a, hours, own in zip(history.attempts, lost, links, strict=True)
    ]
    return found[::-1][:MOST_ATTEMPTS]


def _step_times(job: Job, until: datetime) -> list[Point]:
    rows = Pace.objects.filter(run__job=job, at__gte=until - CHARTED).order_by("at")
    points = [Point(*row) for row in rows.values_list("at", "step", "seconds", "run")]
    size = -(-len(points) // MOST_POINTS) or 1
    # The slowest of each few, so that thinning hides no spike.
    return [max(points[i : i + size], key=lambda point: point.seconds) for i in range(0, len(points), size)]


def _members(job: Job, now: datetime) -> list[Member]:
    pods = list(
        job.pods.live().defer("spec", "labels").order_by("name").prefetch_related("holdings")[:MOST_PODS]
    )
    states = devices.states(Device.objects.filter(holdings__pod__in=pods), now)
    members = []
    for pod in pods:
        own = [states[holding.device_id] for holding in pod.holdings.all()]
        busy = [state.busy_percent for state in own if state.busy_percent is not None]
        hottest = max((state.celsius for state in own if state.celsius is not None), default=None)
        members.append(
            Member(pod.name, pod.node_name, pod.gpus, sum(busy) / len(busy) if busy else None, hottest)
        )
    return members
