import pytest
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from apps.access.services import teams, users
from apps.accounts import selectors
from apps.accounts.models import ROLE_MEANINGS, Ownership, Role
from apps.activity.events import Kind
from apps.core.errors import Refused
from apps.inventory.models import Cluster
from tests.access.conftest import bearer, person

pytestmark = pytest.mark.django_db
NAMESPACE, POOL = Ownership.Kind.NAMESPACE, Ownership.Kind.POOL


@pytest.mark.parametrize(
    ("role", "included"),
    [
        ("viewer", "viewer"),
        ("responder", "viewer responder"),
        ("approver", "viewer responder approver"),
        ("manager", "viewer responder manager"),
        ("admin", "viewer responder approver manager admin"),
    ],
)
def test_what_each_role_includes(client, role, included):
    user = person(role)
    client.force_login(user)
    audit_status = 200 if role == "admin" else 403
    assert [other for other in Role.values if user.acts_as(other)] == included.split()
    assert ROLE_MEANINGS[role] in client.get("/people/").text
    assert client.get("/audit/").status_code == audit_status
    assert bearer(user).get("/api/v1/audit/").status_code == audit_status


def test_a_token_follows_its_users_roles():
    user = person("admin")
    api = bearer(user)
    users.add("second", ["admin"])
    users.set_roles(user, ["viewer"])
    assert "admin role" in api.get("/api/v1/audit/").json()["detail"]


@pytest.mark.parametrize("remove", [users.disable, lambda user: users.set_roles(user, ["manager"])])
def test_the_last_admin_stays(remove):
    last = person("admin")
    users.disable(users.add("former", ["admin"]))
    with pytest.raises(Refused, match="last admin"):
        remove(last)
    last.refresh_from_db()
    assert last.is_admin


def test_a_claim_for_one_cluster_wins_over_a_claim_for_all(django_assert_num_queries):
    everywhere, local = teams.add("everywhere"), teams.add("local")
    teams.claim(everywhere, NAMESPACE, "ml")
    teams.claim(local, NAMESPACE, "ml", cluster="prod")
    teams.claim(local, POOL, "h100", cluster="prod")
    with django_assert_num_queries(1):
        owners = selectors.owners()
        assert [owners.of_namespace(cluster, "ml") for cluster in ("prod", "dev")] == [local, everywhere]
        assert [owners.of_pool(cluster, "h100") for cluster in ("prod", "dev")] == [local, None]
        assert owners.of_pool("prod", "ml") is None


def test_the_api_lists_teams_by_cluster():
    user, team = person("viewer"), teams.add("research")
    teams.add_member(team, user)
    teams.claim(team, POOL, "h100", cluster="prod")
    api = bearer(user)
    owns = [{"kind": "pool", "name": "h100", "cluster": "prod"}]
    assert api.get("/api/v1/teams/?cluster=prod").json() == {
        "results": [{"name": "research", "members": ["viewer"], "owns": owns}],
        "next": None,
    }
    assert api.get("/api/v1/teams/?cluster=dev").json()["results"] == []


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ("", ["cluster.changed", "token.issued", "user.added"]),
        ("kind=token", ["token.issued"]),
        ("actor=admin", ["cluster.changed"]),
        ("cluster=prod", ["cluster.changed"]),
        ("q=ADDED+admin", ["user.added"]),
        ("until=2001-01-01", []),
    ],
)
def test_the_audit_page_and_api_filter_alike(client, query, kinds):
    admin = person("admin")
    api = bearer(admin)
    client.force_login(admin)
    Kind("cluster.changed").record("Changed.", actor=admin, cluster_id=Cluster.objects.create(name="prod").pk)
    Kind("node.rebooted").record("Nobody did this, so it is not audited.")
    from_api = [row["kind"] for row in api.get(f"/api/v1/audit/?{query}").json()["results"]]
    assert [kind for kind in from_api if kind != "session.signed_in"] == kinds
    assert [event.kind for event in client.get(f"/audit/?{query}").context["page"].rows] == from_api


def test_bad_audit_filters_are_explained(client):
    client.force_login(person("admin"))
    assert "Enter a valid date" in client.get("/audit/?since=soon").text
    assert client.get("/api/v1/audit/?since=soon").json()["detail"] == "since: Enter a valid date."
    assert "Start from the first page" in client.get("/audit/?cursor=x").text


def test_the_schema_is_valid_and_every_route_in_it_needs_a_token(client):
    schema = SchemaGenerator().get_schema(public=True)
    validate_schema(schema)
    assert schema["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    paths = [path for path in schema["paths"] if "{" not in path]
    assert {client.get(path).status_code for path in [*paths, "/api/v1/schema/"]} == {401}
