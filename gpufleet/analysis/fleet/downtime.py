"""How many nodes were down at once."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpufleet.analysis.fleet.record import Record


@dataclass(frozen=True)
class Downtime:
    """From each of `times` up to the next, `counts` were down. `seconds` is zero where there is no record."""

    times: NDArray[np.float64]
    counts: NDArray[np.int64]
    seconds: NDArray[np.float64]

    @classmethod
    def of(cls, record: Record) -> "Downtime":
        covered = np.array([[start.timestamp(), end.timestamp()] for start, end in record.covered])
        spans = np.array([[o.start.timestamp(), o.end.timestamp()] for o in record.down]).reshape(-1, 2)
        spans = spans.clip(covered.min(), covered.max())
        times = np.unique(np.concatenate([covered.ravel(), spans.ravel()]))

        def within(some: NDArray[np.float64]) -> NDArray[np.int64]:
            begun, over = (np.searchsorted(np.sort(some[:, side]), times[:-1], "right") for side in (0, 1))
            return begun - over

        return cls(times, within(spans), np.diff(times) * (within(covered) > 0))

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """The share of the time spent at each count."""
        return np.trim_zeros(np.bincount(self.counts, self.seconds), "b") / self.seconds.sum()

    @property
    def mean(self) -> float:
        return float(self.shares @ np.arange(len(self.shares)))

    @property
    def most(self) -> int:
        return len(self.shares) - 1

    def needed(self, level: float) -> int:
        """The smallest count that was not exceeded for that share of the time."""
        return min(int(np.searchsorted(self.shares.cumsum(), level - 1e-12)), self.most)

    def short(self, spares: float) -> float:
        """The share of the time in which more were down."""
        return float(self.shares[int(spares) + 1 :].sum())

    def peaks(self, points: int = 400) -> list[tuple[datetime, int | None]]:
        """The most in each of that many equal steps."""
        edges = np.linspace(self.times[0], self.times[-1], points + 1)
        firsts, lasts = (
            np.searchsorted(self.times, edges[:-1], "right") - 1,
            np.searchsorted(self.times, edges[1:]),
        )
        known = np.where(self.seconds > 0, self.counts, -1)
        highest = (int(known[first:last].max(initial=-1)) for first, last in zip(firsts, lasts, strict=True))
        return [
            (datetime.fromtimestamp(at, UTC), None if most < 0 else most)
            for at, most in zip(edges, highest, strict=False)
        ]
