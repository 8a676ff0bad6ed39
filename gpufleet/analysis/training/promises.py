"""A training job's record, as the good and bad events of each promise."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from gpufleet.analysis.training.attempts import Attempt, Ending
from gpufleet.analysis.training.goodput import Run

MINUTE = timedelta(minutes=1)

# When it became known, and whether it was good.
Event = tuple[datetime, bool]


def first_work(
    attempts: Sequence[Attempt], runs: Sequence[Run], limit: timedelta, since: datetime, now: datetime
) -> Iterator[Event]:
    deadline, last = attempts[0].began_at + limit, attempts[-1]
    worked_at = min((run.working_at for run in runs if run.working_at), default=None)
    if worked_at and worked_at <= deadline:
        yield worked_at, True
    elif deadline <= now and not (
        last.ending in (Ending.STOPPED, Ending.FINISHED) and (last.ended_at or now) < deadline
    ):
        # Leaving out the jobs that never got to report would hide the very worst.
        is_unplaced = not any(each.placed_at and each.placed_at <= deadline for each in attempts)
        if runs or is_unplaced:
            yield deadline, False


def recoverable_progress(
    attempts: Sequence[Attempt], runs: Sequence[Run], limit: timedelta, since: datetime, now: datetime
) -> Iterator[Event]:
    for run in runs:
        if not (run.working_at and run.stepped_at):
            continue
        waiting = sorted(
            ((save.durable_at, save.began_at) for save in run.saves if save.durable_at), reverse=True
        )
        at, saved_at = max(run.working_at, since).replace(second=0, microsecond=0) + MINUTE, run.working_at
        while at <= run.stepped_at:
            while waiting and waiting[-1][0] <= at:
                saved_at = max(saved_at, waiting.pop()[1])
            yield at, at - saved_at <= limit
            at += MINUTE


def restoration(
    attempts: Sequence[Attempt], runs: Sequence[Run], limit: timedelta, since: datetime, now: datetime
) -> Iterator[Event]:
    for broken, _ in pairwise(attempts):
        end = broken.ended_at or now
        before = [run for run in runs if run.working_at and run.working_at < end]
        steps = (
            [*(s.step for s in before[-1].saves if s.durable_at), before[-1].restored_step] if before else []
        )
        if (saved := max((step for step in steps if step is not None), default=None)) is None:
            continue
        run = next((run for run in runs if run.working_at and end <= run.working_at <= end + limit), None)
        if run and run.working_at:
            yield run.working_at, (run.starts_from or 0) >= saved - 1
        elif end + limit <= now:
            yield end + limit, False
