"""Connecting, changing and removing clusters through the API."""

import json

import pytest

from apps.access.services import users
from apps.collection.credentials import unseal
from apps.collection.models import Connection
from gpufleet.connectors import kubernetes
from gpufleet.connectors.kubernetes.access import PERMISSIONS
from gpufleet.simulator import Simulator
from tests.access.conftest import audited, bearer, call, holding, person
from tests.pages.fleet import add_cluster
from tests.support.programs import free_ports
from tests.support.scripted_server import kubeconfig

pytestmark = pytest.mark.django_db

SETTINGS = "connections/east/settings/"


@pytest.fixture
def api():
    return bearer(person("admin"))


def test_a_cluster_is_connected_checked_reconnected_and_removed(api, tmp_path):
    with Simulator(4) as simulator:
        text = kubernetes.read_kubeconfig(simulator.write_kubeconfig(tmp_path / "kubeconfig"), None)
        call(api, "post", "connections/", 400, cluster="prod")
        replies = [
            call(api, "post", "connections/", 201, cluster="prod", kubeconfig=text),
            call(api, "post", "connections/", 400, cluster="twin", kubeconfig=text),
            call(api, "put", "connections/prod/credentials/", kubeconfig=text),
            call(api, "get", "connections/prod/settings/"),
            shown := call(api, "get", "connections/prod/"),
            checked := call(api, "post", "connections/prod/check/"),
        ]
        assert simulator.token not in str(replies)
    assert (checked["kubernetes"]["missing"], checked["prometheus"], shown["in_cluster"]) == ([], None, False)
    assert call(api, "get", "connections/?cluster=prod")["results"] == [shown]
    call(api, "delete", "connections/prod/", 204)
    call(api, "get", "connections/prod/", 404)
    assert [event.actor.username for event in audited("cluster")] == ["admin"] * 3


def test_credentials_that_lack_rights_are_refused_with_the_manifest_that_grants_them(api, monkeypatch):
    report = kubernetes.AccessReport("v1.33.0", "reader", list(PERMISSIONS[:1]), [])
    monkeypatch.setattr(kubernetes, "check_access", lambda *_: report)
    text = kubeconfig(f"https://127.0.0.1:{free_ports(1)[0]}", {"token": "x"})
    refusal = call(api, "post", "connections/", 409, cluster="prod", kubeconfig=text)
    assert refusal["kubernetes"]["missing"][0]["resource"] == "nodes"
    assert "ClusterRole" in refusal["kubernetes"]["grant_manifest"]
    assert not Connection.objects.exists()


@pytest.mark.parametrize(
    "user",
    [
        {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": ["FILE"]}},
        {"tokenFile": "FILE"},
    ],
)
def test_a_kubeconfig_that_runs_a_plugin_or_names_a_file_is_refused(api, tmp_path, user):
    add_cluster()
    text = kubeconfig(f"https://127.0.0.1:{free_ports(1)[0]}", user)
    text = text.replace('"FILE"', json.dumps(str(tmp_path / "file")))
    for refusal in (
        call(api, "post", "connections/", 400, cluster="prod", kubeconfig=text),
        call(api, "put", "connections/east/credentials/", 400, kubeconfig=text),
    ):
        assert "command line" in refusal["detail"]
    assert (list(tmp_path.iterdir()), Connection.objects.get().sealed_kubeconfig) == ([], "")


def test_a_stored_secret_is_never_shown_or_sent_somewhere_new(api):
    add_cluster()
    first, second = (f"http://127.0.0.1:{port}" for port in free_ports(2))
    saved = call(api, "patch", SETTINGS, prometheus_url=first, prometheus_authorization="hunter2")
    assert (saved["has_prometheus_authorization"], "hunter2" in str(saved)) == (True, False)
    assert call(api, "patch", SETTINGS, prometheus_tenant="gpus") == saved | {"prometheus_tenant": "gpus"}
    assert "Enter them again" in call(api, "patch", SETTINGS, 400, prometheus_url=second)["detail"]
    assert unseal(Connection.objects.get().sealed_prometheus_authorization) == "Bearer hunter2"
    moved = call(api, "patch", SETTINGS, prometheus_url=second, prometheus_authorization="")
    assert (moved["prometheus_url"], moved["has_prometheus_authorization"]) == (second, False)


def test_settings_come_back_as_they_were_given_and_bad_ones_change_nothing(api):
    add_cluster()
    given = {"exporter_selector": {"app": "dcgm"}, "exporter_urls": {"*": "http://{address}:9400/metrics"}}
    expected = call(api, "get", SETTINGS) | given
    assert call(api, "patch", SETTINGS, **given) == expected
    for bad in (
        {"exporter_prot": 1},
        {"sealed_kubeconfig": "x"},
        {"exporter_selector": {"": "x"}},
        {"exporter_urls": {"*": "http://127.0.0.1:1/"}},
        {"exporter_ca": "not a certificate"},
    ):
        call(api, "patch", SETTINGS, 400, exporter_tls=True, **bad)
    assert call(api, "get", SETTINGS) == expected


def test_ingest_and_progress_tokens_are_issued_listed_and_revoked(api):
    add_cluster()
    ingest = call(api, "post", "connections/east/tokens/", 201, name="agents")
    progress = call(api, "post", "connections/east/tokens/", 201, name="jobs", namespace="ml")
    call(api, "post", "connections/east/tokens/", 400, name="jobs", namespace="")

    def send(token):
        return holding(token).post("/api/v1/ingest/records/", "[]", "application/json").status_code

    assert (send(ingest), send(progress)) == (202, 403)
    call(holding(ingest), "post", "connections/east/tokens/", 403, name="more")
    assert [token["namespace"] for token in call(api, "get", "tokens/?cluster=east")["results"]] == ["ml", ""]
    call(api, "post", f"tokens/{ingest['id']}/revoke/")
    assert send(ingest) == 401


def test_others_than_admins_only_see_that_a_cluster_is_connected():
    add_cluster()
    api = bearer(users.add("lead", ["approver", "manager"]))
    assert len(call(api, "get", "connections/")["results"]) == 1
    call(api, "post", "connections/", 403)
    for method, tail in [
        *[("delete", ""), ("put", "credentials/"), ("get", "settings/"), ("patch", "settings/")],
        *[("post", "check/"), ("post", "tokens/")],
    ]:
        call(api, method, f"connections/east/{tail}", 403)
