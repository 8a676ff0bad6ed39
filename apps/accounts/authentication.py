from datetime import timedelta

from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.models import Token, User

# A log shipper calls many times a second; noting each call would make every read a write.
LAST_USED_PRECISION = timedelta(minutes=5)


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        usable = Token.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
        token = usable.filter(digest=Token.digest_of(secret.strip())).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown or revoked, or its user is disabled.")
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
