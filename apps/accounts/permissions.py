"""Role checks for the API and for pages."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from apps.accounts.models import Role, User
from apps.core.errors import Forbidden

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def has_role(user: object, role: Role) -> bool:
    return isinstance(user, User) and user.acts_as(role)


def signed_in(request: HttpRequest | Request) -> User:
    """The caller, typed as a real user."""
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def require(actor: User | None, role: Role, doing: str) -> None:
    """For services. No `actor` means gpufleet itself, or the command line."""
    if actor and not actor.acts_as(role):
        raise Forbidden(f"{doing} needs the {role.value} role.")


def require_session(request: Request, doing: str) -> None:
    """A token makes no other way to act as a user, so revoking a leaked one ends that access."""
    if request.auth is not None:
        raise Forbidden(f"{doing} cannot be done with a token. Sign in, or use the command line.")


def requires(role: Role) -> type[BasePermission]:
    """A permission class for API views: `permission_classes = [requires(Role.ADMIN)]`."""

    class HasRole(BasePermission):
        message = _lacking(role)

        def has_permission(self, request: Request, view: object) -> bool:
            return has_role(request.user, role)

    return HasRole


def role_required(role: Role) -> Callable[[View], View]:
    """A decorator for pages. Sending strangers to sign in is the middleware's job."""

    def decorate(view: View) -> View:
        @functools.wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not has_role(request.user, role):
                raise PermissionDenied(_lacking(role))
            return view(request, *args, **kwargs)

        return cast(View, checked)

    return decorate


def _lacking(role: Role) -> str:
    return f"This needs the {role.value} role, which you do not have."


IsViewer = requires(Role.VIEWER)
IsAdmin = requires(Role.ADMIN)


class ChangedByAdmins(BasePermission):
    message = _lacking(Role.ADMIN)

    def has_permission(self, request: Request, view: object) -> bool:
        return has_role(request.user, Role.VIEWER if request.method in SAFE_METHODS else Role.ADMIN)
