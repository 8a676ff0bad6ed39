"""Reading a set of files into signals."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import IO

from gpufleet.domain.diagnosis import Unread
from gpufleet.domain.signals import Origin, Role, Signal
from gpufleet.parsers import dumps
from gpufleet.parsers.intake.unpacking import BadFile, Limits, Unpacker
from gpufleet.parsers.redact import mask
from gpufleet.triage import assembly, bundles, hangs
from gpufleet.triage.excerpts import Course
from gpufleet.triage.reading import Reading
from gpufleet.triage.sightings import Tally

__all__ = ["BadFile", "Dossier", "FileReport", "Limits", "read"]

# Reading a paste line by line is slow, so among very many files only the short ones count as pastes.
LONGEST_PASTE = 5000
_PASTED_LINES, _LONGEST_LATER_PASTE = 10_000, 100
_NO_LIMITS = Limits()
_FORMATS = {
    Origin.KERNEL_LOG: "kernel log",
    Origin.NODE_TOOL: "output of a node's tools",
    Origin.EXPORTER: "GPU metrics",
    Origin.NODE_SERVICE: "log of a node's services",
    Origin.KUBERNETES: "Kubernetes output",
    Origin.POD_LOG: "job log",
}


@dataclass(frozen=True)
class FileReport:
    name: str
    # None for a rank's dump, which is not read by lines.
    lines: int | None
    # What it was recognised as, such as "kernel log". Empty if nothing was.
    formats: list[str]


@dataclass(frozen=True)
class Dossier:
    """Secrets are masked in every text."""

    signals: list[Signal]
    files: list[FileReport]
    # What keeps the files from showing that all is well.
    unread: list[Unread]
    # Files that hold nothing, or only a person's words. They count for nothing either way.
    blank: list[Unread] = field(default_factory=list)
    # Set where an incident's bundle is among the files.
    collected: bundles.Collected | None = None


def read(files: Iterable[tuple[str, IO[bytes]]], limits: Limits = _NO_LIMITS) -> Dossier:
    """Each file with its name, which only labels it. An archive gives a report for each file in it."""
    unpacker, tally = Unpacker(limits), Tally()
    courses: list[tuple[str, Course]] = []
    reports: list[FileReport] = []
    unread: list[Unread] = []
    blank: list[Unread] = []
    indexes: dict[str, bundles.Index] = {}
    lines_read, ranks = 0, dumps.Ranks()
    for name, stream in _members(files, unpacker, limits):
        if index := _index(name, stream, unpacker):
            indexes[name] = index
            continue
        if dumps.is_dump(_head(stream)):
            rest = _take_dump(name, stream, ranks, reports, unread)
            if not rest.strip():
                continue
            stream = io.BytesIO(rest.encode())
        longest_paste = LONGEST_PASTE if lines_read < _PASTED_LINES else _LONGEST_LATER_PASTE
        reading = Reading(len(courses), tally, longest_paste)
        reading.read(stream)
        lines_read += reading.lines_read
        courses.append((name, reading.course))
        reports.append(FileReport(name, reading.text.decoder.lines, _formats(reading)))
        if (
            reading.roles
            or reading.broken_readers
            or reading.text.decoder.saw_binary
            or not reading.coverage.is_notes
        ):
            unread += _gaps(name, reading)
        elif name not in unpacker.damaged:
            what = (
                "It is empty." if reading.coverage.is_empty else "It holds a person's words, and no output."
            )
            blank.append(Unread(name, what))
            if reading.coverage.is_empty:
                ranks.add_empty(name)
    unread += [Unread(name, reason) for name, reason in unpacker.damaged.items()]
    # Some of a bundle's files may have come before its index.
    moot = unpacker.passed_over
    sightings = [sighting for sighting in tally.sightings if courses[sighting.file][0] not in moot]
    courses = [(name, Course() if name in moot else course) for name, course in courses]
    signals = assembly.signals(sightings, courses, now := datetime.now(UTC))
    found = Dossier(
        [*signals, hangs.signal(ranks, signals, now)] if ranks.found and not ranks.is_mixed else signals,
        [report for report in reports if report.name not in moot],
        [each for each in unread if each.source not in moot],
        [each for each in blank if each.source not in moot],
    )
    return _with_bundles(found, indexes) if indexes else found


def _head(stream: IO[bytes]) -> bytes:
    assert isinstance(stream, io.BufferedReader), "An Unpacker's streams can be looked into."
    return stream.peek(1)


def _take_dump(
    name: str, stream: IO[bytes], ranks: dumps.Ranks, reports: list[FileReport], unread: list[Unread]
) -> str:
    """Returns whatever else the file holds."""
    try:
        what, rest = ranks.add(name, stream.read(dumps.MOST_BYTES + 1))
    except dumps.BadDump as error:
        unread.append(Unread(name, str(error)))
        what = rest = ""
    if not rest.strip():
        reports.append(FileReport(name, None, [what] if what else []))
    return rest


def _index(name: str, stream: IO[bytes], unpacker: Unpacker) -> bundles.Index | None:
    if index := bundles.index_in(name, stream):
        unpacker.passed_over.update(index.passed_over)
    return index


def _with_bundles(found: Dossier, indexes: dict[str, bundles.Index]) -> Dossier:
    signals, collected = bundles.signals_of(list(indexes.values()), len(found.signals) + 1)
    reports = [FileReport(name, len(index.exhibits), ["incident bundle"]) for name, index in indexes.items()]
    empty = [Unread(name, "Its incident has no evidence yet.") for name in indexes if not signals]
    return Dossier(
        [*found.signals, *signals],
        [*reports, *found.files],
        found.unread,
        [*empty, *found.blank],
        collected if signals else None,
    )


def _members(
    files: Iterable[tuple[str, IO[bytes]]], unpacker: Unpacker, limits: Limits
) -> Iterator[tuple[str, IO[bytes]]]:
    # Unpacking is far quicker than reading, so a file that is too large is found out by a trial.
    trial = Unpacker(limits)
    for name, stream in files:
        if limits != _NO_LIMITS and stream.seekable():
            start = stream.tell()
            for inner, member in trial.members(name, stream):
                _index(inner, member, trial)
                while member.read(1 << 20):
                    pass
            stream.seek(start)
        yield from unpacker.members(name, stream)


def _formats(reading: Reading) -> list[str]:
    if reading.text.bug_report.seen:
        return ["NVIDIA bug report"]
    return [words for origin, words in _FORMATS.items() if origin in reading.origins]


def _gaps(name: str, reading: Reading) -> Iterator[Unread]:
    for reader in reading.broken_readers:
        yield Unread(name, f"A part of gpufleet ({reader}) failed on it, so something may have been missed.")
    is_judged = Role.FAILURE in reading.roles or reading.text.bug_report.seen
    if reading.text.decoder.saw_binary:
        partly = "Part of it is binary data, which was passed over."
        yield Unread(name, partly if reading.roles else "It is binary data, not text.")
    elif not reading.roles:
        yield Unread(name, "Nothing in it was recognised.")
    elif not is_judged and reading.coverage.is_run_together:
        yield Unread(name, "Its line breaks seem lost, which can hide a failure. Give the original file.")
    elif not is_judged and (bulk := reading.coverage.unknown_bulk()):
        line, text, count = bulk
        yield Unread(name, "Most of it was not recognised.", line, count, mask(text))
    elif not is_judged and (worry := reading.coverage.worrying()):
        line, text, count = worry
        yield Unread(
            name, "A line about GPUs was not recognised, and may report trouble.", line, count, mask(text)
        )
    elif not is_judged and (broken := reading.broken_line()):
        line, text = broken
        reason = "Its lines seem cut short or wrapped, which can hide a failure. Give the original file."
        yield Unread(name, reason, line, 1, mask(text[:300]))
