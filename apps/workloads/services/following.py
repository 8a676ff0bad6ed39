"""Keeping each job's attempts, and its figures for lists, in line with its pods and its reports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.evidence.models import PodFailure, Signal
from apps.inventory.models import Cluster, Pod
from apps.workloads import accounts
from apps.workloads.models import Attempt, Job, JobState, Run
from gpufleet.analysis.training import attempts
from gpufleet.analysis.training.attempts import SLACK, UNPLANNED, Break, Ending, Life
from gpufleet.domain.signals import Kind

JOBS_A_TURN = 25
# An attempt that ended this long ago is never worked out again, since its pods may be forgotten.
SETTLED = timedelta(hours=12)
REPORTING_EVERY, SILENT_EVERY = timedelta(minutes=2), timedelta(hours=1)
# Longer than a pod's usual grace period, in which a doomed job still makes steps.
STEPPING_ON = timedelta(minutes=3)
_INSTANT = timedelta(microseconds=1)
_STATES = {Ending.FINISHED: JobState.FINISHED, Ending.STOPPED: JobState.STOPPED}


def due(now: datetime) -> QuerySet[Job]:
    # Before the first listing is whole, a job may seem to lack pods.
    return Job.objects.filter(due_at__lte=now, cluster__watched_since__isnull=False)


@transaction.atomic
def follow_some(cluster: Cluster) -> bool:
    """Returns whether there were any."""
    cluster.lock()
    now = timezone.now()
    jobs = list(due(now).filter(cluster=cluster).order_by("due_at")[:JOBS_A_TURN])
    for job in jobs:
        follow(job, now)
    return bool(jobs)


def follow(job: Job, now: datetime) -> None:
    """The caller holds the cluster's lock."""
    pods = list(job.pods.filter(wants_gpus=True).defer("spec", "labels"))
    live = [pod for pod in pods if pod.ended_at is None]
    runs = [] if job.serves else list(job.runs.all())
    stored = [] if job.serves else _rewritten(job, pods, runs, now)
    last = stored[-1] if stored else None
    if last and last.ended_at:
        job.state = _STATES.get(Ending(last.ending), JobState.FAILED)
    elif not live:
        job.state = JobState.STOPPED
    else:
        job.state = (
            JobState.RUNNING
            if (last.placed_at if last else any(p.node_name for p in live))
            else JobState.WAITING
        )
    job.gpus = last.gpus if last else sum(pod.gpus for pod in live)
    job.interruptions = sum(attempt.ending in UNPLANNED for attempt in stored)
    ledger = accounts.History(stored, accounts.runs_of(job, now) if runs else []).ledger(now)
    job.gpu_hours, job.goodput = ledger.gpu_hours(), ledger.goodput
    job.due_at = now + (REPORTING_EVERY if runs else SILENT_EVERY) if live and stored else None
    job.save(update_fields=["state", "gpus", "interruptions", "gpu_hours", "goodput", "due_at"])


def _rewritten(job: Job, pods: Sequence[Pod], runs: Sequence[Run], now: datetime) -> list[Attempt]:
    stored = list(job.attempts.all())
    kept = [each for each in stored[:-1] if each.ended_at and each.ended_at < now - SETTLED]
    since = kept[-1].ended_at if kept else None
    pods = [pod for pod in pods if not (since and pod.ended_at and pod.ended_at <= since)]
    lives = [Life(pod.created_at, pod.started_at, pod.ended_at, pod.gpus, pod.node_name) for pod in pods]
    breaks = [*_of_pods(job, pods), *_of_lost_nodes(job, pods)]
    breaks = [each for each in breaks if not any(_went_through(run, each.at) for run in runs)]
    breaks += _of_runs(runs, breaks)
    found = attempts.of(lives, breaks, [run.first_step_at for run in runs if run.first_step_at], since)
    if not found:
        return stored
    hangs = (
        list(job.hangs.filter(run__isnull=False, resumed=False).values_list("began_at", flat=True))
        if runs
        else []
    )
    found = [_judged(_placed(each, runs), hangs, runs) for each in found]
    if found == [each.value for each in stored[len(kept) :]]:
        return stored
    job.attempts.filter(number__gt=len(kept)).delete()
    rows = (
        Attempt(
            job=job,
            number=number,
            **vars(each) | {"ending": each.ending or "", "holds": msgspec.to_builtins(each.holds)},
        )
        for number, each in enumerate(found, len(kept) + 1)
    )
    return [*kept, *Attempt.objects.bulk_create(rows)]


