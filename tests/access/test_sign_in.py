from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from apps.access.services import users
from tests.access.conftest import PASSWORD, audited, person

pytestmark = pytest.mark.django_db
LOGIN = "/accounts/login/"


def sign_in(client, name, password=PASSWORD, **more):
    return client.post(LOGIN, {"login": name, "password": password, **more})


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_the_page_says_how_to_make_a_user_until_one_has_a_password(client):
    users.add("robot", ["admin"])
    assert "gpufleet user add" in client.get(LOGIN).text
    person("viewer")
    assert "gpufleet user add" not in client.get(LOGIN).text


def test_sign_in_returns_to_the_page_that_was_asked_for(client):
    person("admin")
    form = client.get("/audit/?kind=user", follow=True)
    assert 'name="next" value="/audit/?kind=user"' in form.text
    assert sign_in(client, "admin", next="/audit/?kind=user").url == "/audit/?kind=user"


def test_sign_in_never_leads_to_another_site(client):
    person("viewer")
    assert sign_in(client, "viewer", next="http://127.9.9.9/").url == "/"


def test_an_expired_session_sends_the_whole_page_to_sign_in(client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/people/?a=1"}
    target = urlsplit(client.get("/account/", headers=headers)["HX-Redirect"])
    assert (target.path, parse_qs(target.query)) == (LOGIN, {"next": ["/people/?a=1"]})


def test_sign_ins_failures_and_sign_outs_are_audited(client):
    user = person("viewer")
    assert "do not match" in sign_in(client, "viewer", "wrong").text
    sign_in(client, "a password in the wrong box")
    sign_in(client, "viewer")
    client.post("/accounts/logout/")
    assert not is_signed_in(client)
    assert [(event.summary, event.actor, event.data.get("user")) for event in audited("session")] == [
        ("A sign-in as viewer failed.", None, "viewer"),
        ("A sign-in as an unknown user failed.", None, None),
        ("viewer signed in.", user, None),
        ("viewer signed out.", user, None),
    ]


def test_five_failures_block_even_the_right_password(client):
    person("viewer")
    for _ in range(5):
        sign_in(client, "viewer", "wrong")
    assert "Too many failed attempts" in sign_in(client, "viewer").text
    assert not is_signed_in(client)


def test_a_disabled_user_loses_their_session_and_cannot_return(client):
    user = person("viewer")
    sign_in(client, "viewer")
    assert is_signed_in(client)
    users.disable(user)
    assert not is_signed_in(client)
    assert "do not match" in sign_in(client, "viewer").text


def test_changing_a_password_is_checked_audited_and_ends_other_sessions(client):
    user, other = person("viewer"), Client()
    sign_in(client, "viewer")
    sign_in(other, "viewer")

    def change(new):
        form = {"oldpassword": PASSWORD, "password1": new, "password2": new}
        return client.post("/accounts/password/change/", form)

    assert "too short" in change("tiny").text
    assert change("another long phrase").url == "/account/"
    assert (is_signed_in(client), is_signed_in(other)) == (True, False)
    assert [event.actor for event in audited("user.password_set")] == [user]


@pytest.mark.parametrize("path", ["signup", "email", "password/reset"])
def test_there_is_no_sign_up_or_email_flow(client, path):
    assert client.get(f"/accounts/{path}/").status_code == 404


def test_a_form_without_its_csrf_token_changes_nothing():
    user, client = person("viewer"), Client(enforce_csrf_checks=True)
    client.force_login(user)
    response = client.post("/account/", {"name": "forged"})
    assert response.status_code == 403
    assert "nothing was changed" in response.text
    assert not user.tokens.exists()
