"""Counts over an exposure, with exact intervals. SciPy takes memory, so it is loaded on first use."""

import math

import msgspec


class Rate(msgspec.Struct, frozen=True):
    """With its two-sided 95% interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Rate":
        return Rate(self.value * factor, self.low * factor, self.high * factor)

    @property
    def inverse(self) -> "Rate":
        """The mean time between events. It is infinite where the rate is zero."""
        return Rate(*(1 / each if each else math.inf for each in (self.value, self.high, self.low)))


def poisson(events: int, exposure: float) -> Rate | None:
    """None with no exposure. Events that come in bursts make the interval too narrow."""
    from scipy.special import gammaincinv

    if exposure <= 0:
        return None
    low = float(gammaincinv(events, 0.025)) if events else 0.0
    return Rate(events, low, float(gammaincinv(events + 1, 0.975))).times(1 / exposure)
