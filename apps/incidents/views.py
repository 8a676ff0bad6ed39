from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.core.errors import Invalid
from apps.incidents import selectors
from apps.incidents.filters import IncidentSearch

PANEL_ROWS = 10


@require_safe
def incident_list(request: HttpRequest) -> HttpResponse:
    found = IncidentSearch(request.GET, selectors.listed()).qs
    return render(request, "incidents/list.html", {"incidents": found.order_by("status", "-pk")[:50]})


@require_safe
def panel(request: HttpRequest) -> HttpResponse:
    subject = "node" if "node" in request.GET else "device"
    pk = request.GET.get(subject, "")
    if not pk.isdecimal() or len(pk) > 18:
        raise Invalid("Give the id of a node or a GPU, as ?node= or ?device=.")
    found = selectors.listed().filter(**{f"{subject}s": int(pk)}).order_by("status", "-pk")
    return render(request, "incidents/_panel.html", {"incidents": found[:PANEL_ROWS], "subject": subject})


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(selectors.incidents(), pk=pk)
    return render(request, "incidents/detail.html", {"incident": incident})
