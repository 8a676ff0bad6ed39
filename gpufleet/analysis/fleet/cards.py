"""Whether a GPU should stay in production, and whether its vendor would take it back.

The two are apart: a card can cost far more than it is worth and meet no criterion for a replacement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import msgspec

from gpufleet.analysis import rates
from gpufleet.domain.words import counted, listed

LATELY, MOST_FAULTS = timedelta(days=90), 2
WEEK, FEWEST_ERRORS = 7, 20


class Criterion(msgspec.Struct, frozen=True):
    name: str
    # Empty where nothing reports it.
    is_met: bool | None


class Decision(msgspec.Struct, frozen=True):
    answer: Literal["remove", "repair", "watch", "keep", "qualifies", "does_not_qualify", "unknown"]
    reason: str


class Trend(msgspec.Struct, frozen=True):
    """Corrected errors a day: in the last week, and before it."""

    direction: Literal["rising", "steady", "none", "unknown"]
    lately: float | None = None
    before: float | None = None


@dataclass(frozen=True)
class Evidence:
    criteria: Sequence[Criterion]
    # When, and on which node.
    faults: Sequence[tuple[datetime, str]]
    must_isolate: bool
    trend: Trend
    now: datetime


def trend(days: Sequence[tuple[int, int, float]]) -> Trend:
    """Each day is its age, its errors, and the hours in which they were counted."""
    sides = [
        [(errors, hours / 24) for age, errors, hours in days if (age < WEEK) == is_late]
        for is_late in (True, False)
    ]
    (errors, watched), (earlier, watched_earlier) = (
        (sum(e for e, _ in side), sum(d for _, d in side)) for side in sides
    )
    lately, before = (
        errors / watched if watched else None,
        earlier / watched_earlier if watched_earlier else None,
    )
    if not (errors or earlier):
        return Trend("none" if days else "unknown", lately, before)
    if not (ratio := rates.ratio(errors, watched, earlier, watched_earlier)):
        return Trend("unknown", lately, before)
    # They come in bursts, so it takes a doubling.
    return Trend("rising" if errors >= FEWEST_ERRORS and ratio.low > 2 else "steady", lately, before)


def for_production(card: Evidence) -> Decision:
    recent = [node for at, node in card.faults if card.now - at <= LATELY]
    if met := [each.name for each in card.criteria if each.is_met]:
        return Decision("remove", f"{met[0]}: no reset mends that.")
    if len(set(recent)) > 1:
        return Decision("remove", f"Its faults have followed it from node to node: {listed(recent)}.")
    if len(recent) > MOST_FAULTS:
        return Decision(
            "remove",
            f"It has had {len(recent)} faults in {LATELY.days} days. Try it in another slot to rule the node"
            " out.",
        )
    if card.must_isolate:
        return Decision(
            "repair",
            "It has an open fault. Keep work off it until its node has passed validation. One fault does not"
            " call for a new card.",
        )
    if recent:
        return Decision(
            "watch",
            f"It has had {counted(len(recent), 'fault')} in {LATELY.days} days. {MOST_FAULTS + 1} would be"
            " too many.",
        )
    if card.trend.direction == "rising":
        return Decision(
            "watch", "Its corrected errors are rising. They harm no job, but can come before worse."
        )
    return Decision("keep", f"It has had no fault in {LATELY.days} days.")


def for_vendor(criteria: Sequence[Criterion]) -> Decision:
    if any(each.is_met for each in criteria):
        return Decision(
            "qualifies",
            "It meets a criterion. The vendor will ask for NVIDIA's field diagnostic to confirm that.",
        )
    others = (
        "Corrected errors, pending remaps and counts of Xids are not criteria. For any other fault, ask the"
        " vendor to run the field diagnostic."
    )
    return Decision(
        "unknown" if any(each.is_met is None for each in criteria) else "does_not_qualify", others
    )
