import secrets

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, Token, User
from apps.activity.events import Kind
from apps.core.errors import Forbidden, Invalid, Refused

ISSUED = Kind("token.issued", audited=True)
REVOKED = Kind("token.revoked", audited=True)


@transaction.atomic
def issue(user: User, name: str, *, actor: User | None = None) -> str:
    """Return the new token's secret, which is stored nowhere."""
    name = name.strip()
    if not 1 <= len(name) <= 100 or not name.isprintable():
        raise Invalid("A token's name is one line of 1 to 100 characters.")
    if not user.is_active:
        raise Refused(f"{user} is disabled. `gpufleet user set {user} --enable` changes that.")
    # The fixed start lets secret scanners, and people, recognise a leaked token.
    secret = f"gpf_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name, digest=Token.digest_of(secret), prefix=secret[:10])
    ISSUED.record(f"Issued the token {token} to {user}.", actor=actor, user=user.username, token=token.pk)
    return secret


@transaction.atomic
def revoke(token: Token, *, actor: User | None = None) -> None:
    if actor and actor != token.user and not actor.acts_as(Role.ADMIN):
        raise Forbidden("Only its owner or an admin can revoke a token.")
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        summary = f"Revoked the token {token} of {token.user}."
        REVOKED.record(summary, actor=actor, user=token.user.username, token=token.pk)
