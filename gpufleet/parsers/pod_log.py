"""Finding the lines that matter in a container's log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gpufleet.domain.signals import LogPattern

MAX_LINE_CHARACTERS = 2000
_SURVIVED = re.compile(r"\b(retrying|falling back|skipping)\b", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")


@dataclass(frozen=True, slots=True)
class LogMatch:
    """The first line that matches a pattern, and how many do."""

    pattern: LogPattern
    line: int
    text: str
    count: int


def readable(log: str) -> str:
    """The log without colour codes, and with each redraw of a progress bar on its own line."""
    return _COLOUR.sub("", log).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def scan(log: str, patterns: Iterable[LogPattern]) -> list[LogMatch]:
    """Line numbers count in `readable(log)`. An error that the job says it got past did not kill it."""
    lines = ["" if _SURVIVED.search(line) else line for line in readable(log).split("\n")]
    matches = []
    for pattern in patterns:
        hits = [(number, hit) for number, line in enumerate(lines, 1) if (hit := pattern.regex.search(line))]
        if hits:
            number, hit = hits[0]
            start = max(0, hit.end() - MAX_LINE_CHARACTERS // 2)
            text = hit.string[start : start + MAX_LINE_CHARACTERS].strip()
            matches.append(LogMatch(pattern, number, text, len(hits)))
    return sorted(matches, key=lambda match: match.line)
