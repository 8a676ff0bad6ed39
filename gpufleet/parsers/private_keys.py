"""Finds PEM private keys in text that may have lost their start or their end, as a log's tail does."""

import re
from collections.abc import Iterable

_BEGIN = r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
_END = r"-----END [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
_FROM_BEGIN = re.compile(rf"{_BEGIN}(?:(?!-----).)*+({_END})?")
_UP_TO_END = re.compile(rf"(?<![A-Za-z0-9+/=\\])[A-Za-z0-9+/=\\]*+{_END}")
_FULL_LINE = re.compile(r"[A-Za-z0-9+/=]{40,}")
_SHORT_LINE = re.compile(r"""(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]++(?=(?:\\n)?["',}\s]{0,8}$)""")


def replace_private_keys(text: str, replacement: str) -> str:
    """Lines keep their number and their prefix, and whatever follows a cut-off key is kept."""
    if "PRIVATE KEY" not in text:
        return text
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if "PRIVATE KEY" not in line:
            continue
        left_open = "" in _FROM_BEGIN.findall(line)
        line, closed = _UP_TO_END.subn(replacement, _FROM_BEGIN.sub(replacement, line))
        lines[index] = _FULL_LINE.sub(replacement, line) if closed else line
        if closed and index:
            lines[index - 1] = _SHORT_LINE.sub(replacement, lines[index - 1])
            _replace_body(lines, range(index - 2, -1, -1), replacement)
        if left_open:
            stop = _replace_body(lines, range(index + 1, len(lines)), replacement)
            # Text that was cut in the middle of a key ends with part of a line.
            if stop is not None and stop >= len(lines) - 2 and not "".join(lines[stop + 1 :]):
                lines[stop] = _replace_remnant(lines[stop], replacement)
    return "\n".join(lines)


def _replace_body(lines: list[str], indexes: Iterable[int], replacement: str) -> int | None:
    """Replace lines of base64 up to the first line that is something else, and return its index."""
    for index in indexes:
        lines[index], found = _FULL_LINE.subn(replacement, lines[index])
        if not found and lines[index].strip():
            return index
    return None


def _replace_remnant(line: str, replacement: str) -> str:
    last = _SHORT_LINE.search(line)
    is_word = not last or last[0].isdigit() or (last[0].isalpha() and last[0][1:].islower())
    return line if is_word else _SHORT_LINE.sub(replacement, line)
