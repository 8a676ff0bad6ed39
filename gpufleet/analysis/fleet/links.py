"""What to do about a link's errors."""

from dataclasses import dataclass
from enum import StrEnum

from gpufleet.analysis import rates
from gpufleet.analysis.rates import Rate

# Retrainings or losses of the link, since the start of yesterday.
FLAPPING = 3
# A rate needs this many errors before it counts, and with no traffic to set them against, ten times as many.
FEWEST_ERRORS = 10


class Advice(StrEnum):
    RECOVER_NOW = "recover_now"
    MAINTAIN = "maintain"
    WATCH = "watch"
    NONE = "none"


@dataclass(frozen=True)
class Link:
    errors: int
    bits: float
    recoveries: int = 0
    recoveries_of_late: int = 0
    is_saturated: bool = False
    # The link's own figure, after error correction.
    effective_ber: float = 0
    # Whether the collectives of the job that uses it have slowed.
    slows_a_job: bool = False

    @property
    def rate(self) -> Rate | None:
        """Per delivered bit, which is not the physical bit error rate."""
        return rates.poisson(self.errors, self.bits)


def advise(link: Link, limit: float) -> tuple[Advice, str]:
    rate = link.rate
    is_over = link.effective_ber > limit or (
        link.errors >= FEWEST_ERRORS and rate.low > limit if rate else link.errors >= 10 * FEWEST_ERRORS
    )
    if link.recoveries_of_late >= FLAPPING:
        return Advice.RECOVER_NOW, "The link keeps going down. Drain the node before a job fails on it."
    if (is_over or link.is_saturated) and link.slows_a_job:
        return Advice.RECOVER_NOW, "It has too many errors, and its job's communication has slowed."
    if link.is_saturated:
        return Advice.MAINTAIN, "A counter is stuck at its greatest value, so errors go uncounted. Clear it."
    if is_over or link.recoveries >= FLAPPING:
        return Advice.MAINTAIN, "Have it reseated or its cable changed when the job next stops."
    if link.errors or link.recoveries or link.effective_ber:
        return Advice.WATCH, "Too few to act on."
    return Advice.NONE, ""
