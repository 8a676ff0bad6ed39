"""Heat that a GPU's own work does not explain.

A job that starts warms a whole rack too, so a temperature counts only against one at the same power.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WATER_JOULES_PER_KG_KELVIN = 4186
RISE_CELSIUS, BACK_WITHIN_CELSIUS = 8, 3
STAYS_WARM_SECONDS, REFERENCE_SECONDS, SLOPE_SECONDS = 180, 60, 150

Row = NDArray[np.float64]


@dataclass(frozen=True)
class Warming:
    celsius: float
    reference_celsius: float
    watts: float
    celsius_per_minute: float

    @property
    def rise(self) -> float:
        return self.celsius - self.reference_celsius


def is_like(watts: float, other: float) -> bool:
    return abs(watts - other) <= 0.1 * max(watts, other) + 10


def warming(seconds: Row, celsius: Row, watts: Row) -> Warming | None:
    """From one GPU's readings, oldest first. None where it has not been level at as much power."""
    known = np.isfinite(celsius) & np.isfinite(watts)
    if not (len(known) and known[-1]):
        return None
    seconds, celsius, watts = seconds[known] - seconds[-1], celsius[known], watts[known]
    # The most of late, since a GPU that has just gone idle is still warm.
    load = float(watts[seconds >= -STAYS_WARM_SECONDS].max())
    alike = watts >= 0.9 * load - 10
    if (reference := _settled(seconds, celsius, alike)) is None:
        return None
    # A pause for a checkpoint cools it for a moment, which is no part of the trend.
    late = alike & (seconds >= -SLOPE_SECONDS)
    return Warming(float(celsius[-1]), reference, load, 60 * _slope(seconds[late], celsius[late]))


def _settled(seconds: Row, celsius: Row, alike: NDArray[np.bool_]) -> float | None:
    """The first minute that was level under that load. Until then it was still catching up with its work."""
    for first, last in enumerate(np.searchsorted(seconds, seconds + REFERENCE_SECONDS).tolist()):
        if last < len(seconds) and alike[first : last + 1].all() and abs(celsius[last] - celsius[first]) <= 1:
            return float(celsius[last])
    return None


def _slope(x: Row, y: Row) -> float:
    """Theil and Sen's, over pairs far enough apart for whole degrees to show it."""
    run, rise = x - x[:, np.newaxis], y - y[:, np.newaxis]
    apart = run >= max(run.max(initial=0) / 2, 1)
    return float(np.median(rise[apart] / run[apart])) if apart.any() else 0


def is_rising(gpus: Sequence[Warming | None]) -> bool:
    """For a node, which takes most of its GPUs: one hot GPU is its own heat sink's doing."""
    return 2 * sum(gpu is not None and gpu.rise >= RISE_CELSIUS for gpu in gpus) > len(gpus)


def seconds_to_limit(celsius: float, limit: float, celsius_per_minute: float) -> float:
    """At the pace observed. Infinite where it is hardly rising."""
    if celsius >= limit:
        return 0
    return 60 * (limit - celsius) / celsius_per_minute if celsius_per_minute >= 0.2 else math.inf


def coolant_seconds(
    *, kilograms: float, celsius: float, limit: float, heat_kw: float, removed_kw: float
) -> float:
    """An illustration: it takes the coolant to be perfectly mixed water. Chips get hot much sooner."""
    if celsius >= limit:
        return 0
    if heat_kw <= removed_kw:
        return math.inf
    return kilograms * WATER_JOULES_PER_KG_KELVIN * (limit - celsius) / (1000 * (heat_kw - removed_kw))
