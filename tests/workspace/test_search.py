from urllib.parse import urlencode

from django.utils import timezone

from apps.dashboard.search.selectors import FEW, MANY, MAX_QUERY_CHARACTERS
from apps.incidents.services import notes, weighing
from apps.inventory.models import Device
from tests.access.conftest import bearer
from tests.pages.fleet import add_card, add_cluster, add_node, add_pod, get, link, queries, section, words
from tests.workspace.desk import MARKUP


def ask(person, **query):
    return person.client.get(f"/search/?{urlencode(query)}")


def titles(person, text):
    groups = ask(person, q=text, list=1).context["groups"]
    return {group.name: [hit.title for hit in group.hits] for group in groups}


def test_a_whole_name_goes_straight_to_its_page(fleet, lost_gpu, viewer):
    card, job = lost_gpu.devices.get(), fleet.cluster.jobs.get(name="llm-train")
    Device.objects.filter(pk=card.pk).update(serial="1652922021234")
    failed, running = (fleet.cluster.pods.get(name=name) for name in ("train-1", "secret-0"))
    places = {
        " NODE-B ": "/nodes/lab/node-b/",
        card.uuid.lower(): card.get_absolute_url(),
        card.uuid.removeprefix("GPU-"): card.get_absolute_url(),
        "1652922021234": card.get_absolute_url(),
        f"#{lost_gpu.pk}": lost_gpu.get_absolute_url(),
        "research/train-1": f"{lost_gpu.get_absolute_url()}#pod-{failed.pk}",
        "secret-0": f"/nodes/lab/node-b/#pod-{running.pk}",
        "llm-train": job.get_absolute_url(),
        "sxid12028": "/causes/xids/?q=SXid+12028",
        "gpu_overheating": "/causes/gpu_overheating/",
    }
    assert {text: ask(viewer, q=text).get("Location") for text in places} == places
    for url in set(places.values()):
        get(viewer.client, url)

    add_node(add_cluster(), "node-b")
    assert ask(viewer, q="node-b").status_code == 200


def test_incidents_are_found_by_what_is_in_them(lost_gpu, first):
    notes.add(lost_gpu, "The riser was loose", actor=first.user)
    weighing.annotate(lost_gpu.exhibits.first(), "Vendor ticket V-4411", version=0, actor=first.user)
    uuid = lost_gpu.devices.get().uuid
    reasons = {
        "loose RISER": "matches a note",
        "v-4411": "matches an annotation",
        "unspecified launch": "matches its evidence",
        "NVRM: Xid (PCI:0000:3b:00): 79, pid=1": "matches its evidence",
        uuid[-8:]: "matches a GPU",
        "train-": "matches a pod",
        "bus fell": "fell off the bus",
    }
    for text, reason in reasons.items():
        assert reason in words(section(ask(first, q=text).text, "incidents")), text
    assert titles(first, uuid[-8:])["gpus"] == [uuid]
    assert "incidents" not in titles(first, "xid 7")
    assert titles(first, "Xid 79") == {
        "codes": ["Xid 79: GPU fell off the bus"],
        "incidents": [str(lost_gpu)],
        "causes": ["GPU fell off the bus"],
    }


def test_a_job_lists_its_incidents_and_pods_and_a_waiting_pod_leads_there(fleet, lost_gpu, viewer):
    fleet.add_pod("train-2", range(8), job="llm-train")
    job = fleet.cluster.jobs.get(name="llm-train")
    assert ask(viewer, q="train-2")["Location"] == job.get_absolute_url()
    page = ask(viewer, job=job.pk).text
    assert lost_gpu.title in words(section(page, "incidents"))
    assert words(section(page, "pods")).count("research/train-") == 3


def test_a_node_that_is_silent_or_gone_is_not_shown_as_healthy(viewer):
    cluster = add_cluster()
    add_node(cluster, "gpu-1", telemetry_at=None)
    add_node(cluster, "gpu-2", removed_at=timezone.now())
    found = words(section(ask(viewer, q="gpu-").text, "nodes"))
    assert "gpu-1 No telemetry" in found and "gpu-2 Removed" in found


def test_groups_are_short_lead_to_the_rest_and_cost_the_same_at_any_size(viewer):
    cluster = add_cluster()

    def grow(numbers):
        for number in numbers:
            node = add_node(cluster, f"zebra-{number:02}")
            add_card(node, serial=f"zebra-{number}")
            add_pod(node, f"zebra-{number}")

    grow(range(2))
    few = queries(lambda: ask(viewer, q="zebra"))
    grow(range(2, MANY + 3))
    assert queries(lambda: ask(viewer, q="zebra")) == few

    nodes = section(ask(viewer, q="zebra").text, "nodes")
    assert nodes.count("<li>") == FEW
    every = get(viewer.client, f"/search/{link(nodes, f'See all {MANY + 3}')}")
    rest = get(viewer.client, f"/search/{link(every, 'Next')}")
    assert [section(page, "nodes").count("<li>") for page in (every, rest)] == [MANY, 3]
    [group] = bearer(viewer.user).get("/api/v1/search/?q=zebra&group=pods&page=2").json()["groups"]
    assert (group["total"], group["pages"], len(group["hits"])) == (MANY + 3, 2, 3)


def test_odd_input_is_answered_plainly(client, lost_gpu, viewer):
    for text in ("%", "a_b%", "\\", "/", "9" * 40, "²", "xid 99999999", "x " * 100, MARKUP):
        reply = ask(viewer, q=text, list=1)
        assert reply.status_code == 200 and MARKUP not in reply.text
    assert titles(viewer, "node_b") == {}
    assert "Find anything" in ask(viewer).text
    long = "y" * (MAX_QUERY_CHARACTERS + 1)
    refused = ask(viewer, q=long)
    assert refused.status_code == 400 and long in refused.text and "no more than 300" in refused.text
    assert (ask(viewer, job="x").status_code, ask(viewer, job=10**9).status_code) == (400, 404)
    assert (client.get("/search/?q=node").status_code, client.get("/api/v1/search/").status_code) == (
        302,
        401,
    )
