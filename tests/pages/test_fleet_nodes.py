import gzip
import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from apps.access.services import teams
from apps.evidence.models import ClusterEvent
from apps.inventory.models import Health, Holding
from apps.inventory.services import changes, devices, health
from apps.telemetry import services as telemetry
from apps.workloads.models import Job
from gpufleet.domain.telemetry import Field
from tests.pages.fleet import (
    HOSTILE,
    add_card,
    add_cluster,
    add_node,
    add_pod,
    add_signal,
    get,
    link,
    listed_nodes,
    queries,
    section,
    viewer,
    with_panels,
    words,
)

pytestmark = pytest.mark.django_db


def ago(**span):
    return timezone.now() - timedelta(**span)


@pytest.fixture
def client():
    return viewer()


@pytest.fixture
def node():
    return add_node(add_cluster(), "gpu-1", first_seen_at=ago(days=1), created_at=ago(days=1), pool="train")


def figure(client, url):
    return json.loads(re.search(r'id="chart-data"[^>]*>(.*?)</script>', with_panels(client, url))[1])


def test_the_list_puts_trouble_first_and_keeps_filters_across_pages(client, node):
    for index in range(60):
        add_node(node.cluster, f"Big-{index:02}", ready=index != 59)
    assert listed_nodes(client, "/nodes/?q=big")[:2] == ["Big-59", "Big-00"]
    following = link(get(client, "/nodes/?q=big"), "Next")
    assert listed_nodes(client, f"/nodes/{following}") == [f"Big-{index}" for index in range(49, 59)]
    assert listed_nodes(client, "/nodes/?q=gpu&page=nonsense") == ["gpu-1"]


@pytest.mark.parametrize("query", ["state=shiny", "fits=many", "fits=1e99", "fits=nan", f"gpus={HOSTILE}"])
def test_a_bad_filter_is_named_and_matches_nothing(client, node, query):
    page = get(client, f"/nodes/?{query}")
    assert f"The filter “{query.partition('=')[0]}” cannot be used" in page
    assert "gpu-1" not in page
    assert HOSTILE not in page


def test_a_suspect_node_says_why_whose_it_is_and_what_ends_that(client, node):
    teams.claim(teams.add("Platform"), "pool", "train")
    health.transition(node, Health.SUSPECT, reason="GPU 5 fell off.", actor=None, completion="It is tested.")
    verdict = words(section(get(client, node.get_absolute_url()), "verdict"))
    for expected in ("GPU 5 fell off.", "Owner Platform", "Ends when It is tested.", "It is not cordoned"):
        assert expected in verdict


def test_a_silent_node_is_not_called_healthy(client, node):
    silent = add_node(node.cluster, "quiet", telemetry_at=None, cordoned=True, cordoned_by="kubectl-cordon")
    status = words(section(get(client, silent.get_absolute_url()), "status"))
    for expected in ("Health Not confirmed", "By kubectl-cordon", "Telemetry Missing", "Never sent"):
        assert expected in status
    assert "Health Healthy" in words(section(get(client, node.get_absolute_url()), "status"))


def test_gpus_show_readings_holders_and_what_is_missing_or_unknown(client, node):
    busy, _lost = add_card(node, 0), add_card(node, 1, missing_since=ago(minutes=1))
    Holding.objects.create(pod=add_pod(node, "trainer"), device=busy)
    Holding.objects.create(pod=add_pod(node, "finished", phase="Succeeded"), device=busy)
    values = {Field.TEMPERATURE_CELSIUS: 71, Field.UTILIZATION_RATIO: 0, Field.MEMORY_USED_BYTES: 2**31}
    telemetry.store([(node.pk, ago(), {busy.pk: values})])
    panel = words(get(client, f"/panels/nodes/{node.pk}/gpus/"))
    assert "0000:10:00 research/trainer 71 °C Unknown 0 % 2 GiB" in panel
    assert "0000:11:00 No pod Missing since" in panel
    assert "Kubernetes counts 6 more GPUs" in panel


def test_old_readings_are_grey_and_dated(client, node):
    old = add_node(node.cluster, "old", telemetry_at=ago(minutes=9))
    card = add_card(old)
    telemetry.store([(old.pk, old.telemetry_at, {card.pk: {Field.POWER_WATTS: 300}})])
    for url in (f"/panels/nodes/{old.pk}/gpus/", f"/panels/devices/{card.pk}/readings/"):
        panel = get(client, url)
        assert "Last read 9 min ago" in words(panel)
        assert 'stale"' in panel
    assert "Answering" not in get(client, card.get_absolute_url())


def test_pods_show_their_job_and_team(client, node):
    teams.claim(teams.add("Research"), "namespace", "research")
    Job.objects.create(cluster=node.cluster, key="k", kind="JobSet", namespace="research", name="llama")
    add_pod(node, "worker-0", job_key="k", gpus=8)
    add_pod(node, "yesterday", phase="Failed", ended_at=ago(hours=20))
    add_pod(node, "sidecar", wants_gpus=False)
    page = words(with_panels(client, node.get_absolute_url()))
    assert "research/worker-0 Running llama JobSet Research 8" in page
    assert "yesterday" not in page
    assert "sidecar" not in page


def test_an_earlier_node_of_the_name_keeps_its_own_page(client, node):
    dates = {"created_at": ago(days=9), "first_seen_at": ago(days=9), "removed_at": ago(days=2)}
    earlier = add_node(node.cluster, "gpu-1", removal="replaced", driver="535.1", **dates)
    ClusterEvent.objects.create(
        cluster=node.cluster,
        object_kind="Node",
        name="gpu-1",
        warning=True,
        message="Disk was full",
        count=1,
        first_at=ago(days=3),
        last_at=ago(days=3),
    )
    present = with_panels(client, "/nodes/east/gpu-1/")
    past = with_panels(client, link(present, "Replaced by a node"))
    assert [("535.1" in page, "Disk was full" in page) for page in (present, past)] == [
        (False, False),
        (True, True),
    ]
    assert link(past, "24h") == f"/nodes/east/gpu-1/?uid={earlier.uid}&range=24h"
    node.health_periods.all().delete()
    node.delete()
    assert "This node left 2 d ago" in words(get(client, "/nodes/east/gpu-1/"))


