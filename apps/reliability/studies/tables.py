"""A study's rows: as a page shows them, and whole, for a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, get_args

import msgspec

from apps.core.formats import duration, number
from apps.core.templatetags.ui import percent
from gpufleet.analysis.rates import Rate

UNKNOWN = "Unknown"


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    href: str = ""
    # It is shown as a badge of this tone.
    tone: str = ""
    at: datetime | None = None
    # It links to the node of that name, if gpufleet has seen one.
    is_node: bool = False


@dataclass(frozen=True)
class Column:
    label: str
    cell: Callable[[Any], Cell]
    is_number: bool = False


@dataclass(frozen=True)
class Table:
    # The result's field that holds the rows.
    name: str
    title: str
    row: type[msgspec.Struct]
    columns: Sequence[Column]
    when_empty: str = "None is on record for this period."

    def rows(self, result: object) -> Sequence[Any]:
        return getattr(result, self.name)

    @property
    def header(self) -> list[str]:
        return [
            f"{field.name}{end}"
            for field in msgspec.structs.fields(self.row)
            for end in (("", "_low", "_high") if _is_rate(field.type) else ("",))
        ]

    def values(self, result: object) -> Iterator[list[object]]:
        widths = [3 if _is_rate(field.type) else 1 for field in msgspec.structs.fields(self.row)]
        for row in self.rows(result):
            pairs = zip(msgspec.structs.astuple(row), widths, strict=True)
            yield [each for value, width in pairs for each in _flat(value, width)]


def _is_rate(kind: Any) -> bool:
    return Rate in (kind, *get_args(kind))


def _flat(value: object, width: int) -> Sequence[object]:
    if isinstance(value, Rate):
        return value.value, value.low, value.high
    return [", ".join(value) if isinstance(value, list) else value] * width


def interval(rate: Rate, show: Callable[[float], str] = number) -> str:
    return f"{show(rate.low)} to {show(rate.high)}"


def days(length: float) -> str:
    return duration(86_400 * length) if length < 2 else f"{number(length)} d"


def hours(length: float) -> str:
    return "∞" if length > 1e9 else days(length / 24)


def text(label: str, field: str, *, is_node: bool = False) -> Column:
    return Column(label, lambda row: Cell(str(getattr(row, field) or ""), is_node=is_node))


def moment(label: str, field: str) -> Column:
    return Column(label, lambda row: Cell(at=getattr(row, field)))


def figure(label: str, field: str, show: Callable[[float], str] = number, absent: str = UNKNOWN) -> Column:
    """For a number, or a rate with its interval."""

    def cell(row: object) -> Cell:
        value = attrgetter(field)(row)
        if isinstance(value, Rate):
            return Cell(show(value.value), interval(value, show))
        return Cell(note=absent) if value is None else Cell(show(value))

    return Column(label, cell, is_number=True)


def share(label: str, field: str, absent: str = UNKNOWN) -> Column:
    return figure(label, field, percent, absent)
