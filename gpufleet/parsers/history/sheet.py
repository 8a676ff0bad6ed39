"""A sheet of outages and replacements, and perhaps one that lists every node."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from gpufleet.domain.history import Listed
from gpufleet.domain.words import listed
from gpufleet.parsers.history import dates, entries
from gpufleet.parsers.history.columns import FACTS
from gpufleet.parsers.history.reading import DATE_ORDERS, MAX_ROWS, Hints, Reading, Unreadable, quoted
from gpufleet.parsers.history.rows import NOTHING, Row
from gpufleet.parsers.history.tables import Table

MAX_GPUS = 64
_SUMMARY = re.compile(r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|count)\b(?![-_.]).*|#.*")


def read(tables: Sequence[Table], hints: Hints) -> Reading:
    reading, problems = Reading(), list[str]()
    rows = [row for table in tables for row in _rows(table, reading)]
    zones = {table.header.zone for table in tables if table.header} - {"", "UTC", "GMT"}
    if zones and hints.zone is UTC:
        raise Unreadable(
            f"The header says that its times are in {min(zones)}. Name that zone in full, such as"
            " America/Los_Angeles, so that summer time is right too.",
            asks="time_zone",
        )
    dated = ((row, column) for row in rows for column in ("start", "end", "day", "replaced_at", "since"))
    order = dates.order_of(
        {f"{r.place}: {r.header.name(c)}": r.cell(c) for r, c in dated if r.cell(c)}, hints
    )
    for row in rows:
        try:
            if not (nodes := _nodes(row, MAX_ROWS - len(reading.entries) - len(reading.listed))):
                raise ValueError(f"{row.place} names no node.")
            if row.header.lists_nodes:
                reading.listed += (_listed(node, row, order, hints) for node in nodes)
                continue
            found = [entries.read(node, row, order, hints) for node in nodes]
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


def _rows(table: Table, reading: Reading) -> Iterator[Row]:
    if not (header := table.header):
        reading.notes += [f"The worksheet {quoted(table.name)} has no header, and is passed over."] * bool(
            table.rows
        )
        return
    reading.shows_swaps |= "replaced" in header.at
    passed = []
    for number, cells in table.rows:
        row = Row(f"Row {number}{f' of {quoted(table.name)}' * bool(table.name)}", header, cells)
        filled = [str(cell) for cell in cells if cell is not None and not NOTHING.fullmatch(str(cell))]
        is_dated = any(
            len(re.findall(r"\d", row.text(column))) >= 5 for column in ("start", "day", "replaced_at")
        )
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


def _nodes(row: Row, most: int) -> list[str]:
    """Several may be listed, or given as Slurm does: `gpu-[08-11,14]`."""
    found: list[str] = []
    for name in filter(None, re.split(r" ?[,;] ?(?![^\[]*\])| and | & ", row.text("node").lower())):
        if not (parts := re.fullmatch(r"([^\[]*)\[(\d{1,6}(?:(?:-|, ?)\d{1,6})*)\]([^\[]*)", name)):
            if "[" in name or "*" in name:
                raise row.wrong("node", "is neither a name nor one range, such as gpu-[08-11,14]")
            found.append(name)
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", parts[2]) if parts else ():
            numbers = range(int(first), int(last or first) + 1)
            if not 0 < len(numbers) <= most - len(found):
                raise row.wrong("node", f"runs backwards, or brings the sheet to over {MAX_ROWS:,} rows")
            found += (f"{parts[1]}{number:0{len(first)}}{parts[3]}" for number in numbers if parts)
    return found


def _listed(node: str, row: Row, order: str, hints: Hints) -> Listed:
    gpus = row.text("gpus")
    if gpus and not (gpus.isdecimal() and 1 <= int(gpus) <= MAX_GPUS):
        raise row.wrong("gpus", f"is not a whole number from 1 to {MAX_GPUS}")
    facts = {name: row.text(name)[:100] for name in FACTS if row.text(name)}
    return Listed(node, facts, int(gpus) if gpus else None, entries.moment(row, "since", order, hints))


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
