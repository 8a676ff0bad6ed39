"""Comparing results that should be equal, to find a GPU that computes wrongly and says nothing."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median_low

import msgspec

# PyTorch's defaults for its own tests.
ABSOLUTE_TOLERANCE = 1e-5
RELATIVE_TOLERANCE = {"float64": 1e-7, "float32": 1.3e-6, "float16": 1e-3, "bfloat16": 0.016}
FEWEST_VOTERS = 3


class Outcome(StrEnum):
    """The worst first."""

    OUTLIER = "outlier"
    DISAGREEMENT = "disagreement"
    NOT_FINITE = "not_finite"
    UNKNOWN = "unknown"
    VARIATION = "variation"
    IDENTICAL = "identical"


@dataclass(frozen=True, kw_only=True)
class Vote:
    id: int
    # A GPU has one voice, however often it has computed the result.
    voter: str
    digest: str = ""
    value: float | None = None
    dtype: str = "float32"
    deterministic: bool = False
    # The GPU's model and whatever else must match for results to be equal bit for bit.
    setup: str = ""
    reduced: bool = False


class Verdict(msgspec.Struct, frozen=True):
    outcome: Outcome
    summary: str
    voters: int
    # The ids of the votes that stand apart.
    outliers: list[int] = []
    blind_spots: list[str] = []


def is_close(value: float, reference: float, dtype: str) -> bool:
    if not (math.isfinite(value) and math.isfinite(reference)):
        return str(value) == str(reference)
    relative = RELATIVE_TOLERANCE.get(dtype.removeprefix("torch."), RELATIVE_TOLERANCE["bfloat16"])
    return abs(value - reference) <= ABSOLUTE_TOLERANCE + relative * abs(reference)


def chance_to_see(fault_rate: float, runs: int) -> float:
    return 1 - (1 - fault_rate) ** runs


def compare(votes: Sequence[Vote]) -> Verdict:
    alike = defaultdict(list)
    for vote in votes:
        if vote.digest and vote.deterministic:
            alike[vote.setup].append(vote)
    found = [_by_digest(group) for group in alike.values() if len(group) > 1]
    if len(valued := [vote for vote in votes if vote.value is not None]) > 1:
        found.append(_by_value(valued))
    outcome, summary, odd = min(found or [_by_chance(votes)], key=lambda each: list(Outcome).index(each[0]))
    voters = len({vote.voter for vote in votes})
    return Verdict(outcome, summary, voters, [vote.id for vote in odd], _blind_spots(votes, outcome))


_Finding = tuple[Outcome, str, list[Vote]]


def _by_digest(votes: list[Vote]) -> _Finding:
    voters = defaultdict(set)
    for vote in votes:
        voters[vote.digest].add(vote.voter)
    if len(voters) == 1:
        return Outcome.IDENTICAL, f"All {len(votes):,} digests are the same.", []
    usual = max(voters, key=lambda digest: len(voters[digest]))
    return _voted(votes, [vote for vote in votes if vote.digest != usual], "digest")


def _by_value(votes: list[Vote]) -> _Finding:
    values = {vote.id: vote.value for vote in votes if vote.value is not None}
    finite = [value for value in values.values() if math.isfinite(value)]
    if 2 * len(finite) < len(values):
        return (
            Outcome.NOT_FINITE,
            "Most values are NaN or infinite, which points at the job and not one GPU.",
            [],
        )
    usual = median_low(finite)
    if odd := [vote for vote in votes if not is_close(values[vote.id], usual, vote.dtype)]:
        outcome, summary, named = _voted(votes, odd, "value")
        return outcome, f"{summary} One gave {values[odd[0].id]:.8g}, and another {usual:.8g}.", named
    if len(set(finite)) == 1 and len({vote.digest for vote in votes}) == 1:
        return Outcome.IDENTICAL, f"All {len(votes):,} values are the same.", []
    return Outcome.VARIATION, "The values differ by no more than rounding explains.", []


def _by_chance(votes: Sequence[Vote]) -> _Finding:
    """Digests that need not match say something only when they do."""
    if len(votes) < 2:
        return Outcome.UNKNOWN, "Only one result has come. Compute the same input on other GPUs.", []
    if len({vote.digest for vote in votes}) == 1 and votes[0].digest:
        return Outcome.IDENTICAL, f"All {len(votes):,} digests are the same.", []
    advice = "Send a value too, or use deterministic kernels with one setup."
    return Outcome.UNKNOWN, f"These digests may differ on healthy GPUs. {advice}", []


def _voted(votes: list[Vote], odd: list[Vote], what: str) -> _Finding:
    everyone, dissenters = {vote.voter for vote in votes}, {vote.voter for vote in odd}
    majority = len(everyone - dissenters)
    if len(everyone) >= FEWEST_VOTERS and majority > len(dissenters):
        return Outcome.OUTLIER, f"{majority:,} of {len(everyone):,} GPUs agree on the {what}.", odd
    if len(everyone) < FEWEST_VOTERS:
        return (
            Outcome.DISAGREEMENT,
            f"The {what}s differ, and it takes a third GPU to say which is wrong.",
            [],
        )
    return Outcome.DISAGREEMENT, f"The {what}s of {len(everyone):,} GPUs differ, with no majority.", []


def _blind_spots(votes: Sequence[Vote], outcome: Outcome) -> list[str]:
    spots = {
        "It was taken after a reduction, which copies one GPU's error to all. Compare before it.": any(
            vote.reduced for vote in votes
        ),
        "An error within the tolerance, such as a flipped low bit, passes for rounding.": not all(
            vote.digest and vote.deterministic for vote in votes
        ),
        "The GPU models or setups differ, so digests count only among those that are alike.": (
            len({vote.setup for vote in votes}) > 1
        ),
        "One wrong result does not tell a GPU's fault from its host's, or from a race in the job.": (
            outcome is Outcome.OUTLIER
        ),
    }
    return [spot for spot, applies in spots.items() if applies]
