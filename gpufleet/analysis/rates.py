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


def ratio(events: float, exposure: float, other_events: float, other_exposure: float) -> Rate | None:
    """One rate over another, from the Clopper-Pearson interval of the first one's share of all events."""
    from scipy.special import betaincinv

    if exposure <= 0 or other_exposure <= 0 or events + other_events <= 0:
        return None
    shares = (
        events / (events + other_events),
        float(betaincinv(events, other_events + 1, 0.025)) if events else 0.0,
        float(betaincinv(events + 1, other_events, 0.975)) if other_events else 1.0,
    )
    return Rate(*(q / (1 - q) * other_exposure / exposure if q < 1 else math.inf for q in shares))


def tails(events: float, total: float, share: float) -> tuple[float, float]:
    """The chances of as few events or fewer, and as many or more, if each falls here with that share."""
    from scipy.special import betainc

    fewer = float(betainc(total - events, events + 1, 1 - share)) if events < total else 1.0
    return fewer, float(betainc(events, total - events + 1, share)) if events > 0 else 1.0


def at_most(count: int, mean: float) -> float:
    """The chance that a Poisson variable is no greater."""
    from scipy.special import pdtr

    return float(pdtr(count, mean)) if count >= 0 else 0.0
