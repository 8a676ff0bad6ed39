"""Reading requests and writing replies as the API server does."""

from http import HTTPStatus

import msgspec
from aiohttp import web

from gpufleet.simulator.store import Object, Resource, Store


class Refusal(Exception):
    """Becomes a Status reply."""

    def __init__(self, code: int, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.status = {
            "kind": "Status",
            "apiVersion": "v1",
            "metadata": {},
            "status": "Failure",
            "message": message,
            "reason": reason or HTTPStatus(code).phrase.replace(" ", ""),
            "code": code,
        }


def reply(body: Object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), status=status, content_type="application/json")


def typed(resource: Resource, found: Object) -> Object:
    """Items of a list have no kind; an object sent alone does."""
    return {"kind": resource.kind, "apiVersion": resource.api_version, **found}


def find(store: Store, resource: Resource, namespace: str, name: str) -> Object:
    found = store[resource].get(f"{namespace}/{name}" if resource.namespaced else name)
    if found is None:
        raise Refusal(404, f'{resource.plural} "{name}" not found')
    return found


def flag(request: web.Request, name: str) -> bool:
    return request.query.get(name, "").lower() in ("true", "1")


def number(request: web.Request, name: str) -> int | None:
    text = request.query.get(name, "")
    if not text:
        return None
    if not text.isdecimal() or len(text) > 18:
        raise Refusal(400, f"{name}: invalid value {text!r}")
    return int(text)
