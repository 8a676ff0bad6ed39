import json

import pytest

from apps.evidence.models import ClusterEvent, PodFailure
from apps.inventory.models import Device, Pod
from gpufleet.simulator.host import GPU
from tests.support.fleet import stamp

TOKEN = "hf_" + "aB3" * 12


@pytest.fixture
def host(fleet):
    host = fleet.add_node("node-a")
    fleet.begin()
    return host


def counts(fleet, name="node-a"):
    node = fleet.node(name)
    return node.gpus_capacity, node.gpus_allocatable, node.gpus_assigned, node.gpus_free


def test_counts_follow_pods_through_their_life(fleet, host):
    fleet.add_pod("a", range(5), "node-a")
    fleet.add_pod("b", range(5, 8), "node-a")
    assert counts(fleet) == (8, 8, 8, 0)
    fleet.set_allocatable("node-a", 7)
    assert counts(fleet) == (8, 7, 8, -1)
    fleet.patch("pods", "a", metadata={"deletionTimestamp": stamp(-30)})
    assert counts(fleet) == (8, 7, 8, -1)
    fleet.delete("pods", "a")
    assert counts(fleet) == (8, 7, 3, 4)
    fleet.patch("pods", "b", status={"phase": "Succeeded"})
    assert counts(fleet) == (8, 7, 0, 7)


def test_a_pod_reported_before_its_node_is_counted_once_the_node_comes(fleet, host):
    fleet.add_pod("early", range(2))
    fleet.patch("pods", "early", spec={"nodeName": "node-b"})
    fleet.add_node("node-b")
    assert (counts(fleet, "node-b"), Pod.objects.get(name="early").node.name) == ((8, 8, 2, 6), "node-b")


def test_time_slices_count_in_their_own_units_and_as_physical_gpus(fleet):
    fleet.add_node("node-a", gpus=32, allocatable=32, labels={"nvidia.com/gpu.replicas": "4"})
    fleet.add_pod("a", range(3), "node-a")
    assert counts(fleet) == (8, 8, 1, 7)
    assert fleet.node("node-a").resources == [
        {"name": GPU, "kind": "shared", "capacity": 32, "allocatable": 32, "assigned": 3, "free": 29}
    ]


@pytest.mark.parametrize("last", ["slice", "claim", "pod"])
def test_dra_devices_are_counted_and_held_whatever_arrives_last(fleet, last):
    host = fleet.add_node("node-a", gpus=0, exporter=False)
    fleet.begin()
    fleet.add_pod("a", [], resourceClaims=[{"name": "gpu"}])
    driver, pod_uid = "gpu.nvidia.com", fleet.objects["pods", "a"]["metadata"]["uid"]
    devices = [{"name": f"gpu-{n}", "attributes": {"uuid": {"string": u}}} for n, u in enumerate(host.uuids)]
    offer = {"driver": driver, "nodeName": "node-a", "pool": {"name": "node-a"}, "devices": devices}
    results = [{"driver": driver, "pool": "node-a", "device": "gpu-3"}]
    grant = {"allocation": {"devices": {"results": results}}, "reservedFor": [{"uid": pod_uid}]}
    arrive = {
        "slice": lambda: fleet.put("resourceslices", {"metadata": {"name": "s", "uid": "s"}, "spec": offer}),
        "claim": lambda: fleet.put(
            "resourceclaims", {"metadata": {"name": "c", "uid": "c"}, "status": grant}
        ),
        "pod": lambda: fleet.bind("a", "node-a", []),
    }
    for name in sorted(arrive, key=lambda name: name == last):
        arrive[name]()

    assert counts(fleet) == (8, 8, 1, 7)
    assert Pod.objects.get(name="a").holdings.get().device == Device.objects.get(uuid=host.uuids[3])
    fleet.delete("resourceclaims", "c")
    assert counts(fleet) == (8, 8, 0, 8)


def test_pods_are_grouped_into_jobs(fleet, host):
    fleet.add_pod("a-0", [0], "node-a", job="a")
    fleet.add_pod("a-1", [1], "node-a", job="a")
    fleet.add_pod("a-2", [2], "node-a", job="a", namespace="vision")
    jobs = {str(job): fleet.cluster.pods.filter(job_key=job.key).count() for job in fleet.cluster.jobs.all()}
    assert jobs == {"research/a": 2, "vision/a": 1}


def test_no_secret_is_stored_from_a_spec_a_log_a_message_or_an_event(fleet, host):
    container = {
        "env": [{"name": "DB_NAME", "value": "plain-value"}],
        "args": ["--hf-token", TOKEN, "--lr=3e-4"],
    }
    fleet.add_pod("a", [0], "node-a", container=container)
    fleet.patch("pods", "a", metadata={"annotations": {"last-applied": "plain-value"}})
    fleet.fail_pod("a", f"CUDA out of memory while using {TOKEN}\n", message=f"token={TOKEN}")
    subject = {"kind": "Pod", "name": "a", "uid": Pod.objects.get(name="a").uid}
    fleet.put("events", {"metadata": {"name": "e", "uid": "e"}, "involvedObject": subject, "message": TOKEN})
    fleet.review()

    tables = (
        Pod.objects,
        PodFailure.objects,
        ClusterEvent.objects,
        fleet.cluster.signals,
        fleet.incidents()[0].diagnoses,
    )
    stored = json.dumps([list(table.values()) for table in tables], default=str)
    assert TOKEN not in stored
    assert "plain-value" not in stored
    assert all(kept in stored for kept in ("DB_NAME", "--lr=3e-4", "out of memory while using [masked]"))


def test_a_nul_in_a_spec_is_stored_without_it(fleet, host):
    fleet.add_pod("a", [0], "node-a", container={"image": "train\0:1"})
    assert Pod.objects.get(name="a").spec["containers"][0]["image"] == "train:1"


def test_events_of_both_generations_are_dated_and_updated_in_place(fleet, host):
    meta, subject = {"name": "e", "uid": "e"}, {"kind": "Pod", "name": "not-seen-yet", "uid": "u"}
    fleet.put("events", {"metadata": meta, "involvedObject": subject, "eventTime": stamp(60)})
    fleet.patch("events", "e", series={"count": 4, "lastObservedTime": stamp()})
    event = ClusterEvent.objects.get()
    assert (event.count, round((event.last_at - event.first_at).total_seconds(), -1)) == (4, 60)
