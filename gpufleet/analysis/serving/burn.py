"""Error budgets, and the paired windows that say when one is going too fast."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

MINUTE, HOUR, DAY = 60, 3600, 86_400
# One or two bad events can be chance, however few the good ones.
FEWEST_BAD = 3


@dataclass(frozen=True)
class Rule:
    name: str
    long_seconds: int
    short_seconds: int
    # Of the whole period's budget, spent within the long window.
    share: float
    pages: bool

    def threshold(self, period_days: int) -> float:
        # Over a short period the slow rule would otherwise fire on a service that keeps its promise.
        return max(self.share * period_days * DAY / self.long_seconds, 1)


RULES = (
    Rule("fast", HOUR, 5 * MINUTE, 0.02, pages=True),
    Rule("steady", 6 * HOUR, 30 * MINUTE, 0.05, pages=True),
    Rule("slow", 3 * DAY, 6 * HOUR, 0.10, pages=False),
)
WINDOWS = sorted({seconds for rule in RULES for seconds in (rule.long_seconds, rule.short_seconds)})


@dataclass(frozen=True)
class Counts:
    good: float
    total: float

    @property
    def bad(self) -> float:
        return max(self.total - self.good, 0)

    @property
    def ratio(self) -> float | None:
        return 1 - self.bad / self.total if self.total > 0 else None

    def burn(self, target: float) -> float | None:
        """1 spends the budget exactly by the period's end."""
        return self.bad / self.total / (1 - target) if self.total > 0 else None


class State(StrEnum):
    FIRING = "firing"
    CALM = "calm"
    # These two leave an alert as it was.
    LOW_TRAFFIC = "low_traffic"
    NO_DATA = "no_data"


def judge(
    rule: Rule, windows: Mapping[int, Counts | None], target: float, period_days: int, fewest: int
) -> State:
    """`fewest` events must be in the long window, and their share in the short."""
    long, short = windows.get(rule.long_seconds), windows.get(rule.short_seconds)
    needed = fewest, max(fewest * rule.short_seconds / rule.long_seconds, 1)
    burns = [
        counts.burn(target) if counts and counts.total >= least else None
        for counts, least in zip((long, short), needed, strict=True)
    ]
    if any(burn is not None and burn <= rule.threshold(period_days) for burn in burns):
        # A long window still holds the good hours before an outage that has silenced the service.
        return State.CALM if short else State.NO_DATA
    if long is None or short is None:
        return State.NO_DATA
    return State.LOW_TRAFFIC if None in burns or round(long.bad) < FEWEST_BAD else State.FIRING


def fires(state: State, fired: bool) -> bool:
    return state is State.FIRING or (fired and state is not State.CALM)
