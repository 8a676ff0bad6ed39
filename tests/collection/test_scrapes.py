import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.utils import timezone

from apps.activity import leases
from apps.activity.models import Event
from apps.collection.credentials import seal
from apps.collection.models import Exporter
from apps.collection.services import exporters, schedule, scrapes
from apps.inventory.models import Device, Pod
from apps.telemetry import selectors as telemetry
from gpufleet.domain.telemetry import Field
from gpufleet.simulator.exporter import answer_scrape
from tests.support.programs import free_ports
from tests.support.scripted_server import kubeconfig, scripted_server

SAMPLES = Path(__file__).parents[1] / "parsers" / "samples"


@pytest.fixture
def host(fleet):
    host = fleet.add_node("node-a")
    fleet.add_node("node-b")
    fleet.begin()
    return host


def configure(fleet, **settings):
    for name, value in settings.items():
        setattr(fleet.connection, name, value)
    fleet.connection.save()


def serve(fleet, answer):
    return fleet.servers.enter_context(scripted_server(answer))


def exporter(name="node-a"):
    return Exporter.objects.get(node__name=name)


def test_a_scrape_stores_devices_holders_and_readings(fleet, host):
    fleet.add_pod("a", [2, 3], "node-a")
    fleet.step()
    node = fleet.node("node-a")
    assert [(d.index, d.uuid) for d in node.devices.order_by("index")] == list(enumerate(host.uuids))
    assert {held.device.index for held in Pod.objects.get(name="a").holdings.all()} == {2, 3}
    _, readings = telemetry.latest(node.pk)
    assert 0.5 < readings[Device.objects.get(uuid=host.uuids[2]).pk][Field.UTILIZATION_RATIO] <= 1
    assert (node.telemetry, node.model) == ("fresh", "NVIDIA H100 80GB HBM3")
    assert Field.ECC_UNCORRECTED_VOLATILE in exporter().lacks


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.prom")), ids=lambda path: path.stem)
def test_every_exporter_generation_is_stored_and_raises_no_incident(fleet, sample):
    server = serve(fleet, lambda call: call.reply(sample.read_bytes()))
    fleet.add_node("node-a", exporter=False)
    fleet.add_exporter("node-a", port=server.server_port)
    fleet.begin().step()
    assert (fleet.node("node-a").telemetry, fleet.incidents()) == ("fresh", [])
    assert Device.objects.count() == len(set(re.findall(r'UUID="(.*?)"', sample.read_text())))


@pytest.mark.parametrize(
    "labels", [{"app": "nvidia-dcgm-exporter"}, {"app.kubernetes.io/name": "dcgm-exporter"}]
)
def test_either_standard_label_is_found(fleet, labels):
    fleet.add_node("node-a", exporter=False)
    fleet.add_exporter("node-a", labels)
    assert fleet.begin().node("node-a").telemetry == "fresh"


def test_the_port_is_the_setting_else_the_named_one_else_9400(fleet, host):
    fleet.patch("pods", "exporter-node-b", spec={"containers": [{"name": "main"}]})
    exporters.discover(fleet.cluster.pk)
    assert (exporter().port, exporter("node-b").url) == (host.port, "http://127.0.0.1:9400/metrics")
    configure(fleet, exporter_port=9500, exporter_tls=True)
    exporters.discover(fleet.cluster.pk)
    assert exporter().url == "https://127.0.0.1:9500/metrics"


def test_selector_and_namespace_are_settings(fleet):
    fleet.add_node("node-a", exporter=False)
    fleet.add_exporter("node-a", {"team/role": "metrics", "shard": "7"})
    assert fleet.begin().node("node-a").telemetry == "missing"
    configure(fleet, exporter_selector={"team/role": "metrics", "shard": "7"}, exporter_namespace="elsewhere")
    fleet.step()
    assert "No running dcgm-exporter pod" in exporter().last_error
    configure(fleet, exporter_namespace="gpu-operator")
    fleet.step()
    assert fleet.node("node-a").telemetry == "fresh"


