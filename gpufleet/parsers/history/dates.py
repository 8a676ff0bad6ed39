"""Dates and lengths of time, as people write them. What could mean two things is asked about."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

from gpufleet.parsers.history.columns import UNIT_SECONDS
from gpufleet.parsers.history.reading import DATE_ORDERS, Hints, Unreadable, quoted

EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_DIGITS = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)\.?,?(.*)")
_NUMBER = re.compile(r"\d{1,13}(?:[.,]\d+)?")
_AMOUNT = re.compile(r"(\d{1,7}(?:[.,]\d+)?) ?([a-z]*)[ ,]*")
_EXCEL_DAY_0 = datetime(1899, 12, 30)  # noqa: DTZ001
# Hours east of UTC. Those with two meanings, such as IST and CST, are left out.
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def order_of(cells: Mapping[str, object], hints: Hints) -> str:
    """The one order that makes a past date of every cell. `cells` are by their place."""
    digits = {
        place: found
        for place, cell in cells.items()
        if isinstance(cell, str) and (found := _DIGITS.fullmatch(cell))
    }
    if hints.date_order or not digits:
        return hints.date_order
    orders = [
        o for o in DATE_ORDERS if o != "ymd" or all(m[2] == "-" and len(m[4]) == 2 for m in digits.values())
    ]
    days = {order: {place: _day(found, order) for place, found in digits.items()} for order in orders}
    latest = hints.now.date() + timedelta(days=1)
    possible = [place for place in digits if any(days[order][place] for order in orders)]
    misfits = {order: [place for place in possible if not days[order][place]] for order in orders}
    fitting = [order for order in orders if not misfits[order]]
    if not fitting:
        shown = (f"{misfits[o][0]} {quoted(cells[misfits[o][0]])} is not {DATE_ORDERS[o]}." for o in orders)
        raise Unreadable("The dates are not all written in one order. Make them agree.", *shown)
    # A year in front is rare, so it need not be asked about where it would put a date in the future.
    fitting = [
        o for o in fitting if o != "ymd" or all(day <= latest for day in days[o].values() if day)
    ] or fitting
    for place in possible:
        meanings = {order: day for order in fitting if (day := days[order][place])}
        if len(set(meanings.values())) > 1:
            answers = {order: f"{day.day} {day:%B %Y}" for order, day in meanings.items()}
            question = f"{place} {quoted(cells[place])} could be {' or '.join(answers.values())}."
            raise Unreadable(question, asks="date_order", answers=answers)
    return fitting[0]


def moment(cell: object, clock: object, order: str, zone: tzinfo) -> datetime:
    """Raises ValueError, with the rest of a sentence that begins with the cell."""
    found = _read(cell, order)
    if clock is not None:
        found = _at(found, clock)
    found = (found if found.tzinfo else found.replace(tzinfo=zone)) + timedelta(milliseconds=500)
    if found < EARLIEST:
        raise ValueError("is before the year 2000")
    return found.replace(microsecond=0).astimezone(UTC)


def length(cell: object, unit_seconds: int) -> timedelta:
    """Raises ValueError likewise."""
    if isinstance(cell, timedelta):
        return cell
    text = str(cell).lower()
    if found := re.fullmatch(r"(?:(\d{1,4}) days?,? )?(\d{1,5}):(\d\d)(?::(\d\d))?", text):
        days, hours, minutes, seconds = (int(part or 0) for part in found.groups())
        return timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    amounts = _AMOUNT.findall(text)
    if not amounts or _AMOUNT.sub("", text) or any(unit and unit not in UNIT_SECONDS for _, unit in amounts):
        raise ValueError("is not a length of time, such as 2 h 30 min")
    if not unit_seconds and not all(unit for _, unit in amounts):
        raise ValueError("has no unit. Put one in the header, as in “Duration (hours)”")
    if isinstance(cell, str) and re.search(r"(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)", text):
        raise ValueError("could have a decimal comma or a thousands' separator. Write it without")
    total = sum(
        float(number.replace(",", ".")) * UNIT_SECONDS.get(unit, unit_seconds) for number, unit in amounts
    )
    return timedelta(seconds=round(total))


def _day(found: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, (int(found[group]) for group in (1, 3, 4)), strict=True))
    with suppress(ValueError):
        return date(parts["y"] + 2000 * (parts["y"] < 100), parts["m"], parts["d"])
    return None


def _read(cell: object, order: str) -> datetime:
    if isinstance(cell, date):
        return cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    text = str(cell).removeprefix("'")
    if _NUMBER.fullmatch(text) and len(text.partition(".")[0].partition(",")[0]) in (5, 10, 13):
        number = float(text.replace(",", "."))
        if number < 1e5:
            return _EXCEL_DAY_0 + timedelta(days=number)
        return datetime.fromtimestamp(number / (1000 if number > 1e11 else 1), UTC)
    if found := _DIGITS.fullmatch(text):
        if (day := _day(found, order or "dmy")) is None:
            raise ValueError(f"is no date{f' as {DATE_ORDERS[order]}' if order else ''}")
        text = f"{day}{found[5]}"
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # dateutil reads "UTC+2" as POSIX does, backwards, and fills in what is left out.
    text = re.sub(r"(?i)\b(?:UTC|GMT)(?=[+-]\d)", "", text[:100])
    if not (
        re.match(r"\d{4}\D", text) or re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text)
    ):
        raise ValueError("is no date. Write it like 2025-03-14 09:30")
    try:
        first, second = (
            parser.parse(
                text,
                default=datetime.combine(date(*ymd), time()),
                tzinfos=_zone,
                dayfirst=text[:2].isdigit() and not text[:4].isdigit(),
            )
            for ymd in ((2004, 1, 1), (2008, 3, 2))
        )
    except _UnknownZone as zone:
        raise ValueError(
            f"has the zone {zone}, which has several meanings or none. Give its offset"
        ) from None
    except (ValueError, OverflowError, ArithmeticError):
        raise ValueError("is no date. Write it like 2025-03-14 09:30") from None
    if first != second:
        raise ValueError("lacks its year or its day")
    return first


def _at(day: datetime, clock: object) -> datetime:
    if isinstance(clock, datetime | time):
        return datetime.combine(day, clock if isinstance(clock, time) else clock.time())
    if not re.search(r"(?i)\d:\d\d|\d ?[ap]m", str(clock)):
        raise ValueError(f"has the time {quoted(clock)}. Write that like 09:30")
    return _read(f"{day.date()} {clock}", "")


class _UnknownZone(Exception):
    pass


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise _UnknownZone(name)
    return timezone(timedelta(hours=_ZONES[name])) if name else None