@pytest.mark.parametrize(
    "url",
    [
        "/nodes/east/gpu-1/?uid=other",
        "/nodes/west/gpu-1/",
        "/devices/GPU-unheard-of/",
        f"/panels/nodes/{10**30}/charts/",
        "/scripts/older/plotly.min.js",
    ],
)
def test_what_does_not_exist_is_not_found(client, node, url):
    assert client.get(url).status_code == 404


def test_charts_convert_units_keep_gaps_and_follow_the_range(client, node):
    card = add_card(node)
    times = [ago(hours=3), ago(minutes=10), ago(minutes=9.75), ago(minutes=1)]
    telemetry.store((node.pk, at, {card.pk: {Field.UTILIZATION_RATIO: 0.5}}) for at in times)

    def drawn(query):
        return figure(client, node.get_absolute_url() + query)["lines"][0]["values"]

    assert drawn("")["utilization_ratio"] == [50, 50, None, 50]
    assert set(drawn("")["power_watts"]) == {None}
    assert drawn("?range=6h")["utilization_ratio"] == [50, None, 50, 50, None, 50]
    assert "a range that is not offered" in with_panels(client, node.get_absolute_url() + "?range=1y")


def test_a_mig_card_shows_engine_activity_as_its_utilisation(client, node):
    telemetry.store([(node.pk, ago(), {add_card(node).pk: {Field.ENGINE_ACTIVE_RATIO: 0.75}})])
    assert "75 %" in words(get(client, f"/panels/nodes/{node.pk}/gpus/"))
    assert figure(client, node.get_absolute_url())["lines"][0]["values"]["utilization_ratio"] == [75]


def test_outside_text_stays_text_in_the_page_and_in_chart_marks(client, node):
    card = add_card(node, model=HOSTILE)
    telemetry.store([(node.pk, ago(), {card.pk: {Field.POWER_WATTS: 300}})])
    add_signal(node, device=card, text=HOSTILE)
    add_signal(node, kind="xid_gauge", age_known=False)
    changes.record(node, "cordon", HOSTILE)
    for url in (node.get_absolute_url(), card.get_absolute_url()):
        page = with_panels(client, url)
        assert HOSTILE not in page
        assert HOSTILE in words(page)
        assert [(mark["kind"], mark["text"]) for mark in figure(client, url)["marks"]] == [
            ("signal", "Xid 79: GPU fell off the bus (GPU 0)"),
            ("change", '&lt;img src=x onerror="alert(1)"&gt;'),
        ]


def test_an_absent_counter_is_unknown_and_a_zero_is_zero(client, node):
    card = add_card(node)
    values = {Field.PCIE_REPLAYS: 0, Field.ROW_REMAP_FAILED: 1, Field.CLOCK_EVENT_REASONS: 0x4 | 0x40}
    telemetry.store([(node.pk, ago(), {card.pk: values})])
    page = with_panels(client, card.get_absolute_url())
    shown = {label: words(value) for label, value in re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", page)}
    assert shown["PCIe retransmissions"] == "0"
    assert shown["Uncorrectable memory errors since reset"] == "Unknown"
    assert shown["Being slowed down"] == "Heat"
    assert '<span class="badge warning">Yes</span>' in page


def test_a_cards_history_and_charts_follow_it_to_another_node(client, node):
    card = add_card(node)
    devices.uninstall([card], ago(minutes=20))
    assert "in no watched node" in get(client, card.get_absolute_url())
    other = add_node(node.cluster, "gpu-2")
    devices.observe(other, [], [devices.Sighting(card.uuid, 3)], ago(minutes=10), complete=True)
    telemetry.store([(node.pk, ago(minutes=30), {card.pk: {Field.POWER_WATTS: 100}})])
    telemetry.store([(other.pk, ago(minutes=5), {card.pk: {Field.POWER_WATTS: 200}})])
    page = words(get(client, card.get_absolute_url()))
    assert page.index("gpu-2, GPU 3") < page.index("gpu-1, GPU 0")
    lines = figure(client, card.get_absolute_url())["lines"]
    assert [line["values"]["power_watts"] for line in lines] == [[100], [200]]


def test_queries_do_not_grow_with_what_is_on_a_node(client, node):
    def grow(indexes):
        cards = [add_card(node, index) for index in indexes]
        for card in cards:
            pod = add_pod(node, f"pod-{card.index}")
            Holding.objects.create(pod=pod, device=card)
            add_signal(node, device=card, pod=pod)
            changes.record(node, "reboot", "Rebooted")
        telemetry.store([(node.pk, ago(), {card.pk: {Field.POWER_WATTS: 1} for card in cards})])
        return queries(lambda: with_panels(client, node.get_absolute_url()))

    assert grow([0]) == grow(range(1, 8))


def test_plotly_loads_only_beside_charts_compressed_and_cached(client, node):
    assert not any("plotly" in get(client, url) for url in ("/", "/nodes/", "/sources/"))
    address = re.search(r'src="([^"]*plotly.min.js)"', get(client, node.get_absolute_url()))[1]
    plain, packed = Client().get(address), Client().get(address, headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(packed.content) == plain.content
    assert b"plotly.js" in plain.content[:200]
    assert "immutable" in packed["Cache-Control"]