def test_a_pod_that_only_wears_the_label_does_not_displace_the_daemon_sets(fleet, host):
    fleet.add_exporter("node-a", name="imitation", port=free_ports(1)[0], owners=())
    fleet.patch("pods", "imitation", metadata={"creationTimestamp": "2020-01-01T00:00:00Z"})
    fleet.step()
    assert exporter().pod.name == "exporter-node-a"


def test_a_static_url_is_scraped_with_the_configured_authorization(fleet):
    host = fleet.add_node("node-a", exporter=False)

    def answer(call):
        allowed = call.headers["Authorization"] == "Bearer s3cret" and call.path == "/node-a"
        call.reply(answer_scrape(host, 0)[1].encode(), 200 if allowed else 401)

    urls = {"*": serve(fleet, answer).url + "/{node}"}
    configure(fleet, exporter_urls=urls, sealed_exporter_authorization=seal("Bearer s3cret"))
    assert fleet.begin().node("node-a").telemetry == "fresh"


def test_an_unreachable_pod_ip_falls_back_to_the_proxy_and_stays_there(fleet):
    host = fleet.add_node("node-a", exporter=False)
    [closed] = free_ports(1)
    fleet.add_exporter("node-a", port=closed)
    api = serve(fleet, lambda call: call.reply(answer_scrape(host, 0)[1].encode()))
    configure(fleet, exporter_route="auto", sealed_kubeconfig=seal(kubeconfig(api.url)))
    fleet.begin().step()
    assert (fleet.node("node-a").telemetry, exporter().via_proxy) == ("fresh", True)
    assert api.paths == [f"/api/v1/namespaces/gpu-operator/pods/exporter-node-a:{closed}/proxy/metrics"] * 2


def test_telemetry_is_stale_after_three_missed_scrapes_and_fresh_after_one_good_one(fleet, host):
    host.exporter_up = False
    states = []
    for _ in range(4):
        fleet.step(14)
        states.append(fleet.node("node-a").telemetry)
    assert states == ["fresh", "fresh", "fresh", "stale"]
    [incident] = fleet.incidents()
    assert (incident.cause, fleet.node("node-a").health) == ("telemetry_lost", "healthy")

    host.exporter_up = True
    fleet.step()
    assert (fleet.node("node-a").telemetry, fleet.incidents()[0].status) == ("fresh", "resolved")


def test_many_silent_exporters_are_one_incident(fleet, host):
    for silent in fleet.hosts.values():
        silent.exporter_up = False
    for _ in range(4):
        fleet.step()
    [incident] = fleet.incidents()
    assert (incident.nodes.count(), incident.diagnosis.body["isolate"]) == (2, False)


def test_our_own_downtime_is_not_the_exporters(fleet, host):
    fleet.wait(3600)
    fleet.review()
    assert (fleet.node("node-a").telemetry, fleet.incidents()) == ("stale", [])


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda call: call.reply(b"<html>Sign in</html>"), "metrics"),
        (lambda call: call.reply(b""), "no readings from any GPU"),
        (lambda call: call.reply(b"go_goroutines 12\n"), "no readings from any GPU"),
        (lambda call: call.reply(b"oops", 500), "500"),
        (lambda call: call.reply(b"#" * 9_000_000), "MB"),
        (lambda call: call.hang(), "within"),
    ],
    ids=["html", "empty", "no-gpus", "500", "oversized", "hanging"],
)
def test_a_bad_exporter_is_named_harms_no_other_and_loses_nothing(fleet, host, settings, answer, said):
    settings.SCRAPE_TIMEOUT_SECONDS = 2
    configure(fleet, exporter_urls={"node-a": serve(fleet, answer).url})
    before = fleet.node("node-a").telemetry_at
    fleet.step()
    assert said in exporter().last_error
    assert fleet.node("node-a").telemetry_at == before < fleet.node("node-b").telemetry_at
    assert Device.objects.filter(installed=True, missing_since=None).count() == 16
    assert fleet.signals() == []


