"""The pages on which an admin changes people and teams."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from apps.access.forms import PersonForm, TeamForm
from apps.access.services import teams, tokens, users
from apps.accounts.models import Role, Team, User
from apps.accounts.permissions import role_required, signed_in
from apps.core.errors import Invalid, Refused
from apps.core.replies import ask, posted


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def person(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(User, pk=pk) if pk is not None else None
    form, actor = PersonForm(posted(request), found), signed_in(request)

    def save() -> str:
        given = form.cleaned_data
        if found is None:
            added = users.add(given["name"], given["roles"], password=given["password"] or None, actor=actor)
            messages.success(request, f"Added {added}.")
            return (
                reverse("access:people") if given["password"] else reverse("access:person", args=[added.pk])
            )
        users.change(found, actor=actor, **given)
        if found == actor:
            update_session_auth_hash(request, found)
        messages.success(request, f"Saved {found}.")
        return reverse("access:people")

    return ask(request, "access/person.html", form, save, **_about(found))


@never_cache
@require_POST
@role_required(Role.ADMIN)
def add_token(request: HttpRequest, pk: int) -> HttpResponse:
    found, shown = get_object_or_404(User, pk=pk), {}
    try:
        shown["secret"] = tokens.issue(found, request.POST.get("name", ""), actor=signed_in(request))
    except (Invalid, Refused) as error:
        shown["refusal"] = str(error)
    return render(request, "access/person.html", {"form": PersonForm(None, found), **_about(found), **shown})


def _about(found: User | None) -> dict[str, object]:
    return {
        "person": found,
        "tokens": found.tokens.filter(revoked_at=None) if found else [],
        "button": "Save" if found else "Add",
        "back": reverse("access:people"),
    }


@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def team(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(Team, pk=pk) if pk is not None else None
    form, actor, back = TeamForm(posted(request), found), signed_in(request), reverse("access:people")

    @transaction.atomic
    def save() -> str:
        saved = found or teams.add(form.cleaned_data["name"], actor=actor)
        teams.arrange(saved, form.cleaned_data["members"], form.targets(), actor=actor)
        messages.success(request, f"Saved the team {saved}.")
        return back

    return ask(
        request, "access/team.html", form, save, team=found, back=back, button="Save" if found else "Add"
    )


@require_POST
@role_required(Role.ADMIN)
def remove_team(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Team, pk=pk)
    teams.remove(found, actor=signed_in(request))
    messages.success(request, f"Removed the team {found}.")
    return redirect("access:people")
