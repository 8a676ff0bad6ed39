from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from apps.accounts.models import Role
from apps.accounts.permissions import has_role, role_required, signed_in
from apps.core.errors import Invalid, Refused
from apps.core.middleware import takes_uploads
from apps.core.uploads import posted_files
from apps.reliability.forms import ImportForm
from apps.reliability.models import Import
from apps.reliability.services import imports
from apps.reliability.views.studies import frame


@require_safe
def imports_page(request: HttpRequest) -> HttpResponse:
    context = frame(request)
    context |= {
        "form": ImportForm(initial={"cluster": context["cluster"]}),
        "files": Import.objects.defer("entries", "listed").select_related("cluster", "by").order_by("-pk"),
        "may_import": has_role(request.user, Role.MANAGER),
    }
    return render(request, "reliability/imports.html", context)


@takes_uploads
@require_POST
@role_required(Role.MANAGER)
def upload(request: HttpRequest) -> HttpResponse:
    """The browser keeps the file, and sends it again with the digest of the preview that it showed."""
    actor, given = signed_in(request), request.POST.dict()
    digest, form = (
        request.POST.get("digest", ""),
        ImportForm(given | {"date_order": given.get("answer") or given.get("date_order")}),
    )
    try:
        options = form.options()
        if not (files := posted_files(request, "file")):
            raise Invalid("Choose a file.")
        name, data = files[0][0], files[0][1].read()
        if not digest:
            return render(
                request,
                "reliability/_preview.html",
                {"form": form, "preview": imports.preview(data, options, actor=actor)},
            )
        imports.store(name, data, options, digest=digest, actor=actor)
    except (Invalid, Refused) as error:
        return render(request, "reliability/_preview.html", {"form": form, "refusal": error})
    messages.success(request, f"{name} is imported.")
    return HttpResponseClientRedirect(reverse("reliability:report", query={"cluster": options.cluster}))


@require_POST
@role_required(Role.MANAGER)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    imports.remove(get_object_or_404(Import, pk=pk), actor=signed_in(request))
    return redirect("reliability:imports")
