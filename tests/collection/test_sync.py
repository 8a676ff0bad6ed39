"""Listing and watching, against a real API server and against one that misbehaves."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.activity import leases
from apps.activity.models import Event
from apps.collection.credentials import seal
from apps.collection.models import Source
from apps.collection.services import clusters, conditions, pod_logs, sync
from apps.evidence.models import PodFailure
from apps.inventory.models import Cluster, Pod
from gpufleet.connectors.kubernetes import read_kubeconfig
from tests.support.bed import Bed, now, wait
from tests.support.fleet import OUT_OF_MEMORY
from tests.support.scripted_server import kubeconfig, scripted_server


@pytest.fixture(autouse=True)
def _short_watches(monkeypatch):
    monkeypatch.setattr(sync, "WATCH_SECONDS", 1)
    monkeypatch.setattr(sync, "CATCH_UP_SECONDS", 1)


def read(resource):
    source = Source.objects.get(resource=resource)
    sync.sync(source.pk)
    source.refresh_from_db()
    return source


def fetch_logs(cluster):
    for lane in range(pod_logs.LANES):
        pod_logs.fetch_due(cluster.pk, lane)


@pytest.fixture(scope="module")
def bed(control_plane):
    with Bed(control_plane) as bed:
        bed.add_node("node-a")
        yield bed


@pytest.fixture
def cluster(bed, db):
    clusters.add("real", read_kubeconfig(bed.kubeconfig, None), {}, actor=None)
    read("nodes")
    read("pods")
    return Cluster.objects.get()


class TestRealApiServer:
    def test_every_kind_is_listed_and_then_watched(self, bed, cluster):
        bed.add_namespace("serving")
        budget = {"metadata": {"name": "keep-up"}, "spec": {"minAvailable": 1, "selector": {}}}
        bed.must("POST", "/apis/policy/v1/namespaces/serving/poddisruptionbudgets", budget)
        for _ in range(2):
            assert {read(source.resource).state for source in cluster.sources.all()} == {"ok"}
        assert str(cluster.budgets.get()) == "serving/keep-up"

    def test_a_pod_that_fails_and_vanishes_between_watches_is_still_seen(self, bed, cluster):
        bed.add_pod(bed.add_job("research", "brief"), "brief-0", [0], "node-a")
        bed.fail_pod("research", "brief-0", OUT_OF_MEMORY)
        bed.delete_pod("research", "brief-0")
        assert wait(lambda: read("pods") and Pod.objects.filter(name="brief-0", gone_at__isnull=False), 30)
        fetch_logs(cluster)

        failure = PodFailure.objects.get(pod__name="brief-0")
        assert (failure.exit_code, failure.historical) == (1, False)
        assert failure.log_problem == "it could not be read. The pod was deleted first."

    def test_a_restarted_containers_previous_log_is_fetched(self, bed, cluster):
        bed.add_pod(bed.add_job("research", "looping"), "looping-0", [1], "node-a")
        bed.logs["research", "looping-0"] = "warming up\n" + OUT_OF_MEMORY
        container = {"name": "main", "image": "i", "imageID": "", "ready": True, "restartCount": 1}
        container |= {
            "state": {"running": {}},
            "lastState": {"terminated": {"exitCode": 1, "finishedAt": now()}},
        }
        bed.start_pod("research", "looping-0", containerStatuses=[container])
        assert wait(lambda: read("pods") and PodFailure.objects.filter(pod__name="looping-0"), 30)
        fetch_logs(cluster)

        failure = PodFailure.objects.get(pod__name="looping-0")
        assert (failure.restarted, failure.log_state) == (True, "stored")
        assert failure.signals.get(kind="gpu_oom").line == 2

    def test_a_new_listing_notices_what_was_deleted_meanwhile(self, bed, cluster):
        bed.add_node("node-brief")
        assert wait(lambda: read("nodes") and cluster.nodes.filter(name="node-brief"), 30)
        bed.must("DELETE", "/api/v1/nodes/node-brief")
        cluster.sources.update(cursor="")
        read("nodes")
        assert {node.name: node.removal for node in cluster.nodes.all()} == {
            "node-a": "",
            "node-brief": "deleted",
        }

    def test_a_cordon_names_its_manager(self, bed, cluster):
        bed.must("PATCH", "/api/v1/nodes/node-a?fieldManager=kubectl", {"spec": {"unschedulable": True}})
        assert wait(lambda: read("nodes") and cluster.nodes.get(name="node-a").cordoned, 30)
        assert cluster.nodes.get(name="node-a").cordoned_by == "kubectl"


def node(name, cpu="8"):
    return {
        "metadata": {"name": name, "uid": name, "resourceVersion": "9"},
        "status": {"capacity": {"cpu": cpu}},
    }


def listing(kind, items, **meta):
    return {"kind": f"{kind}List", "metadata": {"resourceVersion": "9", **meta}, "items": items}


def refuse(code, headers=None):
    return lambda call: call.reply({"kind": "Status", "code": code, "message": "no"}, code, headers)


class TestMisbehavingApiServer:
    @pytest.fixture
    def api(self, fleet, settings):
        settings.KUBERNETES_TIMEOUT_SECONDS = 2
        fleet.add_node("node-a")
        fleet.begin()
        with scripted_server(refuse(500)) as server:
            fleet.connection.sealed_kubeconfig = seal(kubeconfig(server.url))
            fleet.connection.save()
            yield server

    @pytest.mark.parametrize(
        "second_page",
        [refuse(500), refuse(410), refuse(401), lambda call: call.reply(b"<html>"), lambda call: call.hang()],
        ids=["500", "410", "401", "garbage", "hang"],
    )
    def test_a_partial_list_deletes_nothing(self, fleet, api, second_page):
        first = listing("Node", [node("node-b")], **{"continue": "more"})
        api.answer = lambda call: second_page(call) if "continue" in call.query else call.reply(first)
        assert read("nodes").cursor == ""
        assert {n.name for n in fleet.cluster.nodes.filter(removed_at=None)} == {"node-a", "node-b"}

    def test_an_expired_watch_lists_again_and_is_no_error(self, fleet, api):
        fleet.cluster.sources.update(cursor="5")
        expired = {"type": "ERROR", "object": {"code": 410, "message": "too old resource version"}}
        api.answer = lambda call: call.stream([{"type": "ADDED", "object": node("node-b")}, expired])
        source = read("nodes")
        assert (source.cursor, source.last_error, source.due_at <= timezone.now()) == ("", "", True)
        assert fleet.node("node-b")

    def test_throttling_is_obeyed(self, api):
        api.answer = refuse(429, {"Retry-After": "45"})
        source = read("nodes")
        assert (source.state, source.due_at - source.last_error_at) == ("failing", timedelta(seconds=45))

    @pytest.mark.parametrize(("code", "state"), [(403, "forbidden"), (404, "absent")])
    def test_an_unavailable_optional_api_disables_only_itself(self, fleet, api, code, state):
        api.answer = refuse(code)
        assert read("resourceslices").state == state
        fleet.set_allocatable("node-a", 7)
        conditions.check(fleet.cluster.pk)
        assert [signal.kind for signal in fleet.signals()] == ["allocatable_short"]

    def test_failures_back_off_are_logged_once_and_recover(self, fleet, api):
        waits = [(source := read("nodes")).due_at - source.last_error_at for _ in range(7)]
        assert [wait.seconds for wait in waits] == [1, 2, 4, 8, 8, 8, 8]
        api.answer = lambda call: call.reply(listing("Node", []))
        source = read("nodes")
        assert (source.state, "HTTP 500" in source.last_error) == ("ok", True)
        assert [e.kind for e in Event.objects.filter(kind__startswith="source.")] == [
            "source.failed",
            "source.recovered",
        ]

    def test_nothing_is_raised_or_cleared_from_an_inventory_that_is_not_being_read(self, fleet, api):
        fleet.add_pod("huge-0", range(16))
        fleet.wait(120)
        conditions.check(fleet.cluster.pk)
        assert (Source.objects.get(resource="pods").state, fleet.signals()) == ("silent", [])

    def test_one_object_that_cannot_be_stored_holds_up_no_other(self, fleet, api):
        api.answer = lambda call: call.reply(listing("Node", [node("b"), node("odd", cpu="lots"), node("c")]))
        source = read("nodes")
        assert (source.state, source.cursor, "'odd'" in source.last_error) == ("ok", "9", True)
        assert {n.name for n in fleet.cluster.nodes.filter(removed_at=None)} == {"b", "c"}

    def test_a_second_worker_leaves_a_leased_source_alone(self, api):
        with leases.claim(sync.lease_name(Source.objects.get(resource="nodes").pk), seconds=30):
            read("nodes")
        assert api.paths == []

    def test_credentials_under_another_secret_key_say_so(self, fleet, api, settings):
        settings.SECRET_KEY = "another-key-" * 4
        assert "GPUFLEET_SECRET_KEY" in read("nodes").last_error

    def test_an_unreadable_log_is_retried_a_few_times_then_named_as_missing(self, fleet, api):
        fleet.add_pod("a", [0], "node-a")
        fleet.fail_pod("a", log=None)
        for _ in range(6):
            fetch_logs(fleet.cluster)
            fleet.wait(60)
        fleet.review()
        assert len(api.paths) == 4
        assert "could not be read" in fleet.incidents()[0].diagnosis.body["hypotheses"][0]["missing"][0]
