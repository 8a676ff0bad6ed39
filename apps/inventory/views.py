from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.permissions import signed_in
from apps.accounts.selectors import owners
from apps.inventory import selectors, states
from apps.inventory.filters import NodePageFilter
from apps.inventory.models import Device, Node
from apps.inventory.services import devices

PAGE_SIZE = 50
HISTORY_ROWS = 20
# These have a control on the page. Any other filter in the address is shown as a chip.
_CONTROLS = ("q", "cluster", "state", "gpus")


@dataclass(frozen=True)
class Chip:
    name: str
    label: str
    value: str
    without: str


@require_safe
def node_list(request: HttpRequest) -> HttpResponse:
    nodes = states.with_state(Node.objects.with_gpus(), timezone.now())
    filters = NodePageFilter(request.GET, nodes)
    found = filters.qs if filters.is_valid() else nodes.none()
    found = found.select_related("cluster").defer("labels").order_by(F("state"), "cluster__name", "name")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(node, states.state_of(node)) for node in page],
        "form": filters.form,
        "chips": _chips(request, filters),
        "clusters": list(selectors.clusters_with_nodes()),
    }
    return render(request, "inventory/nodes.html", context)


@require_safe
def node_page(request: HttpRequest, cluster: str, name: str) -> HttpResponse:
    namesakes = selectors.namesakes(cluster, name)
    uid = request.GET.get("uid")
    node = next((node for node in namesakes if not uid or node.uid == uid), None)
    if node is None:
        raise Http404
    periods = list(node.health_periods.select_related("actor").order_by("-started_at", "-pk")[:HISTORY_ROWS])
    context = {
        "node": node,
        "state": states.state_of(node),
        "in_grace": node.in_grace(timezone.now()),
        "missing": node.devices.filter(installed=True, missing_since__isnull=False).order_by("index"),
        "team": owners().of_pool(cluster, node.pool),
        "taints": selectors.barring_taints(node.taints),
        "period": next(iter(periods), None),
        "periods": periods,
        "changes": selectors.changes(node)[:HISTORY_ROWS],
        "namesakes": [other for other in namesakes if other != node][:HISTORY_ROWS],
    }
    return render(request, "inventory/node.html", context)


@require_safe
def device_page(request: HttpRequest, uuid: str) -> HttpResponse:
    device = get_object_or_404(Device.objects.select_related("node__cluster"), uuid=uuid)
    context = {
        "device": device,
        "node": device.node,
        "holders": selectors.holders([device]).get(device.pk, []),
        "slots": device.slots.select_related("node__cluster").order_by("-started_at", "-pk"),
    }
    return render(request, "inventory/device.html", context)


@require_POST
def take_out(request: HttpRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device, pk=pk)
    devices.take_out(device, actor=signed_in(request))
    return redirect(device)


def _chips(request: HttpRequest, filters: NodePageFilter) -> list[Chip]:
    chips = []
    for name, field in filters.form.fields.items():
        if name not in _CONTROLS and (value := request.GET.get(name)):
            rest = request.GET.copy()
            del rest[name]
            rest.pop("page", None)
            chips.append(Chip(name, str(field.label), value, rest.urlencode()))
    return chips
