"""How often to save a checkpoint. All times are in seconds, and failures are taken to come at random."""

import math
from collections.abc import Sequence
from statistics import median

import msgspec

from gpufleet.analysis import rates

FEWEST_SAVES = 2


def young(between_failures: float, save: float) -> float:
    return math.sqrt(2 * save * between_failures)


def daly(between_failures: float, save: float) -> float:
    """The best time to compute between two saves."""
    if save >= 2 * between_failures:
        return between_failures
    x = save / (2 * between_failures)
    return young(between_failures, save) * (1 + math.sqrt(x) / 3 + x / 9) - save


def first_order_waste(interval: float, between_failures: float, save: float, restart: float) -> float:
    return save / interval + (interval / 2 + restart) / between_failures


def waste(interval: float, between_failures: float, save: float, restart: float) -> float:
    """The share of time that yields nothing."""
    exponents = min(restart / between_failures, 300), min((interval + save) / between_failures, 300)
    return 1 - interval / (between_failures * math.exp(exponents[0]) * math.expm1(exponents[1]))


class Advice(msgspec.Struct, frozen=True, kw_only=True):
    """None is unknown, or without bound."""

    interruptions: int
    running_seconds: float
    # What to send, or to wait for, where there is no advice.
    lacking: str = ""
    save_seconds: float | None = None
    upload_seconds: float | None = None
    restart_seconds: float | None = None
    between_seconds: float | None = None
    between_low_seconds: float | None = None
    between_high_seconds: float | None = None
    present_interval_seconds: float | None = None
    interval_seconds: float | None = None
    interval_low_seconds: float | None = None
    interval_high_seconds: float | None = None
    present_waste: float | None = None
    advised_waste: float | None = None


def advise(
    interruptions: int,
    running_seconds: float,
    *,
    saves: Sequence[float],
    uploads: Sequence[float],
    intervals: Sequence[float],
    restarts: Sequence[float],
) -> Advice:
    """`saves` are how long each blocked training, and `uploads` how much longer each took to be durable."""
    rate = rates.poisson(interruptions, running_seconds)
    if len(saves) < FEWEST_SAVES or rate is None:
        lacking = (
            f"It needs the times of {FEWEST_SAVES} saves. Put `with report.checkpoint(step):` around each."
        )
        return Advice(interruptions=interruptions, running_seconds=running_seconds, lacking=lacking)
    between, save = rate.inverse, max(median(saves), 0.001)
    upload, restart, present = (median(each) if each else None for each in (uploads, restarts, intervals))

    def best(seconds: float) -> float | None:
        # Saves cannot follow each other faster than they upload.
        return max(daly(seconds, save), upload or 0) if math.isfinite(seconds) else None

    def forecast(interval: float | None) -> float | None:
        # Until it is durable a save protects nothing, so each failure loses the upload's time as well.
        lost = (restart or 0) + (upload or 0)
        return waste(interval, between.value, save, lost) if interval and interruptions else None

    return Advice(
        interruptions=interruptions,
        running_seconds=running_seconds,
        lacking=""
        if interruptions
        else "It has never been interrupted, so its rate has only an upper bound.",
        save_seconds=save,
        upload_seconds=upload,
        restart_seconds=restart,
        between_seconds=between.value if interruptions else None,
        between_low_seconds=between.low,
        between_high_seconds=between.high if interruptions else None,
        present_interval_seconds=present,
        interval_seconds=best(between.value),
        interval_low_seconds=best(between.low),
        interval_high_seconds=best(between.high),
        present_waste=forecast(present),
        advised_waste=forecast(best(between.value)),
    )
