"""A sheet of outages and replacements, and perhaps one that lists every node."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from gpufleet.domain.history import Entry, Listed, Part
from gpufleet.domain.words import listed
from gpufleet.parsers.history import dates
from gpufleet.parsers.history.columns import FACTS, Header
from gpufleet.parsers.history.reading import DATE_ORDERS, Hints, Reading, Unreadable, quoted
from gpufleet.parsers.history.tables import Table

MAX_GPUS = 64
_NOTHING = re.compile(r"(?i)[-–—?:= ]+|n/?a|#n/a|null|none|nan|nat|unknown|tbd")
_STILL_DOWN = re.compile(r"(?i)open|ongoing|still down|down|pending|not yet|in progress")
_YES, _NO = re.compile(r"(?i)y|yes|true|x|✓|ja|oui"), re.compile(r"(?i)n|no|false|0|0\.0|nein|non")
_SUMMARY = re.compile(r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|count)\b(?![-_.]).*|#.*")
_PLANNED = re.compile(r"(?i)(?<!not )\b(?:planned|scheduled)\b|^maintenance$")
_SWAPPED = re.compile(r"(?i)(?<!not )\b(?:replace|swap|rma)")
_PARTS = {
    Part.OTHER: r"fan|cable|riser|psu|power|nic\b|heat ?sink|motherboard|dimm|ssd|disk",
    Part.TRAY: r"tray|baseboard|hgx",
    Part.GPU: r"gpu|hbm|\b[ahb]\d00\b|^card$",
    Part.NODE: r"^(?:whole |entire )?(?:node|server|host|machine|chassis)",
}


@dataclass(frozen=True)
class _Row:
    place: str
    header: Header
    cells: Sequence[object]

    def cell(self, column: str) -> object:
        at = self.header.at.get(column)
        found = self.cells[at] if at is not None and at < len(self.cells) else None
        return None if isinstance(found, str) and _NOTHING.fullmatch(found) else found

    def text(self, column: str) -> str:
        found = self.cell(column)
        text = "" if found is None else f"{found:g}" if isinstance(found, float) else str(found)
        return "".join(filter(str.isprintable, text))[:253]

    def wrong(self, column: str, why: object) -> ValueError:
        return ValueError(f"{self.place}: {self.header.name(column)} {quoted(self.cell(column))} {why}.")


def read(tables: Sequence[Table], hints: Hints) -> Reading:
    reading, problems = Reading(), list[str]()
    rows = [row for table in tables for row in _rows(table, reading)]
    dated = ((row, column) for row in rows for column in ("start", "end", "replaced_at", "since"))
    order = dates.order_of(
        {f"{r.place}: {r.header.name(c)}": r.cell(c) for r, c in dated if r.cell(c)}, hints
    )
    for row in rows:
        try:
            if not (nodes := re.split(r" ?[,;] ?| and | & ", row.text("node").lower()))[0]:
                raise ValueError(f"{row.place} names no node.")
            if row.header.lists_nodes:
                reading.listed += (_listed(node, row, order, hints) for node in filter(None, nodes))
                continue
            found = [_entry(node, row, order, hints) for node in filter(None, nodes)]
            reading.entries += found
            reading.places += [row.place] * len(found)
        except ValueError as error:
            problems.append(str(error))
    if problems or not rows:
        raise Unreadable(*problems or ["The sheet has a header, but no rows."])
    reading.shows_swaps |= any(entry.replaced for entry in reading.entries)
    reading.notes += [f"Dates are read as {DATE_ORDERS[order]}."] if order else []
    _close_forgotten(reading)
    return reading


def _rows(table: Table, reading: Reading) -> Iterator[_Row]:
    if not (header := table.header):
        reading.notes += [f"The worksheet {quoted(table.name)} has no header, and is passed over."] * bool(
            table.rows
        )
        return
    reading.shows_swaps |= "replaced" in header.at
    passed = []
    for number, cells in table.rows:
        row = _Row(f"Row {number}{f' of {quoted(table.name)}' * bool(table.name)}", header, cells)
        filled = [str(cell) for cell in cells if cell is not None and not _NOTHING.fullmatch(str(cell))]
        is_dated = any(len(re.findall(r"\d", row.text(column))) >= 5 for column in ("start", "replaced_at"))
        is_heading = len(filled) == 1 and not (header.lists_nodes and row.cell("node"))
        if filled and (is_heading or (_SUMMARY.fullmatch(filled[0]) and not is_dated)):
            passed.append(str(number))
        elif filled:
            yield row
    where = f" of {quoted(table.name)}" * bool(table.name)
    if passed:
        reading.notes.append(f"Passed over as headings, notes or totals{where}: row {listed(passed, 10)}.")
    if header.unread:
        reading.notes.append(f"Columns{where} that are not read: {listed(map(quoted, header.unread), 10)}.")


def _moment(row: _Row, column: str, order: str, hints: Hints) -> datetime | None:
    if (cell := row.cell(column)) is None:
        return None
    try:
        found = dates.moment(
            cell, row.cell(f"{column}_clock"), order, UTC if row.header.says_utc else hints.zone
        )
    except (ValueError, OverflowError) as error:
        raise row.wrong(column, error) from None
    if found > hints.now:
        raise row.wrong(column, "is in the future. If the sheet's times are not UTC, give their zone")
    return found


def _entry(node: str, row: _Row, order: str, hints: Hints) -> Entry:
    swapped_at, says_open = _moment(row, "replaced_at", order, hints), _STILL_DOWN.fullmatch(row.text("end"))
    start = _moment(row, "start", order, hints) or swapped_at
    if start is None:
        raise ValueError(f"{row.place} has no start.")
    end = None if says_open else _end(row, start, order, hints)
    part, kind = _part(row, bool(swapped_at)), row.text("kind")
    is_only_a_swap = not row.cell("start") or (
        part and not (end or says_open) and (_SWAPPED.search(kind) or "end" not in row.header.at)
    )
    return Entry(
        node,
        start,
        end,
        is_open=not (end or is_only_a_swap) and bool(says_open or ("end" in row.header.at and not part)),
        is_outage=not is_only_a_swap,
        is_planned=bool(
            _YES.fullmatch(row.text("planned"))
            or any(_PLANNED.search(row.text(c)) for c in ("planned", "kind", "cause"))
        ),
        cause=row.text("cause")[:120] or ("" if "cause" in row.header.at else kind[:120]),
        replaced=part,
        serial=row.text("serial")[:64] if part else "",
    )


def _end(row: _Row, start: datetime, order: str, hints: Hints) -> datetime | None:
    end = _moment(row, "end", order, hints)
    if end is None and (cell := row.cell("duration")) is not None:
        try:
            end = start + dates.length(cell, row.header.unit_seconds)
        except (ValueError, OverflowError) as error:
            raise row.wrong("duration", error) from None
        if not start <= end <= hints.now:
            raise row.wrong("duration", "does not end between its start and now")
    if end and end < start:
        # An end that is only a date, on the day that it began.
        if (
            start - end < timedelta(days=1)
            and end.astimezone(UTC if row.header.says_utc else hints.zone).strftime("%H%M") == "0000"
        ):
            return start
        raise row.wrong("end", "is before the start")
    return end


def _part(row: _Row, is_dated: bool) -> Part | None:
    said = row.text("replaced")
    if _NO.fullmatch(said) or not (said or is_dated or _SWAPPED.search(row.text("kind"))):
        return None
    # A plain yes leaves the part to the column's name, or else to the rest of the row.
    is_plain = not said or _YES.fullmatch(said) or said.isdigit()
    clues = (
        [row.header.name("replaced") if said else "", row.text("kind"), row.text("cause")]
        if is_plain
        else [said]
    )
    found = (part for clue in clues for part, words in _PARTS.items() if re.search(words, clue.lower()))
    return next(found, Part.OTHER)


def _listed(node: str, row: _Row, order: str, hints: Hints) -> Listed:
    gpus = row.text("gpus")
    if gpus and not (gpus.isdecimal() and 1 <= int(gpus) <= MAX_GPUS):
        raise row.wrong("gpus", f"is not a whole number from 1 to {MAX_GPUS}")
    facts = {name: row.text(name)[:100] for name in FACTS if row.text(name)}
    return Listed(node, facts, int(gpus) if gpus else None, _moment(row, "since", order, hints))


def _close_forgotten(reading: Reading) -> None:
    """A node that went down again must have come back, though nobody wrote down when."""
    latest: dict[str, datetime] = {}
    for entry in reading.entries:
        if entry.is_outage:
            latest[entry.node] = max(entry.started_at, latest.get(entry.node, entry.started_at))
    for number, entry in enumerate(reading.entries):
        if entry.is_open and entry.started_at < latest[entry.node]:
            reading.entries[number] = replace(entry, is_open=False)
    for is_open, meaning in ((True, "still down"), (False, "outages of unknown length")):
        pairs = zip(reading.entries, reading.places, strict=True)
        if places := [p for e, p in pairs if e.is_outage and not e.ended_at and e.is_open == is_open]:
            reading.notes.append(f"With no end, and taken as {meaning}: {listed(places, 10)}.")
