"""Adding and changing users. No `actor` means the command line, or the identity provider."""

from collections.abc import Iterable

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from apps.access.services import tokens
from apps.accounts.models import Role, User
from apps.accounts.permissions import require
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


def add(name: str, roles: Iterable[str], *, password: str | None = None, actor: User | None = None) -> User:
    """With no password the user cannot sign in, and acts only through tokens."""
    require(actor, Role.ADMIN, "Adding a user")
    user = User(username=_checked_name(name), roles=_checked_roles(roles))
    if password is not None:
        _check_password(user, password)
    user.set_password(password)
    taken = Invalid(f"There is already a user named {name!r}.")
    try:
        with transaction.atomic():
            if User.objects.filter(username__iexact=user.username).exists():
                raise taken
            user.save()
            summary = f"Added {user} as {', '.join(user.roles)}."
            ADDED.record(summary, actor=actor, user=user.username, roles=user.roles)
    except IntegrityError:
        raise taken from None
    return user


@transaction.atomic
def set_roles(user: User, roles: Iterable[str], *, actor: User | None = None) -> None:
    require(actor, Role.ADMIN, "Changing roles")
    if user.from_provider:
        raise Refused(f"The roles of {user} come from their groups at the identity provider.")
    after = _checked_roles(roles)
    if Role.ADMIN not in after:
        _keep_an_admin(user)
    _save_roles(user, after, actor)


@transaction.atomic
def follow_provider(user: User, roles: list[str]) -> None:
    """The provider's word holds even for the last admin. With no role left, every way in is closed."""
    if user.roles and not roles:
        _shut_out(user, None)
    _save_roles(user, roles, None)


def _save_roles(user: User, after: list[str], actor: User | None) -> None:
    before = user.roles
    if after == before:
        return
    user.roles = after
    user.save(update_fields=["roles"])
    summary = (
        f"Changed the roles of {user} from {', '.join(before) or 'none'} to {', '.join(after) or 'none'}."
    )
    ROLES_CHANGED.record(summary, actor=actor, user=user.username, before=before, after=after)


def _shut_out(user: User, actor: User | None) -> None:
    for token in user.tokens.filter(revoked_at=None):
        tokens.revoke(token, actor=actor)
    if not user.has_usable_password():
        # Each unusable password is new random text, and Django ties sessions to it.
        user.set_unusable_password()
        user.save(update_fields=["password"])


def set_password(user: User, password: str, *, actor: User | None = None) -> None:
    """Also ends the user's other sessions, which Django ties to the password's hash."""
    if actor != user:
        require(actor, Role.ADMIN, "Setting someone else's password")
    if user.from_provider:
        raise Refused(f"{user} signs in through the identity provider, and so has no password here.")
    _check_password(user, password)
    # Hashing is slow, so it happens before SQLite's write lock is taken.
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        PASSWORD_SET.record(f"Set a new password for {user}.", actor=actor, user=user.username)


@transaction.atomic
def disable(user: User, *, actor: User | None = None) -> None:
    """Users are never deleted, because the event log names them."""
    require(actor, Role.ADMIN, "Disabling a user")
    _keep_an_admin(user)
    if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        DISABLED.record(f"Disabled {user}.", actor=actor, user=user.username)
        _shut_out(user, actor)
    user.is_active = False


@transaction.atomic
def enable(user: User, *, actor: User | None = None) -> None:
    require(actor, Role.ADMIN, "Enabling a user")
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        ENABLED.record(f"Enabled {user}.", actor=actor, user=user.username)
    user.is_active = True


@transaction.atomic
def change(
    user: User,
    *,
    roles: Iterable[str] | None = None,
    password: str | None = None,
    enabled: bool | None = None,
    actor: User,
) -> None:
    """All that is given, or none of it."""
    require(actor, Role.ADMIN, "Changing a user")
    if roles is not None:
        set_roles(user, roles, actor=actor)
    if password:
        set_password(user, password, actor=actor)
    if enabled is not None:
        (enable if enabled else disable)(user, actor=actor)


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
