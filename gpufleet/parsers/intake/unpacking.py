"""Opening compressed files and archives, known by their first bytes, within limits."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

MOST_LAYERS = 4
MOST_MEMBERS = 20_000
# What a look at the start of a file gives.
_HEAD_BYTES = 1 << 14
_READ_BYTES = 1 << 16
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_COMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}


class BadFile(ValueError):
    """A file cannot be read at all. The message names it and says why."""


@dataclass(frozen=True)
class Limits:
    """For all the files together. None: no limit."""

    packed_bytes: int | None = None
    unpacked_bytes: int | None = None


class Unpacker:
    """Counts what all its files add up to. `damaged` gives, by name, why a file ended early."""

    def __init__(self, limits: Limits) -> None:
        self.damaged: dict[str, str] = {}
        # The names of files to leave unopened.
        self.passed_over: set[str] = set()
        self._limits = limits
        self._bytes: Counter[int | str] = Counter()
        self._members = 0

    def members(self, name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
        """Each plain file inside, or the file itself. One must be read before the next is asked for."""

        def read(size: int) -> bytes:
            try:
                data = stream.read(size)
            except OSError as error:
                raise BadFile(f"{name} cannot be read: {error.strerror or error}.") from None
            self._bytes["packed"] += len(data)
            limit = self._limits.packed_bytes
            if limit is not None and self._bytes["packed"] > limit:
                raise BadFile(f"{name} is too large: the files may add up to {_size(limit)}.")
            return data

        return self._opened(name, read, 0)

    def _opened(self, name: str, read: Callable[[int], bytes], depth: int) -> Iterator[tuple[str, IO[bytes]]]:
        if name in self.passed_over:
            return
        head = b""
        while len(head) < _HEAD_BYTES and (more := read(_HEAD_BYTES - len(head))):
            head += more
        compressor = next((opener for magic, opener in _COMPRESSORS.items() if head.startswith(magic)), None)
        is_zip, is_tar = head.startswith(b"PK\x03\x04"), head[257:263] in (b"ustar\0", b"ustar ")
        is_plain = not (compressor or is_zip or is_tar)
        # An archive's own bytes count too, or its padding and headers could be without end.
        count = partial(self._count, name, "plain" if is_plain else depth)
        stream = io.BufferedReader(_Stream(head, read, count), _READ_BYTES)
        if is_plain:
            yield name, stream
            return
        if depth == MOST_LAYERS:
            raise BadFile(f"{name} is packed more than {MOST_LAYERS} layers deep. Unpack it first.")
        try:
            inside = [(name, compressor(stream))] if compressor else (_zipped if is_zip else _tarred)(stream)
            for inner, packed in inside:
                label = name if compressor else self._member(name, inner)
                if packed is None:
                    self.damaged[label] = "It is encrypted, or packed in a way that gpufleet cannot open."
                else:
                    yield from self._opened(label, partial(self._salvage, label, packed), depth + 1)
        except (*_DAMAGE, NotImplementedError, UnicodeDecodeError):
            self._note_damage(name)

    def _salvage(self, name: str, packed: io.BufferedIOBase, size: int) -> bytes:
        # `read` would throw away what it had unpacked before it met the damage.
        try:
            return b"" if name in self.damaged else packed.read1(size)
        except _DAMAGE:
            self._note_damage(name)
            return b""

    def _note_damage(self, name: str) -> None:
        self.damaged[name] = "It is cut off or damaged, so only what comes before the break was read."

    def _member(self, archive: str, name: str) -> str:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise BadFile(f"{archive} holds too many files: the limit is {MOST_MEMBERS:,}.")
        return f"{archive}/{name.removeprefix('./')[-200:]}".encode(errors="replace").decode()

    def _count(self, name: str, layer: int | str, size: int) -> None:
        self._bytes[layer] += size
        limit = self._limits.unpacked_bytes
        if limit is not None and self._bytes[layer] > limit:
            raise BadFile(f"{name} is too large: unpacked, the files may add up to {_size(limit)}.")


class _Stream(io.RawIOBase):
    """A stream whose head has been looked at, and that reports how much is read from it."""

    def __init__(self, head: bytes, read: Callable[[int], bytes], count: Callable[[int], None]) -> None:
        self._head, self._read, self._count = head, read, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), _READ_BYTES)
        data, self._head = self._head[:size] or self._read(size), self._head[size:]
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)


def _tarred(stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile():
                yield member.name, archive.extractfile(member)


def _zipped(stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    # A zip file's index is at its end.
    with tempfile.SpooledTemporaryFile(max_size=1 << 24) as copy:
        shutil.copyfileobj(stream, copy)
        with zipfile.ZipFile(copy) as archive:
            for member in archive.infolist():
                if member.is_dir() or member.filename.startswith("__MACOSX/"):
                    continue
                # The other methods unpack without a bound on memory.
                known = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                yield member.filename, archive.open(member) if known and not member.flag_bits & 1 else None


def _size(count: int) -> str:
    units = {"MB": 10**6, "MiB": 1 << 20}
    return next((f"{count // n} {unit}" for unit, n in units.items() if not count % n), f"{count:,} bytes")
