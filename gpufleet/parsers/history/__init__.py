"""A team's own record of outages and replacements: a sheet, or a fault trace."""

from gpufleet.parsers.history import sheet, tables, trace
from gpufleet.parsers.history.reading import Hints, Reading, Unreadable

__all__ = ["Hints", "Reading", "Unreadable", "read"]


def read(data: bytes, hints: Hints) -> Reading:
    if len(data) > tables.MAX_BYTES:
        raise Unreadable(f"The file is over {tables.MAX_BYTES // 2**20} MB. Import it a year at a time.")
    if data.startswith(b"PK"):
        return sheet.read(tables.of_workbook(data), hints)
    text = tables.decoded(data)
    return trace.read(text, hints) if trace.is_one(text) else sheet.read(tables.of_text(text), hints)
