"""SLOs of inference, against the real Prometheus. It scrapes three days of a service's past in one go."""

import time
from datetime import UTC, datetime

import pytest
import urllib3
from pytest import approx

from apps.slos.models import Slo
from apps.slos.services import evaluation
from tests.support.bed import wait
from tests.support.monitoring import running
from tests.support.scripted_server import scripted_server
from tests.training.jobs import client_of

NOW = int(time.time()) // 300 * 300
# Errors last an hour. Later, for another, nothing is scraped.
BEGAN, ENDED, SILENT = NOW - 4 * 3600, NOW - 3 * 3600, NOW - 2 * 3600
TIMES = [*range(BEGAN - 3 * 86_400, BEGAN - 3600, 120), *range(BEGAN - 3600, SILENT, 15)]
EDGES = {"0.25": 600, "0.5": 900, "0.75": 960, "1.0": 980, "2.5": 1000, "+Inf": 1000}


def exposition():
    def series(name, labels, value, times=TIMES[-480:]):
        return (f'vllm:{name}{{namespace="serving",{labels}}} {value(at)} {at}000\n' for at in times)

    def rising(rate):
        return lambda at: rate * (at - TIMES[0])

    def errors(at):
        return 2 * max(min(at, ENDED) - BEGAN, 0)

    for model, share in (("chat", 1), ("quiet", 0.0001)):
        own = f'model_name="{model}",finished_reason='
        yield from series(
            "request_success_total",
            f'{own}"stop"',
            lambda at, s=share: s * (rising(100)(at) - errors(at)),
            TIMES,
        )
        yield from series("request_success_total", f'{own}"error"', lambda at, s=share: s * errors(at), TIMES)
    yield from series("request_success_total", 'model_name="chat",finished_reason="abort"', rising(30), TIMES)
    yield from series("request_success_total", 'model_name="doomed",finished_reason="error"', rising(9))
    for pod, seconds in {"p0": 0.3, "p1": 0.3, "p2": 0.31, "p3": 1.2}.items():
        own = f'model_name="timed",pod="{pod}"'
        for edge, count in EDGES.items():
            yield from series(
                "time_to_first_token_seconds_bucket", f'{own},le="{edge}"', rising(count / 1000)
            )
        yield from series("time_to_first_token_seconds_count", own, rising(1))
        yield from series("time_to_first_token_seconds_sum", own, rising(seconds))
        yield from series("admission_rejections_total", f'{own},reason="full"', rising(0.02))
        yield from series("prompt_tokens_total", own, rising(800))
        yield from series("num_requests_waiting", own, lambda at: 0)
        yield from series("kv_cache_usage_perc", own, lambda at: 0.5)
        for edge, rate in {"0.2": 99, "+Inf": 100}.items():
            yield from series("inter_token_latency_seconds_bucket", f'{own},le="{edge}"', rising(rate))


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    bodies = ["".join(exposition()).encode()]

    def answer(call):
        call.reply(bodies.pop() if bodies else b"")

    with scripted_server(answer) as service:
        target = {"targets": [service.url.removeprefix("http://")]}
        scrapes = [{"job_name": "vllm", "honor_labels": True, "static_configs": [target]}]
        config = {"global": {"scrape_interval": "2s"}, "scrape_configs": scrapes}
        with running(
            "prometheus", tmp_path_factory.mktemp("prometheus"), config, "--storage.tsdb.path=data"
        ) as address:
            query = f"http://{address}/api/v1/query?query=vllm:kv_cache_usage_perc&time={SILENT}"
            assert wait(lambda: urllib3.request("GET", query).json()["data"]["result"], 90)
            yield f"http://{address}"


@pytest.fixture
def agree(fleet, prometheus):
    fleet.connection.prometheus_url, fleet.connection.prometheus_slos_only = prometheus, True
    fleet.connection.save()

    def agreed(indicator, model, **terms):
        usual = {
            "cluster": "lab",
            "service": "Chat",
            "policy": "Freeze.",
            "namespaces": ["serving"],
            "period_days": 30,
        }
        reply = client_of("manager").post(
            "/api/v1/slos/", usual | {"indicator": indicator, "match": f"model_name={model}"} | terms
        )
        assert reply.status_code == 201, reply.json()
        return Slo.objects.get(pk=reply.json()["id"])

    return agreed


def standing(fleet, slo, at):
    fleet.clock.move_to(datetime.fromtimestamp(at, UTC))
    evaluation.evaluate(slo.pk)
    fleet.review()
    slo.refresh_from_db()
    return slo.standing


