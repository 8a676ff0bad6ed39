from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.access.services import users
from apps.accounts.permissions import signed_in
from apps.postmortems.services import calling
from gpufleet.demo import stage, tour
from gpufleet.simulator import FAMILIES, FaultError


@login_not_required
@require_POST
def sign_in(request: HttpRequest, name: str) -> HttpResponse:
    if name not in stage.ACCOUNTS:
        raise Http404
    auth.login(request, users.named(name), settings.AUTHENTICATION_BACKENDS[0])
    wanted = request.POST.get("next", "")
    return redirect(
        wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
    )


@require_safe
def review(request: HttpRequest) -> HttpResponse:
    """The tour's incident may be too small to call for one by itself."""
    if (lost := tour.incident()) is None:
        raise Http404
    return redirect(getattr(lost, "review", None) or calling.start(lost, actor=signed_in(request)))


@require_http_methods(["GET", "POST"])
def faults(request: HttpRequest) -> HttpResponse:
    demo = stage.current()
    if request.method == "POST":
        try:
            injection = demo.inject(request.POST.get("fault", ""), request.POST.get("node") or None)
        except FaultError as error:
            messages.warning(request, str(error))
        else:
            messages.success(request, injection.summary)
        return redirect("demo:faults")
    context = {
        "families": FAMILIES.items(),
        "nodes": demo.simulator.node_names(),
        "cluster": stage.CLUSTER,
        "injected": list(demo.injected),
    }
    return render(request, "demo/faults.html", context)
