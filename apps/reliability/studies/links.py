"""The charts and tables of `answers.links`."""

from django.urls import reverse

from apps.core import figures
from apps.core.figures import Figure
from apps.core.formats import brief, number
from apps.reliability.answers.links import MOST_BARS, PETABIT, LinkControls, Links, Row, Total, run
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table
from gpufleet.analysis.fleet.links import Advice
from gpufleet.domain.words import counted

ADVICE = {
    Advice.RECOVER_NOW: ("Recover now", "critical"),
    Advice.MAINTAIN: ("Maintain", "warning"),
    Advice.WATCH: ("Watch", "info"),
}


def charts(result: Links) -> dict[str, Figure]:
    if not (shown := [row for row in result.links if row.errors and row.errors_per_bit][:MOST_BARS]):
        return {}
    rates_ = [row.errors_per_bit and row.errors_per_bit.times(PETABIT) for row in shown]
    names = [f"{row.node} {row.link}, {row.family}" for row in shown]
    dots = base.rate_bars(
        "Errors per petabit", names, rates_, [ADVICE[row.advice][1] for row in shown], across=True
    )
    dots |= {"type": "scatter", "mode": "markers", "marker": dots["marker"] | {"size": 10}}
    across = figures.axis("Errors per petabit delivered", type="log", dtick=1)
    rules = [figures.rule("x", result.assumed.limit, "Limit", "critical")]
    return {
        "links": figures.figure([dots], across, base.names_axis(range=[len(shown) - 0.4, -0.8]), shapes=rules)
    }


def _per_petabit(per_bit: float) -> str:
    return number(per_bit * PETABIT)


def _errors(row: Row) -> Cell:
    if row.effective_ber:
        return Cell(number(row.effective_ber), "effective bit error rate")
    return Cell(
        f"{'At least ' * row.is_saturated}{row.errors:,}",
        row.unit + f", through {counted(row.counter_resets, 'reset')}" * bool(row.counter_resets),
    )


def _job(row: Row) -> Cell:
    if not (row.job_id and row.communication_seconds):
        return Cell(note="No job reports it")
    href = reverse("training:job", args=[row.job_id])
    return Cell(
        f"{brief(row.communication_seconds)} a step",
        f"{row.job}, at best {brief(row.best_communication_seconds or 0)}",
        href,
    )


def _rate(row: Total) -> Cell:
    if row.below_per_bit:
        return Cell(f"Below {_per_petabit(row.below_per_bit)}")
    return tables.figure("", "errors_per_bit", _per_petabit).cell(row)


STUDY = Study(
    "links",
    "Links",
    "Errors on each GPU's NVLink and PCIe links and on each InfiniBand port, for the data that they"
    " delivered.",
    "This is not the physical bit error rate, and congestion is not counted as an error.",
    LinkControls,
    Links,
    run,
    charts,
    [
        Table(
            "links",
            "Links with errors",
            Row,
            [
                Column("Link", lambda row: Cell(row.node, f"{row.link}, {row.family}", is_node=True)),
                Column("Errors", _errors, is_number=True),
                tables.figure("Errors per petabit", "errors_per_bit", _per_petabit, "No traffic seen"),
                tables.figure("Times lost", "recoveries"),
                Column("Job's communication", _job),
                Column(
                    "Advice", lambda row: Cell(ADVICE[row.advice][0], row.reason, tone=ADVICE[row.advice][1])
                ),
            ],
            "No watched link had an error in this period.",
        ),
        Table(
            "totals",
            "All links",
            Total,
            [
                tables.text("Kind", "family"),
                tables.figure("Watched", "links"),
                tables.figure("Petabits", "bits", lambda bits: number(bits / PETABIT)),
                tables.figure("Errors", "errors"),
                Column("Errors per petabit", _rate, is_number=True),
            ],
        ),
    ],
)
