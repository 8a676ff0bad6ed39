"""A fault trace: JSON events that start and end faults, dated in days from the start of the record."""

import re
from collections import defaultdict, deque
from datetime import datetime, time, timedelta
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from gpufleet.domain.history import Entry
from gpufleet.parsers.history.reading import MAX_ROWS, Hints, Reading, Unreadable

_Text = Annotated[str, Meta(max_length=253, pattern=r"\A[^\x00-\x1f]*\Z")]


class _Fault(msgspec.Struct, frozen=True, rename="pascal"):
    level: _Text = ""
    class_: _Text = msgspec.field(default="", name="Class")
    desc: _Text = ""


class _Event(msgspec.Struct):
    node_id: Annotated[_Text, Meta(min_length=1)]
    event_time: Annotated[float, Meta(ge=0, le=10_000)]
    event_type: Literal["fault_start", "fault_end"]
    fault_type: _Fault = _Fault()


def is_one(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*[{\]]|\{\s*")', text))


def read(text: str, hints: Hints) -> Reading:
    events = _events(text)
    if hints.start is None:
        raise Unreadable(
            "A fault trace counts days from its start, and does not say when that was.", asks="start"
        )
    origin, reading, problems = datetime.combine(hints.start, time(), hints.zone), Reading(), []
    begun: dict[tuple[str, _Fault], deque[int]] = defaultdict(deque)
    # The sort is stable, so events of one time keep the file's order.
    for number, event in sorted(enumerate(events, 1), key=lambda pair: pair[1].event_time):
        at, node, fault = origin + timedelta(days=event.event_time), event.node_id.lower(), event.fault_type
        if event.event_type == "fault_start":
            begun[node, fault].append(len(reading.entries))
            cause = ": ".join(filter(None, (fault.level, fault.class_)))
            reading.entries.append(Entry(node, at, is_open=True, cause=cause))
            reading.places.append(f"Event {number}")
        elif begun[node, fault]:
            first = begun[node, fault].popleft()
            reading.entries[first] = replace(reading.entries[first], ended_at=at, is_open=False)
        else:
            problems.append(f"Event {number} ends a fault that never started.")
    if problems:
        raise Unreadable(*problems)
    if unended := sum(entry.is_open for entry in reading.entries):
        reading.notes.append(f"Faults that never end, and are taken as still down: {unended:,}.")
    return reading


def _events(text: str) -> list[_Event]:
    try:
        if text.lstrip().startswith("["):
            events = msgspec.json.decode(text, type=list[_Event], strict=False)
        else:
            events = msgspec.json.Decoder(_Event, strict=False).decode_lines(text)
    except msgspec.ValidationError as error:
        position = re.search(r"\$\[(\d+)\]", str(error))
        which = f"Event {int(position[1]) + 1}" if position else "An event"
        raise Unreadable(f"{which} is not one of a fault trace: {error}.") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Unreadable(f"The file is not valid JSON: {error}.") from None
    if not 0 < len(events) <= 2 * MAX_ROWS:
        raise Unreadable(f"A trace must have from 1 to {2 * MAX_ROWS:,} events.")
    return events
