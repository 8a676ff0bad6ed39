"""Panels on the pages of lower apps, which cannot import this one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.accounts.permissions import signed_in
from apps.incidents.models import Incident
from apps.inventory.models import Node
from apps.remediation.models.actions import FLEET
from apps.remediation.pages import care, incident, offers, progress

HISTORY_ROWS = 5


@require_safe
def of_incident(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Incident.objects.select_related("cluster"), pk=pk)
    return render(request, "remediation/_incident_panel.html", incident.context(found))


@require_safe
def of_node(request: HttpRequest, pk: int) -> HttpResponse:
    node = get_object_or_404(Node.objects.select_related("cluster"), pk=pk)
    now = care.of(node)
    suggested = now.next.offers if now.next else []
    earlier = (
        node.plans.exclude(recipe=FLEET).exclude(pk__in=[each.plan.pk for each in now.plans]).order_by("-pk")
    )
    context = {
        "node": node,
        "care": now,
        "forms": [offer for offer in offers.forms(node, signed_in(request)) if offer not in suggested],
        "earlier": progress.of(earlier[:HISTORY_ROWS]),
        "validations": node.validations.defer("evidence").select_related("by").order_by("-pk")[:HISTORY_ROWS],
    }
    return render(request, "remediation/_node_panel.html", context)
