"""Where a job's time went, and what it should do about checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from apps.workloads.models import Attempt, Job, Run, Span
from gpufleet.analysis.training import checkpoints, goodput
from gpufleet.analysis.training.attempts import UNPLANNED
from gpufleet.analysis.training.goodput import Category, Ledger

RECENT_SAVES = 50


@dataclass(frozen=True)
class History:
    attempts: Sequence[Attempt]
    runs: Sequence[goodput.Run]

    @classmethod
    def of(cls, job: Job, now: datetime) -> "History":
        return cls(list(job.attempts.all()), runs_of(job, now))

    def ledger(self, now: datetime) -> Ledger:
        return goodput.account([attempt.value for attempt in self.attempts], self.runs, now)

    def advice(self, now: datetime) -> checkpoints.Advice:
        saves = [save for run in self.runs for save in run.saves][-RECENT_SAVES:]
        gaps = [b.began_at - a.ended_at for run in self.runs for a, b in pairwise(run.saves) if a.ended_at]
        stepped = [run for run in self.runs if run.stepped_at]
        restarts = (
            b.working_at - a.stepped_at for a, b in pairwise(stepped) if a.stepped_at and b.working_at
        )
        return checkpoints.advise(
            sum(attempt.ending in UNPLANNED for attempt in self.attempts),
            sum(((a.ended_at or now) - a.placed_at).total_seconds() for a in self.attempts if a.placed_at),
            saves=[
                (s.ended_at - s.began_at).total_seconds()
                for s in saves
                if s.ended_at and s.ended_at > s.began_at
            ],
            uploads=[
                max((s.durable_at - s.ended_at).total_seconds(), 0)
                for s in saves
                if s.durable_at and s.ended_at
            ],
            intervals=[gap.total_seconds() for gap in gaps[-RECENT_SAVES:]],
            restarts=[max(gap.total_seconds(), 0) for gap in restarts],
        )


def runs_of(job: Job, now: datetime) -> list[goodput.Run]:
    return [value_of(run, now) for run in job.runs.prefetch_related("spans", "hangs")]


def value_of(run: Run, now: datetime) -> goodput.Run:
    spans, restoring = run.spans.all(), run.restore_began_at
    pauses = [
        (Category.PAUSE, s.began_at, s.ended_at or run.heard_at) for s in spans if s.kind == Span.Kind.PAUSE
    ]
    hangs = [(Category.DETECTION, hang.began_at, hang.ended_at or now) for hang in run.hangs.all()]
    return goodput.Run(
        began_at=run.began_at,
        restore=goodput.Span(Category.RESTORE, restoring, run.restored_at or run.heard_at)
        if restoring
        else None,
        restored_step=run.restored_step,
        working_at=run.working_at,
        stepped_at=run.stepped_at,
        first_step=run.first_step,
        last_step=run.last_step,
        saves=[
            goodput.Save(s.step, s.began_at, s.ended_at, s.durable_at)
            for s in spans
            if s.kind == Span.Kind.CHECKPOINT
        ],
        breaks=[goodput.Span(*each) for each in (*pauses, *hangs)],
        finished=run.finished,
    )
