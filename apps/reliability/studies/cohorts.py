"""The charts and tables of `answers.cohorts`."""

from apps.core import figures
from apps.core.figures import Figure
from apps.core.formats import number
from apps.reliability.answers.cohorts import CohortControls, Cohorts, run
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table
from gpufleet.analysis.fleet.cohorts import Cohort
from gpufleet.domain.words import listed

MOST_BARS = 16
_VERDICTS = {
    "higher": Cell("Higher", tone="critical"),
    "one_node": Cell("Due to one node", tone="warning"),
    "lower": Cell("Lower", tone="ok"),
    "no_difference": Cell(note="No difference shown"),
    "too_few": Cell("Too few events", tone="unknown"),
    "alone": Cell(note="Nothing to compare with"),
}


def charts(result: Cohorts) -> dict[str, Figure]:
    # One that has hardly been there has an interval so wide that it would flatten the rest.
    least = 0.05 * sum(each.device_years for each in result.cohorts) / max(len(result.cohorts), 1)
    shown = [each for each in result.cohorts if each.device_years >= least][:MOST_BARS]
    if not any(each.events for each in shown):
        return {}
    colours = ["critical" if each.verdict == "higher" else "series-1" for each in shown]
    rates, names = [each.per_100_device_years for each in shown], [each.name for each in shown]
    bars = base.rate_bars(result.measure.capitalize(), names, rates, colours, across=True)
    across = figures.axis(f"{result.measure.capitalize()} per 100 device-years", rangemode="tozero")
    return {"cohorts": figures.figure([bars], across, base.names_axis(autorange="reversed"), bargap=0.35)}


def _verdict(row: Cohort) -> Cell:
    cell = _VERDICTS[row.verdict]
    return (
        Cell(cell.text, f"Could be {listed(row.confounded_with)}", tone="warning")
        if row.confounded_with
        else cell
    )


def _times(ratio: float) -> str:
    return f"{number(ratio)}×"


def _ratio(row: Cohort) -> Cell:
    cell = tables.figure("", "ratio_to_the_rest", _times, "None").cell(row)
    alike = row.ratio_among_alike
    return cell if alike is None else Cell(cell.text, f"{cell.note}; among alike {_times(alike)}")


STUDY = Study(
    "cohorts",
    "Cohorts",
    "Whether one sort of node fails, or has GPUs replaced, more often than the rest, per device-year.",
    "It does not show a cause: nodes that differ in one way usually differ in others.",
    CohortControls,
    Cohorts,
    run,
    charts,
    [
        Table(
            "cohorts",
            "Each cohort against the rest",
            Cohort,
            [
                tables.text("Cohort", "name"),
                tables.figure("Nodes", "nodes"),
                tables.figure("Device-years", "device_years"),
                tables.figure("Events", "events"),
                tables.figure("Per 100 device-years", "per_100_device_years"),
                Column("Ratio to the rest", _ratio, is_number=True),
                Column("Verdict", _verdict),
            ],
            "No node has a value for this. Label the nodes, or import a list of them.",
        )
    ],
)
