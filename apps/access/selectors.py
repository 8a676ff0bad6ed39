from django.db.models import QuerySet

from apps.access.models import Token
from apps.accounts.models import User


def tokens_seen_by(user: User) -> QuerySet[Token]:
    return Token.objects.all() if user.is_admin else user.tokens.all()
