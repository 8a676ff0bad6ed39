"""Rows for the fleet pages' tests, and ways to read what comes back."""

import html
import re
from itertools import count

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from apps.access.services import users
from apps.collection.models import Connection, Source
from apps.evidence.models import Signal
from apps.inventory.models import Cluster, Device, Node, Pod
from apps.inventory.services import health
from gpufleet.connectors.kubernetes import RESOURCES

HOSTILE = '<img src=x onerror="alert(1)">'
_ids = count(1)


def viewer():
    client = Client()
    client.force_login(users.add("reader", ["viewer"]))
    return client


def add_cluster(name="east", *, read=True):
    now = timezone.now()
    cluster = Cluster.objects.create(
        name=name, watched_since=now if read else None, read_at=now if read else None
    )
    Connection.objects.create(cluster=cluster, server="https://127.0.0.1:6443")
    state = {"outcome": "ok", "last_success_at": now} if read else {}
    Source.objects.bulk_create(Source(cluster=cluster, resource=resource, **state) for resource in RESOURCES)
    return cluster


def add_node(cluster, name, *, assigned=0, allocatable=8, **fields):
    now, free = timezone.now(), allocatable - assigned
    counts = {"capacity": 8, "allocatable": allocatable, "assigned": assigned, "free": free}
    defaults = {
        "uid": f"uid-{next(_ids)}",
        "created_at": now,
        "ready": True,
        "has_gpus": True,
        "model": "H100",
        "rack": "rack-1",
        "telemetry_at": now,
        "resources": [{"name": "nvidia.com/gpu", "kind": "whole", **counts}],
        "gpus_whole_free": max(0, free),
        "short_since": now if allocatable < 8 else None,
        **{f"gpus_{name}": value for name, value in counts.items()},
    }
    node = Node.objects.create(cluster=cluster, name=name, **defaults | fields)
    health.begin([node])
    return node


def add_card(node, index=0, **fields):
    defaults = {"uuid": f"GPU-{next(_ids)}", "pci": f"0000:1{index}:00", "first_seen_at": node.first_seen_at}
    card = Device.objects.create(node=node, index=index, **defaults | fields)
    card.slots.create(node=node, index=index, pci=card.pci, started_at=card.first_seen_at)
    return card


def add_pod(node, name, **fields):
    now = timezone.now()
    defaults = {
        "namespace": "research",
        "phase": "Running",
        "gpus": 1,
        "wants_gpus": True,
        "running_since": now,
    }
    place = {"cluster": node.cluster, "node": node, "node_name": node.name, "uid": f"pod-{next(_ids)}"}
    return Pod.objects.create(name=name, created_at=now, started_at=now, **place, **defaults | fields)


def add_signal(node, **fields):
    now = timezone.now()
    defaults = {"kind": "xid", "code": 79, "source": "kernel_log", "text": "NVRM: Xid", "occurred_at": now}
    return Signal.objects.create(cluster=node.cluster, node=node, last_seen_at=now, **defaults | fields)


def get(client, url, status=200):
    response = client.get(url)
    assert response.status_code == status
    return response.content.decode()


def words(page):
    return " ".join(html.unescape(strip_tags(page.replace("</dt>", "</dt> "))).split())


def section(page, name):
    return re.search(rf'<section[^>]* id="{name}".*?</section>', page, re.DOTALL)[0]


def links(page):
    """Each link's address and words."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', page, re.DOTALL)
    return [(html.unescape(address), words(text)) for address, text in found]


def link(page, text):
    return next(address for address, label in links(page) if text in label)


def listed_nodes(client, url):
    return [node.name for node in client.get(url).context["page"]]


def with_panels(client, url):
    """A page, followed by each panel that it would load."""
    page = get(client, url)
    panels = re.findall(r'hx-get="([^"]*)" hx-trigger="load', page)
    return page + "".join(get(client, html.unescape(panel)) for panel in panels)


def queries(read):
    with CaptureQueriesContext(connection) as captured:
        read()
    return len(captured)
