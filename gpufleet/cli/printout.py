"""A diagnosis for a terminal: the answer, then why, then what to do."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

from gpufleet.domain.diagnosis import CitedSignal, Diagnosis, Domain, Step, Unread
from gpufleet.domain.signals import Role
from gpufleet.triage.dossier import FileReport

_MOST_LINES = 8
_MOST_OF_A_SORT = 2
_MOST_FILES = 10
_MOST_QUOTED = 300


class Printout:
    """Every text is made safe here: a log can hold codes that take over a terminal."""

    def __init__(self, width: int) -> None:
        self._width = width

    def of(self, diagnosis: Diagnosis, files: Sequence[FileReport]) -> str:
        leading = diagnosis.hypotheses[:1]
        supports = {ref for found in leading for ref in found.supports}
        against = {ref for found in leading for ref in found.against} - supports
        quoted = {(unread.source, unread.line) for unread in diagnosis.not_understood}
        weighed = [s for s in diagnosis.signals if not s.apart]
        evidence = [s for s in weighed if s.id in supports or not leading]
        rest = [s for s in weighed if s not in evidence and s.id not in against and s.role is Role.FAILURE]
        shown = {(s.source, s.line) for s in evidence}
        sections = {
            "Evidence" if leading else "Recognised": self._signals(evidence),
            "Against it": self._signals(s for s in weighed if s.id in against),
            "Also found": self._signals(s for s in rest if (s.source, s.line) not in shown | quoted),
            "Set aside": self._signals(s for s in diagnosis.signals if s.apart),
            "Missing": self._list(text for found in leading for text in found.missing),
            "Other candidates": self._list(
                f"{found.name} ({found.domain}, {found.confidence})" for found in diagnosis.hypotheses[1:]
            ),
            "Check next": self._steps(diagnosis.checks),
            "Plan": self._steps(diagnosis.steps),
            "Will not help": self._list(f"{no.fix.rstrip('.')}. {no.reason}" for no in diagnosis.wont_help),
            "Not understood": self._unread(diagnosis.not_understood, shown),
            "Read": self._files(files),
        }
        blocks = [list(self._answer(diagnosis))]
        for heading, content in sections.items():
            if lines := list(content):
                blocks.append([click.style(heading, bold=True), *lines])
        return "\n\n".join("\n".join(block) for block in blocks)

    def _answer(self, diagnosis: Diagnosis) -> Iterator[str]:
        yield self._text(diagnosis.title, bold=True)
        if diagnosis.isolate:
            yield self._text("Isolate the node: YES. Keep new work off it now.", fg="red", bold=True)
        elif diagnosis.blames_node or diagnosis.domain is Domain.UNDETERMINED:
            yield self._text("Isolate the node: not on this evidence. Run the next check.", fg="yellow")
        else:
            yield self._text("Isolate the node: no.", fg="green")
        facts = f"Domain: {diagnosis.domain}   Cause: {diagnosis.cause}   Confidence: {diagnosis.confidence}"
        yield self._text(facts, dim=True)
        for paragraph in (diagnosis.summary, diagnosis.explanation):
            yield f"\n{self._text(paragraph)}"

    def _signals(self, signals: Iterable[CitedSignal]) -> Iterator[str]:
        # What went wrong comes before what is harmless, and that before mere facts.
        by_line: dict[object, CitedSignal] = {}
        for signal in sorted(signals, key=lambda signal: list(Role).index(signal.role)):
            by_line.setdefault((signal.source, signal.line, signal.code), signal)
        sorts: Counter[object] = Counter()
        shown: list[CitedSignal] = []
        for signal in by_line.values():
            sorts[signal.kind, signal.code] += 1
            allowed = _MOST_OF_A_SORT if signal.role.is_trouble else 1
            if sorts[signal.kind, signal.code] <= allowed and len(shown) < _MOST_LINES:
                shown.append(signal)
        for signal in shown:
            times = f" ({signal.count:,} times)" if signal.count > 1 else ""
            meaning = signal.meaning or signal.kind.replace("_", " ").capitalize()
            yield self._text(f"{_place(signal.source, signal.line)}  {meaning}{times}. {signal.apart}", "  ")
            yield self._quote(signal.text)
        if more := len(by_line) - len(shown):
            yield self._text(f"And {more} more, which --format json lists.", "  ", dim=True)

    def _steps(self, steps: Sequence[Step]) -> Iterator[str]:
        for number, step in enumerate(steps, 1):
            yield self._text(step.text, f"  {number}. ")
            # Never wrapped, so that it can be copied.
            yield from (f"       {click.style(safe(line), fg='cyan')}" for line in step.command.splitlines())

    def _unread(self, gaps: Sequence[Unread], shown: set[tuple[str, int | None]]) -> Iterator[str]:
        for gap in gaps[: 2 * _MOST_FILES]:
            extent = f" ({gap.lines:,} lines)" if gap.lines > 1 else ""
            yield self._text(f"{_place(gap.source, gap.line)}  {gap.reason}{extent}", "  ")
            if gap.text and (gap.source, gap.line) not in shown:
                yield self._quote(gap.text)
        if len(gaps) > 2 * _MOST_FILES:
            yield self._text(f"And {len(gaps) - 2 * _MOST_FILES} more.", "  ", dim=True)

    def _files(self, files: Sequence[FileReport]) -> Iterator[str]:
        for file in files[:_MOST_FILES]:
            length = [] if file.lines is None else [f"{file.lines:,} line{'s' * (file.lines != 1)}"]
            about = [*length, *file.formats] or ["not read"]
            yield self._text(f"{file.name}  {', '.join(about)}", "  ")
        if len(files) > _MOST_FILES:
            yield self._text(f"And {len(files) - _MOST_FILES:,} more.", "  ", dim=True)

    def _list(self, texts: Iterable[str]) -> Iterator[str]:
        return (self._text(text, "  - ") for text in texts)

    def _quote(self, text: str) -> str:
        cut = text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."
        return self._text(cut, "    | ", "    | ", dim=True)

    def _text(self, text: str, first: str = "", rest: str = "", **style: Any) -> str:
        wrapped = textwrap.fill(
            safe(text),
            self._width,
            initial_indent=first,
            subsequent_indent=rest or " " * len(first),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return click.style(wrapped, **style) if style else wrapped


def safe(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def _place(source: str, line: int | None) -> str:
    return f"{source}:{line}" if line else source
