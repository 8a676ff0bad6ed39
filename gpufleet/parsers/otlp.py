"""OpenTelemetry traces in OTLP's JSON form, as the stages of each request's first token.

Spans of different hosts have different clocks, so stages are taken as durations wherever they can be.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from gpufleet.domain.requests import Request, Stage, exceeds

STAGE_ATTRIBUTE = "gpufleet.stage"
_NAMES = {
    Stage.POOL: r"pool|getconn|acquire.?conn",
    Stage.CONNECT: r"\bconnect\b|\bdial\b|\bdns\b|\btls\b|handshake",
    Stage.INPUT: r"\btokeni[sz]e|preprocess",
    Stage.QUEUE: r"\bqueue",
    Stage.PREFILL: r"prefill",
    Stage.NETWORK: r"\bnetwork\b",
    Stage.BUFFERING: r"\bbuffer",
    Stage.RENDER: r"render|\bpaint",
    Stage.GATEWAY: r"gateway|ingress|envoy|nginx|\bproxy\b|router",
}
# The words of a route or an address name no stage.
_PATH = re.compile(r"(?<!\w)/\S*")
# A wait for a connection, or for the network, may well include making one.
_NESTED = {(Stage.POOL, Stage.CONNECT), (Stage.NETWORK, Stage.CONNECT)}
_FIRST_TOKEN = re.compile(r"(?i)first.?(token|chunk)")
# vLLM's, in seconds.
_SERVER, _QUEUE, _PREFILL = (
    f"gen_ai.latency.{name}" for name in ("time_to_first_token", "time_in_queue", "time_in_model_prefill")
)
_CLIENT = "gen_ai.response.time_to_first_chunk"


@dataclass(frozen=True)
class _Span:
    id: str
    parent: str
    stage: Stage | None
    # Its stage if the words of its name are left aside.
    declared: Stage | None
    # Milliseconds.
    start: float
    end: float
    numbers: dict[str, float]
    token_at: float | None
    failed: bool


def requests(documents: Iterable[Any]) -> Iterator[Request]:
    """A trace with no sign of a model's answer, or of a failure, is about something else, and is left out."""
    traces: dict[str, dict[str, _Span]] = defaultdict(dict)
    for document in documents:
        # Tempo calls them batches.
        for resource in _get(document, "resourceSpans") or document.get("batches") or ():
            service = str(_attributes(resource.get("resource") or {}).get("service.name", ""))
            for scope in _get(resource, "scopeSpans") or _get(resource, "instrumentationLibrarySpans") or ():
                for given in scope.get("spans") or ():
                    span = _span(given, service)
                    traces[str(_get(given, "traceId"))[:64]][span.id] = span
    for name, spans in traces.items():
        request = _request(name, _without_wrappers(spans))
        if request.milliseconds or any(span.failed for span in spans.values()):
            yield request