def test_an_address_that_answers_for_another_node_moves_no_gpu(fleet, host):
    configure(fleet, exporter_urls={"node-b": f"http://127.0.0.1:{host.port}/metrics"})
    fleet.step()
    assert "another node" in exporter("node-b").last_error
    assert [fleet.node(name).devices.filter(missing_since=None).count() for name in fleet.hosts] == [8, 8]


def test_a_doubled_message_scrapes_once(fleet, host):
    fleet.wait(15)
    scrapes.scrape(fleet.cluster.pk, [exporter().pk])
    host.exporter_up = False
    fleet.wait(0.1)
    scrapes.scrape(fleet.cluster.pk, [exporter().pk])
    assert exporter().failures == 0


def test_a_first_reading_of_the_xid_gauge_has_unknown_age_and_raises_nothing(fleet):
    fleet.add_node("node-a").xids[2] = 79
    fleet.begin().step()
    assert [(s.kind, s.code, s.age_known) for s in fleet.signals()] == [("xid_gauge", 79, False)]
    assert (fleet.incidents(), fleet.node("node-a").health) == ([], "healthy")


def test_a_change_of_the_gauge_is_one_event_however_long_it_stays(fleet, host):
    host.xids[2] = 48
    for _ in range(3):
        fleet.step()
    assert [(s.kind, s.code, s.source, s.count) for s in fleet.signals()] == [("xid", 48, "exporter", 1)]
    assert fleet.incidents()[0].devices.get().uuid == host.uuids[2]


def test_a_swapped_card_keeps_its_history_and_is_not_missing(fleet, host):
    old = host.uuids[3]
    host.replace_gpu(3)
    fleet.step()
    fleet.step()
    assert fleet.signals() == []
    assert Event.objects.get(kind="device.swapped").data == {"before": old, "after": host.uuids[3]}

    fleet.hosts["node-b"].uuids[6] = old
    fleet.step()
    slots = Device.objects.get(uuid=old).slots.order_by("pk")
    assert [(s.node.name, s.index, s.ended_at is None) for s in slots] == [
        ("node-a", 3, False),
        ("node-b", 6, True),
    ]


def test_a_change_during_a_gap_in_scrapes_is_blamed_on_no_pod(fleet, host):
    host.xids[0] = 31
    fleet.wait(2 * 86_400)
    fleet.add_pod("innocent", [0], "node-a")
    fleet.step()
    assert ([(s.age_known, s.pod) for s in fleet.signals()], fleet.incidents()) == ([(False, None)], [])


def test_a_card_can_go_missing_in_one_node_and_then_in_another(fleet, host):
    host.lost.add(3)
    fleet.step()
    host.exporter_up = False
    other = fleet.hosts["node-b"]
    other.uuids[3] = host.uuids[3]
    fleet.step()
    other.lost.add(3)
    fleet.step()
    missing = fleet.signals(kind="gpu_missing")
    assert [(s.node.name, s.ongoing) for s in missing] == [("node-a", False), ("node-b", True)]


def test_failing_exporters_wait_for_a_lane_and_working_ones_do_not(fleet, host):
    host.exporter_up = False
    fleet.step()
    fleet.wait(15)
    with ExitStack() as held:
        for lane in range(scrapes.FAILING_LANES):
            held.enter_context(leases.claim(f"failing-scrapes:{fleet.cluster.pk}:{lane}", seconds=60))
        shards = list(schedule.shards(timezone.now()))
        before = fleet.node("node-b").telemetry_at
        for shard in shards:
            scrapes.scrape(*shard)
    assert (len(shards), exporter().failures, fleet.node("node-b").telemetry_at > before) == (2, 1, True)
