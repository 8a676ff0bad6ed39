import re
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.incidents.models import Incident
from apps.inventory.models import Cluster
from tests.pages.fleet import (
    HOSTILE,
    add_cluster,
    add_node,
    get,
    link,
    links,
    listed_nodes,
    queries,
    section,
    viewer,
    words,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def client():
    return viewer()


def ago(**span):
    return timezone.now() - timedelta(**span)


def add_incident(cluster, title, severity, **fields):
    return Incident.objects.create(
        cluster=cluster, title=title, severity=severity, domain="hardware", began_at=ago(), **fields
    )


def cells(page):
    """Each node's state and fill on the map, in the order drawn."""
    found = re.findall(r'<a class="cell \w+ (\w+) fill-(\d)" href="/nodes/\w+/([^/]+)/"', page)
    return {name: (state, int(fill)) for state, fill, name in found}


def test_each_kind_of_empty_fleet_says_what_to_run(client):
    assert "gpufleet cluster add NAME" in get(client, "/")
    cluster = add_cluster(read=False)
    assert "gpufleet cluster check east" in get(client, "/")
    cluster.sources.update(outcome="ok", last_success_at=ago())
    Cluster.objects.update(read_at=ago())
    add_node(cluster, "cpu-1", has_gpus=False)
    page = get(client, "/")
    assert "No GPU nodes found" in page
    assert "Nothing needs attention" not in page


def test_serious_incidents_come_first_and_low_ones_are_only_counted(client):
    cluster = add_cluster()
    add_node(cluster, "a")
    add_incident(cluster, "Fell off the bus", "high")
    add_incident(cluster, "Node is silent", "medium")
    add_incident(cluster, "Out of memory", "low")
    add_incident(cluster, "Long since mended", "high", status="resolved")
    attention = section(get(client, "/"), "attention")
    assert attention.index("Fell off the bus") < attention.index("Node is silent")
    assert "Out of memory" not in attention
    assert "Long since mended" not in attention
    assert link(attention, "1 low-severity incident") == "/incidents/?status=open&severity=low"


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        ({"telemetry_at": None}, "1 node without telemetry"),
        ({"ready": False}, "1 node not Ready"),
        ({"allocatable": 7}, "1 node with lost GPUs"),
    ],
)
def test_a_node_in_trouble_ends_the_all_clear_before_any_incident_opens(client, fault, says):
    cluster = add_cluster()
    add_node(cluster, "fine")
    add_node(cluster, "rebooting", grace_until=ago(minutes=-5), grace_reason="rebooting", **fault)
    assert "Nothing needs attention" in get(client, "/")
    add_node(cluster, "bad", **fault)
    page = get(client, "/")
    assert "Nothing needs attention" not in page
    assert listed_nodes(client, link(page, says)) == ["bad"]


def test_a_forbidden_source_needs_attention_but_an_absent_api_does_not(client):
    cluster = add_cluster()
    add_node(cluster, "a")
    cluster.sources.filter(resource="resourceslices").update(outcome="absent")
    assert "Nothing needs attention" in get(client, "/")
    cluster.sources.filter(resource="events").update(outcome="forbidden")
    assert link(get(client, "/"), "east: cannot read events") == "/sources/?cluster=east"


def test_an_overdrawn_node_takes_no_free_gpus_from_the_others(client):
    cluster = add_cluster()
    add_node(cluster, "overdrawn", allocatable=7, assigned=8)
    add_node(cluster, "roomy", assigned=2)
    counts = section(get(client, "/"), "counts")
    assert re.findall(r'stat-value">(\d+)', counts) == ["16", "15", "10", "6"]
    assert listed_nodes(client, link(counts, "1 not offered")) == ["overdrawn"]
    assert listed_nodes(client, link(counts, "Free")) == ["roomy"]


def test_placeable_pods_count_only_nodes_that_could_take_them(client):
    cluster = add_cluster()
    add_node(cluster, "seven", assigned=1, taints=[{"key": "nvidia.com/gpu", "effect": "NoSchedule"}])
    add_node(cluster, "three", assigned=5, taints=[{"key": "soft", "effect": "PreferNoSchedule"}])
    add_node(cluster, "reserved", taints=[{"key": "dedicated", "effect": "NoSchedule"}])
    add_node(cluster, "older", model="A100", assigned=8)
    barred = {"cordoned": True, "ready": False, "scaling_down": True, "health": "suspect"}
    for field, value in barred.items():
        add_node(cluster, field, **{field: value})
    table = section(get(client, "/"), "placeable")
    assert "A100 0 0 0 0 H100 10 4 1 0 H100 if they tolerate the taint dedicated 8 4 2 1" in words(table)
    fitting = [listed_nodes(client, address) for address, _ in links(table) if "fits=4" in address]
    assert fitting == [["seven"], ["reserved"]]
    assert set(listed_nodes(client, link(table, "32 free GPUs"))) == set(barred)


