"""The charts and tables of `answers.cooling`."""

from django.urls import reverse

from apps.core import figures
from apps.core.figures import Figure
from apps.core.formats import duration
from apps.reliability import racks
from apps.reliability.answers.cooling import MOST_LINES, Cooling, CoolingControls, Rack, Reading, run
from apps.reliability.studies import tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table


def charts(result: Cooling) -> dict[str, Figure]:
    if not result.readings:
        return {}
    lines = []
    for number, row in enumerate(result.racks[:MOST_LINES]):
        own = [each for each in result.readings if each.rack == row.rack]
        colour = "critical" if row.is_heating else f"series-{(1, 2, 5, 6, 7, 8)[number]}"
        lines.append(
            figures.line(
                row.rack, [figures.milliseconds(e.at) for e in own], [e.celsius for e in own], colour, "°C"
            )
            | {"mode": "lines"}
        )
    limit = result.racks[0].limit_celsius or racks.USUAL_LIMIT_CELSIUS
    rules = [
        figures.rule(
            "y", limit, "GPUs slow down" if result.racks[0].limit_celsius else "Assumed limit", "critical"
        )
    ]
    return {
        "readings": figures.figure(
            lines,
            figures.time_axis(),
            figures.axis(ticksuffix=" °C", autorangeoptions={"include": limit + 5}),
            showlegend=True,
            shapes=rules,
        )
    }


def _state(row: Rack) -> Cell:
    if not row.is_heating:
        return Cell("No readings", tone="unknown") if row.celsius is None else Cell(note="No rack-wide rise")
    href = reverse("incidents:detail", args=[row.incident_id]) if row.incident_id else ""
    left = row.seconds_to_limit
    return Cell(
        "Heating up", "" if left is None else f"{duration(left, units=1)} to the limit", href, "critical"
    )


STUDY = Study(
    "cooling",
    "Cooling",
    "Whether a whole rack is getting hotter with no more work, and how soon it would reach its limit at that"
    " pace.",
    "It reads GPUs, not coolant or air, and it protects nothing: that must be automatic.",
    CoolingControls,
    Cooling,
    run,
    charts,
    [
        Table(
            "racks",
            "Racks now",
            Rack,
            [
                tables.text("Rack", "rack"),
                tables.figure("Nodes", "nodes"),
                tables.figure("Median GPU", "celsius", "{:.0f} °C".format),
                tables.figure("GPUs draw about", "gpu_kw", "{:,.0f} kW".format),
                Column("State", _state),
            ],
            "No watched node has a rack label. GPUFLEET_RACK_LABELS names the labels that are read.",
        ),
        Table(
            "readings",
            "The hottest racks, over 30 minutes",
            Reading,
            [
                tables.text("Rack", "rack"),
                tables.moment("At", "at"),
                tables.figure("Median GPU", "celsius", "{:.0f} °C".format),
            ],
        ),
    ],
)
