from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from apps.accounts.models import Ownership, Team, User


@dataclass(frozen=True)
class Owners:
    """Who owns what. A claim for one cluster wins over a claim for all of them."""

    claims: Mapping[tuple[str, str, str], Team]

    def of_namespace(self, cluster_name: str, namespace: str) -> Team | None:
        return self._of(Ownership.Kind.NAMESPACE, cluster_name, namespace)

    def of_pool(self, cluster_name: str, pool: str) -> Team | None:
        return self._of(Ownership.Kind.POOL, cluster_name, pool)

    def _of(self, kind: str, cluster_name: str, name: str) -> Team | None:
        return self.claims.get((kind, cluster_name, name)) or self.claims.get((kind, "", name))


def owners() -> Owners:
    claims = Ownership.objects.select_related("team")
    return Owners({(claim.kind, claim.cluster, claim.name): claim.team for claim in claims})


def people() -> QuerySet[User]:
    return User.objects.order_by("-is_active", "username").prefetch_related("teams")


def teams() -> QuerySet[Team]:
    return Team.objects.prefetch_related("members", "ownerships")


def anyone_can_sign_in() -> bool:
    # Django marks an unusable password with a leading "!".
    return User.objects.filter(is_active=True).exclude(password__startswith="!").exclude(password="").exists()
