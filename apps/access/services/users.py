"""Adding and changing users. The command line calls these, so their events have no actor."""

from collections.abc import Iterable

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from apps.access.services import tokens
from apps.accounts.models import Role, User
from apps.activity.events import Kind
from apps.core.errors import Invalid, Refused

ADDED = Kind("user.added", audited=True)
ROLES_CHANGED = Kind("user.roles_changed", audited=True)
PASSWORD_SET = Kind("user.password_set", audited=True)
DISABLED = Kind("user.disabled", audited=True)
ENABLED = Kind("user.enabled", audited=True)


def named(name: str) -> User:
    """Names match whatever their case, as they do at sign-in."""
    user = User.objects.filter(username__iexact=_checked_name(name)).first()
    if user is None:
        raise Invalid(f"There is no user named {name!r}. `gpufleet user list` shows them.")
    return user


def add(name: str, roles: Iterable[str], *, password: str | None = None) -> User:
    """With no password the user cannot sign in, and acts only through tokens."""
    user = User(username=_checked_name(name), roles=_checked_roles(roles))
    if password is not None:
        _check_password(user, password)
    user.set_password(password)
    taken = Invalid(f"There is already a user named {name!r}. `gpufleet user set` changes one.")
    try:
        with transaction.atomic():
            if User.objects.filter(username__iexact=user.username).exists():
                raise taken
            user.save()
            ADDED.record(f"Added {user} as {', '.join(user.roles)}.", user=user.username, roles=user.roles)
    except IntegrityError:
        raise taken from None
    return user


@transaction.atomic
def set_roles(user: User, roles: Iterable[str]) -> None:
    before, after = user.roles, _checked_roles(roles)
    if after == before:
        return
    if Role.ADMIN not in after:
        _keep_an_admin(user)
    user.roles = after
    user.save(update_fields=["roles"])
    summary = f"Changed the roles of {user} from {', '.join(before)} to {', '.join(after)}."
    ROLES_CHANGED.record(summary, user=user.username, before=before, after=after)


def set_password(user: User, password: str, *, actor: User | None = None) -> None:
    """Also ends the user's other sessions, which Django ties to the password's hash."""
    _check_password(user, password)
    # Hashing is slow, so it happens before SQLite's write lock is taken.
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        PASSWORD_SET.record(f"Set a new password for {user}.", actor=actor, user=user.username)


@transaction.atomic
def disable(user: User) -> None:
    """Users are never deleted, because the event log names them."""
    _keep_an_admin(user)
    if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        DISABLED.record(f"Disabled {user}.", user=user.username)
        for token in user.tokens.filter(revoked_at=None):
            tokens.revoke(token)
    user.is_active = False


@transaction.atomic
def enable(user: User) -> None:
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        ENABLED.record(f"Enabled {user}.", user=user.username)
    user.is_active = True


def _keep_an_admin(leaving: User) -> None:
    # The row locks stop two admins being removed at once on PostgreSQL; SQLite has one writer anyway.
    active = User.objects.select_for_update(no_key=True).filter(is_active=True).order_by("pk")
    if [user for user in active if Role.ADMIN in user.roles] == [leaving]:
        raise Refused(f"{leaving} is the last admin. Make someone else an admin first.")


def _checked_name(name: str) -> str:
    try:
        User(username=name).clean_fields(exclude=["password", "roles"])
    except ValidationError:
        raise Invalid("A user's name is 1 to 150 letters, digits and the signs @ . + - _") from None
    return User.normalize_username(name)


def _checked_roles(roles: Iterable[str]) -> list[str]:
    wanted = set(roles)
    if not wanted or not wanted <= set(Role.values):
        raise Invalid(f"Give one or more of these roles: {', '.join(Role.values)}.")
    return [role for role in Role.values if role in wanted]


def _check_password(user: User, password: str) -> None:
    if not password.isprintable():
        raise Invalid("The password holds a character that cannot be typed on the sign-in page.")
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from None
