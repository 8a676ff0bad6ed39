from datetime import timedelta

import pytest
from django.utils import timezone

from apps.activity.models import Event
from apps.inventory.models import Device
from gpufleet.analysis import shipped_lines
from gpufleet.simulator.host import Holder
from tests.access.conftest import bearer, person
from tests.support.fleet import OFF_BUS

XID = "NVRM: Xid (PCI:0000:9a:00): 95, pid=7, name=python3, Uncontained: FBHUB. RST: Yes, D-RST: No"


def at_uptimes(uptimes):
    return "".join(f"[{uptime:.6f}] {XID}\n" for uptime in uptimes)


@pytest.fixture
def host(fleet):
    host = fleet.add_node("node-a")
    fleet.add_pod("first", [4], "node-a")
    fleet.begin()
    return host


def test_a_line_is_tied_to_its_gpu_and_pod_and_keeps_its_origin(fleet, host):
    line = fleet.send_xid("node-a", 4, 79, OFF_BUS)
    [signal] = fleet.signals()
    assert (signal.device.uuid, signal.pod.name, signal.code) == (host.uuids[4], "first", 79)
    assert (signal.source, signal.text, signal.boot_id) == ("kernel_log", line.rstrip(), host.boot_id)
    assert signal.occurred_at == signal.received_at


@pytest.mark.parametrize(
    "lines",
    [at_uptimes([10, 11, 12]), f"{XID}\n" * 3, f"[Fri Dec 25 09:00:00 2026] {XID}\n" * 3],
    ids=["uptime", "bare", "clock"],
)
def test_resending_changes_nothing(fleet, host, lines):
    assert fleet.send("node-a", lines).new_events == 3
    before = list(fleet.cluster.signals.values())
    fleet.patch("pods", "first", status={"phase": "Succeeded"})
    fleet.add_pod("second", [4], "node-a")
    fleet.step(7200)

    events = Event.objects.count()
    assert fleet.send("node-a", "\ufeff" + lines.replace("\n", "\r\n")).new_events == 0
    assert (list(fleet.cluster.signals.values()), Event.objects.count()) == (before, events)


def test_overlapping_and_late_batches_count_each_line_once(fleet, host):
    fleet.wait(60)
    for uptimes in ([30, 40], [40, 50], [10, 20, 30]):
        fleet.send("node-a", at_uptimes(uptimes))
    assert [signal.count for signal in fleet.signals()] == [5]


def test_a_storm_folds_into_one_signal_and_can_be_resent(fleet, host):
    size = 3 * shipped_lines.REMEMBERED
    halves = [at_uptimes(n / 1000 for n in range(start, start + size)) for start in (0, size)]
    for text in (*halves, *halves):
        fleet.send("node-a", text)
    [signal] = fleet.signals()
    assert signal.count == 2 * size
    assert signal.occurred_at < signal.last_seen_at


def test_the_same_line_in_another_boot_is_another_event(fleet, host):
    fleet.send("node-a", at_uptimes([10]))
    fleet.reboot("node-a")
    fleet.send("node-a", at_uptimes([10]))
    assert len({signal.boot_id for signal in fleet.signals()}) == 2


def test_the_journals_spelling_of_a_boot_id_is_the_same_boot(fleet, host):
    fleet.send("node-a", at_uptimes([10]))
    assert fleet.send("node-a", at_uptimes([10]), host.boot_id.replace("-", "")).new_events == 0


def test_a_late_line_goes_to_the_pod_that_held_the_gpu_then(fleet, host):
    booted_at = timezone.now() - timedelta(seconds=1000)
    fleet.wait(5)
    fleet.patch("pods", "first", status={"phase": "Succeeded"})
    fleet.wait(5)
    fleet.add_pod("second", [4], "node-a")
    fleet.step(600)

    fleet.send("node-a", at_uptimes([1000]), booted_at=booted_at)
    fleet.send("node-a", at_uptimes([1500]))
    assert [(s.pod.name, (s.occurred_at - booted_at).total_seconds()) for s in fleet.signals()] == [
        ("first", 1000),
        ("second", 1500),
    ]


def test_without_a_boot_time_older_lines_keep_their_distance_from_the_newest(fleet, host):
    fleet.send("node-a", at_uptimes([100]) + "[7300.000000] eth0: link up\n")
    [signal] = fleet.signals()
    assert (signal.received_at - signal.occurred_at, signal.pod) == (timedelta(hours=2), None)


def test_a_clock_that_runs_ahead_dates_nothing_in_the_future(fleet, host):
    fleet.send("node-a", f"{(timezone.now() + timedelta(days=1)).isoformat()} node-a kernel: {XID}\n")
    [signal] = fleet.signals()
    assert signal.occurred_at == signal.received_at


