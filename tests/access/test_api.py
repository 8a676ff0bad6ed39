"""Users, teams and tokens through the API."""

import pytest
from django.test import Client

from apps.access.models import Token
from apps.access.services import teams, users
from apps.accounts.models import Team, User
from tests.access.conftest import PASSWORD, audited, bearer, call, holding, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin():
    return person("admin")


def session(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def test_a_user_is_added_changed_disabled_and_enabled(admin):
    api = bearer(admin)
    assert call(api, "post", "users/", 201, name="robot", roles=["viewer"])["access"] == "tokens only"
    for bad in ({"name": "Robot"}, {"name": "no good"}, {"roles": []}, {"role": "admin"}):
        call(api, "post", "users/", 400, **{"name": "other", "roles": ["viewer"]} | bad)
    robot = bearer(User.objects.get(username="robot"))
    assert call(api, "patch", "users/Robot/", roles=["manager"])["roles"] == ["manager"]
    assert [user["name"] for user in call(robot, "get", "users/")["results"]] == ["admin", "robot"]
    assert call(api, "patch", "users/robot/", enabled=False)["access"] == "disabled"
    assert call(api, "patch", "users/robot/", enabled=True) == call(api, "get", "users/robot/")
    call(robot, "get", "me/", 401)
    assert [event.actor for event in audited("user")][1:] == [admin] * 4


def test_the_last_admin_stays_and_a_refused_change_changes_nothing(admin):
    browser = session(admin)
    call(browser, "patch", "users/admin/", 409, roles=["viewer"])
    call(browser, "patch", "users/admin/", 409, password="another long phrase", enabled=False)
    assert User.objects.get().check_password(PASSWORD)
    call(browser, "patch", "users/admin/", password="another long phrase")
    assert User.objects.get().check_password("another long phrase")
    call(browser, "get", "me/")


def test_only_an_admin_changes_users_and_teams():
    api = bearer(users.add("lead", ["approver", "manager"]))
    teams.add("research")
    for method, path in [
        *[("post", "users/"), ("patch", "users/lead/")],
        *[("post", "teams/"), ("patch", "teams/research/"), ("delete", "teams/research/")],
    ]:
        call(api, method, path, 403, roles=["admin"])
    call(api, "get", "teams/research/")


def test_a_token_cannot_make_another_way_to_act_as_a_user(admin):
    api, robot = bearer(admin), users.add("robot", ["admin"])
    call(api, "post", "tokens/", 403, name="next")
    call(api, "post", "tokens/", 403, name="next", user="robot")
    call(api, "post", "users/", 403, name="spare", roles=["admin"], password=PASSWORD)
    call(api, "patch", "users/robot/", 403, password=PASSWORD)
    call(session(admin, enforce_csrf_checks=True), "post", "tokens/", 403, name="next")
    robot.refresh_from_db()
    assert (Token.objects.count(), User.objects.count(), robot.has_usable_password()) == (1, 2, False)


def test_people_issue_list_and_revoke_only_their_own_tokens(admin):
    browser, boss = session(person("viewer")), bearer(admin)
    call(browser, "post", "tokens/", 403, name="as them", user="admin")
    issued = call(browser, "post", "tokens/", 201, name="laptop")
    api = holding(issued)
    [listed] = call(api, "get", "tokens/")["results"]
    assert (listed["id"], listed["user"], issued["secret"] in str(listed)) == (issued["id"], "viewer", False)
    assert len(call(boss, "get", "tokens/")["results"]) == 2
    call(api, "post", f"tokens/{admin.tokens.get().pk}/revoke/", 404)
    assert call(api, "post", f"tokens/{issued['id']}/revoke/")["revoked_at"]
    call(api, "get", "me/", 401)
    assert call(boss, "get", "tokens/?user=viewer")["results"] == []


def test_an_admin_issues_tokens_only_for_users_who_cannot_sign_in(admin):
    browser = session(admin)
    call(browser, "post", "users/", 201, name="night", roles=["viewer"], password=PASSWORD)
    call(browser, "post", "users/", 201, name="robot", roles=["viewer"])
    call(browser, "post", "tokens/", 409, name="as them", user="night")
    issued = call(browser, "post", "tokens/", 201, name="reports", user="robot")
    assert call(holding(issued), "get", "me/")["name"] == "robot"
    call(bearer(admin), "post", f"tokens/{issued['id']}/revoke/")
    call(holding(issued), "get", "me/", 401)


def test_a_teams_changes_are_made_together_or_not_at_all(admin):
    api = bearer(admin)
    owns = [
        {"kind": "namespace", "name": "ml", "cluster": ""},
        {"kind": "pool", "name": "h100", "cluster": "a"},
    ]
    team = {"name": "ml/research", "members": ["admin"], "owns": owns}
    assert call(api, "post", "teams/", 201, **team) == team
    call(api, "post", "teams/", 409, name="vision", owns=owns[:1])
    call(api, "post", "teams/", 400, name="vision", members=["nobody"])
    call(api, "patch", "teams/ml/research/", 400, members=[], owns=[{"kind": "namespace", "name": "No Good"}])
    assert call(api, "get", "teams/")["results"] == [team]
    assert call(api, "patch", "teams/ml/research/", owns=owns[1:]) == team | {"owns": owns[1:]}
    assert call(api, "patch", "teams/ml/research/", members=[]) == team | {"owns": owns[1:], "members": []}
    call(api, "delete", "teams/ml/research/", 204)
    assert not Team.objects.exists()
