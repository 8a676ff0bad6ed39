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


def reddest_percent(found: Stragglers) -> float:
    return max([20, *(120 * each.excess for each in found.comparison.stragglers)])


def heat_map(found: Stragglers) -> Figure | None:
    """Bars with no scale: Plotly's heat map and colour bar set inline styles, which the pages forbid."""
    table, nodes = found.comparison, {place.rank: place.node for place in found.places}
    cells = [
        (row, column, z) for row, values in enumerate(table.excess_percent) for column, z in enumerate(values)
    ]
    if not cells:
        return None
    heat = {
        "type": "bar",
        "orientation": "h",
        "base": [column - 0.47 for _, column, _ in cells],
        "x": [0.94] * len(cells),
        "y": [row for row, _, _ in cells],
        "marker": {
            "color": [z for _, _, z in cells],
            "cmin": 0,
            "cmax": reddest_percent(found),
            "colorscale": [[0, "--hover"], [0.4, "--warning"], [1, "--critical"]],
            "showscale": False,
            "line": {"width": 0},
        },
        "hovertext": [
            f"Rank {table.rows[row]} on {figures.text(nodes.get(table.rows[row], ''))}<br>Step"
            f" {table.steps[column]:,}: {z:+.1f}%"
            for row, column, z in cells
        ],
        "hoverinfo": "text",
    }
    slow, every = [table.rows.index(each.rank) for each in table.stragglers[:1]], max(len(table.rows) // 8, 1)
    ticks = [
        *(row for row in range(0, len(table.rows), every) if all(2 * abs(row - s) > every for s in slow)),
        *slow,
    ]
    steps = range(1, len(table.steps), max(len(table.steps) // 4, 1))
    return figures.figure(
        [heat],
        figures.axis(
            "Step",
            tickvals=list(steps),
            ticktext=[f"{table.steps[i]:,}" for i in steps],
            range=[-0.5, len(table.steps) - 0.5],
            showgrid=False,
        ),
        figures.axis(
            "Rank",
            tickvals=ticks,
            ticktext=[str(table.rows[i]) for i in ticks],
            autorange="reversed",
            showgrid=False,
        ),
        barmode="overlay",
        bargap=0.1,
    )
