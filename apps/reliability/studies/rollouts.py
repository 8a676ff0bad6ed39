"""The charts and tables of `answers.rollouts`."""

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.rollouts import RolloutControls, Rollouts, Row, run
from apps.reliability.comparing import Member
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table
from gpufleet.analysis import rates

VERDICTS = {
    "pass": Cell("Pass", tone="ok"),
    "regress": Cell("Regress", tone="critical"),
    "inconclusive": Cell("Inconclusive", tone="unknown"),
}


def charts(result: Rollouts) -> dict[str, Figure]:
    if not (result.chosen and result.faults):
        return {}
    names, found = [result.chosen.version, result.chosen.previous], {}
    arms = [
        (result.faults.new_faults, result.faults.new_node_days),
        (result.faults.old_faults, result.faults.old_node_days),
    ]
    if any(count for count, _ in arms) and (
        all(days >= 1 for _, days in arms) or result.faults.verdict == "regress"
    ):
        bars = base.rate_bars(
            "Faults",
            names,
            [rates.poisson(n, days / 1000) for n, days in arms],
            ["series-3", "series-1"],
            across=True,
        )
        found["faults"] = figures.figure(
            [bars], figures.axis("Per 1,000 node-days of work"), base.names_axis(autorange="reversed")
        )
    if timed := [(each, 100 * each.slowdown) for each in result.nodes if each.slowdown is not None]:
        traces = [
            {
                "name": figures.text(name),
                "mode": "markers",
                "x": [value for each, value in timed if each.version == name],
                "y": [figures.text(name) for each, _ in timed if each.version == name],
                "text": [figures.text(each.node) for each, _ in timed if each.version == name],
                "marker": {"color": colour, "size": 10, "opacity": 0.7},
                "hovertemplate": "%{text}: %{x:+.1f}%<extra></extra>",
            }
            for name, colour in zip(names, ("--series-3", "--series-1"), strict=True)
        ]
        across = figures.axis("Each node's compute time, against the old version", ticksuffix="%")
        found["steps"] = figures.figure(traces, across, base.names_axis(range=[1.6, -0.6]))
    return found


STUDY = Study(
    "rollouts",
    "Rollouts",
    "Whether nodes with a new driver, kernel or firmware fail more often, or compute more slowly, than like"
    " nodes with the old.",
    "It does not see a harm that takes weeks to show, or one in work that has not run on both.",
    RolloutControls,
    Rollouts,
    run,
    charts,
    [
        Table(
            "rollouts",
            "Every rollout",
            Row,
            [
                Column(
                    "Version",
                    lambda row: Cell(
                        f"{row.part.capitalize()} {row.version}", f"from {row.previous}", row.url
                    ),
                ),
                tables.moment("First seen", "began_at"),
                tables.figure("Nodes with it", "nodes_with_it"),
                tables.figure("With the old", "nodes_with_previous"),
                Column("Verdict", lambda row: VERDICTS[row.verdict]),
            ],
            "No new driver, kernel or firmware has reached two nodes yet.",
        ),
        Table(
            "nodes",
            "The nodes compared",
            Member,
            [
                tables.text("Node", "node", is_node=True),
                tables.text("Version", "version"),
                tables.figure("Had it for", "days", tables.days),
                tables.share("Busy", "busy_share"),
                tables.figure("Faults", "faults"),
                tables.figure("Compute time", "slowdown", "{:+.1%}".format, "Not timed"),
            ],
        ),
    ],
)