def test_an_hour_of_errors_opens_an_incident_at_43_minutes_and_clears_it_84_seconds_after(fleet, agree):
    slo = agree("request_success", "chat")

    assert standing(fleet, slo, BEGAN + 43 * 60).windows[0].long_burn == approx(14.33, abs=0.02)
    assert fleet.incidents() == []
    assert standing(fleet, slo, BEGAN + 43 * 60 + 30).firing.rule == "fast"
    [incident] = fleet.incidents()
    assert (incident.cause, incident.severity, incident.budget_burning) == (
        "error_budget_burning",
        "high",
        True,
    )
    assert standing(fleet, slo, ENDED + 75).firing
    assert fleet.incidents()[0].is_open

    after = standing(fleet, slo, ENDED + 100)
    assert (after.firing, after.windows[0].long_burn > 14.4, fleet.incidents()[0].is_open) == (
        None,
        True,
        False,
    )
    assert standing(fleet, slo, ENDED + 900).total - slo.standing.good == approx(7200, rel=0.01)
    assert "Request success" in client_of("viewer").get(slo.get_absolute_url()).text


def test_the_same_errors_on_little_traffic_open_nothing(fleet, agree):
    found = standing(fleet, agree("request_success", "quiet"), ENDED)

    assert (found.windows[0].long_burn > 14.4, found.windows[0].state) == (True, "low_traffic")
    assert fleet.incidents() == []


def test_missing_data_clears_nothing_and_opens_nothing(fleet, agree):
    doomed, absent = agree("request_success", "doomed"), agree("request_success", "none", service="Other")
    assert standing(fleet, doomed, SILENT - 60).firing
    assert "no current series" in standing(fleet, absent, SILENT - 60).problem

    silent = standing(fleet, doomed, SILENT + 3600)
    fleet.connection.prometheus_url = "http://127.0.0.1:1"
    fleet.connection.save()
    unreachable = standing(fleet, doomed, SILENT + 3700)

    assert {window.state for each in (silent, unreachable) for window in each.windows} == {"no_data"}
    assert "Could not connect" in unreachable.problem
    assert [each.is_open for each in fleet.incidents()] == [True]
    client_of("manager").delete(f"/api/v1/slos/{doomed.pk}/")
    fleet.review()
    assert not fleet.incidents()[0].is_open


def test_latency_counts_a_buckets_edge_and_the_requests_that_got_no_token(fleet, agree):
    slo = agree("first_output", "timed", threshold_seconds=0.5, target=0.95)
    streaming = agree("streaming", "timed", exclusions='pod=~"p[12]"')

    assert standing(fleet, slo, SILENT - 60).windows[0].short_burn == approx(2.353, abs=5e-4)
    assert standing(fleet, streaming, SILENT - 60).ratio == approx(0.99)
    assert streaming.buckets.latest("at").total == approx(2 * 100 * 300)
    for seconds, says in ((1, ""), (0.6, "edges, in seconds: 0.25, 0.5, 0.75, 1, 2.5")):
        client_of("manager").patch(f"/api/v1/slos/{slo.pk}/", {"threshold_seconds": seconds})
        found = standing(fleet, slo, SILENT - 60)
        assert (says in found.problem, found.ratio) == (True, None if says else approx(980 / 1020))


def test_a_sites_own_queries_replace_the_preset(fleet, agree):
    query = 'sum(increase(vllm:request_success_total{model_name="chat"%s}[$window]))'
    own = agree("request_success", "x", good_query=query % ',finished_reason="stop"', total_query=query % "")
    broken = agree("request_success", "x", service="Other", good_query="sum($window", total_query=query % "")

    assert standing(fleet, own, SILENT - 60).windows[0].short_burn == approx(30 / 130 / 0.001)
    assert "Prometheus refused the query" in standing(fleet, broken, SILENT - 60).problem


def test_the_slow_replica_is_shown_beside_the_rest_and_joins_its_services_incident(fleet, agree):
    fleet.clock.move_to(datetime.fromtimestamp(SILENT - 300, UTC))
    fleet.add_node("a")
    fleet.begin()
    for gpu in range(4):
        fleet.add_pod(f"p{gpu}", [gpu], "a", namespace="serving", container={"image": f"vllm:{1 + gpu // 3}"})
    fleet.step()
    slo = agree("first_output", "timed", threshold_seconds=0.5, target=0.995)
    client_of("responder").post(
        "/api/v1/first-token-studies/", {"slo": slo.pk, "requests": [{"prefill_ms": 900}] * 5}
    )

    standing(fleet, slo, SILENT - 60)

    slow = client_of("viewer").get(f"/api/v1/slos/{slo.pk}/replicas/").json()["replicas"][0]
    assert (slow["pod"], slow["differs_in"], slow["standing"]["spare"]) == ("serving/p3", ["image"], True)
    assert slow["standing"]["replica"]["first_token_p95_seconds"] == approx(0.7083, abs=5e-5)
    [incident] = fleet.incidents()
    assert (incident.cause, "prefill took 900 ms" in incident.diagnosis.body["summary"]) == (
        "slow_replica",
        True,
    )
    assert "can take its load" in client_of("viewer").get(f"/panels/incidents/{incident.pk}/slos/").text

    standing(fleet, slo, SILENT + 1200)
    assert fleet.signals(kind="slow_replica", ongoing=True)
