"""A job's attempts, from the lives of its pods. One restart is one event, however many pods it takes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

# Ranks that have lost a peer can wait this long for it before they fail too.
FALLOUT = timedelta(minutes=35)
# Kubernetes dates a pod to the second, and a process is dated by the age in its report.
SLACK = timedelta(seconds=5)


class Ending(StrEnum):
    FINISHED = "finished"
    FAILED = "failed"
    HUNG = "hung"
    # Its process began again in the same pods, as under torchrun.
    RESTARTED = "restarted"
    # Its pods were evicted or deleted, with no sign of a failure.
    STOPPED = "stopped"


UNPLANNED = (Ending.FAILED, Ending.HUNG, Ending.RESTARTED)


@dataclass(frozen=True)
class Life:
    """A pod. It holds its GPUs from `placed_at` until `ended_at`."""

    created_at: datetime
    placed_at: datetime | None
    ended_at: datetime | None
    gpus: int
    node: str = ""


@dataclass(frozen=True)
class Break:
    """Something that stops a job. `since` is when the pod or process that it befell had begun."""

    at: datetime
    ending: Ending
    since: datetime


@dataclass(frozen=True)
class Hold:
    start: datetime
    end: datetime | None
    gpus: int


@dataclass
class Attempt:
    # The first begins when the job is submitted, and each other when the one before it ended.
    began_at: datetime
    # When its last pod got a node.
    placed_at: datetime | None = None
    ended_at: datetime | None = None
    ending: Ending | None = None
    gpus: int = 0
    nodes: list[str] = field(default_factory=list)
    # Up to the next attempt, since pods can outlive theirs.
    holds: list[Hold] = field(default_factory=list)


def of(
    lives: Sequence[Life],
    breaks: Iterable[Break],
    first_steps: Sequence[datetime],
    since: datetime | None = None,
) -> list[Attempt]:
    """`first_steps` are when each run of the job's code made its first. `since` leaves out what is older."""
    if not lives:
        return []
    begin = since or min(life.created_at for life in lives)
    later = sorted((each for each in breaks if not since or each.at > since), key=lambda each: each.at)
    # What ended the last attempt that is left out still has its fallout.
    earlier = [Break(since, Ending.FAILED, since)] if since else []
    ends = _interruptions([*earlier, *later], first_steps)[len(earlier) :]
    attempts = [Attempt(begin), *(Attempt(end.at) for end in ends)]
    for attempt, end in zip(attempts, ends, strict=False):
        attempt.ended_at, attempt.ending = end.at, end.ending
    last, is_over = attempts[-1], all(life.ended_at for life in lives)
    if ends and not _goes_on(lives, last.began_at, first_steps):
        attempts.pop()
    elif is_over:
        last.ended_at, last.ending = max(life.ended_at or begin for life in lives), Ending.FINISHED
    for attempt, following in zip(attempts, [*attempts[1:], None], strict=True):
        _fill(attempt, lives, following.began_at if following else None)
    return attempts


def _interruptions(breaks: Sequence[Break], first_steps: Sequence[datetime]) -> list[Break]:
    found: list[Break] = []
    for each in breaks:
        if not found or not _is_fallout(each, found[-1], first_steps):
            found.append(each)
        # A controller deletes the other pods as soon as one fails, and their ends may be seen first.
        elif (
            found[-1].ending is Ending.STOPPED
            and each.ending is Ending.FAILED
            and each.at - found[-1].at <= SLACK
        ):
            found[-1] = Break(found[-1].at, each.ending, each.since)
    return found


def _is_fallout(each: Break, first: Break, first_steps: Sequence[datetime]) -> bool:
    if any(first.at < at <= each.at for at in first_steps):
        return False
    # A job that reports has shown, by making no step, that it never got going again.
    is_soon = each.at - first.at <= FALLOUT or any(at <= first.at for at in first_steps)
    return each.at - first.at <= SLACK or (each.since <= first.at and is_soon)


def _goes_on(lives: Sequence[Life], after: datetime, first_steps: Sequence[datetime]) -> bool:
    return any(at > after for at in first_steps) or any(
        life.ended_at is None
        or life.ended_at - after > FALLOUT
        or life.created_at >= after.replace(microsecond=0) < life.ended_at
        for life in lives
    )


def _fill(attempt: Attempt, lives: Sequence[Life], until: datetime | None) -> None:
    start, end = attempt.began_at, attempt.ended_at
    held: Counter[tuple[datetime, datetime | None]] = Counter()
    for life in lives:
        first, last = (
            max(life.placed_at or start, start),
            min(filter(None, (life.ended_at, until)), default=None),
        )
        if life.placed_at and (last is None or first < last):
            held[first, last] += life.gpus
    attempt.holds = [Hold(first, last, gpus) for (first, last), gpus in held.items()]
    # Its own pods are those that were there at its end. Any others were the last attempt's, or had finished.
    mark = end - SLACK if end else None
    present = [
        life for life in lives if not end or life.created_at < end.replace(microsecond=0) or end == start
    ]
    own = [life for life in present if life.ended_at is None or (mark and life.ended_at >= mark)]
    if attempt.ending is Ending.FINISHED:
        own = [life for life in present if life.created_at >= start - SLACK] or own
    attempt.gpus = sum(life.gpus for life in own)
    attempt.nodes = sorted({life.node for life in own if life.node})
    placed = [life.placed_at for life in own if life.placed_at and (not end or life.placed_at <= end)]
    attempt.placed_at = max(start, *placed) if placed and len(placed) == len(own) else None
