import io
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.models import Role
from apps.accounts.permissions import role_required, signed_in
from apps.core.errors import Invalid, ServiceError
from apps.core.middleware import takes_uploads
from apps.core.uploads import posted_files
from apps.incidents.models import Incident, Status
from apps.pastes import page, services
from apps.pastes.models import Paste

RECENT = 8


@takes_uploads
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    user, text = signed_in(request), request.POST.get("text", "")
    context: dict[str, Any] = {
        "text": text,
        "joining": _open_incident(request),
        "recent": Paste.objects.filter(by=user).defer("dossier").order_by("-at")[:RECENT],
        "max_text_bytes": settings.MAX_BODY_BYTES,
        "max_upload_bytes": settings.MAX_UPLOAD_BYTES,
        "max_unpacked_bytes": settings.MAX_UNPACKED_BYTES,
        "most_files": services.MOST_FILES,
    }
    if request.method != "POST":
        return render(request, "pastes/new.html", context)
    files = posted_files(request)
    if text.strip():
        files.insert(0, (services.PASTED, io.BytesIO(text.encode(errors="replace"))))
    try:
        paste = services.diagnose(files, actor=user)
    except ServiceError as error:
        return render(request, "pastes/new.html", context | {"refusal": str(error)}, status=error.http_status)
    joining = context["joining"]
    return redirect(paste.get_absolute_url() + (f"?incident={joining.pk}" if joining else ""))


@require_safe
def detail(request: HttpRequest, pk: str) -> HttpResponse:
    return _page(request, get_object_or_404(Paste, pk=pk))


@require_POST
@role_required(Role.RESPONDER)
def file_under(request: HttpRequest, pk: str) -> HttpResponse:
    paste, (kind, _, name) = get_object_or_404(Paste, pk=pk), request.POST.get("into", "").partition(":")
    try:
        if "\0" in name + request.POST.get("node", "") or (kind == "incident" and not _is_id(name)):
            raise Invalid("Choose an incident from the list, and give a node by its name.")
        incident = services.file_under(
            paste,
            actor=signed_in(request),
            cluster=name if kind == "cluster" else "",
            incident=int(name) if kind == "incident" else None,
            node=request.POST.get("node", ""),
        )
    except ServiceError as error:
        paste.refresh_from_db()
        return _page(request, paste, refusal=str(error))
    if kind == "incident" and str(incident.pk) != name:
        messages.info(
            request, f"Your evidence does not belong with the trouble in #{name}, so it is in this incident."
        )
    else:
        messages.success(
            request, "Your evidence is in this incident, and its diagnosis takes it into account."
        )
    return redirect(incident)


def _page(request: HttpRequest, paste: Paste, refusal: str = "") -> HttpResponse:
    context = page.context(paste)
    context["refusal"] = refusal
    joining: Incident | None = _open_incident(request) or next(iter(context["here"]), None)
    nodes = list(joining.nodes.all()[:2]) if joining else []
    node = context["node"] or (nodes[0] if len(nodes) == 1 else None)
    into = f"incident:{joining.pk}" if joining else f"cluster:{node.cluster}" if node else ""
    context |= {"into": request.POST.get("into", into), "node_name": request.POST.get("node", node or "")}
    if joining:
        context["incidents"] = list(dict.fromkeys([joining, *context["incidents"]]))
    return render(request, "pastes/detail.html", context)


def _open_incident(request: HttpRequest) -> Incident | None:
    number = request.GET.get("incident", "")
    return Incident.objects.filter(pk=number, status=Status.OPEN).first() if _is_id(number) else None


def _is_id(text: str) -> bool:
    return text.isdecimal() and len(text) <= 18
