"""The suspect beside its peers, changes as hypotheses, and the fleet search."""

import pytest
from django.utils import timezone

from apps.access.services import users
from apps.comparing import changes, peers
from apps.telemetry import services as telemetry
from gpufleet.domain.telemetry import Field
from tests.pages.reading import plain
from tests.support.fleet import OFF_BUS, OUT_OF_MEMORY

NODES = [f"node-{number}" for number in range(8)]
GSP = "Timeout after 6s of waiting for RPC response from GPU2 GSP!"


@pytest.fixture(autouse=True)
def _training(fleet, client):
    client.force_login(users.add("reader", ["viewer"]))
    for name in NODES:
        fleet.add_node(name)
    for rank, name in enumerate(NODES[:2]):
        fleet.add_pod(f"train-{rank}", range(8), name, job="train")
    fleet.add_pod("other-0", range(8), NODES[2])
    fleet.begin()


def record_temperatures(fleet, celsius):
    fleet.wait(600)
    for name in NODES:
        node = fleet.node(name)
        values = {
            card.pk: {Field.TEMPERATURE_CELSIUS: celsius(name, card.index)} for card in node.devices.all()
        }
        telemetry.store([(node.pk, timezone.now(), values)])
    fleet.wait(5)


def test_the_suspect_is_held_against_its_own_jobs_healthy_gpus_and_its_neighbours(fleet, client):
    record_temperatures(
        fleet, lambda node, gpu: {("node-0", 5): 88, ("node-2", 0): 90}.get((node, gpu), 60 + gpu)
    )
    fleet.send_xid("node-0", 5, 79, OFF_BUS)
    fleet.send_xid("node-0", 1, 45)
    fleet.review()
    [incident] = fleet.incidents()
    found = peers.compare(incident, timezone.now())
    [row] = found.rows
    assert (found.same_job, found.peers, row.suspect, row.stands_out) == (True, 8, 88, "high")
    assert (row.peers, row.neighbours) == (peers.Range(60, 63.5, 67), peers.Range(60, 63, 67))
    suspect = client.get(f"/api/v1/incidents/{incident.pk}/comparison/").json()["suspect"]
    assert (suspect["device"], len(suspect["neighbours"])) == (found.device.uuid, 7)
    assert [(each["value"], each["peers"]["median"]) for each in suspect["readings"]] == [(88, 63.5)]
    assert [one.device.index for one in found.troubled] == [1]
    assert "88 High" in plain(client.get(f"/incidents/{incident.pk}/comparison/").text)


def upgrade(fleet, names):
    for name in names:
        fleet.patch("nodes", name, status={"nodeInfo": {"kernelVersion": "6.11.0"}})
    fleet.wait(3600)


@pytest.mark.parametrize(
    ("changed", "struck", "verdict"), [(2, 2, "likely"), (6, 1, "unlikely"), (2, 1, "open")]
)
def test_a_change_is_held_against_the_nodes_without_it(fleet, changed, struck, verdict):
    upgrade(fleet, NODES[:changed])
    for name in NODES[:struck]:
        fleet.send_xid(name, 2, 119, GSP)
    fleet.review()
    [change] = changes.recent(fleet.incidents()[0])
    assert (change.what, change.verdict) == ("The kernel changed to 6.11.0", verdict)
    assert f"{struck} of the {changed} nodes that have it, and 0 of the {8 - changed}" in change.reading


def test_a_new_image_is_a_hypothesis_for_a_jobs_failure(fleet):
    for version in (1, 2):
        fleet.wait(60)
        fleet.add_pod(f"run{version}", [0], NODES[4], container={"image": f"127.0.0.1:5000/llm:v{version}"})
    fleet.fail_pod("run2", OUT_OF_MEMORY)
    fleet.review()
    [change] = changes.recent(fleet.incidents()[0])
    assert (change.what.endswith("llm:v1 to 127.0.0.1:5000/llm:v2"), change.verdict) == (True, "likely")


def test_the_fleet_search_finds_the_same_signal_elsewhere(fleet, client):
    for name, code, text in (("node-3", 79, OFF_BUS), ("node-4", 79, OFF_BUS), ("node-5", 119, GSP)):
        fleet.send_xid(name, 2, code, text)
    fleet.review()
    first = fleet.incidents(cause="gpu_off_bus")[0]
    assert "fell off the bus: 1 node, 1 GPU" in plain(client.get(f"/incidents/{first.pk}/comparison/").text)
    page = client.get("/incidents/search/", {"kind": "xid", "code": 79})
    assert [(share.struck, share.nodes) for share in page.context["shares"]["Driver"]] == [(2, 8)]
    found = client.get("/api/v1/signals/", {"q": "GSP"}).json()["results"]
    assert [(row["node"], row["incident"]) for row in found] == [
        ("node-5", fleet.incidents(domain="driver")[0].pk)
    ]
    assert "No such evidence" in client.get("/incidents/search/", {"code": "many"}).text
