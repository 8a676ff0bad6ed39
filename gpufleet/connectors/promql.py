"""Range queries of any PromQL, for SLOs."""

import math
import time
from collections.abc import Mapping

import msgspec

from gpufleet.connectors.prometheus import PrometheusError, Server, ask

# Each series' labels, and its values by time in seconds. What is not a number is left out, as a gap.
Found = list[tuple[Mapping[str, str], dict[int, float]]]


class _Series(msgspec.Struct):
    metric: dict[str, str] = {}
    values: list[tuple[float, str]] = []


def between(server: Server, query: str, start: int, end: int, step: int) -> Found:
    """Both ends count."""
    fields = {"query": query, "start": str(start), "end": str(end), "step": str(step)}
    series = ask(server, "query_range", fields, time.monotonic() + server.timeout, _Series)
    try:
        return [
            (each.metric, {round(at): float(text) for at, text in each.values if math.isfinite(float(text))})
            for each in series
        ]
    except ValueError:
        raise PrometheusError("Prometheus's reply holds values that are no numbers.") from None
