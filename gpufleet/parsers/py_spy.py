"""`py-spy dump`, as text or JSON. Only the main thread's frames are kept: locals can hold secrets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from gpufleet.domain.ranks import Frame

MOST_FRAMES = 40
THREAD = re.compile(
    r'^[\s>]*Thread (?:0x)?[0-9A-Fa-f]+ \((?:idle|active)(?:\+gil)?\)(?:: "([^"\n]*)")?\s*$', re.M
)
_PROCESS = re.compile(r"^[\s>]*Process (\d{1,10}): ")
_FRAME = re.compile(r"^[\s>]*(\S[^()]{0,200}) \(([^()]{1,300}?)(?::(\d{1,9}))?\)\s*$")
_OTHER = re.compile(r"^[\s>]*(?:Python v\d|Parent Process \d|Arguments:|Locals:|$)|^[\s>]{8,}\w+: ")
_RANK = re.compile(r"(?i)(?<!local[-_ ])(?<![a-z])rank[-_ =:]*(\d{1,6})\b")


@dataclass
class Dump:
    pid: str = ""
    # From a heading that someone put above it.
    rank: int | None = None
    line: int = 1
    # By thread name, in the order given.
    threads: list[tuple[str, list[Frame]]] = field(default_factory=list)

    @property
    def stack(self) -> list[Frame]:
        stacks = sorted(self.threads, key=lambda thread: thread[0] != "MainThread")
        return stacks[0][1][:MOST_FRAMES] if stacks else []


def in_text(text: str) -> tuple[list[Dump], str]:
    """The dumps, and the text with their lines left blank."""
    dumps: list[Dump] = []
    rest, heading, is_inside = [], "", False
    for number, line in enumerate(text.split("\n"), 1):
        process, thread = _PROCESS.match(line), THREAD.match(line)
        if process or (thread and not is_inside):
            rank = _RANK.search(heading)
            dumps.append(Dump(process[1] if process else "", int(rank[1]) if rank else None, number))
            heading, is_inside = "", True
        if thread:
            dumps[-1].threads.append((thread[1] or "", []))
        elif is_inside and dumps[-1].threads and (found := _FRAME.match(line)):
            dumps[-1].threads[-1][1].append(_frame(found[1], found[2], found[3] and int(found[3])))
        elif not process and not (is_inside and _OTHER.match(line)):
            heading, is_inside = line[:200] if line.strip() else heading, False
        rest.append("" if is_inside else line)
    return [dump for dump in dumps if dump.stack], "\n".join(rest)


def in_json(threads: Iterable[Any]) -> list[Dump]:
    dumps: dict[str, Dump] = {}
    for thread in threads:
        if isinstance(thread, dict) and isinstance(thread.get("frames"), list):
            pid = str(thread.get("pid"))[:10]
            name = str(thread.get("thread_name") or "")
            dumps.setdefault(pid, Dump(pid)).threads.append((name, list(frames(thread["frames"]))))
    return [dump for dump in dumps.values() if dump.stack]


def frames(given: list[Any]) -> Iterator[Frame]:
    for each in given[:MOST_FRAMES]:
        if isinstance(each, dict):
            yield _frame(str(each.get("name")), str(each.get("filename")), each.get("line"))


def _frame(name: str, path: str, line: Any) -> Frame:
    """Each source shortens paths and qualifies names in its own way, so only their ends are compared."""
    name, file = name.rpartition(".")[2] or name, re.split(r"[/\\]", path)[-1]
    name, file = ("".join(filter(str.isprintable, text))[-80:] for text in (name, file))
    return Frame(name, file, line if type(line) is int and 0 < line < 2**31 else None)
