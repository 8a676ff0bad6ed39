"""The rank that the others wait for.

Every rank's step takes as long as the slowest rank's, so only local phases can tell them apart. The slow
rank is the one that spends least time in the collective.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

PHASES = ("input", "compute", "communication")
FEWEST_RANKS, FEWEST_STEPS, MOST_STEPS = 3, 12, 32
LEAST_Z, LEAST_EXCESS, LEAST_SHARE = 3.5, 0.05, 0.8
# A straggler is one until it is slow in fewer steps than this, so that one on the line does not come and go.
CLEARING_SHARE = 0.4
SLOW_TRANSFERS = 1.5
MOST_ROWS, MOST_NAMED = 64, 16

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Timings:
    """One rank's. `phases` has a row for each of `steps`, with NaN for a phase that was not timed."""

    group: str
    steps: NDArray[np.int64]
    phases: Table


class Straggler(msgspec.Struct, frozen=True):
    """Each figure is a median over the steps."""

    rank: int
    phase: str
    z: float
    excess: float
    share_of_steps: float
    # For each of `PHASES`.
    own_seconds: list[float | None]
    peer_seconds: list[float | None]


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    # What to send, where nothing could be compared.
    lacking: str = ""
    ranks: int = 0
    stragglers: list[Straggler] = []
    straggler_count: int = 0
    step_seconds: float | None = None
    # If the stragglers were no slower than the slowest of the rest.
    step_seconds_without: float | None = None
    # The time of the collective itself: the least that any rank spent in it.
    transfer_seconds: float | None = None
    # The heat map: for each of `rows` and `steps`, its local time over its peers' median, in per cent.
    steps: list[int] = []
    rows: list[int] = []
    excess_percent: list[list[float]] = []


def scores(times: Table) -> tuple[Table, Table]:
    """Each rank's robust z-score and its excess over the median. A row is a rank, and a column a step."""
    middle = np.maximum(np.median(times, axis=0), 1e-9)
    spread = np.maximum(np.median(np.abs(times - middle), axis=0), 0.001 * middle)
    return (times - middle) / (1.4826 * spread), times / middle - 1


def compare(timings: Mapping[int, Timings], known: frozenset[int] = frozenset()) -> Comparison:
    """`known` were stragglers at the last comparison."""
    timed = {rank: each for rank, each in sorted(timings.items()) if np.isfinite(each.phases[:, :2]).any()}
    if not timed:
        return Comparison(lacking="No rank has timed its phases. A whole step takes every rank equally long.")
    steps = _common_steps(timed)
    groups = defaultdict(list)
    for rank, each in timed.items():
        if np.isin(steps, each.steps).all():
            groups[each.group].append(rank)
    ranks = [rank for members in groups.values() if len(members) >= FEWEST_RANKS for rank in members]
    if len(steps) < FEWEST_STEPS or not ranks:
        return Comparison(
            lacking=(
                f"It needs the same {FEWEST_STEPS} steps from {FEWEST_RANKS} or more ranks that do equal"
                " work."
            )
        )
    phases = np.stack([timed[r].phases[np.searchsorted(timed[r].steps, steps)] for r in ranks])
    local, excess, found = (
        np.nansum(phases[..., :2], axis=2),
        np.zeros((len(ranks), len(steps))),
        list[Straggler](),
    )
    for members in (m for m in groups.values() if len(m) >= FEWEST_RANKS):
        rows = np.isin(ranks, members)
        excess[rows] = scores(local[rows])[1]
        found += _stragglers(members, phases[rows], known)
    found.sort(key=lambda each: -each.excess)
    is_slow = np.isin(ranks, [each.rank for each in found])
    waits = phases[..., 2]
    transfer = waits.min(axis=0) if np.isfinite(waits).all() else None
    whole = float(np.median(local.max(axis=0) + (0 if transfer is None else transfer)))
    saved = float(np.median(local.max(axis=0) - local[~is_slow].max(axis=0, initial=0)))
    shown = _shown(excess, is_slow)
    return Comparison(
        ranks=len(ranks),
        stragglers=found[:MOST_NAMED],
        straggler_count=len(found),
        step_seconds=whole,
        step_seconds_without=whole - saved,
        transfer_seconds=None if transfer is None else float(np.median(transfer)),
        steps=steps.tolist(),
        rows=[ranks[row] for row in shown],
        excess_percent=(np.round(100 * excess[shown], 1) + 0.0).tolist(),
    )


def has_slow_transfers(found: Comparison, best_seconds: float | None) -> bool:
    """A slow link holds up every rank alike, so it shows only against the job's own past."""
    if not (found.transfer_seconds and found.step_seconds and best_seconds):
        return False
    added = found.transfer_seconds - best_seconds
    return (
        found.transfer_seconds >= SLOW_TRANSFERS * best_seconds and added >= LEAST_EXCESS * found.step_seconds
    )


def _common_steps(timed: Mapping[int, Timings]) -> NDArray[np.int64]:
    """The latest that all ranks have, unless a few that are behind would spoil the comparison."""
    steps, counts = np.unique(np.concatenate([each.steps for each in timed.values()]), return_counts=True)
    common = steps[counts == len(timed)]
    return (common if len(common) >= FEWEST_STEPS else steps[counts >= 0.75 * len(timed)])[-MOST_STEPS:]


def _stragglers(ranks: list[int], phases: Table, known: frozenset[int]) -> Iterator[Straggler]:
    local = np.nansum(phases[..., :2], axis=2)
    typical = np.median(phases, axis=1)
    peers = np.median(typical, axis=0)
    # A rank that only waits for another has a long collective too, but its whole step is no longer.
    for times, is_local in ((local, True), (local + np.nan_to_num(phases[..., 2]), False)):
        z, excess = scores(times)
        share = ((z > LEAST_Z) & (excess >= LEAST_EXCESS)).mean(axis=1)
        for row in np.flatnonzero(
            share >= np.where(np.isin(ranks, list(known)), CLEARING_SHARE, LEAST_SHARE)
        ):
            phase = int(np.argmax(np.nan_to_num(typical[row] - peers, nan=-np.inf)[: 2 if is_local else 3]))
            if is_local or phase == 2:
                yield Straggler(
                    ranks[row],
                    PHASES[phase],
                    float(np.median(z[row])),
                    float(np.median(excess[row])),
                    float(share[row]),
                    _known(typical[row]),
                    _known(peers),
                )


def _known(values: Table) -> list[float | None]:
    return [None if np.isnan(value) else float(value) for value in values]


def _shown(excess: Table, is_slow: NDArray[np.bool_]) -> list[int]:
    """In a large job: the slowest ranks, and an even sample of the rest."""
    slowest = np.lexsort((-np.median(excess, axis=1), ~is_slow))[: MOST_ROWS // 2]
    sample = np.linspace(0, len(excess) - 1, MOST_ROWS // 2).astype(int)
    return (
        list(range(len(excess)))
        if len(excess) <= MOST_ROWS
        else sorted({*slowest.tolist(), *sample.tolist()})
    )
