"""From a file to rows of cells, under the header that says what they are."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from gpufleet.parsers.history import columns
from gpufleet.parsers.history.columns import Header
from gpufleet.parsers.history.reading import MAX_ROWS, Unreadable, quoted

MAX_BYTES, MAX_UNPACKED_BYTES = 32 * 2**20, 200 * 2**20
MAX_COLUMNS, HEADER_WITHIN = 100, 50
_SAVE_AS = "Save it as .xlsx, with no password, or as CSV."

# Its number as a spreadsheet shows it, and its cells.
Row = tuple[int, Sequence[object]]


@dataclass(frozen=True)
class Table:
    # The worksheet's, where the workbook has several.
    name: str
    header: Header | None
    rows: list[Row]


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(f"This is an old or a locked Excel file. {_SAVE_AS}")
    best = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"], threshold=1
    ).best()
    if best is None or "\0" in (text := str(best).removeprefix("\ufeff").rstrip("\0\x1a")):
        raise Unreadable(f"This is not text, nor an Excel workbook. {_SAVE_AS}")
    if not text.strip():
        raise Unreadable("The file is empty.")
    return text


def of_text(text: str) -> list[Table]:
    for delimiter in ",;\t|":
        head = islice(_split(text[:200_000], delimiter, strict=False), HEADER_WITHIN)
        if any(columns.header(cells) for _, cells in head):
            return [_table("", _split(text, delimiter, strict=True))]
    raise _no_header(text.strip().splitlines()[0])


def of_workbook(data: bytes) -> list[Table]:
    from openpyxl import load_workbook

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"Unpacked, the workbook is over {MAX_UNPACKED_BYTES // 2**20} MB.")
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            tables = []
            for sheet in sheets:
                # Some programs state a wrong size.
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 1)
                tables.append(_table(sheet.title * (len(sheets) > 1), islice(rows, 2**20)))
    except Unreadable:
        raise
    except Exception:
        # openpyxl raises whatever a damaged part happens to cause.
        raise Unreadable(f"This is not an Excel workbook, or it is damaged. {_SAVE_AS}") from None
    if not any(table.header for table in tables):
        first = next((cells for table in tables for _, cells in table.rows), ())
        raise _no_header(", ".join(str(cell) for cell in first if cell is not None))
    return tables


def _split(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for number, cells in enumerate(reader, 1):
            if strict and any(
                cell.count("\n") > 1 and cell.count(delimiter) > 2 * cell.count("\n") for cell in cells
            ):
                raise csv.Error
            yield number, cells[:MAX_COLUMNS]
    except csv.Error:
        if strict:
            raise Unreadable(f"Near row {number}, a quotation mark opens and is never closed.") from None


def _table(name: str, rows: Iterable[Row]) -> Table:
    header, kept = None, list[Row]()
    for number, cells in rows:
        cells = [
            (" ".join(cell.replace("\u200b", "").split()) or None) if isinstance(cell, str) else cell
            for cell in cells
        ]
        while cells and cells[-1] is None:
            cells.pop()
        if cells and header is None and (header := columns.header(cells)):
            kept = []
        elif cells and not (header and cells == header.cells):
            kept.append((number, cells))
        if header is None and len(kept) > HEADER_WITHIN:
            break
        if len(kept) > MAX_ROWS:
            raise Unreadable(f"The sheet has over {MAX_ROWS:,} rows. Import it a year at a time.")
    return Table(name, header, kept)


def _no_header(first: str) -> Unreadable:
    return Unreadable(
        "No row is a header with a column for the node and one for the start, such as “Node” and “Start”."
        f" The first is {quoted(first)}."
    )
