"""Panels of the latest readings, for the node and device pages."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.inventory.models import Device, Node, Telemetry
from apps.inventory.selectors import holders
from apps.telemetry import readouts, selectors


@require_safe
def node_gpus(request: HttpRequest, pk: int) -> HttpResponse:
    node = get_object_or_404(Node, pk=pk)
    # A node that has left keeps showing the cards that it had at the end.
    cards = node.devices.all() if node.removed_at else node.devices.filter(installed=True)
    devices = list(cards.order_by(F("index").asc(nulls_last=True), "pci"))
    at, values = selectors.latest(node.pk) or (None, {})
    held = holders(devices)
    context = {
        "node": node,
        "at": at,
        "current": node.telemetry == Telemetry.FRESH and not node.removed_at,
        "rows": [(card, readouts.vitals(values.get(card.pk, {})), held.get(card.pk)) for card in devices],
        "unseen": max(0, node.gpus_capacity - len(devices)),
    }
    return render(request, "telemetry/_gpus.html", context)


@require_safe
def device_readings(request: HttpRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device.objects.select_related("node"), pk=pk)
    at, by_device = selectors.latest(device.node_id) or (None, {})
    values = by_device.get(device.pk, {})
    context = {
        "at": at if values else None,
        "current": device.installed and device.node.telemetry == Telemetry.FRESH,
        "vitals": readouts.vitals(values),
        "counters": readouts.counters(values),
    }
    return render(request, "telemetry/_readings.html", context)
