from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.core.errors import Invalid
from apps.incidents import coverage, customers, impact, page, pod_report, selectors
from apps.incidents.filters import EvidenceFilter, IncidentSearch
from apps.incidents.models import Incident, Status
from apps.incidents.views.finding import reads_incident
from apps.inventory.models import Cluster, Device, Node

PAGE_SIZE, PANEL_ROWS = 50, 8
ANY_STATUS = "all"


@require_safe
def incident_list(request: HttpRequest) -> HttpResponse:
    query = request.GET.copy()
    status = query.get("status") or Status.OPEN
    query["status"] = "" if status == ANY_STATUS else status
    # What the rows need is counted by `impact`, so nothing is prefetched.
    search = IncidentSearch(query, selectors.listed().prefetch_related(None).defer("diagnosis__body"))
    found = search.qs if search.is_valid() else search.qs.none()
    shown = Paginator(selectors.by_urgency(found), PAGE_SIZE).get_page(query.get("page"))
    watches = coverage.watches(Cluster.objects.exclude(connection=None))
    context = {
        "page": shown,
        "rows": impact.rows(list(shown)),
        "form": search.form,
        "status": status,
        "overdue": customers.overdue(),
        "linked_filters": ("node", "device", "namespace", "cause", "owner"),
        "filtered": any(value for name, value in query.items() if name in search.filters.keys() - {"status"}),
        "watches": watches,
        "unread": [watch for watch in watches if not watch.current],
        "unseen": coverage.without_telemetry(Node.objects.all()).count(),
    }
    return render(request, "incidents/list.html", context)


@require_safe
def panel(request: HttpRequest) -> HttpResponse:
    """The incidents of one node or GPU, for that subject's own page."""
    name = "node" if "node" in request.GET else "device"
    pk = request.GET.get(name, "")
    if not pk.isdecimal() or len(pk) > 18:
        raise Invalid("Give the id of a node or a GPU, as ?node= or ?device=.")
    subject = get_object_or_404(Node, pk=pk) if name == "node" else get_object_or_404(Device, pk=pk)
    found = (
        selectors.incidents()
        .filter(merged_into=None, **{f"{name}s": subject})
        .prefetch_related(None)
        .prefetch_related("pods")
    )
    shown = Paginator(selectors.by_urgency(found), PANEL_ROWS).page(1)
    return render(request, "incidents/_panel.html", {"incidents": shown, name: subject})


@reads_incident
def detail(request: HttpRequest, incident: Incident) -> HttpResponse:
    return render(request, "incidents/detail.html", page.context(incident))


@reads_incident
def evidence(request: HttpRequest, incident: Incident) -> HttpResponse:
    search = EvidenceFilter(request.GET, selectors.evidence(incident))
    found = search.qs if search.is_valid() else search.qs.none()
    shown = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(
        request, "incidents/evidence.html", {"incident": incident, "page": shown, "form": search.form}
    )


@reads_incident
def pods(request: HttpRequest, incident: Incident) -> HttpResponse:
    shown = Paginator(pod_report.affected_pods(incident), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "incidents/pods.html", {"incident": incident, "page": shown})


@reads_incident
def pod(request: HttpRequest, incident: Incident, pod_pk: int) -> HttpResponse:
    found = get_object_or_404(incident.pods, pk=pod_pk)
    return render(request, "incidents/_pod.html", {"pod": found, **pod_report.report(incident, found)})


@reads_incident
def placement(request: HttpRequest, incident: Incident, whole: bool) -> HttpResponse:
    context = {"incident": incident, "whole": whole, **page.why_pending(incident)}
    if answer := context.get("placement"):
        groups = [[node] for node in answer.nodes] if whole else page.alike(answer.nodes)
        context["page"] = Paginator(groups, PAGE_SIZE if whole else PANEL_ROWS).get_page(
            request.GET.get("page")
        )
    return render(request, "incidents/placement.html" if whole else "incidents/_placement.html", context)
