"""What people call the columns of an outage sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# For each column, the names that it goes by, the surest first.
_NAMES = {
    "node": (
        "node, node name, hostname, host name, host, server, server name, machine, node id, affected node,"
        " system, asset"
    ),
    "start": (
        "start, started, start date, start time, down, down since, down from, went down, from, failed,"
        " failure date, outage start, begin, began, opened, detected, occurred, reported, date, timestamp,"
        " when, time"
    ),
    "end": (
        "end, ended, end date, end time, up, back, back up, back in service, back in prod, back in"
        " production, back online, online, returned, restored, resolved, repaired, fixed, recovered, to,"
        " until, outage end, closed"
    ),
    "duration": "duration, downtime, down time, length, repair time, time to repair, ttr, down",
    "cause": (
        "cause, root cause, category, failure type, fault type, reason, fault, failure, problem, issue,"
        " component, symptom, description"
    ),
    "status": "status, state",
    "kind": "type, kind, event, event type, action, entry",
    "planned": "planned, scheduled, maintenance",
    "replaced": (
        "replaced, part replaced, replaced part, parts replaced, gpu replaced, replaced gpu, gpus replaced,"
        " replacement, swapped, swap, rma, part"
    ),
    "replaced_at": "replaced on, replacement date, swap date, date replaced",
    "serial": "serial, serial number, old serial, gpu serial, sn, s n",
    "model": "model, gpu model, gpu type",
    "rack": "rack",
    "driver": "driver, driver version",
    "policy": "policy, replacement policy",
    "gpus": "gpus, gpu count",
    "since": "in service, in service since, installed, install date, commissioned",
}
FACTS = ("model", "rack", "driver", "policy")
UNIT_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 604_800),
}
_CLOCKS = {"start": ("start time", "time down", "time"), "end": ("end time", "time up")}
_ZONE = re.compile(r"(?i:\b(?:UTC|GMT)(?: ?[+-]\d+)?)|\b(?:[ECMP]T|[A-Z]{1,2}[SDE]T)\b")
_FILLER = re.compile(r"\b(?:at|on|of|the|in|utc|local|date ?time|date|time)\b")


@dataclass(frozen=True)
class Header:
    cells: Sequence[object]
    # By column, its position. `start_clock` and `end_clock` hold times of day that stand apart,
    # and `day` the date of a start that is only a time.
    at: dict[str, int]
    # What a plain number means under `duration`. 0 if the header does not say.
    unit_seconds: int
    # The time zone that the header of a time names, such as UTC or PST.
    zone: str

    @property
    def lists_nodes(self) -> bool:
        return "start" not in self.at and "replaced_at" not in self.at

    def name(self, column: str) -> str:
        return str(self.cells[self.at[column]])

    @property
    def unread(self) -> list[str]:
        return [str(cell) for at, cell in enumerate(self.cells) if cell and at not in self.at.values()]


def header(cells: Sequence[object]) -> Header | None:
    """None if the row is no header."""
    words = [_words(str(cell or "")[:100]) for cell in cells]
    units = [next((UNIT_SECONDS[word] for word in each.split() if word in UNIT_SECONDS), 0) for each in words]
    plain = [_words(re.sub(r"[(\[].*", "", str(cell or "")[:100])) for cell in cells]
    at: dict[str, int] = {}

    def take(column: str, names: Sequence[str], among: Sequence[str]) -> None:
        found = (n for name in names for n, each in enumerate(among) if each == name and n not in at.values())
        if column not in at and (position := next(found, None)) is not None:
            at[column] = position

    timed = [
        _bare(" ".join(w for w in each.split() if w not in UNIT_SECONDS)) * bool(unit)
        for each, unit in zip(words, units, strict=True)
    ]
    take("duration", [*map(_bare, _NAMES["duration"].split(", "))], timed)
    for among in (plain, [_bare(each) for each in plain]):
        for column, names in _NAMES.items():
            take(column, names.split(", "), among)
    for column, clocks in _CLOCKS.items():
        take(f"{column}_clock", clocks if column in at else (), plain)
    take("day", ["date", "day"], plain)
    if "node" not in at or not at.keys() & {"start", "replaced_at", "since", *FACTS}:
        return None
    # A sheet of outages whose start has an unknown name must not pass for a list of nodes.
    if not at.keys() & {"start", "replaced_at"} and at.keys() & {"end", "duration", "cause", "replaced"}:
        return None
    return Header(
        cells,
        at,
        units[at["duration"]] if "duration" in at else 0,
        next(
            (
                found[0]
                for c in ("start", "start_clock", "end")
                if c in at and (found := _ZONE.search(str(cells[at[c]])))
            ),
            "",
        ).upper(),
    )


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def _bare(words: str) -> str:
    return " ".join(_FILLER.sub("", words).split())
