"""Telling a rank's dump from other files, and which rank it is of."""

import io
import json
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from msgspec.structs import replace

from gpufleet.domain.progress import MOST_RANKS
from gpufleet.domain.ranks import Whereabouts
from gpufleet.parsers import flight_recorder, plain_pickle, py_spy
from gpufleet.parsers.intake.decoding import Decoder

MOST_BYTES = 64 << 20
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_JSON = re.compile(
    r'\s*(?:\{.*?"(?:pg_config|pg_status|collective_seq_id|comm_lib_version)"\s*:|\[\s*\{.*?"owns_gil"\s*:)',
    re.S,
)
_NAMED_RANK = re.compile(r"(?i)(?<!local[-_])rank[-_ ]?(\d{1,6})(?!\d)")
# PyTorch ends the name with the rank. People add an extension, and browsers a copy's number.
_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,6})(?: ?\(\d+\)| copy| - Copy)?(?:\.[A-Za-z]\w*)*(?: \(\d+\))?$")


class BadDump(ValueError):
    """Its message is a sentence about "it"."""


def is_dump(head: bytes) -> bool:
    if _PICKLE.match(head):
        return True
    # Cheap, since every file is asked. Dropping NULs lets UTF-16 pass.
    plain = head.replace(b"\0", b"")
    if not any(
        cue in plain for cue in (b"(idle)", b"(active", b'"pg_', b'"comm_lib_', b'_seq_id"', b'"owns_gil"')
    ):
        return False
    text = _text(head)
    return bool(_JSON.match(text) or py_spy.THREAD.search(text))


@dataclass
class Ranks:
    """What some files say of a job's ranks. A stack that names no rank gets a number below zero."""

    found: dict[int, Whereabouts] = field(default_factory=dict)
    # Each rank's file and line, by the better of its sources.
    sources: dict[int, tuple[str, int]] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    # Whether two folders hold different dumps of one rank, so that nothing says which belong together.
    is_mixed: bool = False
    _stack_files: dict[int, str] = field(default_factory=dict)
    _last_empty: int = -1

    @property
    def least_size(self) -> int:
        """What empty files show of the number of ranks, unless a process of unknown rank may be theirs."""
        return 0 if self.names else self._last_empty + 1

    def add_empty(self, name: str) -> None:
        """py-spy prints nothing for a process that has gone."""
        if (said := _NAMED_RANK.findall(name)) and int(said[-1]) < MOST_RANKS:
            self._last_empty = max(self._last_empty, int(said[-1]))

    def add(self, name: str, data: bytes) -> tuple[str, str]:
        """What the file was, and any other text in it."""
        if len(data) > MOST_BYTES:
            raise BadDump(f"It was not read: a dump may have {MOST_BYTES >> 20} MiB.")
        try:
            if _PICKLE.match(data):
                return self._add_trace(name, plain_pickle.load(data))
            if not _JSON.match((text := _text(data))[: 1 << 16]):
                return self._add_stacks(name, *py_spy.in_text(text))
            # Of two dumps in one file, or one with words after it, the first counts.
            decoded = json.JSONDecoder().raw_decode(text.lstrip())[0]
        except (plain_pickle.NotData, flight_recorder.NotADump) as error:
            raise BadDump(f"It was not read: {error}.") from None
        except (json.JSONDecodeError, RecursionError):
            raise BadDump("It was not read: its JSON is cut off or damaged.") from None
        if isinstance(decoded, list):
            return self._add_stacks(name, py_spy.in_json(decoded), "")
        return self._add_trace(name, decoded)

    def _add_trace(self, name: str, decoded: object) -> tuple[str, str]:
        try:
            trace = flight_recorder.read(decoded)
        except flight_recorder.NotADump as error:
            raise BadDump(f"It was not read: {error}.") from None
        file = PurePosixPath(name).name
        said = _NAMED_RANK.findall(file) or _LAST_NUMBER.findall(file) or _NAMED_RANK.findall(name)
        if not said or int(said[-1]) >= MOST_RANKS:
            raise BadDump(
                "Only a flight recorder's file name tells its rank. End it with the rank, as in trace_3."
            )
        known = self.found.get(rank := int(said[-1]), Whereabouts())
        if known.trace and known.trace.calls and known.trace.calls != trace.calls:
            self._check_folders(rank, self.sources[rank][0], name)
            raise BadDump(f"It was not read: {self.sources[rank][0]} is another dump of rank {rank}.")
        self.found[rank], self.sources[rank] = replace(known, trace=trace), (name, 1)
        return "flight recorder", ""

    def _add_stacks(self, name: str, dumps: list[py_spy.Dump], rest: str) -> tuple[str, str]:
        if not dumps:
            raise BadDump("It was not read: it holds no flight recorder, and no stack from py-spy.")
        said = _NAMED_RANK.findall(name) if len(dumps) == 1 else []
        for dump in dumps:
            rank = int(said[-1]) if said else dump.rank
            if rank is None or rank >= MOST_RANKS:
                rank = -1 - len(self.names)
                self.names[rank] = f"process {dump.pid} in {name}" if dump.pid else f"the process in {name}"
            known = self.found.get(rank, Whereabouts())
            if known.stack and known.stack != dump.stack:
                self._check_folders(rank, self._stack_files[rank], name)
            self.found[rank], self._stack_files[rank] = replace(known, stack=dump.stack), name
            self.sources.setdefault(rank, (name, dump.line))
        return "py-spy dump", rest

    def _check_folders(self, rank: int, first: str, second: str) -> None:
        if PurePosixPath(first).parent != PurePosixPath(second).parent:
            self.is_mixed = True
            raise BadDump(
                f"The ranks were not compared: {first} is another dump of rank {rank}. Give one run's dumps"
                " at a time, each named for its global rank."
            )


def _text(data: bytes) -> str:
    if data.isascii() and b"\0" not in data and b"\r" not in data:
        return data.decode()
    if len(data) > 1 << 19 and b"\0" not in data:
        # The decoder cuts very long lines, and a JSON dump is one.
        return data.decode("utf-8-sig", errors="replace")
    return "\n".join(page.text for page in Decoder().pages(io.BytesIO(data)))
