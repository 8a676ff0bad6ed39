from datetime import timedelta

import pytest
from django.utils import timezone

from apps.collection.models import Exporter
from tests.pages.fleet import (
    HOSTILE,
    add_cluster,
    add_node,
    add_pod,
    get,
    link,
    links,
    listed_nodes,
    queries,
    viewer,
    words,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def client():
    return viewer()


def add_exporter(cluster, name, *, age_seconds=0, **fields):
    node = add_node(cluster, name, telemetry_at=timezone.now() - timedelta(seconds=age_seconds))
    return Exporter.objects.create(node=node, pod=add_pod(node, f"dcgm-{name}", wants_gpus=False), **fields)


def groups(client):
    """The nodes behind each exporter count on the page, by the title of their group."""
    addresses = [address for address, _ in links(get(client, "/sources/")) if "?group=" in address]
    found = [client.get(address).context for address in addresses]
    return {each["group"].title: [row["node__name"] for row in each["page"]] for each in found}


def test_without_a_cluster_it_says_how_to_add_one(client):
    assert "gpufleet cluster add NAME" in get(client, "/sources/")
    assert "No such cluster" in get(client, "/sources/?cluster=west", status=404)


def test_a_forbidden_source_says_what_is_off_and_how_to_grant_it(client):
    cluster = add_cluster()
    assert "cluster check" not in get(client, "/sources/")
    refusal = {"outcome": "forbidden", "last_error": HOSTILE, "last_error_at": timezone.now()}
    cluster.sources.filter(resource="events").update(**refusal)
    page = get(client, "/sources/")
    assert "events Forbidden Switched off: Kubernetes events as evidence" in words(page)
    assert "gpufleet cluster check east" in page
    assert HOSTILE in words(page)
    assert HOSTILE not in page


def test_a_stopped_collector_leaves_nothing_green(client):
    cluster = add_cluster()
    cluster.sources.update(last_success_at=timezone.now() - timedelta(minutes=5))
    add_exporter(cluster, "a", age_seconds=300)
    page = get(client, "/sources/")
    assert "0 of 6 working" in page
    assert "0 of 1 answering" in page
    assert ' ok"' not in page


def test_exporters_are_grouped_by_route_and_by_error(client):
    cluster = add_cluster()
    add_exporter(cluster, "a", last_error="Mended since.")
    add_exporter(cluster, "b", via_proxy=True)
    for name in "cd":
        add_exporter(cluster, name, failures=2, last_error=f"Denied pods/dcgm-{name}/proxy.")
    assert groups(client) == {
        "Denied pods/POD/proxy.": ["c", "d"],
        "Answering at the pod's IP": ["a"],
        "Answering through the API server's proxy": ["b"],
    }
    assert "No exporter is in this group" in get(client, "/sources/east/exporters/?group=x&page=-1")
    assert client.get("/sources/east/exporters/").url == "/sources/?cluster=east"


def test_lacking_health_fields_come_with_their_nodes_and_the_lines_to_add(client):
    cluster = add_cluster()
    add_exporter(cluster, "a", lacks=["ecc_uncorrected_volatile", "row_remap_pending"])
    add_exporter(cluster, "b", lacks=["ecc_uncorrected_volatile"])
    assert groups(client)["Uncorrectable memory errors as they happen"] == ["a", "b"]
    assert (
        "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL, counter, Uncorrectable memory errors as they happen\n"
        "DCGM_FI_DEV_ROW_REMAP_PENDING, gauge, A memory repair"
    ) in get(client, "/sources/")


def test_kernel_log_coverage_links_to_the_nodes_and_gives_the_public_address(client, settings):
    settings.PUBLIC_URL = "https://127.0.0.9"
    cluster = add_cluster()
    add_node(cluster, "mute")
    for name in "ab":
        add_node(cluster, name, kernel_log_at=timezone.now())
    page = get(client, "/sources/")
    assert listed_nodes(client, link(page, "1 node")) == ["mute"]
    assert listed_nodes(client, link(page, "2 nodes")) == ["a", "b"]
    assert "curl -sS https://127.0.0.9/api/v1/ingest/logs/" in page


def test_queries_do_not_grow_with_the_nodes(client):
    cluster = add_cluster()

    def grow(indexes):
        for index in indexes:
            add_exporter(cluster, f"n{index}", failures=index % 2, last_error=f"Error {index}")
        return queries(lambda: get(client, "/sources/"))

    assert grow([0]) == grow(range(1, 20))
