"""The charts and tables of `answers.cards`."""

from django.urls import reverse

from apps.core import figures
from apps.core.figures import Figure
from apps.reliability.answers.cards import Cards, Row, run
from apps.reliability.answers.controls import Controls
from apps.reliability.studies import base, tables
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Cell, Column, Table


def charts(result: Cards) -> dict[str, Figure]:
    counts = [min(row.faults, 5) for row in result.cards if row.faults]
    if not counts:
        return {}
    bars = figures.bars(
        "Cards", ["1", "2", "3", "4", "5 or more"], [counts.count(n) for n in range(1, 6)], "series-1"
    )
    return {"cards": figures.figure([bars], base.names_axis("Faults on one card"), figures.axis("Cards"))}


def _card(row: Row) -> Cell:
    name = f"{'A GPU' if row.index is None else f'GPU {row.index}'} of {row.node}"
    return Cell(name, "" if row.is_installed else "Removed", reverse("inventory:device", args=[row.uuid]))


STUDY = Study(
    "cards",
    "Cards",
    "The GPUs that were blamed for a fault, or that meet the vendor's criteria. Each one's page advises"
    " whether to keep it.",
    "Imported history names nodes and not cards, so it is not counted here.",
    Controls,
    Cards,
    run,
    charts,
    [
        Table(
            "cards",
            "Cards with a fault",
            Row,
            [
                Column("Card", _card),
                tables.text("Serial", "serial"),
                tables.figure("Faults", "faults"),
                tables.moment("Last fault", "last_fault_at"),
                Column(
                    "Vendor's criteria",
                    lambda row: (
                        Cell("Met", tone="critical")
                        if row.meets_vendor_criterion
                        else Cell(note="None reported")
                    ),
                ),
            ],
            "No card that gpufleet has watched was blamed for a fault.",
        )
    ],
)
