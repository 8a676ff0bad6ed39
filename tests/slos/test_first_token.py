import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.slos.models import Study
from tests.training.jobs import client_of

pytestmark = pytest.mark.django_db
SLOW = {"pool": 40, "connect": 30, "gateway": 20, "input": 15, "queue": 120, "prefill": 180}
SLOW |= {"network": 10, "buffering": 250, "render": 15}
EPOCH = 1_790_000_000_000


def study(status=201, **given):
    reply = client_of("responder").post("/api/v1/first-token-studies/", {"budget_ms": 500} | given)
    assert reply.status_code == status, reply.json()
    return reply.json().get("result") or reply.json()["detail"]


def batch(service, *spans):
    name = {"key": "service.name", "value": {"stringValue": service}}
    return {"resourceSpans": [{"resource": {"attributes": [name]}, "scopeSpans": [{"spans": list(spans)}]}]}


def span(trace, name, parent, start, end, **more):
    start, end = (str((EPOCH + each) * 10**6) for each in (start, end))
    times = {"startTimeUnixNano": start, "endTimeUnixNano": end}
    return {"traceId": trace, "spanId": name, "parentSpanId": parent, "name": name, **times, **more}


def trace(name, held=250):
    """As three services would export it. The gateway's and the server's spans last the whole stream."""
    seconds = {"time_to_first_token": 0.315, "time_in_queue": 0.12, "time_in_model_prefill": 0.18}
    of_vllm = [
        {"key": f"gen_ai.latency.{key}", "value": {"doubleValue": each}} for key, each in seconds.items()
    ]
    first = {"name": "first_token", "timeUnixNano": str((EPOCH + 415 + held) * 10**6)}
    return [
        batch(
            "browser",
            span(name, "chat", "", 0, 5000, events=[first]),
            span(name, "http.getconn", "chat", 0, 70),
            span(name, "http.connect", "http.getconn", 40, 70),
            span(
                name,
                "wire",
                "chat",
                405,
                415,
                attributes=[{"key": "gpufleet.stage", "value": {"stringValue": "network"}}],
            ),
            span(name, "render", "chat", 415 + held, 430 + held),
        ),
        batch("envoy", span(name, "POST /v1/chat", "chat", 70, 4900)),
        batch("vllm", span(name, "llm_request", "POST /v1/chat", 90, 4800, attributes=of_vllm)),
    ]


@pytest.mark.parametrize("requests", [[{f"{stage}_ms": took for stage, took in SLOW.items()}], trace("a")])
def test_timings_and_traces_give_the_same_split(requests):
    found = study(requests=requests)

    assert found["slowest"][0]["stages_ms"] == pytest.approx(SLOW, abs=0.02)
    assert (found["stage"], found["slow_ms"], found["slow_ms_without"]) == pytest.approx(
        ("buffering", 680, 430), abs=0.05
    )


def test_the_stage_at_fault_is_the_one_that_grew_and_not_the_longest():
    requests = [{"prefill_ms": 400, "queue_ms": queue} for queue in (10, 20, 30, 200)] + [{"failed": True}]

    found = study(requests=requests)

    assert (found["stage"], found["slow"], found["rescued"], found["without_token"]) == ("queue", 1, 1, 1)


@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())]
)
def test_a_collectors_file_is_read_on_the_page(saved):
    lines = [
        *(each for name in "vwxyz" for each in trace(name)),
        *trace("b", 5),
        batch("db", span("c", "SELECT", "", 0, 900)),
    ]
    lines.append(batch("envoy", span("d", "POST", "", 0, 30, status={"code": 2})))
    file = SimpleUploadedFile("traces.json", saved("\r\n".join(map(json.dumps, lines))))

    page = client_of("responder").post(
        "/jobs/first-token/", {"files": file, "budget_ms": 500}, format="multipart", follow=True
    )

    assert "Buffering breaks the budget" in page.text
    assert "1 of 7 requests never gave a token. 5 of 6 with a token missed" in page.text


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"requests": [{"queue": 1}]}, "neither OTLP's resourceSpans nor timings"),
        ({"requests": [{"qeue_ms": 1}]}, "'qeue_ms' is no stage"),
        ({"requests": [{"queue_ms": "1"}]}, "queue_ms is text. Give a bare number, with no quotes"),
        ({"requests": [{"queue_ms": -1}]}, "number of milliseconds"),
        ({"requests": [{"queue_ms": 300, "prefill_ms": 300, "total_ms": 400}]}, "add up to 600 ms"),
        ({"requests": [batch("a", {"name": "x"})]}, "each needs its start"),
        ({"requests": [batch("db", span("c", "SELECT", "", 0, 9))]}, "no request in this"),
        ({"files": [{"name": "t.json", "text": "{}\n{oops"}]}, "t.json: It is not JSON"),
        ({"requests": [{"queue_ms": 1}], "budget_ms": 0}, "Give the budget"),
    ],
)
def test_bad_input_names_its_cause(given, why):
    assert why in study(400, **given)


@pytest.mark.parametrize("name", ["POST /inference-pool/v1/chat", "inference pool", "render chat"])
def test_a_span_around_other_stages_is_no_stage(name):
    renamed = json.loads(json.dumps(trace("a")).replace('"name": "chat"', f'"name": "{name}"'))

    assert study(requests=renamed)["slowest"][0]["stages_ms"] == pytest.approx(SLOW, abs=0.02)


def test_a_trace_whose_stages_overlap_is_pointed_out():
    twice = [*trace("a"), batch("browser", span("a", "buffer", "chat", 0, 600))]

    assert "In 1 trace the stages add up to more" in study(requests=twice)["summary"]
    assert "add up" not in study(requests=trace("a"))["summary"]


@pytest.mark.parametrize(
    ("slow", "failed", "headline"),
    [
        (1, 0, "Too few slow requests to name a stage"),
        (7, 93, "93 of 100 requests never gave a token"),
        (7, 1, "Queue breaks the budget"),
    ],
)
def test_the_headline_claims_no_more_than_the_requests_show(slow, failed, headline):
    study(requests=[{"queue_ms": 900}] * slow + [{"failed": True}] * failed)

    assert f"<h1>{headline}</h1>" in client_of("viewer").get(Study.objects.get().get_absolute_url()).text
