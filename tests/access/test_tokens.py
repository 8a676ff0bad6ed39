import re

import pytest
from django.core import serializers

from apps.access.models import Token
from apps.access.services import tokens, users
from apps.activity.models import Event
from apps.core.errors import Forbidden
from tests.access.conftest import audited, bearer, person

pytestmark = pytest.mark.django_db
ME = "/api/v1/me/"


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer gpf_wrong", "Bearer é ü", "Basic YTpi"])
def test_no_valid_token_is_a_401(client, header):
    response = client.get(ME, headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in response.json()["detail"]


def test_a_token_made_on_the_account_page_is_shown_once_and_works_until_revoked(client):
    user = person("responder")
    client.force_login(user)
    page = client.post("/account/", {"name": "<b>ci</b>"})
    secret = re.search(r"gpf_[\w-]{43}", page.text)[0]
    headers = {"Authorization": f"Bearer {secret}"}
    assert "no-store" in page["Cache-Control"]
    assert "<b>ci" not in page.text
    assert secret not in client.get("/account/").text
    assert secret not in serializers.serialize("json", [*Token.objects.all(), *Event.objects.all()])
    assert client.get(ME, headers=headers).json() == {
        "name": "responder",
        "roles": ["responder"],
        "teams": [],
    }

    client.post(f"/account/tokens/{user.tokens.get().pk}/revoke/")
    assert client.get(ME, headers=headers).status_code == 401
    assert [(e.kind, e.actor) for e in audited("token")] == [("token.issued", user), ("token.revoked", user)]


@pytest.mark.parametrize("name", [" ", "x" * 101, "a\0b"])
def test_a_bad_name_is_explained(client, name):
    client.force_login(person("viewer"))
    assert "1 to 100 characters" in client.post("/account/", {"name": name}).text
    assert not Token.objects.exists()


def test_someone_elses_token_cannot_be_revoked(client):
    api, stranger = bearer(person("admin")), person("responder")
    token = Token.objects.get()
    client.force_login(stranger)
    assert client.post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    with pytest.raises(Forbidden):
        tokens.revoke(token, actor=stranger)
    assert api.get(ME).status_code == 200


def test_use_is_noted_without_a_write_each_time():
    api = bearer(person("viewer"))
    api.get(ME)
    first = Token.objects.get().last_used_at
    api.get(ME)
    assert first is not None
    assert Token.objects.get().last_used_at == first


def test_enabling_a_user_does_not_revive_their_tokens():
    user = person("viewer")
    api = bearer(user)
    users.disable(user)
    users.enable(user)
    assert api.get(ME).status_code == 401
