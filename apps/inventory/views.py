from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.inventory.models import Device, Node


def node_list(request: HttpRequest) -> HttpResponse:
    nodes = Node.objects.with_gpus().select_related("cluster")[:100]
    return render(request, "inventory/nodes.html", {"nodes": nodes})


def node_page(request: HttpRequest, cluster: str, name: str) -> HttpResponse:
    node = get_object_or_404(Node.objects.present(), cluster__name=cluster, name=name)
    return render(request, "inventory/nodes.html", {"nodes": [node]})


def device_page(request: HttpRequest, uuid: str) -> HttpResponse:
    return render(request, "inventory/nodes.html", {"nodes": [get_object_or_404(Device, uuid=uuid).node]})
