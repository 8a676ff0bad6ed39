"""Panels of recent evidence, for the node and device pages."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.evidence import sentences
from apps.evidence.models import ClusterEvent, Signal
from apps.inventory.models import Device, Node

ROWS = 20


@require_safe
def node_evidence(request: HttpRequest, pk: int) -> HttpResponse:
    node = get_object_or_404(Node, pk=pk)
    context = {"node": node, **_recent(node.signals.all()), "events": _events(node)[:ROWS]}
    return render(request, "evidence/_node.html", context)


@require_safe
def device_evidence(request: HttpRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device.objects.select_related("node"), pk=pk)
    return render(request, "evidence/_signals.html", {"node": device.node, **_recent(device.signals.all())})


def _recent(signals: QuerySet[Signal]) -> dict[str, Any]:
    rows = signals.select_related("device", "pod").defer("pod__spec", "pod__labels")
    rows = rows.order_by("-ongoing", "-last_seen_at", "-pk")[:ROWS]
    return {
        "signals": [(signal, sentences.sentence(signal), sentences.source(signal)) for signal in rows],
        "total": signals.count(),
    }


def _events(node: Node) -> QuerySet[ClusterEvent]:
    # The kubelet names a node in its events but gives no UID, so dates tell namesakes apart.
    events = ClusterEvent.objects.filter(
        cluster=node.cluster_id, object_kind="Node", name=node.name, last_at__gte=node.created_at
    )
    return (events.filter(first_at__lte=node.removed_at) if node.removed_at else events).order_by("-last_at")
