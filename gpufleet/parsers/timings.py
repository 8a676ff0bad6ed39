"""Files of requests: OTLP's JSON, or timings that a client took itself."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gpufleet.domain.requests import Request, Stage, exceeds
from gpufleet.parsers import otlp

MOST_REQUESTS, LONGEST_MS = 200_000, 86_400_000
_KEYS: dict[str, Stage] = {f"{stage}_ms": stage for stage in Stage if stage is not Stage.UNATTRIBUTED}
_TRACES = {"resourceSpans", "resource_spans", "batches"}


class BadTimings(ValueError):
    """Its message is a sentence."""


def documents(data: bytes) -> Iterator[Any]:
    """One JSON value, or one after another as a collector writes them."""
    text = data.decode(json.detect_encoding(data), errors="replace").removeprefix("\ufeff")
    decoder, at = json.JSONDecoder(), 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise BadTimings(f"It is not JSON: {error.msg.lower()}, on line {error.lineno}.") from None
        except (RecursionError, ValueError):
            raise BadTimings("Its JSON is nested too deeply, or holds an endless number.") from None
        yield from value if isinstance(value, list) else [value]


def requests(values: list[Any]) -> list[Request]:
    """The spans of one trace may be spread over several of them."""
    if not all(isinstance(value, dict) for value in values):
        raise BadTimings("Each item must be a JSON object: a batch of traces, or one request's timings.")
    try:
        found = list(otlp.requests(value for value in values if _TRACES & value.keys()))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise BadTimings(
            "A span is not as OTLP's JSON has it: each needs its start, its end and typed attributes."
        ) from None
    found += [_timed(number, value) for number, value in enumerate(values, 1) if not _TRACES & value.keys()]
    if len(found) > MOST_REQUESTS:
        raise BadTimings(f"That is more than {MOST_REQUESTS:,} requests.")
    if not all(math.isfinite(each.total) and each.total <= LONGEST_MS for each in found):
        raise BadTimings("A request took more than a day. Check the units: spans are in nanoseconds.")
    return [replace(each, id="".join(filter(str.isprintable, each.id))) for each in found]


def _timed(number: int, given: dict[str, Any]) -> Request:
    name, times = (
        str(given.get("id", number))[:64],
        {k: v for k, v in given.items() if k.endswith("_ms") and v is not None},
    )
    if unknown := sorted(times.keys() - {*_KEYS, "total_ms"}):
        raise BadTimings(
            f"Item {number}: {unknown[0][:40]!r} is no stage. Use {', '.join(_KEYS)} or total_ms."
        )
    if quoted := next((key for key, value in times.items() if isinstance(value, str)), None):
        raise BadTimings(f"Item {number}: {quoted} is text. Give a bare number, with no quotes and no unit.")
    if not all(type(value) in (int, float) and 0 <= value <= LONGEST_MS for value in times.values()):
        raise BadTimings(f"Item {number}: each time must be a number of milliseconds, from 0 to a day's.")
    if given.get("failed") is True:
        return Request(name, {})
    if not times:
        raise BadTimings(f"Item {number} holds neither OTLP's resourceSpans nor timings such as queue_ms.")
    stages = {_KEYS[key]: float(value) for key, value in times.items() if key in _KEYS}
    if "total_ms" in times and exceeds(added := sum(stages.values()), times["total_ms"]):
        raise BadTimings(
            f"Item {number}: its stages add up to {added:,.0f} ms, which is more than its total_ms,"
            f" {times['total_ms']:,.0f}. Give each stage's own length, and count no time twice."
        )
    if (rest := times.get("total_ms", 0) - sum(stages.values())) > 0 or not stages:
        stages[Stage.UNATTRIBUTED] = rest
    return Request(name, stages)
