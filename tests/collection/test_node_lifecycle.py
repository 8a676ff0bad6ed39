import pytest

from apps.activity.models import Event
from apps.inventory.models import Device
from gpufleet.analysis.nodes import UPGRADE_STATE_LABEL


def changes(node):
    return [
        (e.data["what"], e.summary)
        for e in Event.objects.filter(kind="node.changed", node_id=node.pk).order_by("pk")
    ]


def go_dark(fleet, name):
    fleet.hosts[name].exporter_up = False
    fleet.set_allocatable(name, 0)


@pytest.fixture
def host(fleet):
    host = fleet.add_node(
        "node-a", labels={"topology.kubernetes.io/rack": "r1", "topology.kubernetes.io/zone": "z1"}
    )
    fleet.add_node("node-b")
    fleet.begin()
    return host


def test_changes_are_recorded_and_heartbeats_are_not(fleet, host):
    fleet.patch("nodes", "node-a")
    assert changes(fleet.node("node-a")) == []

    owner = {"manager": "kubectl", "fieldsV1": {"f:spec": {"f:unschedulable": {}}}}
    fleet.patch("nodes", "node-a", spec={"unschedulable": True}, metadata={"managedFields": [owner]})
    fleet.patch("nodes", "node-a", status={"nodeInfo": {"kernelVersion": "6.11.0"}})
    fleet.set_allocatable("node-a", 7)
    fleet.reboot("node-a")
    host.driver = "580.95.05"
    fleet.step()

    assert changes(fleet.node("node-a")) == [
        ("cordon", "Cordoned by kubectl"),
        ("kernel", "Kernel changed from 6.8.0 to 6.11.0"),
        ("allocatable", "Allocatable nvidia.com/gpu went from 8 to 7"),
        ("reboot", "Rebooted"),
        ("driver", "Driver changed from 570.172.08 to 580.95.05"),
    ]


def test_rack_and_driver_are_dated_intervals(fleet, host):
    fleet.patch("nodes", "node-a", metadata={"labels": {"topology.kubernetes.io/rack": "r2"}})
    node = fleet.node("node-a")
    first, second = node.facts.filter(name="rack").order_by("pk")
    assert (first.value, second.value, node.rack, node.zone) == ("r1", "r2", "r2", "z1")
    assert (first.ended_at, second.ended_at) == (second.started_at, None)
    assert node.facts.get(name="driver").value == "570.172.08"


def test_the_rack_label_is_a_setting(fleet, settings):
    settings.RACK_LABELS = ["example.com/cabinet"]
    fleet.add_node("node-c", labels={"example.com/cabinet": "c7", "topology.kubernetes.io/rack": "r1"})
    assert fleet.node("node-c").rack == "c7"


def test_a_stale_driver_label_does_not_fight_the_exporter(fleet):
    fleet.add_node("node-a", labels={"nvidia.com/cuda.driver-version.full": "550.90.07"})
    fleet.begin()
    fleet.patch("nodes", "node-a", metadata={"labels": {"other": "label"}})
    assert fleet.node("node-a").driver == "570.172.08"


def test_a_node_that_stays_not_ready_opens_an_incident_without_being_suspect(fleet, host):
    fleet.set_ready("node-a", False)
    go_dark(fleet, "node-a")
    for _ in range(4):
        fleet.step(20)
    assert fleet.incidents() == []

    fleet.step(60)
    [incident] = fleet.incidents()
    assert (incident.cause, incident.domain, fleet.node("node-a").health) == (
        "node_not_ready",
        "undetermined",
        "healthy",
    )

    fleet.set_ready("node-a", True)
    fleet.set_allocatable("node-a", 8)
    host.exporter_up = True
    fleet.step()
    assert [incident.status for incident in fleet.incidents()] == ["resolved"]


@pytest.mark.parametrize("taint", ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"])
def test_scale_down_is_no_outage(fleet, host, taint):
    fleet.patch("nodes", "node-a", spec={"taints": [{"key": taint, "effect": "NoSchedule"}]})
    go_dark(fleet, "node-a")
    fleet.set_ready("node-a", False)
    for _ in range(4):
        fleet.step(300)
    fleet.delete("nodes", "node-a")
    fleet.step()

    assert fleet.incidents() == []
    assert fleet.cluster.nodes.get(name="node-a").removal == "scaled_down"
    assert not Device.objects.filter(uuid__in=host.uuids, installed=True).exists()


def test_the_same_name_with_a_new_uid_is_another_node(fleet, host):
    old = fleet.node("node-a")
    fleet.delete("pods", "exporter-node-a")
    replacement = fleet.add_node("node-a", age=0)
    fleet.step()

    old.refresh_from_db()
    new = fleet.node("node-a")
    assert (old.removal, new.pk != old.pk) == ("replaced", True)
    assert {device.uuid for device in new.devices.all()} == set(replacement.uuids)
    assert (changes(new), fleet.incidents()) == ([], [])


def join(fleet):
    fleet.delete("pods", "exporter-node-a")
    fleet.add_node("node-a", age=0)


def upgrade(fleet):
    fleet.patch("nodes", "node-a", metadata={"labels": {UPGRADE_STATE_LABEL: "pod-restart-required"}})


def reboot(fleet):
    fleet.reboot("node-a")


@pytest.mark.parametrize("begin", [join, reboot, upgrade])
def test_grace_is_bounded(fleet, host, begin):
    begin(fleet)
    go_dark(fleet, "node-a")
    for _ in range(4):
        fleet.step(200)
    assert fleet.incidents() == []

    fleet.step(120)
    fleet.step(60)
    assert [incident.cause for incident in fleet.incidents(status="open")] == ["no_gpus_offered"]


@pytest.mark.parametrize("begin", [join, reboot])
def test_grace_ends_at_the_first_good_scrape(fleet, host, begin):
    begin(fleet)
    fleet.hosts["node-a"].lost.add(3)
    fleet.step()
    assert fleet.node("node-a").grace_until

    fleet.hosts["node-a"].lost.clear()
    fleet.step()
    fleet.set_allocatable("node-a", 7)
    fleet.review()
    assert [incident.cause for incident in fleet.incidents()] == ["lost_allocatable"]


def test_the_old_exporter_does_not_end_an_upgrades_grace(fleet, host):
    upgrade(fleet)
    fleet.step()
    go_dark(fleet, "node-a")
    for _ in range(4):
        fleet.step(60)
    assert fleet.incidents() == []


def test_failures_from_before_the_first_sync_are_history(fleet):
    fleet.add_node("node-a")
    fleet.add_pod("old-0", [0], "node-a")
    fleet.fail_pod("old-0")
    fleet.begin()
    fleet.patch("pods", "old-0", metadata={"labels": {"touched": "later"}})
    fleet.step()
    assert fleet.cluster.pods.get(name="old-0").failures.get().historical
    assert fleet.incidents() == []
