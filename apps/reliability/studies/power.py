"""The charts and tables of `answers.power`."""

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.power import MOST_BARS, REASONS, Power, PowerControls, Throttled, run
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table
from gpufleet.analysis.fleet.power import Point


def charts(result: Power) -> dict[str, Figure]:
    found = {}
    if shown := result.throttled[:MOST_BARS]:
        names = [row.name for row in shown]
        bars = [
            figures.bars(reason.label, names, hours, reason.colour, "GPU-hours", across=True)
            for name, reason in REASONS.items()
            if any(hours := [getattr(row, f"{name}_hours") for row in shown])
        ]
        found["throttled"] = figures.figure(
            bars,
            figures.axis("GPU-hours"),
            base.names_axis(autorange="reversed"),
            barmode="stack",
            showlegend=True,
            bargap=0.35,
        )
    if len(result.curve) > 1:
        limits = [point.limit_watts for point in result.curve]
        lines = [
            figures.line(
                "By the slowest rank", limits, [100 * p.throughput for p in result.curve], "series-1", "%"
            ),
            figures.line(
                "What the median rank promises",
                limits,
                [p.throughput_by_median and 100 * p.throughput_by_median for p in result.curve],
                "series-8",
                "%",
                dash="dot",
            ),
        ]
        is_near = result.watts_for_a_gpu and 0.5 * limits[-1] < result.watts_for_a_gpu < 1.5 * limits[0]
        rules = [figures.rule("x", result.watts_for_a_gpu or 0, "Budget", "critical")] * bool(is_near)
        found["curve"] = figures.figure(
            lines,
            figures.axis("Power limit", ticksuffix=" W"),
            figures.axis("Throughput", ticksuffix="%"),
            showlegend=True,
            shapes=rules,
        )
    return found


def _hours(label: str, field: str) -> Column:
    def cell(row: Throttled) -> Cell:
        hours = getattr(row, field)
        return (
            Cell(tables.hours(hours), f"{min(hours / row.watched_hours, 1):.1%}")
            if hours and row.watched_hours
            else Cell(note="None")
        )

    return Column(label, cell, is_number=True)


STUDY = Study(
    "power",
    "Power",
    "GPU time spent slowed down, by reason, and the throughput that runs really had at each power limit.",
    "A limit is not a measured draw, and nothing is known between the limits that were tried.",
    PowerControls,
    Power,
    run,
    charts,
    [
        Table(
            "throttled",
            "GPU time spent slowed down",
            Throttled,
            [
                Column("Where", lambda row: Cell(row.name, href=row.url, is_node=not row.url)),
                *(_hours(reason.label, f"{name}_hours") for name, reason in REASONS.items()),
            ],
            "No slowdown is on record for this period. Only a watched cluster's exporters can show one.",
        ),
        Table(
            "curve",
            "Throughput against the power limit",
            Point,
            [
                tables.figure("Limit", "limit_watts", "{:.0f} W".format),
                tables.figure("Runs", "runs"),
                tables.figure("Slowest rank", "slowest_rank_seconds", "{:.3g} s".format),
                tables.figure("Median rank", "median_rank_seconds", "{:.3g} s".format),
                tables.share("Throughput", "throughput"),
                tables.share("By the median", "throughput_by_median"),
            ],
            "Run one job that reports its progress at two or more limits, for ten minutes each. The exporter"
            " must give DCGM_FI_DEV_ENFORCED_POWER_LIMIT.",
        ),
    ],
)
