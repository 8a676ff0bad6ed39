"""Taking one rank's report. Sending it twice changes nothing, and it takes no lock that other ranks need."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import median

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from apps.core.errors import Invalid, Refused
from apps.inventory.models import Cluster, Pod
from apps.training import samples
from apps.training.models import Rank
from apps.training.services import dumps, intervals, results
from apps.workloads.models import Job, Pace, Run, Span
from gpufleet.domain import progress
from gpufleet.domain.progress import Report

PACE_GAP = timedelta(seconds=30)
# A rank's last report can come after Kubernetes has seen it end.
LINGERING = timedelta(minutes=10)
RANKS_A_GPU, MOST_RUNS, MOST_SPANS = 16, 5000, 100_000


def take(cluster: Cluster, namespace: str, report: Report) -> float:
    """Returns the seconds after which the rank should report again."""
    if report.rank >= report.world_size:
        raise Invalid(f"rank: {report.rank} is not below the world_size, {report.world_size}.")
    now, pace = timezone.now(), intervals.current()
    pod = _pod(cluster, namespace, report.pod, now)
    job = cluster.jobs.get(key=pod.job_key)
    if job.serves:
        raise Invalid(f"pod: {pod} belongs to a {job.kind}, which serves and has no steps.")
    with transaction.atomic():
        _take_rank(job, pod, report, now)
        if report.rank == 0:
            _take_run(job, pod, report, now)
        if report.stall:
            dumps.take_stall(job, report.rank, report.stall, now)
        results.take(job, pod, report, now + timedelta(seconds=pace.rank + 5))
    return (
        pace.rank if report.rank else min(pace.leader, max((report.hang_seconds or pace.leader * 3) / 3, 2))
    )


def _pod(cluster: Cluster, namespace: str, name: str, now: datetime) -> Pod:
    """A pod's host name may be only the start of its name, or else its node's."""
    pods = (
        cluster.pods.filter(namespace=namespace, wants_gpus=True)
        .exclude(node_name="")
        .defer("spec", "labels")
    )
    recent = pods.filter(Q(ended_at=None) | Q(ended_at__gte=now - LINGERING)).order_by("-pk")
    if pod := recent.filter(name=name).first():
        return pod
    for guess in (Q(name__startswith=f"{name.partition('.')[0]}-"), Q(node_name=name)):
        found = list(recent.filter(guess, ended_at=None)[:2]) or list(recent.filter(guess)[:1])
        if len(found) == 1:
            return found[0]
    raise Refused(
        f"pod: gpufleet knows no running GPU pod {namespace}/{name} in cluster {cluster}. If it has just"
        " started, send this again. Otherwise set POD_NAME from the pod's metadata.name."
    )


def _ago(now: datetime, seconds: float) -> datetime:
    return now - timedelta(seconds=seconds)


def _take_rank(job: Job, pod: Pod, report: Report, now: datetime) -> None:
    rank = Rank.objects.filter(job=job, rank=report.rank).first()
    if rank is None or rank.run_key != report.run:
        most = RANKS_A_GPU * max(
            job.pods.aggregate(gpus=Sum("gpus", default=0))["gpus"], job.pods.count() * 8
        )
        if report.world_size > most:
            raise Invalid(
                f"world_size: {report.world_size:,} is more ranks than the pods of {job} could hold."
            )
        rank = Rank(pk=rank.pk if rank else None, job=job, rank=report.rank, run_key=report.run)
    rank.pod, rank.local_rank, rank.gpu, rank.group = pod, report.local_rank, report.gpu, report.group
    rank.heard_at = now
    if report.steps:
        rank.samples = samples.with_steps(bytes(rank.samples), report.steps, is_frequent=report.rank == 0)
        latest = _ago(now, min(step.age for step in report.steps))
        rank.stepped_at = max(latest, rank.stepped_at or latest)
    if rank.pk:
        rank.save()
    else:
        Rank.objects.bulk_create([rank], ignore_conflicts=True)


def _take_run(job: Job, pod: Pod, report: Report, now: datetime) -> None:
    oldest = max(report.age, *(step.age + (step.seconds or 0) for step in report.steps), 0)
    first = {"pod": pod, "world_size": report.world_size, "began_at": _ago(now, oldest), "heard_at": now}
    run, is_new = Run.objects.select_for_update().get_or_create(job=job, key=report.run, defaults=first)
    if is_new and job.runs.count() > MOST_RUNS:
        raise Invalid(f"run: A job may have {MOST_RUNS:,} runs. Keep it the same while the process lives.")
    was = run.first_step_at, run.finished
    run.heard_at, run.hang_seconds, run.finished = now, report.hang_seconds, run.finished or report.finished
    if (restore := report.restore) and run.restored_at is None:
        run.restore_began_at, run.restored_step = _ago(now, restore.age), restore.step
        if restore.step is not None:
            run.restored_at = _ago(now, max(restore.age - (restore.seconds or 0), 0))
    _take_steps(run, sorted(report.steps, key=lambda step: (-step.age, step.step)), now)
    _take_spans(run, report.spans, now)
    if run.due_at is None or run.finished:
        run.due_at = now
    run.save()
    # A durable save turns work at risk into goodput, which the list of jobs has stored.
    has_saved = any(span.durable_age is not None for span in report.spans)
    if is_new or has_saved or was != (run.first_step_at, run.finished):
        Job.objects.filter(pk=job.pk).update(due_at=now)


def _take_steps(run: Run, steps: Sequence[progress.Step], now: datetime) -> None:
    if steps and run.stepped_at is None:
        run.first_step, run.first_step_at = steps[0].step, _ago(now, steps[0].age)
        run.working_at = _ago(now, steps[0].age + (steps[0].seconds or 0))
    if not steps or (
        run.stepped_at and (steps[-1].step == run.last_step or _ago(now, steps[-1].age) < run.stepped_at)
    ):
        return
    charted = run.paces.order_by("-at").values_list("at", flat=True).first()
    took, points = [], []
    for step in (
        each for each in steps if not run.stepped_at or each.step > run.last_step or each is steps[-1]
    ):
        at, seconds = _ago(now, step.age), step.seconds
        if seconds is None and run.stepped_at and step.step > run.last_step:
            seconds = max((at - run.stepped_at).total_seconds(), 0) / (step.step - run.last_step)
        run.stepped_at, run.last_step = at, step.step
        if seconds is not None:
            took.append(seconds)
            if charted is None or at - charted >= PACE_GAP:
                points.append(Pace(run=run, at=(charted := at), step=step.step, seconds=seconds))
    run.step_seconds = median(took[-20:]) if took else run.step_seconds
    Pace.objects.bulk_create(points)


def _take_spans(run: Run, spans: Sequence[progress.Span], now: datetime) -> None:
    known = {(row.kind, row.step): row for row in run.spans.filter(step__in={span.step for span in spans})}
    if len(spans) > len(known) and run.spans.count() >= MOST_SPANS:
        return
    for span in spans:
        began_at = _ago(now, (span.durable_age or 0) if span.age is None else span.age)
        new = Span(run=run, kind=span.kind, step=span.step, began_at=began_at)
        row = known.setdefault((span.kind, span.step), new)
        if span.age is not None:
            row.ended_at = (
                None if span.seconds is None else min(began_at + timedelta(seconds=span.seconds), now)
            )
        if span.durable_age is not None and row.durable_at is None:
            row.durable_at = _ago(now, span.durable_age)
        # It has gone on, whether or not the end of the save was reported.
        row.ended_at = row.ended_at or (
            row.durable_at and (row.began_at if span.age is None else row.durable_at)
        )
        row.save()
