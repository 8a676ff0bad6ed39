"""An admin's pages for clusters, people, teams and a cluster's limits."""

import html
import json
import re

import pytest
from django.test import Client

from apps.access.models import Token
from apps.accounts.models import Team, User
from apps.collection.credentials import unseal
from apps.collection.models import Connection
from apps.inventory.models import Cluster
from gpufleet.connectors.kubernetes import read_kubeconfig
from gpufleet.simulator import Simulator
from tests.access.conftest import PASSWORD, audited, person
from tests.pages.fleet import add_cluster, get, words
from tests.support.programs import free_ports
from tests.support.scripted_server import kubeconfig

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(client):
    client.force_login(person("admin"))
    return client


def send(client, url, **typed):
    reply = client.post(url, typed, follow=True)
    assert reply.status_code == 200
    return html.unescape(reply.text)


def test_a_cluster_is_connected_checked_limited_and_removed(admin, tmp_path):
    with Simulator(4) as simulator:
        pasted = read_kubeconfig(simulator.write_kubeconfig(tmp_path / "kubeconfig"), None)
        pages = send(admin, "/connect/", name="not a name", kubeconfig=pasted)
        assert "up to 63 letters" in pages
        pages += send(admin, "/connect/", name="prod", kubeconfig="\ufeff" + pasted.replace("\n", "\r\n"))
        assert "prod is watched at this API server" in send(
            admin, "/connect/", name="twin", kubeconfig=pasted
        )
        pages += send(admin, "/connections/prod/check/")
        assert "Every right that gpufleet uses is granted" in pages
        pages += send(admin, "/connections/prod/credentials/", kubeconfig=pasted)
        pages += get(admin, "/connections/") + get(admin, "/audit/") + str(list(Connection.objects.values()))
        assert simulator.token not in pages
    assert not Cluster.objects.get().allow_actions

    assert "such as 4" in send(admin, "/approvals/policy/prod/limit/", max_unavailable="most")
    send(admin, "/approvals/policy/prod/limit/", max_unavailable="5 %", allow_actions="on")
    assert list(Cluster.objects.values_list("allow_actions", "max_unavailable")) == [(True, "5%")]
    assert "Its history stays" in send(admin, "/connections/prod/remove/")
    assert [event.actor.username for event in audited("cluster")] == ["admin"] * 4


