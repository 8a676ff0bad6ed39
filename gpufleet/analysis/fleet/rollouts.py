"""A new version against the old, like for like.

A rollout is looked at again and again, which would raise false alarms at the usual 5%. So a regression
needs one chance in a thousand, and a pass needs the whole canary.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean

import msgspec

from gpufleet.analysis import rates
from gpufleet.analysis.fleet import canary
from gpufleet.analysis.rates import Rate

STRICT, FEWEST = 0.001, 3
# For sizing, until the fleet has shown its own. The first is per node-day.
USUAL_FAULTS, USUAL_DEVIATION = 0.004, 0.02
# Nodes that happen to agree very closely prove no more than this.
LEAST_DEVIATION = 0.003


class Verdict(StrEnum):
    PASS = "pass"
    REGRESS = "regress"
    INCONCLUSIVE = "inconclusive"


class Margins(msgspec.Struct, frozen=True):
    """The regression that must be caught."""

    fault_ratio: float = 3
    slowdown: float = 0.02


@dataclass
class Arm:
    # Node-days, each weighted by how busy the node was.
    days: float = 0
    # The node of each fault.
    faulted: list[str] = field(default_factory=list)


class Faults(msgspec.Struct, frozen=True):
    verdict: Verdict
    new_faults: int
    new_node_days: float
    old_faults: int
    old_node_days: float
    ratio: Rate | None
    p: float | None
    usual_per_node_day: float
    node_days_needed: int


class Steps(msgspec.Struct, frozen=True):
    verdict: Verdict
    # `nodes` of one run, or whole `runs` of one job.
    unit: str
    new_units: int
    old_units: int
    # As a share of the old step time.
    slowdown: Rate
    p: float
    deviation: float
    units_needed: int


@dataclass(frozen=True)
class Timing:
    """Only those of one `setting` did the same work."""

    setting: Hashable
    unit: Hashable
    is_new: bool
    seconds: float


def faults(strata: Iterable[tuple[Arm, Arm]], margins: Margins) -> Faults:
    """Each stratum has a new and an old arm of like nodes."""
    both = [(new, old) for new, old in strata if new.days and old.days]
    new_days, old_days = (sum(pair[side].days for pair in both) for side in (0, 1))
    mine, theirs = (sum(len(pair[side].faulted) for pair in both) for side in (0, 1))
    usual = min(theirs / old_days, 0.5 / margins.fault_ratio) if theirs >= 5 else USUAL_FAULTS
    needed = canary.for_failures(usual, usual * margins.fault_ratio)
    if not both:
        return Faults(Verdict.INCONCLUSIVE, 0, 0, 0, 0, None, None, usual, needed)
    # The new arm's share of the faults, were there no difference in any stratum.
    expected = sum(len(new.faulted + old.faulted) * new.days / (new.days + old.days) for new, old in both)
    share = expected / (mine + theirs) if expected else new_days / (new_days + old_days)
    ratio, p = rates.ratio(mine, share, theirs, 1 - share), rates.tails(mine, mine + theirs, share)[1]
    verdict = Verdict.INCONCLUSIVE
    if p < STRICT and len({node for new, _ in both for node in new.faulted}) >= FEWEST:
        verdict = Verdict.REGRESS
    elif _is_enough(new_days, old_days, needed) and (
        not mine or (ratio and ratio.high < margins.fault_ratio)
    ):
        verdict = Verdict.PASS
    return Faults(verdict, mine, new_days, theirs, old_days, ratio, p, usual, needed)


def steps(timings: Mapping[str, Sequence[Timing]], margins: Margins) -> Steps | None:
    """`timings` are by their unit. It gives a regression if either shows one, and else the more exact."""
    found = filter(None, (_steps(unit, some, margins) for unit, some in timings.items()))
    return min(
        found,
        key=lambda s: (s.verdict is not Verdict.REGRESS, s.slowdown.high - s.slowdown.low),
        default=None,
    )


def overall(of_faults: Faults, of_steps: Steps | None) -> Verdict:
    verdicts = {of_faults.verdict, of_steps.verdict if of_steps else of_faults.verdict}
    return next(each for each in (Verdict.REGRESS, Verdict.INCONCLUSIVE, Verdict.PASS) if each in verdicts)


def slowdowns(timings: Sequence[Timing]) -> dict[tuple[bool, Hashable], float]:
    """By arm and unit, against the old arm."""
    return {unit: math.expm1(min(distance, 50)) for unit, distance in _distances(timings)[0].items()}


def _distances(timings: Sequence[Timing]) -> tuple[dict[tuple[bool, Hashable], float], int]:
    """In logarithms, with the number of settings that had both arms. A node in many runs is one node."""
    settings, distances = defaultdict(list), defaultdict(list)
    for timing in timings:
        settings[timing.setting].append(timing)
    compared = [some for some in settings.values() if len({timing.is_new for timing in some}) == 2]
    own = _own_paces(some for some in settings.values() if not any(timing.is_new for timing in some))
    for some in compared:
        logs = [(timing, math.log(timing.seconds) - own.get(timing.unit, 0)) for timing in some]
        usual = fmean(log for timing, log in logs if not timing.is_new)
        for timing, log in logs:
            distances[timing.is_new, timing.unit].append(log - usual)
    return {unit: fmean(each) for unit, each in distances.items()}, len(compared)


def _own_paces(settings: Iterable[Sequence[Timing]]) -> dict[Hashable, float]:
    """How much slower than its peers each unit was while all had the old version."""
    distances = defaultdict(list)
    for some in settings:
        usual = fmean(math.log(timing.seconds) for timing in some)
        for timing in some:
            distances[timing.unit].append(math.log(timing.seconds) - usual)
    return {unit: fmean(each) for unit, each in distances.items()}


def _is_enough(new: float, old: float, needed: float) -> bool:
    """A large old arm makes up for part of a small new one."""
    return 1 / new + 1 / old <= 2 / needed


def _steps(unit: str, timings: Sequence[Timing], margins: Margins) -> Steps | None:
    from scipy.special import stdtr, stdtrit

    distances, settings = _distances(timings)
    old, new = ([d for (is_new, _), d in distances.items() if is_new == side] for side in (False, True))
    freedom = len(old) + len(new) - 1 - min(settings, len(old))
    if not new or freedom < 1:
        return None
    change = fmean(new) - fmean(old)
    squares = sum((each - mean) ** 2 for arm, mean in ((old, fmean(old)), (new, fmean(new))) for each in arm)
    deviation = max(math.sqrt(squares / freedom), LEAST_DEVIATION)
    error = deviation * math.sqrt(1 / len(old) + 1 / len(new))
    reach, p = float(stdtrit(freedom, 0.975)) * error, float(stdtr(freedom, -change / error))
    slowdown = Rate(*(math.expm1(min(each, 50)) for each in (change, change - reach, change + reach)))
    needed, verdict = max(canary.for_mean(deviation, margins.slowdown), FEWEST), Verdict.INCONCLUSIVE
    if p < STRICT and slowdown.value >= margins.slowdown / 2 and min(len(old), len(new)) >= FEWEST:
        verdict = Verdict.REGRESS
    elif _is_enough(len(new), len(old), needed) and len(new) >= FEWEST and slowdown.high < margins.slowdown:
        verdict = Verdict.PASS
    return Steps(verdict, unit, len(new), len(old), slowdown, p, deviation, needed)
