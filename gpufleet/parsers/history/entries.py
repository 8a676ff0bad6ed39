"""What one row says of one node: when it was down, and what was replaced."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo

from gpufleet.domain.history import TRAY_CARDS, Entry, Part
from gpufleet.parsers.history import dates
from gpufleet.parsers.history.reading import Hints
from gpufleet.parsers.history.rows import Row

_STILL_DOWN = re.compile(r"(?i)open|ongoing|still down|down|pending|not yet|in progress")
_OVER = re.compile(r"(?i)closed|resolved|done|fixed|repaired|completed?|up")
_YES = re.compile(r"(?i)y|yes|true|x|✓|ja|oui|done")
_NO = re.compile(r"(?i)n|no|false|0|0\.0|nein|non")
_NOT_DONE = re.compile(
    r"(?i)\b(?:not|no|nothing|pending|requested|ordered|waiting|awaiting|planned|reseat\w*|tbd|denied|rejected)\b"
)
_PLANNED = re.compile(r"(?i)(?<!not )\b(?:planned|scheduled)\b|^maintenance$")
_SWAPPED = re.compile(r"(?i)(?<!not )\b(?:replace|swap|rma)")
_CLOCK = re.compile(r"(?i)\d\d?:\d\d(?::\d\d)? ?(?:[ap]m)?")
_HOW_MANY = re.compile(r"(?i)^(\d\d?) ?(?:[x×] ?)?[a-z]|\b[x×] ?(\d\d?)$")
_PARTS = {
    Part.OTHER: r"fan|cable|riser|psu|power|nic\b|heat ?sink|motherboard|dimm|ssd|disk",
    Part.TRAY: r"tray|baseboard|hgx",
    Part.GPU: r"gpu|hbm|\b[ahb]\d00\b|^card$",
    Part.NODE: r"^(?:whole |entire )?(?:node|server|host|machine|chassis)",
}


def read(node: str, row: Row, order: str, hints: Hints) -> Entry:
    swapped_at = moment(row, "replaced_at", order, hints)
    says_open = bool(_STILL_DOWN.fullmatch(row.text("end")))
    if (start := moment(row, "start", order, hints) or swapped_at) is None:
        raise ValueError(f"{row.place} has no start.")
    end = None if says_open else _end(row, start, order, hints)
    (part, cards), kind = _replaced(row, bool(swapped_at)), row.text("kind")
    has_no_end = not (end or says_open or row.cell("end"))
    is_only_a_swap = not row.cell("start") or (
        part and has_no_end and (_SWAPPED.search(kind) or "end" not in row.header.at)
    )
    is_unended = has_no_end and "end" in row.header.at and not (part or _OVER.fullmatch(row.text("status")))
    return Entry(
        node,
        start,
        end,
        is_open=not is_only_a_swap and (says_open or is_unended),
        is_outage=not is_only_a_swap,
        is_planned=bool(
            _YES.fullmatch(row.text("planned"))
            or any(_PLANNED.search(row.text(c)) for c in ("planned", "kind", "cause"))
        ),
        cause=row.text("cause")[:120] or ("" if "cause" in row.header.at else kind[:120]),
        replaced=part,
        serial=row.text("serial")[:64] if part else "",
        cards=cards,
    )


def moment(row: Row, column: str, order: str, hints: Hints) -> datetime | None:
    if (cell := row.cell(column)) is None:
        return None
    clock = row.cell(f"{column}_clock")
    if _is_clock(cell) and (day := row.cell("day") or (column == "end" and row.cell("start"))):
        cell, clock = day, cell
    try:
        found = dates.moment(cell, clock, order, _zone(row, hints))
    except (ValueError, OverflowError) as error:
        raise row.wrong(column, error) from None
    if found > hints.now:
        raise row.wrong(column, "is in the future. If the sheet's times are not UTC, give their zone")
    return found


def _is_clock(cell: object) -> bool:
    return isinstance(cell, time) or bool(_CLOCK.fullmatch(str(cell)))


def _zone(row: Row, hints: Hints) -> tzinfo:
    return UTC if row.header.zone in ("UTC", "GMT") else hints.zone


def _end(row: Row, start: datetime, order: str, hints: Hints) -> datetime | None:
    end = moment(row, "end", order, hints)
    if end and end < start and _is_clock(row.cell("end")):
        return end + timedelta(days=1)
    # An end that is only the date on which it began does not say how long it took.
    if (
        end
        and timedelta() <= start - end < timedelta(days=1)
        and end.astimezone(_zone(row, hints)).time() == time()
    ):
        end = None
    if end and end < start:
        raise row.wrong("end", "is before the start")
    if end is None and (cell := row.cell("duration")) is not None:
        try:
            end = start + dates.length(cell, row.header.unit_seconds)
        except (ValueError, OverflowError) as error:
            raise row.wrong("duration", error) from None
        if not start <= end <= hints.now:
            raise row.wrong("duration", "does not end between its start and now")
    return end


def _replaced(row: Row, is_dated: bool) -> tuple[Part | None, int]:
    """With the number of cards."""
    said, kind = row.text("replaced"), row.text("kind")
    if _NO.fullmatch(said) or _NOT_DONE.search(said) or not (said or is_dated or _SWAPPED.search(kind)):
        return None, 1
    # A plain yes leaves the part to the column's name, or else to the rest of the row.
    is_plain = not said or _YES.fullmatch(said) or said.isdecimal()
    clues = [row.header.name("replaced") if said else "", kind, row.text("cause")] if is_plain else [said]
    found = (part for clue in clues for part, words in _PARTS.items() if re.search(words, clue.lower()))
    part, counted = next(found, Part.OTHER), _HOW_MANY.search(f"{said} GPUs" if said.isdecimal() else said)
    cards = max(int(counted[1] or counted[2]), 1) if counted and part is Part.GPU else 1
    return (Part.TRAY, 1) if cards >= TRAY_CARDS else (part, cards)
