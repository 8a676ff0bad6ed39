"""Looking at the jobs that are due, and keeping their signals true."""

import logging
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.activity import leases
from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.inventory.models import Cluster
from apps.training.models import Comparison, Dump, Rank
from apps.training.services import hangs, results, stragglers
from apps.workloads.models import Job, Pace, Run
from apps.workloads.services import following
from gpufleet.analysis.training.attempts import SLACK

logger = logging.getLogger(__name__)

LEASE = "jobs"
VISIT_SECONDS = 5
EVERY, WHILE_HUNG = timedelta(seconds=15), timedelta(seconds=5)
ROWS_AT_ONCE = 20_000


def due_runs(now: datetime) -> QuerySet[Run]:
    return Run.objects.filter(due_at__lte=now)


def keep_up() -> None:
    """A bounded share of what is due. The next sweep finds the rest."""
    with leases.claim(LEASE, seconds=60) as lease:
        if lease is None:
            return
        with lease.kept():
            now = timezone.now()
            for cluster in Cluster.objects.filter(pk__in=following.due(now).values("cluster")):
                until = time.monotonic() + 1
                while following.follow_some(cluster) and time.monotonic() < until:
                    pass
            until = time.monotonic() + VISIT_SECONDS
            for run in due_runs(now).select_related("job__cluster").order_by("due_at")[:200]:
                if time.monotonic() < until:
                    _guarded_look(run)
            for comparison in results.due(now).order_by("due_at")[:20]:
                results.compare(comparison)


def _guarded_look(run: Run) -> None:
    now = timezone.now()
    # One job's bad luck must not keep it at the head of the queue.
    Run.objects.filter(pk=run.pk).update(due_at=now + EVERY)
    try:
        _look(run, now)
    except (ArithmeticError, LookupError, TypeError, ValueError, StopIteration):
        logger.exception("Could not look at the run of %s", run.job)


def _look(run: Run, now: datetime) -> None:
    job, holding = run.job, list[Signal]()
    latest = job.runs.last()
    ended_at = latest.began_at if latest and latest != run else _ended_at(run)
    if ended_at:
        if run.hangs.filter(ended_at=None).update(ended_at=ended_at):
            Job.objects.filter(pk=job.pk).update(due_at=now)
        Run.objects.filter(pk=run.pk, heard_at=run.heard_at).update(due_at=None)
        # The signals are its successor's to keep.
        if latest != run and latest and latest.due_at:
            return
    else:
        job.hangs.filter(ended_at=None).exclude(run=run).update(ended_at=run.began_at)
        hang, overdue_at = hangs.watch(run, now)
        holding += hangs.signals_of(hang) if hang else ()
        holding += stragglers.signals_of(stragglers.watch(run, now), now) if run.stepped_at else ()
        due_at = min(now + EVERY, max(overdue_at or now + EVERY, now + WHILE_HUNG))
        Run.objects.filter(pk=run.pk).update(due_at=due_at, doubted_at=run.doubted_at)
    ours = Signal.objects.filter(cluster=job.cluster_id, ongoing=True, subject__startswith=f"job {job.pk}/")
    if holding or ours.exists():
        with transaction.atomic():
            job.cluster.lock()
            signals.hold_only(ours, holding, now)


def _ended_at(run: Run) -> datetime | None:
    """A job that has lost a pod is down, and not hung. One that has gone on since is neither."""
    if run.finished:
        return run.heard_at
    since = max(run.began_at + SLACK, (run.stepped_at or run.began_at) - SLACK)
    attempt = run.job.attempts.filter(ended_at__gte=since).first()
    is_unwatched = not hasattr(run.job.cluster, "connection") or not run.job.pods.live().exists()
    return attempt.ended_at if attempt else timezone.now() if is_unwatched else None


def expire() -> None:
    before = timezone.now() - timedelta(days=settings.EVIDENCE_DAYS)
    old: list[QuerySet] = [
        Pace.objects.filter(at__lt=before),
        Rank.objects.filter(heard_at__lt=before),
        Dump.objects.filter(at__lt=before),
    ]
    for rows in old:
        rows.model.objects.filter(pk__in=rows.values("pk")[:ROWS_AT_ONCE]).delete()
    quiet = Comparison.objects.filter(at__lt=before).exclude(
        outcome__in=results.ALARMING, results__isnull=False
    )
    Comparison.objects.filter(pk__in=list(quiet.values_list("pk", flat=True)[:500])).delete()
