"""What other parts ask about a job that reports: is it moving, when did it save, and what did it lose."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, Subquery

from apps.workloads.accounts import History
from apps.workloads.models import Hang, Job, Run, Span
from gpufleet.analysis.training.attempts import FALLOUT
from gpufleet.analysis.training.goodput import Category
from gpufleet.analysis.training.losses import Checkpoint, Lost

# A rank can finish the step that it was in when another died.
_LAST_GASP = timedelta(seconds=10)


@dataclass(frozen=True)
class Progress:
    stepped_at: datetime
    # Whenever it began to make steps, or began again.
    starts: list[datetime]
    is_hung: bool
    finished: bool

    def moves_since(self, moment: datetime) -> bool:
        return self.finished or (not self.is_hung and self.resumed_at(moment) is not None)

    def resumed_at(self, stopped_at: datetime) -> datetime | None:
        """A job that went on regardless was never stopped."""
        went_on = stopped_at if self.stepped_at > stopped_at + _LAST_GASP else None
        return min((at for at in self.starts if at > stopped_at), default=went_on)


def of_jobs(cluster_id: int, keys: Collection[str]) -> dict[str, Progress]:
    """By key, only those that have ever reported a step."""
    ours = {"job__cluster": cluster_id, "job__key__in": keys}
    runs, starts, hung = {}, defaultdict(list), set()
    stepped = Run.objects.filter(**ours, stepped_at__isnull=False)
    for key, first, last, finished in stepped.values_list(
        "job__key", "first_step_at", "stepped_at", "finished"
    ):
        runs[key] = last, finished
        starts[key].append(first)
    hangs = Hang.objects.filter(**ours, run__isnull=False) if runs else Hang.objects.none()
    for key, ended_at, resumed in hangs.values_list("job__key", "ended_at", "resumed"):
        starts[key] += [ended_at] * resumed
        hung |= set() if ended_at else {key}
    return {
        key: Progress(last, list(filter(None, starts[key])), key in hung, finished)
        for key, (last, finished) in runs.items()
        if last
    }


def checkpoints(cluster_id: int, keys: Collection[str]) -> dict[str, Checkpoint]:
    """By key, for jobs that report: the moment back to which each would go if it were stopped now."""
    newest = Run.objects.filter(job=OuterRef("job"), stepped_at__isnull=False).order_by("-began_at", "-pk")
    saved = Span.objects.filter(run=OuterRef("pk"), durable_at__isnull=False).order_by("-step")
    runs = Run.objects.filter(
        job__cluster=cluster_id, job__key__in=keys, pk=Subquery(newest.values("pk")[:1])
    )
    rows = runs.annotate(step=Subquery(saved.values("step")[:1]), at=Subquery(saved.values("began_at")[:1]))
    return {
        key: Checkpoint(at or working_at, restored if step is None else step, is_own=step is not None)
        for key, step, at, restored, working_at in rows.values_list(
            "job__key", "step", "at", "restored_step", "working_at"
        )
        if working_at
    }


def lost(cluster_id: int, stopped: dict[str, datetime], now: datetime) -> dict[str, Lost]:
    """By key, for jobs that report: the work that was rolled back after each stopped at that time."""
    jobs = Job.objects.filter(cluster=cluster_id, key__in=stopped, runs__stepped_at__isnull=False).distinct()
    found = {job.key: _lost(History.of(job, now), stopped[job.key], now) for job in jobs}
    return {key: each for key, each in found.items() if each}


def _lost(history: History, at: datetime, now: datetime) -> Lost | None:
    before = [run for run in history.runs if run.working_at and run.working_at <= at]
    if not before or not (run := before[-1]).stepped_at or not run.working_at:
        return None
    if run.stepped_at > at + FALLOUT or (
        run is history.runs[-1] and run.stepped_at > at + _LAST_GASP and not history.attempts[-1].ended_at
    ):
        return Lost(0, 0, is_final=True)
    slices = [
        each
        for each in history.ledger(now).slices
        if each.category in (Category.DISCARDED, Category.AT_RISK)
        and run.working_at < each.end
        and each.start < run.stepped_at
    ]
    is_final = any(later.starts_from is not None for later in history.runs[len(before) :])
    return Lost(sum(each.seconds for each in slices), sum(each.gpu_hours for each in slices), is_final)
