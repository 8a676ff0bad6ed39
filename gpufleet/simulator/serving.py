"""A Prometheus that has scraped one vLLM service for a month. It answers sums over a range, and no more."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import NormalDist

from aiohttp import web

from gpufleet.simulator.workloads import Pod, State
from gpufleet.simulator.world import World

SERVICE = "chat-small"
PROMPT_TOKENS, ANSWER_TOKENS, ERRORS = 820, 240, 0.0003
# Each histogram's edges, and its median when well and when slow.
_HISTOGRAMS = {
    "vllm:time_to_first_token_seconds": ((0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 7.5, 10.0), 0.26, 1.25),
    "vllm:inter_token_latency_seconds": ((0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5), 0.024, 0.04),
}
_SPREAD = 0.45
_QUERY = re.compile(
    r"(sum|max) by \(([\w, ]+)\) \((?:increase|avg_over_time)\(([\w:]+)\{(.*)\}\[(\d+)s\]\)\)"
)
_MATCHER = re.compile(r'(\w+)(=~|!~|!=|=)"([^"]*)"')

Labels = dict[str, str]


def replicas(world: World) -> list[Pod]:
    """Those of the first of its largest deployments."""
    deployments = (pod.workload for pod in world.pods.values() if pod.program.name == SERVICE)
    largest = min(deployments, key=lambda each: (-len(each.pods), each.name), default=None)
    return [pod for pod in largest.pods if pod.state is State.RUNNING] if largest else []


def prometheus(world: World) -> web.Application:
    async def answer(request: web.Request) -> web.Response:
        form = {name: str(value) for name, value in (await request.post()).items()}
        if request.path.endswith("/query"):
            result = []
        elif query := _QUERY.fullmatch(form.get("query", "")):
            result = _ranged(world, query, range(int(form["start"]), int(form["end"]) + 1, int(form["step"])))
        else:
            refusal = "the simulated Prometheus answers only the queries of the vLLM presets"
            return web.json_response(
                {"status": "error", "errorType": "bad_data", "error": refusal}, status=400
            )
        return web.json_response({"status": "success", "data": {"resultType": "matrix", "result": result}})

    app = web.Application()
    app.add_routes(web.post(f"/api/v1/{name}", answer) for name in ("query", "query_range"))
    return app


def _ranged(world: World, query: re.Match[str], times: range) -> list[dict[str, object]]:
    how, names, metric, window = query[1], query[2].split(", "), query[3], int(query[5])
    found: dict[tuple[str, ...], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    running = replicas(world)
    for pod in dict.fromkeys([*running, *world.slow_replicas]):
        own = {"namespace": pod.program.namespace, "pod": pod.name, "model_name": SERVICE}
        since, until = world.slow_replicas.get(pod, (math.inf, math.inf))
        for at in times if _matches(own, query[4]) else ():
            if pod in running or since < at <= until:
                slow = max(min(at, until) - max(at - window, since), 0) / window
                for labels, value in _series(metric, window * (3 + math.sin(at / 13_750)), slow):
                    found[tuple((own | labels).get(name, "") for name in names)][at].append(value)
    merge = sum if how == "sum" else max
    return [
        {
            "metric": dict(zip(names, key, strict=True)),
            "values": [[at, str(merge(v))] for at, v in values.items()],
        }
        for key, values in found.items()
    ]


def _matches(labels: Mapping[str, str], matchers: str) -> bool:
    def fits(value: str, operator: str, wanted: str) -> bool:
        return (value in wanted.split("|") if "~" in operator else value == wanted) != ("!" in operator)

    return all(fits(labels.get(name, ""), *rest) for name, *rest in _MATCHER.findall(matchers))


def _series(metric: str, requests: float, slow: float) -> Iterator[tuple[Labels, float]]:
    """`slow` is the share of the window in which the replica was slow."""
    name, _, part = metric.rpartition("_")
    if name in _HISTOGRAMS:
        edges, *medians = _HISTOGRAMS[name]
        count = requests * (ANSWER_TOKENS if "inter_token" in name else 1)
        mix = list(zip((1 - slow, slow), medians, strict=True))
        if part == "bucket":
            for edge in edges:
                within = sum(
                    share * NormalDist(math.log(middle), _SPREAD).cdf(math.log(edge)) for share, middle in mix
                )
                yield {"le": str(edge)}, count * within
            yield {"le": "+Inf"}, count
        else:
            mean = math.exp(_SPREAD**2 / 2) * sum(share * middle for share, middle in mix)
            yield {}, count * (mean if part == "sum" else 1)
    elif metric == "vllm:request_success_total":
        yield {"finished_reason": "stop"}, requests * (1 - ERRORS)
        yield {"finished_reason": "error"}, requests * ERRORS
    elif metric in (
        gauges := {"vllm:num_requests_waiting": 0.1 + 6 * slow, "vllm:kv_cache_usage_perc": 0.5 + 0.3 * slow}
    ):
        yield {}, gauges[metric]
    elif metric == "vllm:prompt_tokens_total":
        yield {}, requests * PROMPT_TOKENS
