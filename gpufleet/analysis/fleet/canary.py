"""How large a canary must be, for 5% of false alarms, one-sided, and an 80% chance to catch a regression."""

import math
from statistics import NormalDist

_FALSE_ALARM, _POWER = NormalDist().inv_cdf(0.95), NormalDist().inv_cdf(0.8)


def for_failures(usual: float, regressed: float) -> int:
    """Trials in each arm, given the chance that one fails in each."""
    both = (usual + regressed) / 2
    spread = _FALSE_ALARM * math.sqrt(2 * both * (1 - both))
    spread += _POWER * math.sqrt(usual * (1 - usual) + regressed * (1 - regressed))
    return math.ceil((spread / (regressed - usual)) ** 2)


def for_mean(deviation: float, change: float) -> int:
    """Nodes or runs in each arm. The steps of one node are not independent."""
    return math.ceil(2 * ((_FALSE_ALARM + _POWER) * deviation / change) ** 2)


def to_see_one(chance: float) -> int:
    """Trials after which a failure has shown, 19 times in 20."""
    return math.ceil(math.log(0.05) / math.log(1 - chance))
