"""Every route there is: as each role and as nobody, with made-up input, and as the fleet grows."""

import os
import re
from collections import defaultdict
from contextlib import contextmanager
from unittest import mock

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection, transaction
from django.test import Client, override_settings
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft4Validator

from apps.access.services import tokens, users
from apps.accounts.models import Role
from apps.agents.services import reports
from apps.collection.models import Exporter
from benchmarks.fleet import agents
from benchmarks.pages import addresses
from tests.pages import fleet as rows
from tests.support.populated import populated

pytestmark = pytest.mark.django_db

OPEN_TO_ALL = r"/accounts/(login|logout|oidc/\w+)/|/scripts/.*"
INGEST = r"/api/v1/ingest/\w+/"
PROGRESS = "/api/v1/ingest/progress/"
SIGNED = r"/api/v1/actions/\{pk\}/report/"
AUDITED_READ = "/bundle/"
OWN_ACCOUNT = r"/accounts?/.*"
READ_BY_ADMINS = (
    r"/(api/v1/)?audit/|/connect/|/connections/.*/(credentials|settings)/.*|/people/.+"
    r"|/paging/routes/(new|\{pk\})/|/api/v1/connections/.*/settings/"
)
# For each pattern, the only roles whose requests may change anything there. The first that fits counts.
WRITERS = {
    r".*/paging/routes/.*test/|.*/review/start/": "responder approver manager admin",
    r"/api/v1/(users|teams|connections)/.*": "admin",
    r"/diagnose/|/api/v1/tokens/.*": "viewer responder approver manager admin",
    r"/connect.*|/people/.*|.*/routes/.*|.*/(limit|exclude|preauthorise|override|policy)/": "admin",
    r".*/(approve|reject|start|reset|retire)/": "approver admin",
    r"/jobs/reporting/": "admin",
    r".*/sign-off/|.*/slos/.*|.*/imports/.*": "manager admin",
    r".*": "responder approver manager admin",
}
# Enough for many routes to get past their forms, and so to the check that matters.
TYPED = {
    **dict.fromkeys(("reason", "note", "text", "body", "title", "name"), "Because"),
    **{"cluster": "fleet", "max_unavailable": "2", "roles": "viewer", "level": "high", "nodes": ""},
}
_WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|core_cacheentry)')


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    limits = override_settings(API_REQUESTS_PER_MINUTE=10**6, ALLOWED_HOSTS=["*"])
    # Made-up input may ask for the pod's own account, and the tests may be running in a real cluster.
    outside = mock.patch.dict(os.environ, KUBERNETES_SERVICE_HOST="", KUBERNETES_SERVICE_PORT="")
    with django_db_blocker.unblock(), limits, outside, undone(), populated(8) as fleet:
        fleet.users = {role: users.add(f"a-{role}", [role]) for role in Role.values}
        about = addresses.subjects()
        fleet.values = {
            addresses.shape_of(route): defaultdict(
                lambda: 1, next(iter(addresses.fitting(route, about).values()))
            )
            for route, _ in addresses.routes()
        }
        yield fleet


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def ask(client, method, url):
    """The reply, and its queries."""
    queries = []

    def note(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    kind = {"content_type": "application/json"} if url.startswith("/api/v1/") else {}
    with undone(), connection.execute_wrapper(note):
        reply = client.get(url) if method == "get" else getattr(client, method)(url, TYPED, **kind)
        reply.getvalue()
    return reply, queries


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def requests_of(site):
    for route, view in addresses.routes():
        shape, own = addresses.shape_of(route), getattr(view, "cls", None)
        methods = (
            [m for m in ("get", "post", "put", "patch", "delete") if hasattr(own, m)]
            if own
            else ["get", "post"]
        )
        for method in getattr(view, "actions", methods):
            yield shape, method, shape.format_map(site.values[shape])


def test_nobody_and_an_ingest_token_get_nowhere(site):
    sender = Client(headers={"Authorization": f"Bearer {tokens.issue_ingest(site.cluster, 'agents')}"})
    trainer = tokens.issue_ingest(site.cluster, "jobs", namespace="research")
    trainer = Client(headers={"Authorization": f"Bearer {trainer}"})
    for shape, method, url in requests_of(site):
        callers = [(Client(), 401, "")] + [(sender, 403, INGEST), (trainer, 403, PROGRESS)] * (
            "/api/" in shape
        )
        for client, refusal, own in callers:
            reply, _ = ask(client, method, url)
            if re.fullmatch(OPEN_TO_ALL, shape) or re.fullmatch(own, shape):
                assert reply.status_code < 500, url
            elif shape.startswith("/api/v1/"):
                assert reply.status_code == (403 if re.fullmatch(SIGNED, shape) else refusal), url
            else:
                assert reply.get("Location", "").startswith("/accounts/login/?next="), url


def test_each_role_reads_and_changes_only_what_it_may(site):
    clients = {role: signed_in(user) for role, user in site.users.items()}
    wrong, read, changed = [], set(), set()
    for shape, method, url in requests_of(site):
        if re.fullmatch(OWN_ACCOUNT, shape):
            callers = {role: signed_in(user) for role, user in site.users.items()}
        else:
            callers = clients
        for role, client in callers.items():
            # Every other role reads what a viewer does.
            if (
                method == "get"
                and role not in ("viewer", "admin")
                and not re.fullmatch(READ_BY_ADMINS, shape)
            ):
                continue
            reply, queries = ask(client, method, url)
            status, writes = reply.status_code, any(map(_WRITE.match, queries))
            if re.fullmatch(OWN_ACCOUNT, shape):
                is_right = status < 500
            elif method == "get":
                is_barred = role != "admin" and re.fullmatch(READ_BY_ADMINS, shape)
                is_right = (not writes or shape.endswith(AUDITED_READ)) and (
                    status in (403, 405) if is_barred else status != 403 or role != "admin"
                )
                read |= {shape} if status == 200 else set()
            else:
                allowed = next(roles for pattern, roles in WRITERS.items() if re.fullmatch(pattern, shape))
                is_right = role in allowed or not any(
                    'INSERT INTO "activity_event"' in sql for sql in queries
                )
                is_right = is_right and not (role == "viewer" and role not in allowed and writes)
                changed |= {shape} if writes and status < 400 else set()
            if not is_right:
                wrong.append((role, method, shape, status))
            if status == 405:
                break
    assert not wrong, "\n".join(map(str, wrong))
    assert (len(read) > 140, len(changed) > 40) == (True, True), (len(read), len(changed))


def test_no_page_asks_more_of_the_database_as_the_fleet_grows(site):
    client, urls = signed_in(site.users["admin"]), addresses.every()
    urls = {label: url for label, url in urls.items() if "?" not in label}

    def counts():
        return {label: len(ask(client, "get", url)[1]) for label, url in urls.items()}

    def grow(numbers):
        for number in numbers:
            node = rows.add_node(
                site.cluster, f"grown-{number}", rack=f"rack-{number}", boot_id=f"boot-{number}"
            )
            card, pod = (
                rows.add_card(node),
                rows.add_pod(node, f"pod-{number}", job_key=f"research/Job/{number}"),
            )
            pod.holdings.create(device=card)
            Exporter.objects.create(node=node)
            reports.take(site.cluster, agents.report(node.name, node.boot_id, [card.uuid]))
            rows.add_signal(node, code=48, device=card, pod=pod, pci=card.pci, boot_id=node.boot_id)
        site.diagnose()

    with undone():
        grow(range(2))
        few = counts()
        grow(range(2, 14))
        assert {label: (few[label], count) for label, count in counts().items() if count > few[label]} == {}


@pytest.fixture
def application():
    """Django's own test client does the same, or the first request would close the module's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error(site, application):
    headers = {"Authorization": f"Bearer {tokens.issue(site.users['admin'], 'schemathesis')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application, headers=headers)
    known = {re.sub(r"\{\w+\}", "{}", shape): (shape, values) for shape, values in site.values.items()}
    errors, statuses = {}, set()

    def call(case, real):
        shape, values = known[re.sub(r"\{\w+\}", "{}", case.path)]
        if real:
            names = zip(*(re.findall(r"\{(\w+)\}", each) for each in (case.path, shape)), strict=True)
            case.path_parameters = {theirs: str(values[ours]) for theirs, ours in names}
            if isinstance(case.body, dict) and "cluster" in case.body:
                case.body["cluster"] = "fleet"
        with undone():
            status = case.call(headers=headers).status_code
        statuses.add(status)
        if status >= 500:
            errors[f"{case.method} {case.path}"] = case.path_parameters, case.query, case.body

    for found in schema.get_all_operations():
        operation = found.ok()
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
        examples = settings(
            max_examples=int(os.environ.get("SCHEMATHESIS_EXAMPLES", 5)),
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        examples(given(cases, st.sampled_from([True, True, False]))(call))()
    assert not errors, "\n".join(map(ascii, errors.items()))
    assert statuses >= {200, 400, 404}


def test_every_reply_that_can_be_read_is_as_the_schema_says(site, application):
    headers = {"Authorization": f"Bearer {tokens.issue(site.users['admin'], 'schema')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application, headers=headers)
    operations = {
        re.sub(r"\{\w+\}", "{}", operation.path): operation
        for operation in (found.ok() for found in schema.get_all_operations())
        if operation.method == "get"
    }
    client, untrue = Client(headers=headers), {}
    for label, url in addresses.every().items():
        if operation := operations.get(re.sub(r"\{\w+\}", "{}", re.split(r"[? ]", label)[0])):
            reply, _ = ask(client, "get", url)
            described = operation.definition.raw["responses"]
            content = described.get(str(reply.status_code), described["4XX"])["content"]
            shape = content[reply["Content-Type"].partition(";")[0]]["schema"]
            if reply["Content-Type"] == "application/json":
                whole = _as_json_schema(shape | {"components": schema.raw_schema["components"]})
                for error in Draft4Validator(whole).iter_errors(reply.json()):
                    untrue[operation.path, re.sub(r"\[\d+\]", "[]", error.json_path)] = error.message[:200]
    assert not untrue, "\n".join(map(str, untrue.items()))


def _as_json_schema(part):
    """OpenAPI 3.0 has words of its own for what may be null, and for what no reply holds."""
    if isinstance(part, list):
        return list(map(_as_json_schema, part))
    if not isinstance(part, dict):
        return part
    found = {key: _as_json_schema(value) for key, value in part.items()}
    if isinstance(part.get("required"), list):
        found["required"] = [name for name in part["required"] if "writeOnly" not in part["properties"][name]]
    return {"anyOf": [{"type": "null"}, found]} if part.get("nullable") is True else found
