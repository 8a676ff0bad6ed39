import re
import secrets
from typing import Any

from django.db import models, transaction
from django.utils import timezone

from apps.access.models import Token
from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.core.errors import Forbidden, Invalid, Refused

NAMESPACE = re.compile(r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?")
ISSUED = Kind("token.issued", audited=True)
REVOKED = Kind("token.revoked", audited=True)


@transaction.atomic
def issue(user: User, name: str, *, actor: User | None = None) -> str:
    """Return the new token's secret, which is stored nowhere."""
    if actor and actor != user:
        require(actor, Role.ADMIN, "Making a token for someone else")
        if user.from_provider or user.has_usable_password():
            raise Refused(f"{user} signs in, and so makes their own tokens on the account page.")
    if not user.is_active:
        raise Refused(f"{user} is disabled. `gpufleet user set {user} --enable` changes that.")
    token, secret = _create(name, user=user)
    ISSUED.record(f"Issued the token {token} to {user}.", actor=actor, user=user.username, token=token.pk)
    return secret


@transaction.atomic
def issue_ingest(
    cluster: models.Model, name: str, *, namespace: str | None = None, actor: User | None = None
) -> str:
    """A token that can only send this cluster's evidence; with `namespace`, only its jobs' progress."""
    require(actor, Role.ADMIN, "Making an ingest token")
    if namespace is not None and not NAMESPACE.fullmatch(namespace):
        raise Invalid("A namespace's name has up to 63 lower-case letters, digits and hyphens.")
    token, secret = _create(name, cluster=cluster, namespace=namespace or "")
    summary = f"Issued the {'progress' if namespace else 'ingest'} token {token} for {token.holder}."
    ISSUED.record(summary, actor=actor, cluster_id=cluster.pk, token=token.pk)
    return secret


@transaction.atomic
def revoke(token: Token, *, actor: User | None = None) -> None:
    if actor and actor != token.user and not actor.acts_as(Role.ADMIN):
        raise Forbidden("Only its owner or an admin can revoke a token.")
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        REVOKED.record(
            f"Revoked the token {token} of {token.holder}.",
            actor=actor,
            cluster_id=token.cluster_id,
            user=token.user and token.user.username,
            token=token.pk,
        )


def _create(name: str, **holder: Any) -> tuple[Token, str]:
    name = name.strip()
    if not 1 <= len(name) <= 100 or not name.isprintable():
        raise Invalid("A token's name is one line of 1 to 100 characters.")
    # The fixed start lets secret scanners, and people, recognise a leaked token.
    secret = f"gpf_{secrets.token_urlsafe(32)}"
    return Token.objects.create(
        name=name, digest=Token.digest_of(secret), prefix=secret[:10], **holder
    ), secret
