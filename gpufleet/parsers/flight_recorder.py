"""PyTorch's flight recorder: each rank's last collective calls, as a pickle or as JSON."""

import json
import math
import re
from typing import Any

from gpufleet.domain.progress import MOST_RANKS
from gpufleet.domain.ranks import Call, Members, Trace

MOST_ENTRIES, MOST_GROUPS = 200_000, 1000
# Calls that are kept on each side of the oldest unfinished one.
_AROUND = 24
_PAIR = re.compile(r"(send|recv) \d{1,6} ?(?:->|<-) ?(\d{1,6})")


class NotADump(ValueError):
    """Its message says why, and completes "It was not read: "."""


def read(dump: Any) -> Trace:
    """`dump` is the decoded file. Its parts may be shared, so each is looked at only as far as needed."""
    if not isinstance(dump, dict) or not {"entries", "pg_config", "pg_status"} & dump.keys():
        raise NotADump("it is not a dump of PyTorch's flight recorder")
    entries, config = dump.get("entries") or [], dump.get("pg_config") or {}
    try:
        if len(entries) > MOST_ENTRIES or len(config) > MOST_GROUPS:
            raise NotADump(f"it holds more than {MOST_ENTRIES:,} calls or {MOST_GROUPS:,} process groups")
        calls = [_call(entry) for entry in _telling(entries)]
        names = {call.group for call in calls}
        listed = {name: _ranks(config[name]) for name in (*names, "") if name in config}
        default = next((_name(e) for e in entries if e["process_group"][1] == "default_pg"), "")
        # Gloo files its only entry under no name.
        everyone = listed.get(default) or listed.pop("", [])
        return Trace(
            calls,
            {name: Members.of(ranks) for name, ranks in listed.items() if ranks},
            default,
            max(everyone, default=-1) + 1,
            wrapped=bool(entries and entries[0].get("record_id")),
        )
    except NotADump:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise NotADump("its entries are not as PyTorch's flight recorder writes them") from None


def _is_done(entry: dict[str, Any]) -> bool:
    # Gloo leaves a finished call `scheduled`.
    return entry.get("state") == "completed" or entry.get("retired") is True


def _telling(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    stuck = next((index for index, entry in enumerate(entries) if not _is_done(entry)), len(entries))
    ends: dict[tuple[str, bool], int] = {}
    for index, entry in enumerate(entries):
        if not entry.get("is_p2p"):
            ends[_name(entry), _is_done(entry)] = index
    near = range(max(stuck - _AROUND, 0), min(stuck + _AROUND, len(entries)))
    return [entries[index] for index in sorted({*near, *list(ends.values())[: 2 * MOST_GROUPS]})]


def _word(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(value.__class__)
    return re.sub(r"[^ -~]", "?", value[:60])


def _name(entry: dict[str, Any]) -> str:
    return _word(entry["process_group"][0])


def _call(entry: dict[str, Any]) -> Call:
    operation = _word(entry["profiling_name"]).rpartition(":")[2]
    pair = _PAIR.search(operation)
    sizes = (math.prod(map(int, size[:16])) for size in (entry.get("input_sizes") or [])[:256])
    number = (
        entry["p2p_seq_id"]
        if entry.get("is_p2p")
        else entry.get("collective_seq_id", entry.get("seq_id", ""))
    )
    return Call(
        group=_name(entry),
        number=int(number) % 2**53,
        operation=pair[1] if pair else "exchange" if entry.get("is_p2p") else operation,
        done=_is_done(entry),
        started=entry.get("state") == "started",
        elements=sum(sizes) % 2**53,
        dtype=_word((entry.get("input_dtypes") or [""])[0]),
        at=int(entry.get("time_created_ns") or 0) % 2**63 / 1e9,
        peer=int(pair[2]) if pair else -1 if entry.get("is_p2p") else None,
    )


def _ranks(group: dict[str, Any]) -> list[int]:
    given = group.get("ranks") or []
    ranks = json.loads(given[: 10 * MOST_RANKS]) if isinstance(given, str) else given
    if len(ranks) > MOST_RANKS or not all(type(rank) is int and 0 <= rank < MOST_RANKS for rank in ranks):
        raise ValueError(len(ranks))
    return list(ranks)
