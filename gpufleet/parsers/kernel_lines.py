"""Cuts a kernel log into lines, whether it is plain text or the journal's JSON."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import msgspec

from gpufleet.parsers.kernel_time import Stamp

_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A journal entry is an object with no object inside, on one line or (json-pretty) on many.
_FLAT_OBJECT = re.compile(r'\{\s*+(?=")(?:[^{}"\\]++|"(?:[^"\\\n]++|\\.)*+")*+\}')
_EPOCH = datetime.fromtimestamp(0, UTC)


class _Entry(msgspec.Struct):
    # The journal writes a message that holds control characters as a list of bytes.
    message: str | list[int] = msgspec.field(name="MESSAGE")
    realtime: str | int | None = msgspec.field(default=None, name="__REALTIME_TIMESTAMP")
    monotonic: str | int | None = msgspec.field(default=None, name="__MONOTONIC_TIMESTAMP")
    kernel_monotonic: str | int | None = msgspec.field(default=None, name="_SOURCE_MONOTONIC_TIMESTAMP")


_ENTRY = msgspec.json.Decoder(_Entry)


def clean(text: str) -> str:
    """The text without what terminals, editors and crashes add, and with one kind of line end."""
    text = text.replace("\0", "")
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text).replace("\ufeff", "").replace("\xa0", " ")
    return _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[int, str, Stamp | None]]:
    """Each line of clean text with its number. A journal entry gives its message and its own stamp."""
    number, position = 1, 0
    for found in _FLAT_OBJECT.finditer(text) if '"MESSAGE"' in text else ():
        try:
            entry = _ENTRY.decode(found[0])
            message = entry.message
            message = message if isinstance(message, str) else bytes(message).decode(errors="replace")
        except (ValueError, msgspec.DecodeError, RecursionError):
            continue
        yield from _plain_lines(text[position : found.start()], number)
        number += text.count("\n", position, found.start())
        stamp = _stamp(entry)
        for line in clean(message).split("\n"):
            yield number, line, stamp
        number += found[0].count("\n")
        position = found.end()
    yield from _plain_lines(text[position:], number)


def _plain_lines(text: str, first: int) -> Iterator[tuple[int, str, None]]:
    return ((number, line, None) for number, line in enumerate(text.split("\n"), first) if line)


def _stamp(entry: _Entry) -> Stamp:
    # The kernel's own clock is the one that dmesg shows for the same line.
    uptime = _microseconds(entry.kernel_monotonic or entry.monotonic, digits=15)
    instant = _microseconds(entry.realtime, digits=16)
    return Stamp(
        None if uptime is None else uptime / 1e6,
        None if instant is None else _EPOCH + timedelta(microseconds=instant),
    )


def _microseconds(value: str | int | None, *, digits: int) -> int | None:
    text = str(value)
    return int(text) if text.isascii() and text.isdigit() and len(text) <= digits else None
