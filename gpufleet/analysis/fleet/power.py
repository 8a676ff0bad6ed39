"""What a lower power limit costs, and which limit a facility can feed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import msgspec


@dataclass(frozen=True)
class Run:
    limit_watts: float
    slowest_rank_seconds: float
    median_rank_seconds: float | None = None


class Point(msgspec.Struct, frozen=True):
    limit_watts: float
    runs: int
    slowest_rank_seconds: float
    median_rank_seconds: float | None
    # Against the highest limit. Every rank waits for the slowest, so the median's promise is not kept.
    throughput: float
    throughput_by_median: float | None


def curve(runs: Iterable[Run]) -> list[Point]:
    """For runs of one job at one size. The highest limit comes first."""
    at = defaultdict(list)
    for run in runs:
        at[run.limit_watts].append(run)
    points: list[Point] = []
    for limit, alike in sorted(at.items(), reverse=True):
        slowest = median(run.slowest_rank_seconds for run in alike)
        middles = [run.median_rank_seconds for run in alike if run.median_rank_seconds]
        middle = median(middles) if middles else None
        best, best_middle = (
            (points[0].slowest_rank_seconds, points[0].median_rank_seconds) if points else (slowest, middle)
        )
        promised = best_middle / middle if best_middle and middle else None
        points.append(Point(limit, len(alike), slowest, middle, best / slowest, promised))
    return points


def watts_for_a_gpu(
    *, target_kw: float, pue: float, hosts: int, host_kw: float, reserve_kw: float, gpus: int
) -> float:
    return 1000 * (target_kw / pue - hosts * host_kw - reserve_kw) / gpus


def fitting(points: Sequence[Point], watts: float) -> Point | None:
    """Only a limit that was measured: the curve bends, and nothing between its points is known."""
    return next((point for point in points if point.limit_watts <= watts), None)
