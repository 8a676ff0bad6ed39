"""Get, list and watch, for any resource in the store."""

import secrets

from aiohttp import web

from gpufleet.simulator.api.replies import Refusal, find, flag, number, reply, typed
from gpufleet.simulator.api.selectors import selector
from gpufleet.simulator.api.watch import watch
from gpufleet.simulator.store import Object, Resource, Store

KEPT_CONTINUATIONS = 256


class Objects:
    def __init__(self, store: Store, resource: Resource) -> None:
        self.store, self.resource = store, resource
        # By continue token: a snapshot's version and items, and where the next page starts.
        self.continuations: dict[str, tuple[int, list[Object], int]] = {}

    def routes(self) -> list[web.RouteDef]:
        everywhere = f"{self.resource.root}/{self.resource.plural}"
        if not self.resource.namespaced:
            return [web.get(everywhere, self.get_many), web.get(everywhere + "/{name}", self.get_one)]
        within = f"{self.resource.root}/namespaces/{{namespace}}/{self.resource.plural}"
        return [
            web.get(everywhere, self.get_many),
            web.get(within, self.get_many),
            web.get(within + "/{name}", self.get_one),
        ]

    async def get_one(self, request: web.Request) -> web.Response:
        namespace, name = request.match_info.get("namespace", ""), request.match_info["name"]
        return reply(typed(self.resource, find(self.store, self.resource, namespace, name)))

    async def get_many(self, request: web.Request) -> web.StreamResponse:
        if flag(request, "watch"):
            return await watch(request, self.store, self.resource)
        version, items, start = self._snapshot(request)
        end = start + (number(request, "limit") or len(items))
        metadata: Object = {"resourceVersion": str(version)}
        if end < len(items):
            token = secrets.token_urlsafe()
            metadata |= {"continue": token, "remainingItemCount": len(items) - end}
            self.continuations[token] = version, items, end
            if len(self.continuations) > KEPT_CONTINUATIONS:
                del self.continuations[next(iter(self.continuations))]
        kind = {"kind": f"{self.resource.kind}List", "apiVersion": self.resource.api_version}
        return reply({**kind, "metadata": metadata, "items": items[start:end]})

    def _snapshot(self, request: web.Request) -> tuple[int, list[Object], int]:
        if token := request.query.get("continue"):
            if token not in self.continuations:
                raise Refusal(410, "The provided continue parameter is too old.", "Expired")
            return self.continuations[token]
        selects, objects = selector(request), self.store[self.resource]
        return self.store.version, [objects[key] for key in sorted(objects) if selects(objects[key])], 0
