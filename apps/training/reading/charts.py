"""The job pages' charts."""

from itertools import groupby

from apps.core import figures
from apps.core.figures import Figure, milliseconds
from apps.core.formats import duration
from apps.training.reading.findings import Stragglers
from apps.training.reading.overview import Overview
from gpufleet.analysis.training.goodput import Category

# static/css/jobs.css gives the table's keys the same.
COLOURS = {
    Category.USEFUL: "ok",
    Category.AT_RISK: "series-2",
    Category.DISCARDED: "critical",
    Category.SAVE: "series-1",
    Category.PAUSE: "series-7",
    Category.QUEUE: "series-8",
    Category.STARTUP: "series-6",
    Category.DETECTION: "warning",
    Category.REPLACEMENT: "series-3",
    Category.RESTORE: "series-4",
    Category.UNATTRIBUTED: "line-strong",
}


def timeline(job: Overview) -> Figure | None:
    slices = job.goodput.slices
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": [milliseconds(each.start) for each in slices],
        "x": [1000 * each.seconds for each in slices],
        "y": [0] * len(slices),
        "marker": {"color": [f"--{COLOURS[each.category]}" for each in slices], "line": {"width": 0}},
        "hovertext": [
            f"{s.category.label}: {duration(s.seconds)}, {s.gpu_hours:,.1f} GPU-hours" for s in slices
        ],
        "hoverinfo": "text",
    }
    if not slices:
        return None
    span = [milliseconds(slices[0].start), milliseconds(slices[-1].end)]
    return figures.figure(
        [bars], figures.time_axis(range=span), {"visible": False}, barmode="overlay", bargap=0.1
    )


def step_times(job: Overview) -> Figure | None:
    runs = [list(points) for _, points in groupby(job.step_times, lambda point: point.run)]
    lines = [
        figures.line(
            "Step time", [milliseconds(p.at) for p in run], [p.seconds for p in run], "series-1", "s"
        )
        for run in runs
    ]
    ends = [a.ended_at for a in job.attempts if runs and a.ended_at and a.ended_at >= runs[0][0].at]
    rules = [figures.rule("x", milliseconds(at), colour="critical") for at in ends[:50]]
    seconds = figures.axis("Seconds", rangemode="tozero")
    return figures.figure(lines, figures.time_axis(), seconds, shapes=rules) if lines else None


def heat_map(found: Stragglers) -> Figure | None:
    table, nodes = found.comparison, {place.rank: place.node for place in found.places}
    if not table.rows:
        return None
    ranks, slow = [str(rank) for rank in table.rows], [str(each.rank) for each in table.stragglers]
    heat = {
        "type": "heatmap",
        "x": [str(step) for step in table.steps],
        "y": ranks,
        "z": table.excess_percent,
        "text": [[figures.text(nodes.get(rank, ""))] * len(table.steps) for rank in table.rows],
        "zmin": 0,
        "zmax": max(20, *(150 * each.excess for each in table.stragglers), 0),
        "colorscale": [[0, "--hover"], [0.25, "--warning"], [1, "--critical"]],
        "colorbar": {"ticksuffix": "%", "thickness": 10, "outlinewidth": 0},
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "Rank %{y} on %{text}<br>Step %{x}: %{z:+.1f}% against its peers<extra></extra>",
    }
    every = max(len(ranks) // 8, 1)
    near = {
        ranks[i] for s in slow if s in ranks for i in range(len(ranks)) if abs(i - ranks.index(s)) < every / 2
    }
    ticks = [*(rank for rank in ranks[::every] if rank not in near), *slow[:1]]
    rows = figures.axis("Rank", type="category", autorange="reversed", tickvals=ticks, showgrid=False)
    return figures.figure([heat], figures.axis("Step", type="category", nticks=6, showgrid=False), rows)
