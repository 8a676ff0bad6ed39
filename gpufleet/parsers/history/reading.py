"""What a reader of history is told, and what it gives."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo

from gpufleet.domain.history import Entry, Listed

MAX_ROWS, MOST_PROBLEMS = 100_000, 20
DATE_ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}


@dataclass(frozen=True)
class Hints:
    now: datetime
    # One of DATE_ORDERS, for dates that are all digits.
    date_order: str = ""
    # For times that name none.
    zone: tzinfo = UTC
    # The day that a trace counts from.
    start: date | None = None


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    # Where each entry stands, as in "Row 7".
    places: list[str] = field(default_factory=list)
    listed: list[Listed] = field(default_factory=list)
    shows_swaps: bool = False
    # What was taken to be so, or passed over.
    notes: list[str] = field(default_factory=list)


class Unreadable(Exception):
    """`asks` names the option that would settle it, and `answers` says what each value would mean."""

    def __init__(self, *problems: str, asks: str = "", answers: dict[str, str] | None = None) -> None:
        more = len(problems) - MOST_PROBLEMS
        super().__init__(
            "\n".join((*problems[:MOST_PROBLEMS], *([f"And {more:,} more."] if more > 0 else [])))
        )
        self.asks, self.answers = asks, answers or {}


def quoted(cell: object) -> str:
    text = "".join(each if each.isprintable() else " " for each in str(cell)[:61])
    return f"“{text[:60]}{'…' * (len(text) > 60)}”"