@pytest.mark.parametrize(
    ("user", "cluster"),
    [
        (
            {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": ["FILE"]}},
            {},
        ),
        ({"tokenFile": "FILE"}, {}),
        ({"client-certificate": "FILE", "client-key": "FILE"}, {}),
        ({"token": "x"}, {"certificate_authority": "FILE"}),
    ],
)
@pytest.mark.parametrize("url", ["/connect/", "/connections/east/credentials/"])
def test_a_kubeconfig_that_runs_a_plugin_or_names_a_file_is_for_the_command_line(
    admin, tmp_path, url, user, cluster
):
    add_cluster()
    text = kubeconfig(f"https://127.0.0.1:{free_ports(1)[0]}", user, **cluster)
    page = send(
        admin, url, name="prod", kubeconfig=text.replace('"FILE"', json.dumps(str(tmp_path / "file")))
    )
    assert "command line" in words(re.search(r'role="alert".*?</div>', page, re.DOTALL)[0] + ">")
    assert (list(tmp_path.iterdir()), Connection.objects.get().sealed_kubeconfig) == ([], "")


def test_a_stored_secret_is_never_shown_or_sent_somewhere_new(admin):
    add_cluster()
    url, first, second = "/connections/east/settings/prometheus/", *free_ports(2)
    page = send(
        admin, url, prometheus_url=f"http://127.0.0.1:{first}/", prometheus_authorization="hunter2-token"
    )
    assert "Saved. Could not connect to Prometheus" in page
    send(admin, url, prometheus_url=f"http://127.0.0.1:{first}", prometheus_tenant="gpus")
    refused = send(admin, url, prometheus_url=f"http://127.0.0.1:{second}")
    assert "Enter them again, or forget them" in refused
    assert "hunter2" not in page + refused + get(admin, url)
    assert unseal(Connection.objects.get().sealed_prometheus_authorization) == "Bearer hunter2-token"
    send(admin, url, prometheus_url=f"http://127.0.0.1:{second}", forget="on")
    assert Connection.objects.get().sealed_prometheus_authorization == ""


def test_exporter_settings_come_back_as_they_were_typed(admin):
    add_cluster()
    url, urls = "/connections/east/settings/exporters/", "a=http://127.0.0.1:1/m\r\nhttp://{address}:9400/m"
    assert "KEY=VALUE" in send(admin, url, exporter_route="auto", exporter_selector="app")
    send(admin, url, exporter_route="direct", exporter_selector="app = dcgm", exporter_urls=urls)
    assert Connection.objects.get().exporter_urls == {
        "a": "http://127.0.0.1:1/m",
        "*": "http://{address}:9400/m",
    }
    initial = admin.get(url).context["form"].initial
    assert (initial["exporter_selector"], sorted(initial["exporter_urls"].split())) == (
        "app=dcgm",
        urls.split(),
    )


def secret_in(page):
    return Client(headers={"Authorization": f"Bearer {re.search(r'gpf_[A-Za-z0-9_-]{43}', page)[0]}"})


def test_an_ingest_token_is_shown_once_and_can_be_revoked(admin):
    add_cluster()
    sender = secret_in(send(admin, "/connections/east/tokens/", name="agents"))
    assert sender.post("/api/v1/ingest/records/", "[]", content_type="application/json").status_code == 202
    assert not re.search(r"gpf_[\w-]{43}", get(admin, "/connections/east/"))
    assert "Revoked the token agents" in send(admin, f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert sender.post("/api/v1/ingest/records/", "[]", content_type="application/json").status_code == 401


def test_people_are_added_changed_and_disabled(admin):
    assert "too short" in send(admin, "/people/new/", name="night", roles=["viewer"], password="tiny")
    send(admin, "/people/new/", name="night", roles=["viewer"], password=PASSWORD)
    assert "Create token" in send(admin, "/people/new/", name="robot", roles=["viewer"])
    night, robot, me = (User.objects.get(username=name) for name in ("night", "robot", "admin"))
    api = secret_in(send(admin, f"/people/{robot.pk}/tokens/", name="reports"))
    assert "gpf_" not in send(admin, f"/people/{night.pk}/tokens/", name="as them")

    send(admin, f"/people/{robot.pk}/", roles=["responder", "manager"], enabled="on")
    assert api.get("/api/v1/me/").json()["roles"] == ["responder", "manager"]
    send(admin, f"/people/{robot.pk}/", roles=["viewer"])
    assert api.get("/api/v1/me/").status_code == 401
    assert "last admin" in send(admin, f"/people/{me.pk}/", roles=["admin"], password="another long phrase")
    assert User.objects.get(pk=me.pk).check_password(PASSWORD)


def test_a_teams_changes_are_made_together_or_not_at_all(admin):
    me = User.objects.get()
    send(
        admin,
        "/people/teams/new/",
        name="research",
        members=[me.pk],
        namespace="ml, prod/eval\r\n",
        pool="h100",
    )
    assert "belongs to the team research" in send(admin, "/people/teams/new/", name="vision", namespace="ml")
    team = Team.objects.get()
    assert "prod/eval" in get(admin, f"/people/teams/{team.pk}/")
    send(admin, f"/people/teams/{team.pk}/", namespace="prod/eval")
    assert (list(map(str, team.ownerships.all())), team.members.count()) == (["namespace prod/eval"], 0)
    send(admin, f"/people/teams/{team.pk}/remove/")
    assert not Team.objects.exists()
