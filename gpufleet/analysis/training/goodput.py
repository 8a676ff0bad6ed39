"""Giving every slice of a job's time exactly one category."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise

from gpufleet.analysis.training.attempts import SLACK, Attempt, Ending, Hold

HOUR = timedelta(hours=1)


class Category(StrEnum):
    """Where several claim a slice, the first gets it."""

    QUEUE = "queue"
    DETECTION = "detection"
    REPLACEMENT = "replacement"
    RESTORE = "restore"
    STARTUP = "startup"
    SAVE = "save"
    PAUSE = "pause"
    USEFUL = "useful"
    DISCARDED = "discarded"
    AT_RISK = "at_risk"
    UNATTRIBUTED = "unattributed"

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def meaning(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Category.USEFUL: ("Useful", "Steps that a surviving checkpoint, or the final result, contains."),
    Category.AT_RISK: ("At risk", "Steps since the last durable checkpoint."),
    Category.DISCARDED: ("Discarded", "Steps that were rolled back. Doing them again is not counted twice."),
    Category.SAVE: ("Saving", "Training was blocked by a checkpoint."),
    Category.PAUSE: ("Other work", "The job said that it was doing something else, such as an evaluation."),
    Category.QUEUE: ("Queue", "Waiting for its first nodes."),
    Category.STARTUP: ("Start-up", "On its nodes, before the first step."),
    Category.DETECTION: ("Detection", "From the last step until the job was stopped, or moved again."),
    Category.REPLACEMENT: ("Replacement", "After an interruption, until it had all its nodes again."),
    Category.RESTORE: ("Restore", "Loading a checkpoint."),
    Category.UNATTRIBUTED: ("Unattributed", "The job did not say what it was doing."),
}
IN_READING_ORDER = tuple(_WORDS)
# What the choice of an interval between checkpoints, and being interrupted, cost.
WASTE = (
    Category.DISCARDED,
    Category.SAVE,
    Category.DETECTION,
    Category.REPLACEMENT,
    Category.RESTORE,
    Category.STARTUP,
)


@dataclass(frozen=True)
class Span:
    category: Category
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Save:
    step: int
    began_at: datetime
    ended_at: datetime | None
    durable_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class Run:
    """One life of the job's processes, by rank 0's word."""

    began_at: datetime
    restore: Span | None = None
    restored_step: int | None = None
    # When its first step began, and when its last ended.
    working_at: datetime | None = None
    stepped_at: datetime | None = None
    first_step: int = 0
    last_step: int = 0
    saves: Sequence[Save] = ()
    # Pauses, and hangs that it came out of.
    breaks: Sequence[Span] = ()
    finished: bool = False

    @property
    def starts_from(self) -> int | None:
        """The last step that it took over from earlier runs."""
        if self.restored_step is not None:
            return self.restored_step
        return self.first_step - 1 if self.stepped_at else None

    def time_of(self, step: int) -> datetime | None:
        """When that step ended: exactly if it was saved, and else in proportion."""
        if not (self.working_at and self.stepped_at) or step < self.first_step:
            return self.working_at
        if step >= self.last_step:
            return self.stepped_at
        marks = {self.first_step - 1: self.working_at, self.last_step: self.stepped_at}
        marks |= {s.step: s.began_at for s in self.saves if self.first_step <= s.step < self.last_step}
        (low, early), (high, late) = next(p for p in pairwise(sorted(marks.items())) if p[1][0] > step)
        return early + (late - early) * ((step - low) / (high - low))


@dataclass(frozen=True)
class Slice:
    category: Category
    start: datetime
    end: datetime
    gpu_hours: float

    @property
    def seconds(self) -> float:
        return (self.end - self.start).total_seconds()


@dataclass(frozen=True)
class Ledger:
    slices: list[Slice]
    # Whether the job has ever reported a step. Without that, goodput is unknown.
    is_measured: bool

    def seconds(self, *categories: Category) -> float:
        return sum(each.seconds for each in self.slices if not categories or each.category in categories)

    def gpu_hours(self, *categories: Category) -> float:
        return sum(each.gpu_hours for each in self.slices if not categories or each.category in categories)

    def share(self, *categories: Category) -> float | None:
        """Of the GPU-hours that it held."""
        return self.gpu_hours(*categories) / held if self.is_measured and (held := self.gpu_hours()) else None

    @property
    def goodput(self) -> float | None:
        return self.share(Category.USEFUL)

    @property
    def goodput_of_wall_time(self) -> float | None:
        return (
            self.seconds(Category.USEFUL) / whole if self.is_measured and (whole := self.seconds()) else None
        )


def account(attempts: Sequence[Attempt], runs: Sequence[Run], now: datetime) -> Ledger:
    if not attempts:
        return Ledger([], False)
    holds = [hold for attempt in attempts for hold in attempt.holds]
    last = attempts[-1]
    end = max([last.ended_at, *(hold.end or now for hold in holds)]) if last.ended_at else now
    claims = [*_of_attempts(attempts, runs, end), *_of_runs(runs, attempts, end)]
    return Ledger(split(attempts[0].began_at, end, claims, holds), any(run.stepped_at for run in runs))


def split(start: datetime, end: datetime, claims: Iterable[Span], holds: Iterable[Hold]) -> list[Slice]:
    changes: dict[datetime, Counter[Category | None]] = defaultdict(Counter)
    # Under None, the GPUs that are held.
    marks: list[tuple[Category | None, datetime, datetime, int]] = [
        (c.category, c.start, c.end, 1) for c in claims
    ]
    marks += [(None, hold.start, hold.end or end, hold.gpus) for hold in holds]
    for key, first, last, amount in marks:
        if (first := max(first, start)) < (last := min(last, end)):
            changes[first][key] += amount
            changes[last][key] -= amount
    holding: Counter[Category | None] = Counter()
    slices: list[Slice] = []
    for first, last in pairwise(sorted({start, max(start, end), *changes})):
        holding.update(changes[first])
        category = next((each for each in Category if holding[each]), Category.UNATTRIBUTED)
        hours = holding[None] * ((last - first) / HOUR)
        if slices and slices[-1].category is category:
            first, hours = slices[-1].start, hours + slices.pop().gpu_hours
        slices.append(Slice(category, first, last, hours))
    return slices


def kept_until(runs: Sequence[Run]) -> list[datetime | None]:
    """For each run, the end of the last of its steps that survive."""
    kept: list[datetime | None] = []
    # The earliest step that any later run went back to.
    floor: int | None = None
    for run in reversed(runs):
        durable = max((save.step for save in run.saves if save.durable_at), default=-1)
        # What follows a finished run is new work, and no return to an earlier step.
        floor = run.last_step if run.finished else floor
        kept.append(run.time_of(durable if floor is None else floor))
        if run.starts_from is not None:
            floor = run.starts_from if floor is None else min(floor, run.starts_from)
    return kept[::-1]


def _of_attempts(attempts: Sequence[Attempt], runs: Sequence[Run], end: datetime) -> Iterator[Span]:
    for attempt in attempts:
        until = attempt.ended_at or end
        own = [run for run in runs if attempt.began_at <= (run.working_at or run.began_at) < until]
        working_at = min((run.working_at for run in own if run.working_at), default=until)
        waiting = Category.QUEUE if attempt is attempts[0] else Category.REPLACEMENT
        # An elastic job works while some of its pods still wait.
        placed_at = min(attempt.placed_at or until, working_at)
        yield Span(waiting, attempt.began_at, placed_at)
        if own:
            yield Span(Category.STARTUP, placed_at, working_at)
    if attempts[-1].ended_at and attempts[-1].ending is not Ending.FINISHED:
        yield Span(Category.DETECTION, attempts[-1].ended_at, end)


def _of_runs(runs: Sequence[Run], attempts: Sequence[Attempt], end: datetime) -> Iterator[Span]:
    for run, kept in zip(runs, kept_until(runs), strict=True):
        yield from filter(None, (run.restore, *run.breaks))
        yield from (Span(Category.SAVE, save.began_at, save.ended_at) for save in run.saves if save.ended_at)
        if not (run.working_at and run.stepped_at and kept):
            continue
        over = next((a for a in attempts if a.ended_at and a.ended_at >= run.stepped_at - SLACK), None)
        is_lost = run is not runs[-1] or (over is not None and over.ending is not Ending.FINISHED)
        # A job whose pods all succeeded has its result, even if it never said so.
        rest = Category.DISCARDED if is_lost else Category.USEFUL if over else Category.AT_RISK
        yield Span(Category.USEFUL, run.working_at, kept)
        yield Span(rest, kept, run.stepped_at)
        if over and over.ended_at and is_lost and not run.finished:
            ends = [run.stepped_at, *(save.ended_at for save in run.saves if save.ended_at)]
            yield Span(Category.DETECTION, max(ends + [each.end for each in run.breaks]), over.ended_at)
