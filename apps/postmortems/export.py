"""A review as one Markdown file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from markdown_it import MarkdownIt

from apps.core.formats import duration
from apps.core.markdown import escape
from apps.postmortems import selectors
from apps.postmortems.facts import Facts
from apps.postmortems.models import SECTIONS, Review

_ANY_READER = MarkdownIt("commonmark").enable("table")


def download(name: str, text: str) -> HttpResponse:
    response = HttpResponse(text, content_type="text/markdown; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.md") or ""
    return response


def markdown(review: Review) -> str:
    return "\n\n".join(_blocks(review, selectors.facts(review))) + "\n"


def _blocks(review: Review, facts: Facts) -> Iterator[str]:
    yield f"# {escape(review)}: {escape(review.title)}"
    yield "\n".join(f"- **{name}:** {escape(value)}" for name, value in _head(review, facts))
    for name, label in SECTIONS.items():
        yield f"## {label}"
        yield _contained(getattr(review, name)) or "Nothing is written here."
    if facts.stages:
        yield "## Where the time went"
        rows = [(s.stage.label, duration(s.seconds), f"{s.gpu_hours:,.1f}") for s in facts.stages]
        total = ("Total", duration(facts.seconds), f"{facts.gpu_hours:,.1f}")
        yield _table(("Stage", "Time", "GPU-hours lost"), [*rows, total])
        yield "## Milestones"
        yield _table(
            ("Milestone", "When", "Check", "Note"),
            (
                (m.milestone.label, _utc(m.at), _check(m.problem, m.is_corrected, m.recorded_at), m.note)
                for m in facts.milestones
            ),
        )
    yield "## Corrective actions"
    yield _table(
        ("Action", "Owner", "Team", "Due", "Effort", "Test", "State", "Evidence"),
        (
            (
                a.title,
                a.owner,
                a.team or "",
                a.due_on,
                f"{a.effort_hours:g} h",
                a.test,
                a.standing,
                a.evidence,
            )
            for a in selectors.actions().filter(review=review)
        ),
    )
    yield "## Timeline"
    yield _table(
        ("When", "What", "Notes"),
        ((_utc(line.at), line.text, "; ".join(line.notes)) for line in facts.timeline),
    )


def _head(review: Review, facts: Facts) -> Iterator[tuple[str, object]]:
    yield "State", f"{review.get_state_display()}, version {review.version}"
    if review.signed_by:
        yield "Signed off", f"{_utc(review.signed_at)} by {review.signed_by}"
    yield "Owner", f"{review.owner or 'Nobody'}, due by {review.due_on}"
    yield "Why it was called", " ".join(review.reasons)
    if not review.incident_id:
        yield "Plan", f"{review.plan_id} in cluster {review.cluster}"
        return
    yield "Incident", f"{review.incident_id} in cluster {review.cluster}, severity {facts.severity}"
    yield "Cause", f"{facts.cause_name} ({facts.certainty})"
    recovery, typed = facts.recovery_seconds, review.discarded_gpu_hours
    discarded = facts.discarded_gpu_hours if typed is None else typed
    yield "Recovery time", "Still open" if recovery is None else duration(recovery)
    yield "GPU-hours lost", f"{facts.gpu_hours:,.1f}"
    yield "Cost", "Unknown" if facts.cost is None else f"{facts.cost:,.0f} {facts.currency}"
    yield (
        "Discarded progress, apart from those",
        "Unknown" if discarded is None else f"{discarded:,.1f} GPU-hours",
    )


def _contained(text: str) -> str:
    """People's Markdown, for a reader that may allow the HTML and images which our pages do not.

    Text with either, or with an unclosed fence that would swallow the rest, goes in a fence as it is.
    """
    tokens = _ANY_READER.parse(f"{text}\n\n---")
    kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
    if tokens[-1].type == "hr" and not kinds & {"html_block", "html_inline", "image"}:
        return text
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def _check(problem: str, is_corrected: bool, recorded_at: datetime | None) -> str:
    return f"{problem} Corrected from: {_utc(recorded_at)}." if is_corrected else problem


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [[escape(cell) for cell in row] for row in rows]
    whole = [header, ["---"] * len(header), *lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in whole) if lines else "None."


def _utc(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if moment else "unknown"
