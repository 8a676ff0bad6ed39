"""The read side of the API, on a fleet with a lost GPU."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.access.conftest import bearer, person
from tests.support.fleet import LAUNCH_FAILED, OFF_BUS

LISTS = ["clusters", "nodes", "devices", "pods", "jobs", "incidents", "sources", "exporters"]


def add_faulty_node(fleet, name):
    host = fleet.add_node(name)
    fleet.add_pod(f"train-{name}", range(7), name)
    fleet.begin()
    fleet.send_xid(name, 5, 79, OFF_BUS)
    host.lost.add(5)
    fleet.set_allocatable(name, 7)
    fleet.fail_pod(f"train-{name}", LAUNCH_FAILED)
    fleet.step()
    return host


@pytest.fixture
def host(fleet):
    return add_faulty_node(fleet, "a")


@pytest.fixture
def api(db):
    client = bearer(person("viewer"))

    def call(route, body=None, status=200):
        url = f"/api/v1/{route}"
        reply = client.get(url) if body is None else client.post(url, body, "application/json")
        assert reply.status_code == status, reply.content
        return reply.json()

    return call


@pytest.mark.parametrize("name", LISTS)
def test_lists_need_a_token_filter_by_cluster_and_cost_a_fixed_number_of_queries(
    fleet, host, api, client, name
):
    assert client.get(f"/api/v1/{name}/").status_code == 401
    assert api(f"{name}/?cluster=other") == {"results": [], "next": None}
    with CaptureQueriesContext(connection) as few:
        assert api(f"{name}/?cluster=lab")["results"]
    expected = len(few)
    add_faulty_node(fleet, "b")
    with CaptureQueriesContext(connection) as more:
        api(f"{name}/?cluster=lab")
    assert len(more) <= expected


def test_nodes_and_devices(fleet, host, api):
    fleet.add_node("cpu", gpus=0, exporter=False)
    [node] = api("nodes/")["results"]
    assert (node["name"], node["health"], node["cordoned"], node["telemetry"]) == (
        "a",
        "suspect",
        False,
        "fresh",
    )
    assert node["gpus"] == {"capacity": 8, "allocatable": 7, "assigned": 0, "free": 7}
    history = api("nodes/lab/a/")["health_history"]
    assert [(p["state"], p["actor"], p["owner"]) for p in history] == [
        ("healthy", "gpufleet", ""),
        ("suspect", "gpufleet", "On-call"),
    ]
    assert [(d["uuid"], d["node"]) for d in api("devices/?missing=true")["results"]] == [(host.uuids[5], "a")]
    assert [slot["index"] for slot in api(f"devices/{host.uuids[5]}/")["slots"]] == [5]
    api("nodes/lab/nobody/", status=404)
    api("nodes/?health=splendid", status=400)


def test_an_incident_with_its_evidence_and_versions(fleet, host, api):
    [incident] = api("incidents/?node=a&status=open")["results"]
    assert (incident["nodes"], incident["devices"], incident["pods"]) == (
        ["a"],
        [host.uuids[5]],
        ["research/train-a"],
    )
    diagnosis = incident["diagnosis"]
    assert [diagnosis[key] for key in ("domain", "cause", "confidence", "isolate")] == [
        "hardware",
        "gpu_off_bus",
        "likely",
        True,
    ]
    evidence = {signal["id"]: signal for signal in api(f"incidents/{incident['id']}/evidence/")["results"]}
    first = evidence[diagnosis["hypotheses"][0]["supports"][0]]
    assert (first["code"], first["device"], first["boot_id"]) == (79, host.uuids[5], host.boot_id)
    assert api(f"incidents/{incident['id']}/diagnoses/")["results"][0]["diagnosis"] == diagnosis


def test_placement(fleet, host, api):
    def ask(gpus, status=200, **spec):
        container = {"name": "main", "resources": {"limits": {"nvidia.com/gpu": gpus}}}
        return api(
            "placement/", {"cluster": "lab", "pod": {"spec": {"containers": [container], **spec}}}, status
        )

    assert ask(7)["fits"] is True
    refused = ask(8)
    assert (refused["fits"], refused["blocked_by_lost_gpus"], bool(refused["nodes"][0]["reasons"])) == (
        False,
        ["a"],
        True,
    )
    assert ask(1, schedulerName="volcano")["fits"] is None
    assert "nvidia.com/gpu" in ask(0.5, 400)["detail"]


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/ingest/logs/" in (tmp_path / "schema.yaml").read_text()
