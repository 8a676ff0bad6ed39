"""The cards that are worth a decision."""

from datetime import datetime

import msgspec
from django.db.models import Count, Max
from django.urls import reverse

from apps.core import figures
from apps.core.figures import Figure
from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.inventory.models import Cluster, Device
from apps.reliability.record.watched import BLAMES_NODE
from apps.reliability.studies import base, card, tables
from apps.reliability.studies.base import Asked, Controls, Study
from apps.reliability.studies.tables import Cell, Column, Table


class Row(msgspec.Struct, frozen=True):
    uuid: str
    serial: str
    node: str
    index: int | None
    is_installed: bool
    faults: int
    last_fault_at: datetime | None
    meets_vendor_criterion: bool


class Cards(msgspec.Struct, frozen=True):
    installed: int
    cards: list[Row]


def run(cluster: Cluster, asked: Asked) -> Cards:
    devices = Device.objects.filter(node__cluster=cluster)
    blamed = Incident.devices.through.objects.filter(BLAMES_NODE, device__node__cluster=cluster)
    counts = (
        blamed.exclude(incident__status="merged")
        .values_list("device")
        .annotate(Count("pk"), Max("incident__began_at"))
    )
    faults = {pk: (count, at) for pk, count, at in counts}
    flagged = set(
        Signal.objects.filter(card.flagged(), cluster=cluster, device__isnull=False).values_list(
            "device", flat=True
        )
    )
    found = devices.filter(pk__any=[*faults, *flagged]).values_list(
        "pk", "uuid", "serial", "node__name", "index", "installed"
    )
    rows = [
        Row(uuid, serial, node, index, installed, *faults.get(pk, (0, None)), pk in flagged)
        for pk, uuid, serial, node, index, installed in found
    ]
    rows.sort(key=lambda row: (not row.is_installed, not row.meets_vendor_criterion, -row.faults, row.node))
    return Cards(devices.filter(installed=True).count(), rows)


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
