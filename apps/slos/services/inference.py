"""Counting a service's requests, and measuring its replicas, in Prometheus.

The presets ask only for sums. Buckets are picked here, since `le` is a number that servers spell in
different ways.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping

from apps.slos.models import Slo
from gpufleet.analysis.serving import histograms
from gpufleet.analysis.serving.burn import Counts
from gpufleet.analysis.serving.replicas import Replica
from gpufleet.connectors import prometheus, promql
from gpufleet.connectors.prometheus import PrometheusError, Server
from gpufleet.domain.slos import Indicator

WINDOW = "$window"
REPLICA_SECONDS, MOST_REPLICAS = 600, 1000
_FIRST_TOKEN, _GAPS = "vllm:time_to_first_token_seconds", "vllm:inter_token_latency_seconds"
_FINISHED, _REJECTED = "vllm:request_success_total", "vllm:admission_rejections_total"

# By time, then by the value of one label.
Table = dict[int, dict[str, float]]


def selector(slo: Slo, server_match: str) -> str:
    """Matchers that name the namespace label themselves replace the usual one."""
    own = (
        ""
        if re.search(r"(?:^|,)\w*namespace[=!]", slo.match)
        else f"namespace=~{json.dumps('|'.join(slo.namespaces))}"
    )
    return ",".join(filter(None, (own, slo.match, prometheus.negated(slo.exclusions), server_match)))


def queries(slo: Slo, server_match: str) -> list[str]:
    if slo.total_query:
        return [slo.good_query, slo.total_query]
    labels = selector(slo, server_match)
    if slo.indicator == Indicator.STREAMING:
        return [_increase(f"{_GAPS}_bucket", "le", labels)]
    main = (
        (f"{_FIRST_TOKEN}_bucket", "le")
        if slo.indicator == Indicator.FIRST_OUTPUT
        else (_FINISHED, "finished_reason")
    )
    return [_increase(*main, labels), _increase(_REJECTED, "reason", labels)]


def counts(server: Server, slo: Slo, seconds: int, start: int, end: int) -> dict[int, Counts]:
    """For each window of that length which ends from `start` to `end`. One with no series is left out."""
    label = "finished_reason" if slo.indicator == Indicator.REQUEST_SUCCESS else "le"
    first, *rest = (
        _table(promql.between(server, query.replace(WINDOW, f"{seconds}s"), start, end, seconds), label)
        for query in queries(slo, server.match)
    )
    second = {at: sum(values.values()) for table in rest for at, values in table.items()}
    if slo.total_query:
        if second and not first and start == end:
            raise PrometheusError(
                "The query for good events gives no series. If that means none, end it with `or vector(0)`."
            )
        return {
            at: Counts(min(sum(first[at].values()), second[at]), second[at]) for at in first.keys() & second
        }
    found = {at: _of_preset(slo, values) for at, values in first.items()}
    return {at: Counts(each.good, each.total + second.get(at, 0)) for at, each in found.items()}


def _of_preset(slo: Slo, values: Mapping[str, float]) -> Counts:
    if slo.indicator == Indicator.REQUEST_SUCCESS:
        total = sum(values.values()) - values.get("abort", 0)
        return Counts(total - values.get("error", 0), total)
    buckets = _buckets(values)
    if (good := histograms.within(buckets, slo.threshold_seconds or 0)) is None:
        edges = ", ".join(f"{edge:g}" for edge in sorted(buckets) if math.isfinite(edge))
        raise PrometheusError(
            f"The threshold must be one of the histogram's edges, in seconds: {edges[:300]}."
        )
    return Counts(good, max(buckets.values()))


def replicas(server: Server, slo: Slo, at: int) -> list[Replica]:
    labels = selector(slo, server.match)

    def by_pod(
        metric: str, function: str = "increase", how: str = "sum", more: str = ""
    ) -> dict[tuple[str, ...], float]:
        names = ["pod", "model_name", *filter(None, [more])]
        query = f"{how} by ({', '.join(names)}) ({function}({metric}{{{labels}}}[{REPLICA_SECONDS}s]))"
        found = promql.between(server, query, at, at, REPLICA_SECONDS)
        return {
            tuple(_clean(series.get(name, "")) for name in names): values[at]
            for series, values in found
            if at in values
        }

    if not (requests := {key: count for key, count in by_pod(f"{_FIRST_TOKEN}_count").items() if key[0]}):
        return []
    waits, prompts = by_pod(f"{_FIRST_TOKEN}_sum"), by_pod("vllm:prompt_tokens_total")
    gaps, gap_seconds = by_pod(f"{_GAPS}_count"), by_pod(f"{_GAPS}_sum")
    waiting = by_pod("vllm:num_requests_waiting", "avg_over_time")
    cache = by_pod("vllm:kv_cache_usage_perc", "avg_over_time", "max")
    buckets: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for key, count in by_pod(f"{_FIRST_TOKEN}_bucket", more="le").items():
        buckets[key[:2]][key[2]] = count
    return [
        Replica(
            pod=key[0],
            model=key[1],
            requests=count,
            prompt_tokens=_mean(prompts.get(key), count),
            first_token_seconds=_mean(waits.get(key), count),
            first_token_p95_seconds=histograms.quantile(_buckets(buckets[key]), 0.95),
            token_gap_seconds=_mean(gap_seconds.get(key), gaps.get(key)),
            waiting=waiting.get(key),
            cache_used=cache.get(key),
        )
        for key, count in sorted(requests.items())[:MOST_REPLICAS]
    ]


def _clean(value: str) -> str:
    return "".join(filter(str.isprintable, value[:253]))


def _increase(metric: str, label: str, labels: str) -> str:
    return f"sum by ({label}) (increase({metric}{{{labels}}}[{WINDOW}]))"


def _table(found: promql.Found, label: str) -> Table:
    table: Table = defaultdict(lambda: defaultdict(float))
    for labels, values in found:
        for at, value in values.items():
            table[at][labels.get(label, "")] += max(value, 0)
    return table


def _buckets(values: Mapping[str, float]) -> dict[float, float]:
    buckets: dict[float, float] = defaultdict(float)
    for edge, count in values.items():
        if re.fullmatch(r"\+Inf|\d+(\.\d*)?(e[-+]?\d+)?", edge):
            buckets[float(edge)] += count
    return buckets


def _mean(total: float | None, count: float | None) -> float | None:
    return total / count if total is not None and count else None
