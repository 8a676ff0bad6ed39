"""Repair times, causes and repeat offenders."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import msgspec
import numpy as np

from gpufleet.analysis import rates
from gpufleet.analysis.fleet.record import DAY, Outage, Record
from gpufleet.analysis.rates import Rate

SOON_AFTER = timedelta(days=7)
UNKNOWN_CAUSE = "Not recorded"
MOST_COUNTED = 8


class Repairs(msgspec.Struct, frozen=True):
    count: int
    # Left out: those that are still down, or whose end is unknown.
    untimed: int
    median: float | None = None
    mean: float | None = None
    p90: float | None = None


class Cause(msgspec.Struct, frozen=True):
    cause: str
    outages: int
    share: float
    rate_per_1000_node_days: Rate | None
    node_days_down: float
    median_repair_days: float | None


class Period(msgspec.Struct, frozen=True):
    start: datetime
    outages: int
    node_days: float
    rate_per_1000_node_days: Rate | None


class Spread(msgspec.Struct, frozen=True):
    """Nodes with at least that many outages."""

    at_least: int
    nodes: int
    by_chance: float


class Offender(msgspec.Struct, frozen=True):
    node: str
    outages: int
    expected: float
    # That any node of so large a fleet would do as badly.
    chance: float
    beyond_chance: bool
    last_cause: str


class Repeats(msgspec.Struct, frozen=True):
    spread: list[Spread]
    offenders: list[Offender]
    # Of the repairs that have had a week to fail, those that did.
    repairs_followed: int
    down_again: int


def per_1000(events: int, days: float) -> Rate | None:
    return rates.poisson(events, days / 1000)


def repairs(outages: Sequence[Outage]) -> Repairs:
    days = [outage.days for outage in outages if outage.is_timed]
    if not days:
        return Repairs(0, len(outages))
    median, p90 = np.percentile(days, [50, 90]).tolist()
    return Repairs(len(days), len(outages) - len(days), median, sum(days) / len(days), p90)


def causes(record: Record) -> list[Cause]:
    """A cause is the same in any case of letters, and keeps its first spelling."""
    alike = defaultdict(list)
    for outage in record.outages:
        alike[outage.cause.casefold()].append(outage)
    found = (
        Cause(
            some[0].cause or UNKNOWN_CAUSE,
            len(some),
            len(some) / len(record.outages),
            per_1000(len(some), record.node_days),
            sum(outage.days for outage in some),
            repairs(some).median,
        )
        for some in alike.values()
    )
    return sorted(found, key=lambda cause: (-cause.outages, cause.cause))


def periods(record: Record) -> list[Period]:
    """Months, or weeks in a record of under five months. They are in UTC."""
    first = record.start.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    is_monthly = record.end - first > 150 * DAY
    edges = [first.replace(day=1) if is_monthly else first - first.weekday() * DAY]
    while edges[-1] < record.end:
        edges.append((edges[-1] + 32 * DAY).replace(day=1) if is_monthly else edges[-1] + 7 * DAY)
    counts = Counter(bisect_right(edges, outage.start) - 1 for outage in record.outages)
    spans = np.array([[stay.start.timestamp(), stay.end.timestamp()] for stay in record.stays])
    found = []
    for number, (start, end) in enumerate(pairwise(edges)):
        days = float(np.diff(spans.clip(start.timestamp(), end.timestamp())).sum()) / DAY.total_seconds()
        found.append(Period(start, counts[number], days, per_1000(counts[number], days)))
    return found


def burstiness(record: Record) -> float | None:
    """The variance of the daily count over its mean, which is 1 for independent outages."""
    days = {
        number
        for start, end in record.covered
        for number in range((start - record.start) // DAY, (end - record.start) // DAY)
    }
    counts = Counter((outage.start - record.start) // DAY for outage in record.outages)
    daily = np.array([counts[day] for day in days])
    return float(daily.var() / daily.mean()) if len(days) >= 14 and daily.sum() >= 20 else None


def repeats(record: Record) -> Repeats:
    from scipy.special import pdtrc

    own = defaultdict(list)
    for outage in record.outages:
        own[outage.node].append(outage)
    rate = len(record.outages) / record.node_days
    means = {node: rate * sum(stay.days for stay in stays) for node, stays in record.by_node.items()}
    every = np.array(list(means.values()))

    def by_chance(count: int) -> float:
        return float(pdtrc(count - 1, every).sum())

    most = min(max(map(len, own.values()), default=0), MOST_COUNTED)
    spread = [Spread(n, sum(len(o) >= n for o in own.values()), by_chance(n)) for n in range(1, most + 1)]
    offenders = []
    for node, some in own.items():
        if len(some) > 1:
            chance = min(len(means) * float(pdtrc(len(some) - 1, means[node])), 1)
            offenders.append(Offender(node, len(some), means[node], chance, chance < 0.05, some[-1].cause))
    followed = [
        after is not None and after.start - outage.end <= SOON_AFTER
        for node, some in own.items()
        for outage, after in zip(some, [*some[1:], None], strict=True)
        if outage.is_timed and record.stay_at(node, outage.end + SOON_AFTER)
    ]
    offenders.sort(key=lambda each: (each.chance, -each.outages, each.node))
    return Repeats(spread, offenders, len(followed), sum(followed))


def hours_between(per_node_day: Rate, nodes: float) -> Rate:
    """For a job that stops whenever one of its nodes does."""
    return per_node_day.times(nodes / 24).inverse


def training_share(hours_between: float, restart_minutes: float, interval_minutes: float) -> float | None:
    """The share of a job's time that is kept, with saves taken to be free. None where that estimate fails."""
    lost = (restart_minutes + interval_minutes / 2) / 60 / hours_between
    return 1 - lost if lost < 0.5 else None
