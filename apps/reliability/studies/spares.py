"""The charts and tables of `answers.spares`."""

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.spares import BackTest, Place, Point, SpareControls, Spares, run
from apps.reliability.studies import tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Table


def charts(result: Spares) -> dict[str, Figure]:
    if not result.timeline:
        return {}
    times, counts = zip(
        *((figures.milliseconds(each.at), each.most_down) for each in result.timeline), strict=True
    )
    line = figures.line("Nodes down", times, counts, "series-1", "down", shape="hv") | {"fill": "tozeroy"}
    pools = {result.back_tests[0].spares: "Model", result.observed or 0: "Needed"}
    rules = [
        figures.rule("y", size, f"{name}: {size}", "critical" if name == "Needed" else "muted")
        for size, name in pools.items()
    ]
    return {
        "timeline": figures.figure(
            [line], figures.time_axis(), figures.axis("Nodes down at once", rangemode="tozero"), shapes=rules
        )
    }


STUDY = Study(
    "spares",
    "Spares",
    "How many spare nodes keep the fleet at full strength, by a model and by replaying the record.",
    "It assumes no queue for repairs, and cannot foresee a failure larger than any on record.",
    SpareControls,
    Spares,
    run,
    charts,
    [
        Table(
            "back_tests",
            "Each pool, tried against the record",
            BackTest,
            [
                tables.text("Sized by", "basis"),
                tables.figure("Spares", "spares"),
                tables.share("Time short, promised", "predicted_short"),
                tables.share("Time short, really", "observed_short"),
            ],
        ),
        Table(
            "places",
            "Where the spares are now",
            Place,
            [
                tables.text("Rack", "rack"),
                tables.text("Model", "model"),
                tables.figure("Nodes", "nodes"),
                tables.figure("Ready", "ready"),
                tables.figure("Down or in repair", "in_repair"),
            ],
            "No node of this cluster is being watched.",
        ),
        Table(
            "timeline",
            "Nodes down at once",
            Point,
            [tables.moment("From", "at"), tables.figure("Most down", "most_down")],
        ),
    ],
)
