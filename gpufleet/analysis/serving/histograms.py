"""Prometheus's cumulative histograms, as counts by upper bound."""

import math
from collections.abc import Mapping

Buckets = Mapping[float, float]


def within(buckets: Buckets, seconds: float) -> float | None:
    """None unless that is a bucket's edge, since a histogram cannot count up to any other."""
    return next((count for edge, count in buckets.items() if math.isclose(edge, seconds)), None)


def quantile(buckets: Buckets, share: float) -> float | None:
    """Interpolated. In the last, unbounded bucket it gives the edge below."""
    wanted, low, below = share * max(buckets.values(), default=0), 0.0, 0.0
    for edge, count in sorted(buckets.items()):
        if count >= wanted > 0:
            return low if math.isinf(edge) else low + (edge - low) * (wanted - below) / (count - below)
        low, below = edge, count
    return None
