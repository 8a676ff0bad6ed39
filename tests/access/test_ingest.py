import gzip
import io
import json

import pytest
from django.test import Client
from django.utils import timezone

from apps.access.models import Token
from apps.access.services import tokens
from apps.core import rates
from apps.evidence.models import Signal
from apps.inventory.models import Cluster, Node
from tests.access.conftest import bearer, person

pytestmark = pytest.mark.django_db
LOGS = "/api/v1/ingest/logs/"
XID = "[  100.5] NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.\n"


@pytest.fixture
def shipper():
    for name in ("other", "prod"):
        cluster = Cluster.objects.create(name=name)
        Node.objects.create(cluster=cluster, name="gpu-1", uid=name, created_at=timezone.now())
    return Client(headers={"Authorization": f"Bearer {tokens.issue_ingest(cluster, 'agents')}"})


@pytest.fixture
def minute(monkeypatch):
    """A clock that stands still until the test moves it."""
    clock = type("Clock", (), {"now": 0.0, "monotonic": lambda self: self.now})()
    monkeypatch.setattr(rates, "time", clock)
    monkeypatch.setattr(rates.ApiRate, "minute", rates.Minute())
    return clock


def body(cluster="prod", text=XID):
    return json.dumps({"cluster": cluster, "node": "gpu-1", "text": text}).encode()


def send(client, content=None, **more):
    return client.post(LOGS, body() if content is None else content, content_type="application/json", **more)


def test_a_token_sends_for_its_cluster_until_it_is_revoked(shipper):
    assert send(shipper).json()["new_events"] == 1
    assert Signal.objects.get().cluster.name == "prod"
    tokens.revoke(Token.objects.get())
    assert send(shipper).status_code == 401


def test_a_token_cannot_tell_another_cluster_from_none(shipper):
    other, missing = send(shipper, body("other")), send(shipper, body("missing"))
    assert (other.status_code, other.json()) == (missing.status_code, missing.json())
    assert (other.status_code, other.json()["detail"]) == (
        403,
        "This token can send only for the cluster prod.",
    )
    assert not Signal.objects.exists()


def test_a_responders_token_sends_for_any_cluster(shipper):
    api = bearer(person("responder"))
    assert [send(api, body(name)).status_code for name in ("prod", "other", "missing")] == [202, 202, 400]


def test_a_packed_body_gives_what_a_plain_one_does(shipper):
    in_two_members = gzip.compress(body()[:20]) + gzip.compress(body()[20:])
    assert send(shipper, in_two_members, headers={"Content-Encoding": "GZIP"}).json()["new_events"] == 1
    assert send(shipper).json() == {"lines": 1, "events": 1, "new_events": 0}


@pytest.mark.parametrize(
    ("encoding", "content", "status", "cause"),
    [
        ("gzip", body(), 400, "not valid gzip"),
        ("gzip", gzip.compress(body(), mtime=0)[:-4], 400, "not valid gzip"),
        ("gzip", gzip.compress(body(text=XID * 100), mtime=0), 413, "GPUFLEET_MAX_BODY_MEGABYTES"),
        ("zstd", body(), 415, "gzip"),
    ],
    ids=["plain", "cut short", "too large unpacked", "another packing"],
)
def test_a_badly_packed_body_is_refused_with_the_cause(shipper, settings, encoding, content, status, cause):
    settings.MAX_BODY_BYTES = 1000
    response = send(shipper, content, headers={"Content-Encoding": encoding})
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert not Signal.objects.exists()


@pytest.mark.parametrize(("spare", "status"), [(0, 202), (-1, 413)])
def test_a_chunked_body_is_read_up_to_the_limit(shipper, settings, spare, status):
    settings.MAX_BODY_BYTES = len(body()) + spare
    as_gunicorn_gives_it = {
        "wsgi.input": io.BytesIO(body()),
        "wsgi.input_terminated": True,
        "CONTENT_LENGTH": "",
    }
    assert (
        send(shipper, headers={"Transfer-Encoding": "chunked"}, **as_gunicorn_gives_it).status_code == status
    )
    assert Signal.objects.count() == (status == 202)


def test_a_flooding_node_waits_and_its_neighbours_do_not(
    shipper, settings, minute, django_assert_num_queries
):
    settings.INGEST_REQUESTS_PER_MINUTE = 2
    assert [send(shipper).status_code for _ in range(2)] == [202, 202]
    minute.now = 45
    with django_assert_num_queries(1):
        refused = send(shipper)
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert "GPUFLEET_INGEST_REQUESTS_PER_MINUTE" in refused.json()["detail"]
    assert send(shipper, REMOTE_ADDR="127.0.0.2").status_code == 202
    minute.now = 60
    assert send(shipper).status_code == 202


def test_each_user_has_an_api_limit_apart_from_ingest(shipper, settings, minute):
    settings.API_REQUESTS_PER_MINUTE = 2
    busy, quiet = bearer(person("responder")), bearer(person("viewer"))
    assert [busy.get("/api/v1/me/").status_code for _ in range(3)] == [200, 200, 429]
    assert busy.get("/api/v1/nodes/")["Retry-After"] == "60"
    assert (quiet.get("/api/v1/me/").status_code, send(busy).status_code) == (200, 202)
