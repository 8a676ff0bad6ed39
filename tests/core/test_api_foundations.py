from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client

from apps.activity.models import Event
from tests.access.conftest import bearer, person

pytestmark = [pytest.mark.django_db, pytest.mark.urls("tests.core.urls")]


@pytest.fixture
def api():
    return bearer(person("viewer"))


def post(api, body, path="/api/v1/echo/"):
    return api.post(path, body, content_type="application/json")


def test_pages_hold_every_row_once_through_ties_and_new_rows(api):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    rows = Event.objects.bulk_create(
        Event(summary="paged", kind="bc"[n % 2], at=start + timedelta(microseconds=n % 3)) for n in range(23)
    )
    seen, url = [], "/api/v1/events/?limit=4"
    for _ in range(6):
        body = api.get(url).json()
        assert set(body) == {"results", "next"}
        seen += [row["id"] for row in body["results"]]
        url = body["next"]
        Event.objects.create(summary="paged", kind="a")
    assert url is None
    assert seen == [row.pk for row in sorted(rows, key=lambda row: (row.kind, start - row.at, -row.pk))]


def test_a_page_has_100_rows_and_links_through_the_public_address(api, settings):
    settings.PUBLIC_URL = "https://127.0.0.9"
    Event.objects.bulk_create(Event(summary="paged") for _ in range(101))
    body = api.get("/api/v1/events/").json()
    assert len(body["results"]) == 100
    assert body["next"].startswith("https://127.0.0.9/api/v1/events/?cursor=")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("limit=0", "1 to 1000"),
        ("limit=1001", "1 to 1000"),
        ("limit=many", "1 to 1000"),
        ("cursor=é:é", "cursor"),
        ("q=%00", "NUL"),
        ("q=%ED%A0%80", "UTF-8"),
    ],
)
def test_a_bad_query_is_a_400_that_names_the_cause(api, query, cause):
    response = api.get(f"/api/v1/events/?{query}")
    assert response.status_code == 400
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not valid JSON"),
        (b'"\xff"', "not valid JSON"),
        (b"[NaN]", "finite"),
        (b"[1e999]", "finite"),
        pytest.param(b"[" * 101 + b"]" * 101, "100 levels", id="just too deep"),
        pytest.param(b'{"a":' * 200_000, "100 levels", id="far too deep"),
    ],
)
def test_a_bad_body_is_a_400_that_names_the_cause(api, body, cause):
    response = post(api, body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_body_at_the_limits_is_taken_and_one_byte_more_is_not(api, settings):
    body = b"[" * 100 + b'"\\ud800"' + b"]" * 100
    settings.MAX_BODY_BYTES = len(body)
    assert post(api, body).status_code == 200
    response = post(api, body + b" ")
    assert response.status_code == 413
    assert "GPUFLEET_MAX_BODY_MEGABYTES" in response.json()["detail"]


def test_the_api_speaks_only_json(api):
    assert api.post("/api/v1/echo/", {"a": "form"}).status_code == 415
    assert api.get("/api/v1/me/", headers={"Accept": "text/html"})["Content-Type"] == "application/json"
    assert "No such route" in api.get("/api/v1/nothing/").json()["detail"]


def test_a_post_that_lacks_its_slash_fails_rather_than_redirects(api):
    assert post(api, b"{}", "/api/v1/echo").status_code == 404
    assert api.get("/api/v1/me").status_code == 301


def test_a_session_needs_the_csrf_token_to_post():
    client = Client(enforce_csrf_checks=True)
    client.force_login(person("viewer"))
    client.get("/account/")
    assert post(client, b"{}").status_code == 403
    client.defaults["HTTP_X_CSRFTOKEN"] = client.cookies["csrftoken"].value
    assert post(client, b"{}").status_code == 200


@pytest.mark.parametrize(("name", "status"), [("Invalid", 400), ("Forbidden", 403), ("Refused", 409)])
def test_a_services_refusal_reaches_the_caller(client, name, status):
    client.force_login(person("viewer"))
    page, reply = client.get(f"/refuse/{name}/"), client.get(f"/api/v1/refuse/{name}/")
    assert (page.status_code, reply.status_code) == (status, status)
    assert "Not &lt;now&gt;." in page.text
    assert reply.json() == {"detail": "Not <now>."}


@pytest.mark.parametrize("path", ["/refuse/crash/", "/api/v1/refuse/crash/"])
def test_a_crash_points_to_the_log_and_reveals_nothing(path):
    client = Client(raise_request_exception=False)
    client.force_login(person("viewer"))
    response = client.get(path)
    assert response.status_code == 500
    assert "log has the cause" in response.text
    assert "now&gt;" not in response.text
    assert "now>" not in response.text


def test_an_unknown_host_name_says_which_setting_to_change(client):
    response = client.get("/", headers={"Host": "127.0.0.77"})
    assert response.status_code == 400
    assert "GPUFLEET_ALLOWED_HOSTS" in response.text


def test_pages_allow_only_their_own_scripts(client):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