def test_the_map_and_its_legend_agree_with_the_node_list(client):
    cluster = add_cluster()
    add_node(cluster, "healthy", assigned=4)
    add_node(cluster, "not_ready", ready=False)
    add_node(cluster, "gpus_lost", allocatable=7, health="suspect", grace_until=ago(minutes=-5))
    add_node(cluster, "unhealthy", health="suspect")
    add_node(cluster, "changing", ready=False, scaling_down=True)
    add_node(cluster, "silent", telemetry_at=ago(minutes=5), grace_until=ago(minutes=1))
    add_node(cluster, "cordoned", cordoned=True)
    add_node(cluster, "gone", removed_at=ago())
    page = section(get(client, "/"), f"map-{cluster.pk}")
    drawn = cells(page)
    assert [state for state, _ in drawn.values()] == list(drawn)
    assert (len(drawn), drawn["healthy"][1]) == (7, 4)
    legend = {address.rpartition("=")[2]: address for address, _ in links(page) if "state=" in address}
    assert {state: listed_nodes(client, address) for state, address in legend.items()} == {
        state: [state] for state in drawn
    }
    assert page.count('tabindex="0"') == 1


def test_a_large_map_puts_racks_in_trouble_first_and_the_rest_in_natural_order(client):
    cluster = add_cluster()
    for index in range(176):
        add_node(cluster, f"n{index}", rack=f"rack-{index // 8}", ready=index != 100)
    order = [int(name[1:]) for name in cells(get(client, "/"))]
    assert order == [*range(96, 104), *range(96), *range(104, 176)]


def test_nodes_without_a_rack_are_grouped_by_pool(client):
    cluster = add_cluster()
    add_node(cluster, "a", rack="", pool="training")
    add_node(cluster, "b", rack="")
    page = get(client, "/")
    assert set(cells(page)) == {"a", "b"}
    assert listed_nodes(client, link(page, "training")) == ["a"]
    assert "GPUFLEET_RACK_LABELS" in page


@pytest.mark.parametrize(
    ("state", "says"),
    [({}, "Nothing is reading this cluster"), ({"outcome": "failing", "failures": 3}, "Timed out.")],
)
def test_a_cluster_that_is_not_being_read_turns_grey_and_says_how_old_it_is(client, state, says):
    east, west = add_cluster("east"), add_cluster("west")
    add_node(east, "a")
    add_node(west, "b")
    west.sources.filter(resource="pods").update(
        last_success_at=ago(minutes=7), last_error="Timed out.", **state
    )
    Cluster.objects.filter(pk=west.pk).update(read_at=ago(minutes=7))
    page = get(client, "/")
    assert "The figures for west are from 7 min ago" in words(page)
    assert says in page
    assert "Nothing needs attention" not in page
    grey = set(re.findall(r'class="card stale" id="([\w-]+)"', page))
    assert grey == {"counts", f"map-{west.pk}"}

    alone = get(client, "/?cluster=east")
    assert "card stale" not in alone
    assert set(cells(alone)) == {"a"}
    assert listed_nodes(client, link(alone, "Capacity")) == ["a"]
    assert "all-stale" in get(client, "/panels/staleness/?cluster=west")
    assert not get(client, "/panels/staleness/?cluster=east").strip()


def test_labels_and_an_unknown_cluster_stay_text(client):
    add_node(
        add_cluster(), "a", rack=HOSTILE, model=HOSTILE, taints=[{"key": HOSTILE, "effect": "NoSchedule"}]
    )
    for page in (get(client, "/"), get(client, f"/?cluster={HOSTILE}", status=404)):
        assert HOSTILE not in page
        assert HOSTILE in words(page)


def test_queries_do_not_grow_with_the_fleet(client):
    def grow(name, nodes):
        cluster = add_cluster(name)
        for index in range(nodes):
            node = add_node(cluster, f"n{index}", rack=f"r{index}")
            add_incident(cluster, "Lost", "high").nodes.add(node)
        return [queries(lambda url=url: get(client, url)) for url in ("/", "/nodes/")]

    assert grow("east", 1) == grow("west", 30)
