from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from apps.access.models import Token
from apps.accounts.models import User

# A log shipper calls many times a second; noting each call would make every read a write.
LAST_USED_PRECISION = timedelta(minutes=5)


class BearerAuthentication(BaseAuthentication):
    """Refuses an ingest token here, so that no view can take one by forgetting a check."""

    takes_ingest_tokens = takes_progress_tokens = False

    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = _usable(secret.strip())
        if token.namespace and not (self.takes_progress_tokens and request.method == "POST"):
            raise PermissionDenied("This is a progress token. It can only report on its namespace's jobs.")
        if token.user is None and not (self.takes_ingest_tokens and request.method == "POST"):
            raise PermissionDenied("This is an ingest token. It can only post its cluster's evidence.")
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
        return token.user or AnonymousUser(), token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SenderAuthentication(BearerAuthentication):
    takes_ingest_tokens = True


class ProgressAuthentication(SenderAuthentication):
    takes_progress_tokens = True


def _usable(secret: str) -> Token:
    try:
        token = Token.objects.select_related("user", "cluster").get(digest=Token.digest_of(secret))
    except Token.DoesNotExist:
        token = None
    if token is None or token.revoked_at or (token.user and not token.user.is_active):
        raise AuthenticationFailed("This token is unknown or revoked, or its user is disabled.")
    if token.user and token.user.lapsed:
        raise AuthenticationFailed(
            f"This token's user has not signed in for {settings.OIDC_TOKEN_DAYS} days. It works again"
            " once they do."
        )
    return token
