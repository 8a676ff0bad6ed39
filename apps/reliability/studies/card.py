"""The charts and tables of `answers.card`."""

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.card import Card, CardControls, Day, Happening, run
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table


def charts(card: Card) -> dict[str, Figure]:
    if not any(each.corrected_errors for each in card.corrected):
        return {}
    bars = figures.bars(
        "Corrected errors",
        [f"{d.day:%d %b}" for d in card.corrected],
        [d.corrected_errors for d in card.corrected],
        "series-1",
    )
    return {"corrected": figures.figure([bars], base.names_axis(nticks=6), figures.axis(rangemode="tozero"))}


def _outcome(row: Happening) -> Cell:
    words = {
        "pass": ("Passed", "ok"),
        "fail": ("Failed", "critical"),
        "skip": ("No verdict", "unknown"),
        "open": ("Open", "warning"),
    }
    text, tone = words.get(row.outcome, ("", ""))
    return Cell(text, f"{row.gpu_hours:,.0f} GPU-hours lost" if row.gpu_hours else "", tone=tone)


STUDY = Study(
    "card",
    "Replace or keep",
    "What one card has done, in every node that it has sat in.",
    "It does not replace the vendor's own diagnostic.",
    CardControls,
    Card,
    run,
    charts,
    [
        Table(
            "history",
            "Its faults, tests and nodes",
            Happening,
            [
                Column("What", lambda row: Cell(row.what, href=row.url)),
                tables.text("Node", "node"),
                tables.moment("When", "at"),
                Column("Outcome", _outcome),
            ],
        ),
        Table(
            "corrected",
            "Corrected memory errors",
            Day,
            [
                tables.text("Day", "day"),
                tables.figure("Errors", "corrected_errors"),
                tables.figure("Hours watched", "hours_watched"),
            ],
            "Its exporter does not report corrected errors.",
        ),
    ],
)