def _went_through(run: Run, at: datetime) -> bool:
    """A job can lose an evaluator or a spare replica, and step on."""
    return bool(run.working_at and run.stepped_at and run.working_at < at < run.stepped_at - STEPPING_ON)


def _placed(attempt: attempts.Attempt, runs: Sequence[Run]) -> attempts.Attempt:
    """A job that makes steps has the pods that it needs, whatever others still wait."""
    for run in runs:
        start, end = run.working_at, attempt.ended_at
        is_own = start and attempt.began_at <= run.began_at and (end is None or start < end)
        if is_own and start and (attempt.placed_at is None or attempt.placed_at > start + STEPPING_ON):
            return replace(attempt, placed_at=run.began_at)
    return attempt


def _judged(attempt: attempts.Attempt, hangs: Sequence[datetime], runs: Sequence[Run]) -> attempts.Attempt:
    """Kubernetes sees a hung job only be deleted, and may see a finished one be deleted too."""
    if not (end := attempt.ended_at):
        return attempt
    if any(
        run.finished and attempt.began_at <= run.heard_at <= end + SLACK and run is runs[-1] for run in runs
    ):
        return replace(attempt, ending=Ending.FINISHED)
    is_hung = attempt.ending is not Ending.FINISHED and any(attempt.began_at <= at <= end for at in hangs)
    return replace(attempt, ending=Ending.HUNG) if is_hung else attempt


def _of_pods(job: Job, pods: Sequence[Pod]) -> Iterator[Break]:
    failures = defaultdict(list)
    rows = PodFailure.objects.filter(pod__cluster=job.cluster_id, pod__job_key=job.key).order_by("at")
    for pod_id, at, restarted in rows.values_list("pod", "at", "restarted"):
        failures[pod_id].append((at, restarted))
    for pod in pods:
        since = pod.started_at
        for at, restarted in failures[pod.pk]:
            yield Break(at, Ending.FAILED, since or pod.created_at)
            since = at + _INSTANT if restarted else None
        if since and pod.ended_at and pod.phase != "Succeeded":
            yield Break(pod.ended_at, Ending.STOPPED, since)


def _of_lost_nodes(job: Job, pods: Sequence[Pod]) -> Iterator[Break]:
    """A dead node reports no failure. Its pods are deleted minutes later."""
    ended = [pod for pod in pods if pod.node_id and pod.ended_at and pod.phase != "Succeeded"]
    outages = Signal.objects.filter(node__in={pod.node_id for pod in ended}, kind=Kind.NODE_NOT_READY)
    for down in outages:
        for pod in (pod for pod in ended if pod.node_id == down.node_id and pod.started_at and pod.ended_at):
            assert pod.started_at and pod.ended_at
            if pod.started_at <= down.occurred_at <= pod.ended_at and (
                down.ongoing or pod.ended_at <= down.last_seen_at
            ):
                yield Break(down.occurred_at, Ending.FAILED, pod.started_at)


def _of_runs(runs: Sequence[Run], known: Sequence[Break]) -> list[Break]:
    return [
        Break(run.began_at, Ending.RESTARTED, before.began_at)
        for before, run in pairwise(runs)
        if not before.finished
        and not any(before.began_at <= each.at <= run.began_at + SLACK for each in known)
    ]
