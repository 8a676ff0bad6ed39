"""The cards that are worth a decision."""

from datetime import datetime

import msgspec
from django.db.models import Count, Max

from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.inventory.models import Cluster, Device
from apps.reliability.answers import card
from apps.reliability.answers.controls import Asked
from apps.reliability.record.watched import BLAMES_NODE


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