def _get(message: dict[str, Any], name: str) -> Any:
    return message.get(name, message.get(re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", name)))


def _attributes(message: dict[str, Any]) -> dict[str, Any]:
    pairs = message.get("attributes") or ()
    return {pair["key"]: next(iter((pair.get("value") or {}).values()), "") for pair in pairs}


def _span(given: dict[str, Any], service: str) -> _Span:
    attributes = _attributes(given)
    name = re.sub(r"[_.]", " ", _PATH.sub("", str(given.get("name", ""))[:200].lower()))
    named = (stage for stage, words in _NAMES.items() if re.search(words, name))
    gateway = Stage.GATEWAY if re.search(_NAMES[Stage.GATEWAY], f"{service[:200].lower()} {name}") else None
    said = Stage(value) if (value := attributes.get(STAGE_ATTRIBUTE)) in list(Stage) else None
    start, end = (int(_get(given, f"{edge}TimeUnixNano")) / 1e6 for edge in ("start", "end"))
    numbers = {
        key: 1000 * float(attributes[key])
        for key in (_SERVER, _QUEUE, _PREFILL, _CLIENT)
        if key in attributes
    }
    events = (
        event for event in given.get("events") or () if _FIRST_TOKEN.search(str(event.get("name"))[:200])
    )
    token_at = min((int(_get(event, "timeUnixNano")) / 1e6 for event in events), default=None)
    return _Span(
        id=str(_get(given, "spanId")),
        parent=str(_get(given, "parentSpanId") or ""),
        stage=said or next(named, gateway),
        declared=said or gateway,
        start=start,
        end=max(start, end),
        numbers=numbers,
        token_at=start + numbers[_CLIENT] if _CLIENT in numbers else token_at,
        failed=(given.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR"),
    )


def _without_wrappers(by_id: dict[str, _Span]) -> dict[str, _Span]:
    """A span around other stages, or around the server's answer, is no stage, whatever it is called."""
    inside: dict[str, set[Stage]] = defaultdict(set)
    for span in by_id.values():
        stage = Stage.PREFILL if _SERVER in span.numbers else span.stage
        outer = by_id.get(span.parent)
        # Stopping at a span that knows already also ends a loop of parents.
        while stage and stage is not Stage.GATEWAY and outer and stage not in inside[outer.id]:
            inside[outer.id].add(stage)
            outer = by_id.get(outer.parent)

    def wraps(span: _Span) -> bool:
        others = (stage for stage in inside[span.id] - {span.stage} if (span.stage, stage) not in _NESTED)
        return any(others) or _SERVER in span.numbers or _CLIENT in span.numbers

    return {key: replace(span, stage=span.declared) if wraps(span) else span for key, span in by_id.items()}


def _request(name: str, by_id: dict[str, _Span]) -> Request:
    spans = sorted(by_id.values(), key=lambda span: span.start)
    root = next((span for span in spans if span.parent not in by_id), spans[0])
    # After a retry, the last try is the one that answered.
    server = next((span for span in reversed(spans) if _SERVER in span.numbers), None)
    answering = server or next(
        (s for s in spans if s.stage in (Stage.INPUT, Stage.QUEUE, Stage.PREFILL)), None
    )
    stages = _of_own_spans(spans)
    if server:
        for stage, key in ((Stage.QUEUE, _QUEUE), (Stage.PREFILL, _PREFILL)):
            if key in server.numbers:
                stages[stage] = max(server.numbers[key], 0)
        rest = server.numbers[_SERVER] - stages.get(Stage.QUEUE, 0) - stages.get(Stage.PREFILL, 0)
        stages[Stage.INPUT if Stage.PREFILL in stages else Stage.PREFILL] = max(rest, 0)
    if answering and (gateway := next((span for span in spans if span.stage is Stage.GATEWAY), None)):
        # Its span lasts as long as the whole stream. Its own part ends when the server's begins.
        stages[Stage.GATEWAY] = max(min(gateway.end, answering.start) - gateway.start, 0)
    arrived = max((s.token_at for s in spans if s.token_at and s is not server), default=None)
    if not (answering or arrived):
        return Request(name, {})
    render = next((span for span in spans if span.stage is Stage.RENDER), None)
    sent = server.start + server.numbers[_SERVER] if server else None
    shown = max(filter(None, (arrived, render.end if render else None)), default=sent or root.start)
    total = shown - root.start
    if (rest := total - sum(stages.values())) > 0.01:
        # From the server's first token to the client's, only proxies and the network are in the way.
        left = arrived - sent - stages.get(Stage.NETWORK, 0) if arrived and sent else 0
        if Stage.BUFFERING not in stages and left > 0:
            stages[Stage.BUFFERING] = min(left, rest)
            rest -= stages[Stage.BUFFERING]
        if rest > 0.01:
            stages[Stage.UNATTRIBUTED] = rest
    overlaps = bool(arrived or render or sent) and exceeds(sum(stages.values()), total)
    return Request(name, {stage: round(stages[stage], 2) for stage in Stage if stage in stages}, overlaps)


def _of_own_spans(spans: list[_Span]) -> dict[Stage, float]:
    """Nested spans count once: a connect inside a wait for the pool is not also the pool's."""
    stages: dict[Stage, float] = {}
    timed = {span.id: span for span in spans if span.stage and span.stage is not Stage.GATEWAY}
    is_drawn = False
    for span in timed.values():
        # Later chunks are drawn too, after the first token.
        if span.stage and not (is_drawn and span.stage is Stage.RENDER):
            stages[span.stage] = stages.get(span.stage, 0) + span.end - span.start
            if (outer := timed.get(span.parent)) and outer.stage:
                stages[outer.stage] = stages.get(outer.stage, 0) - (span.end - span.start)
        is_drawn = is_drawn or span.stage is Stage.RENDER
    return {stage: max(took, 0) for stage, took in stages.items()}
