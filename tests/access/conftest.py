from django.test import Client

from apps.access.services import tokens, users
from apps.activity.models import Event

PASSWORD = "correct horse battery"


def person(role):
    return users.add(role, [role], password=PASSWORD)


def bearer(user):
    return Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'test')}"})


def holding(issued):
    return Client(headers={"Authorization": f"Bearer {issued['secret']}"})


def call(client, method, path, status=200, **body):
    url = f"/api/v1/{path}"
    reply = client.get(url) if method == "get" else getattr(client, method)(url, body, "application/json")
    assert reply.status_code == status, reply.content
    return reply.json() if reply.content else None


def audited(kind):
    return list(Event.objects.filter(audited=True, kind__startswith=kind).order_by("id"))
