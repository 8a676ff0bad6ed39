"""One row of a sheet, read by what its columns mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpufleet.parsers.history.columns import Header
from gpufleet.parsers.history.reading import quoted

NOTHING = re.compile(r"(?i)[-–—?:= ]+|n/?a|#n/a|null|none|nan|nat|unknown|tbd")


@dataclass(frozen=True)
class Row:
    place: str
    header: Header
    cells: Sequence[object]

    def cell(self, column: str) -> object:
        at = self.header.at.get(column)
        found = self.cells[at] if at is not None and at < len(self.cells) else None
        return None if isinstance(found, str) and NOTHING.fullmatch(found) else found

    def text(self, column: str) -> str:
        found = self.cell(column)
        text = "" if found is None else f"{found:g}" if isinstance(found, float) else str(found)
        return "".join(filter(str.isprintable, text))[:253]

    def wrong(self, column: str, why: object) -> ValueError:
        return ValueError(f"{self.place}: {self.header.name(column)} {quoted(self.cell(column))} {why}.")