def test_a_fault_from_a_boot_before_our_time_is_history(fleet, host):
    fleet.send("node-a", at_uptimes([10]), "an-old-boot", booted_at=timezone.now() - timedelta(days=30))
    fleet.review()
    assert (len(fleet.signals()), fleet.incidents()) == (1, [])


def test_a_line_that_beats_the_first_scrape_is_completed_by_it(fleet):
    host = fleet.add_node("node-a", exporter=False)
    fleet.begin()
    fleet.add_pod("new", [4], "node-a")
    fleet.wait(2)
    fleet.send("node-a", at_uptimes([10]))
    fleet.review()
    assert "the GPU at 0000:9a:00" in fleet.incidents()[0].title

    fleet.add_exporter("node-a")
    fleet.step()
    [incident] = fleet.incidents()
    assert (incident.devices.get().uuid, incident.pods.get().name) == (host.uuids[4], "new")


def test_the_drivers_own_line_names_a_gpu_that_no_exporter_saw(fleet):
    host = fleet.add_node("node-a", exporter=False)
    fleet.begin()
    fleet.send(
        "node-a", f"NVRM: GPU at PCI:0000:9a:00: {host.uuids[4]}\nNVRM: GPU Board Serial Number: 165\n{XID}\n"
    )
    assert (fleet.signals()[0].device.uuid, Device.objects.get().serial) == (host.uuids[4], "165")


def test_a_shared_gpu_names_no_single_pod(fleet, host):
    fleet.add_pod("second", [4], "node-a")
    fleet.step()
    host.holders[4] = Holder("research", "first")
    fleet.send("node-a", at_uptimes([10]))
    assert fleet.signals()[0].pod is None


def test_an_sxid_belongs_to_the_switch_not_a_gpu(fleet, host):
    fleet.send("node-a", "nvidia-nvswitch2: SXid (PCI:0000:9a:00.0): 20034, Fatal, Link 30 LTSSM Fault Up\n")
    fleet.review()
    [incident] = fleet.incidents()
    assert (incident.domain, incident.devices.count(), fleet.signals()[0].device) == ("fabric", 0, None)


@pytest.mark.parametrize("kernel_first", [True, False])
def test_the_gauge_and_the_kernel_line_are_one_event(fleet, host, kernel_first):
    line = host.xid(4, 31, "pid=7, name=python3, MMU Fault")
    for arrive in (lambda: fleet.send("node-a", line), fleet.scrape)[:: 1 if kernel_first else -1]:
        fleet.wait(10)
        arrive()
        fleet.review()
    [signal] = fleet.signals()
    assert (signal.source, signal.text, signal.count) == ("kernel_log", line.rstrip(), 1)
    assert len(fleet.incidents()) == 1


class TestRoute:
    def post(self, client, **fields):
        body = {"cluster": "lab", "node": "node-a", "boot_id": "b", "text": XID} | fields
        return client.post("/api/v1/ingest/logs/", body, "application/json")

    def test_only_responders_may_send(self, fleet, host, client):
        assert self.post(client).status_code == 401
        assert self.post(bearer(person("viewer"))).status_code == 403
        assert fleet.signals() == []

    def test_broken_characters_do_not_lose_the_line(self, fleet, host):
        reply = self.post(bearer(person("responder")), text=f"\0\ud800 junk\n{XID} \0\ud800\n")
        assert (reply.status_code, reply.json()["new_events"]) == (202, 1)

    @pytest.mark.parametrize(
        ("fields", "named"),
        [
            ({"cluster": "nowhere"}, "no cluster named nowhere"),
            ({"cluster": "a\0"}, "cluster"),
            ({"node": "nobody"}, "no node named 'nobody'"),
            ({"text": None}, "text"),
            ({"text": ["line"]}, "text"),
            ({"boot_id": "b" * 65}, "boot_id"),
            ({"booted_at": "yesterday"}, "booted_at"),
            ({"booted_at": "9999-12-31T23:59:59Z"}, "booted_at"),
        ],
    )
    def test_bad_input_is_named(self, fleet, host, fields, named):
        reply = self.post(bearer(person("responder")), **fields)
        assert (reply.status_code, named in reply.json()["detail"]) == (400, True)

    def test_an_oversized_body_is_refused_and_stores_nothing(self, fleet, host, settings):
        settings.MAX_BODY_BYTES = 1024 * 1024
        reply = self.post(bearer(person("responder")), text=f"{XID}\n" * 20_000)
        assert (reply.status_code, fleet.signals()) == (413, [])


@pytest.mark.parametrize("ending", ["Succeeded", "Failed"])
def test_a_new_pods_xid_is_not_pinned_on_the_pod_before_it(fleet, host, ending):
    fleet.patch("pods", "first", status={"phase": ending})
    fleet.wait(20)
    fleet.add_pod("second", [4], "node-a")
    fleet.wait(5)
    fleet.send_xid("node-a", 4, 31)
    fleet.step()
    assert [signal.pod.name for signal in fleet.signals()] == ["second"]
