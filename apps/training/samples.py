"""A rank's latest phase times, packed: a job can have 16,000 ranks, and all are read at once."""

from collections.abc import Sequence

import numpy as np

from gpufleet.analysis.training.stragglers import PHASES, Timings
from gpufleet.domain.progress import Step

# Three of the client's batches, so that ranks which report at different times have steps in common.
KEPT = 100
_STRIDES = 14
_LAYOUT = np.dtype([("step", "<i8"), ("phases", "<f4", len(PHASES))])


def with_steps(packed: bytes, steps: Sequence[Step], *, is_frequent: bool = False) -> bytes:
    """A rank that reports more often than the rest also keeps the sparser steps that they send."""
    rows = [(step.step, [getattr(step, phase) for phase in PHASES]) for step in steps]
    both = np.concatenate([np.array(rows, _LAYOUT), np.frombuffer(packed, _LAYOUT)])
    both = both[np.unique(both["step"], return_index=True)[1]]
    strides = 2 ** np.arange(_STRIDES if is_frequent else 1)
    kept = [np.flatnonzero(both["step"] % stride == 0)[-KEPT:] for stride in strides]
    return both[np.unique(np.concatenate(kept))].tobytes()


def timings(group: str, packed: bytes) -> Timings:
    rows = np.frombuffer(packed, _LAYOUT)
    return Timings(group, rows["step"], rows["phases"].astype(float))
