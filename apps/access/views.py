from typing import Any

from allauth.account.views import LoginView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.access.selectors import tokens_seen_by
from apps.access.services import tokens
from apps.accounts import selectors
from apps.accounts.models import ROLE_MEANINGS
from apps.accounts.permissions import signed_in
from apps.core.errors import Invalid


class SignIn(LoginView):
    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(**given) | {
            "anyone_can_sign_in": bool(settings.OIDC_ISSUER) or selectors.anyone_can_sign_in(),
            "provider": settings.OIDC_NAME if settings.OIDC_ISSUER else "",
            "passwords": settings.PASSWORD_SIGN_IN,
        }


sign_in = login_not_required(SignIn.as_view())


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    secret = refusal = ""
    if request.method == "POST":
        # Shown in this reply, with no redirect, so that the secret never rests in a session or cookie.
        try:
            secret = tokens.issue(user, request.POST.get("name", ""), actor=user)
        except Invalid as error:
            refusal = str(error)
    context = {
        "roles": {role: ROLE_MEANINGS[role] for role in user.roles},
        "teams": user.teams.prefetch_related("ownerships"),
        "tokens": user.tokens.filter(revoked_at=None),
        "token_days": settings.OIDC_TOKEN_DAYS,
        "secret": secret,
        "refusal": refusal,
    }
    return render(request, "access/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    token = get_object_or_404(tokens_seen_by(user), pk=pk)
    tokens.revoke(token, actor=user)
    messages.success(request, f"Revoked the token {token.name}.")
    if token.namespace:
        return redirect("training:reporting")
    if token.cluster:
        return redirect("collection:cluster", token.cluster.name)
    return redirect("access:account") if token.user == user else redirect("access:person", token.user_id)


@require_safe
def people(request: HttpRequest) -> HttpResponse:
    context = {"people": selectors.people(), "teams": selectors.teams(), "roles": ROLE_MEANINGS}
    return render(request, "access/people.html", context)


@require_safe
def api_reference(request: HttpRequest) -> HttpResponse:
    return render(request, "access/api_reference.html")
