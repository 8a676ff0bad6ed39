from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.permissions import signed_in
from apps.core import sheets
from apps.core.errors import Invalid
from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.inventory.models import Cluster, Device
from apps.reliability import studies
from apps.reliability.models import Rollout
from apps.reliability.services import rollouts
from apps.reliability.studies import card, cooling
from apps.reliability.studies import rollouts as rollouts_study
from apps.reliability.studies.base import Study
from apps.reliability.studies.tables import Table
from apps.remediation.pages import offers
from gpufleet.domain.actions import Kind
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.safety.recipes import Recipe

PAGE_SIZE = 100


@require_safe
def study_page(request: HttpRequest, name: str) -> HttpResponse:
    context = _asked(request, studies.STUDIES[name])
    return render(request, f"reliability/{name if 'result' in context else '_base'}.html", context)


@require_safe
def rows_page(request: HttpRequest, name: str, table: str) -> HttpResponse:
    study, found = _table(name, table)
    context = _asked(request, study)
    if "result" not in context:
        return render(request, "reliability/_base.html", context)
    page = Paginator(found.rows(context["result"]), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "reliability/rows.html", context | {"table": found, "page": page})


@require_safe
def rows_file(request: HttpRequest, name: str, table: str) -> HttpResponse:
    study, found = _table(name, table)
    result = studies.answer(study, request.GET)
    return sheets.download(f"{request.GET['cluster']}-{name}-{table}", found.header, found.values(result))


@require_safe
def device_panel(request: HttpRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device.objects.select_related("node__cluster"), pk=pk)
    context = _shown(card.STUDY, device.node.cluster, {"uuid": device.uuid})
    offer = offers.plan(device.node, Recipe.REPLACE) if device.installed else None
    return render(request, "reliability/_card.html", context | {"device": device, "offer": offer})


@require_safe
def incident_panel(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident.objects.select_related("cluster"), pk=pk)
    said = Signal.objects.filter(exhibit__incident=incident, kind=FleetKind.REGRESSION, file="").first()
    if said:
        context = _shown(rollouts_study.STUDY, incident.cluster, {"rollout": said.details["rollout_id"]})
    else:
        context = _shown(cooling.STUDY, incident.cluster, {}) if incident.is_open else {}
    return render(request, "reliability/_incident_panel.html", context)


@require_POST
def request_hold(request: HttpRequest, pk: int, kind: Kind) -> HttpResponse:
    rollout = get_object_or_404(Rollout, pk=pk)
    return redirect(rollouts.request(rollout, kind, request.POST.get("reason", ""), actor=signed_in(request)))


def frame(request: HttpRequest) -> dict[str, Any]:
    """What the heading and the tabs need."""
    clusters, wanted = studies.clusters(), request.GET.get("cluster", "")
    cluster = next((each for each in clusters if wanted in ("", each.name)), None)
    return {"clusters": clusters, "cluster": cluster, "wanted": wanted, "tabs": studies.TABS}


def _asked(request: HttpRequest, study: Study[Any]) -> dict[str, Any]:
    context = frame(request)
    context["study"] = study
    try:
        return context | (_shown(study, context["cluster"], request.GET) if context["cluster"] else {})
    except Invalid as error:
        return context | {"problem": str(error)}


def _shown(study: Study[Any], cluster: Cluster, given: Any) -> dict[str, Any]:
    controls = study.controls(given)
    result = study.run(cluster, controls.asked)
    query = {name: given[name] for name in controls.fields if given.get(name) and name not in controls.errors}
    return {
        "study": study,
        "cluster": cluster,
        "controls": controls,
        "asked": controls.asked,
        "query": {"cluster": cluster.name, **query},
        "result": result,
        "charts": study.charts(result),
    }


def _table(name: str, table: str) -> tuple[Study[Any], Table]:
    if (study := studies.STUDIES.get(name)) and (found := study.table(table)):
        return study, found
    raise Http404
