"""The charts and tables of `answers.report`."""

from django.urls import reverse

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.interruptions import LlamaCause
from apps.reliability.answers.report import Estimate, OutageRow, Report, ReportControls, SwapRow, run
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table
from gpufleet.analysis.fleet import outages
from gpufleet.analysis.fleet.outages import Cause, Offender, Period, Spread
from gpufleet.domain.history import Part


def charts(report: Report) -> dict[str, Figure]:
    if not report.outages:
        return {}
    periods = [
        each for each in report.periods if each.node_days >= 0.1 * report.node_days / len(report.periods)
    ]
    starts = [figures.milliseconds(each.start) for each in periods]
    over_time = base.rate_bars(
        "Outages per 1,000 node-days", starts, [p.rate_per_1000_node_days for p in periods], "series-1"
    )
    labels = [f"{each.at_least}+" for each in report.spread]
    spread = [
        figures.bars("Seen", labels, [each.nodes for each in report.spread], "series-1", "nodes"),
        figures.bars("By chance", labels, [each.by_chance for each in report.spread], "line-strong", "nodes"),
    ]
    return {
        "periods": figures.figure(
            [over_time], figures.time_axis(), figures.axis("Per 1,000 node-days", rangemode="tozero")
        ),
        "spread": figures.figure(
            spread, base.names_axis(title="Outages on one node"), figures.axis("Nodes"), showlegend=True
        ),
    }


def _cause(row: OutageRow) -> Cell:
    href = reverse("incidents:detail", args=[row.incident_id]) if row.incident_id else ""
    return Cell(row.cause or outages.UNKNOWN_CAUSE, href=href)


def _offence(row: Offender) -> Cell:
    return Cell("Beyond chance", tone="warning") if row.beyond_chance else Cell(note="Could be chance")


_NODE = tables.text("Node", "node", is_node=True)
_RATE = tables.figure("Per 1,000 node-days", "rate_per_1000_node_days")
STUDY = Study(
    "report",
    "Rates",
    "How often jobs were interrupted, nodes went down and GPUs were replaced, each over its own exposure.",
    "It does not predict a card's lifetime, and the three rates cannot stand in for one another.",
    ReportControls,
    Report,
    run,
    charts,
    [
        Table(
            "estimates",
            "Time between interruptions",
            Estimate,
            [
                tables.text("Basis", "basis"),
                tables.figure("Events", "events"),
                tables.figure("Time between", "hours_between", tables.hours),
                tables.share("Time kept", "share_kept", "Under half, or unknown"),
            ],
        ),
        Table(
            "periods",
            "Outages over time",
            Period,
            [
                Column("From", lambda row: Cell(f"{row.start:%Y-%m-%d}")),
                tables.figure("Outages", "outages"),
                tables.figure("Node-days", "node_days"),
                _RATE,
            ],
        ),
        Table(
            "causes",
            "Causes of outages",
            Cause,
            [
                tables.text("Cause", "cause"),
                tables.figure("Outages", "outages"),
                tables.share("Share", "share"),
                _RATE,
                tables.figure("Node-days down", "node_days_down"),
                tables.figure("Median repair", "median_repair_days", tables.days),
            ],
        ),
        Table(
            "llama_causes",
            "What interrupted Llama 3",
            LlamaCause,
            [
                tables.text("Cause", "cause"),
                tables.figure("Interruptions", "interruptions"),
                tables.share("Share", "share"),
            ],
        ),
        Table(
            "spread",
            "Repeats against chance",
            Spread,
            [
                tables.figure("Outages, at least", "at_least"),
                tables.figure("Nodes", "nodes"),
                tables.figure("By chance", "by_chance"),
            ],
        ),
        Table(
            "offenders",
            "Repeat offenders",
            Offender,
            [
                _NODE,
                tables.figure("Outages", "outages"),
                tables.figure("Expected", "expected"),
                Column("In a fleet this size", _offence),
            ],
            "No node went down twice.",
        ),
        Table(
            "every_outage",
            "Outages",
            OutageRow,
            [
                _NODE,
                tables.moment("Began", "began_at"),
                tables.figure("Lasted", "days", tables.days, "No end recorded"),
                Column("Cause", _cause),
            ],
        ),
        Table(
            "every_replacement",
            "Replacements",
            SwapRow,
            [
                _NODE,
                tables.moment("When", "at"),
                Column(
                    "Part",
                    lambda row: Cell("GPU" if row.part is Part.GPU else row.part.capitalize(), row.serial),
                ),
                tables.text("Known from", "source"),
            ],
        ),
    ],
)
