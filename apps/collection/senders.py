"""What every route that takes evidence from a machine shares."""

import codecs
from typing import Any

from rest_framework.authentication import SessionAuthentication
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from apps.access.authentication import SenderAuthentication
from apps.access.models import Token
from apps.accounts.models import Role
from apps.accounts.permissions import has_role
from apps.core import bodies
from apps.core.errors import Forbidden, Invalid
from apps.core.rates import IngestRate
from apps.inventory.models import Cluster


def _only_cluster(request: Request) -> Cluster | None:
    """The cluster that an ingest token is for. A user's token is for any."""
    return request.auth.cluster if isinstance(request.auth, Token) else None


class MaySend(BasePermission):
    message = "This needs an ingest token or the responder role, which you do not have."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return _only_cluster(request) is not None or has_role(request.user, Role.RESPONDER)


class RawJSON(BaseParser):
    """For a view that decodes `body()` itself."""

    media_type = "application/json"


class IngestView(APIView):
    authentication_classes = [SenderAuthentication, SessionAuthentication]
    permission_classes = [MaySend]
    throttle_classes = [IngestRate]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        bodies.unpack(request._request)

    def body(self) -> bytes:
        return self.request._request.body.removeprefix(codecs.BOM_UTF8)

    def cluster_named(self, name: object) -> Cluster:
        """The admitted cluster. An ingest token hears the same of another cluster as of none."""
        if not isinstance(name, str) or not 1 <= len(name) <= 253 or not name.isprintable():
            raise Invalid("cluster: Give the cluster's name.")
        if own := _only_cluster(self.request):
            if own.name != name:
                raise Forbidden(f"This token can send only for the cluster {own}.")
            return own
        if cluster := Cluster.objects.filter(name=name).first():
            return cluster
        raise Invalid(f"cluster: There is no cluster named {name}.")

    def cluster_in_address(self) -> Cluster:
        """For senders whose body is not ours to shape. An ingest token needs no name."""
        own = _only_cluster(self.request)
        return self.cluster_named(self.request.query_params.get("cluster") or (own and own.name))
