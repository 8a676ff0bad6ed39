from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.models import Role
from apps.accounts.permissions import has_role, role_required, signed_in
from apps.collection.models import Connection
from apps.core.middleware import takes_uploads
from apps.core.replies import ask, posted
from apps.core.uploads import posted_files
from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.slos import charts, replicas, selectors
from apps.slos.forms import SloForm, StudyForm
from apps.slos.models import Slo, Study
from apps.slos.services import definitions, inference, studies
from gpufleet.domain.signals import Origin
from gpufleet.domain.slos import Indicator

RECENT = 10


@require_safe
def slo_list(request: HttpRequest) -> HttpResponse:
    slos = sorted(
        Slo.objects.select_related("cluster"),
        key=lambda slo: (not slo.standing.firing, not slo.standing.is_spent),
    )
    context = {"slos": slos, "indicators": list(Indicator), "may_agree": has_role(request.user, Role.MANAGER)}
    return render(request, "slos/list.html", context)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    slo, now = get_object_or_404(Slo.objects.select_related("cluster", "agreed_by"), pk=pk), timezone.now()
    match = (
        Connection.objects.filter(cluster=slo.cluster_id).values_list("prometheus_match", flat=True).first()
    )
    raised = Signal.objects.filter(cluster=slo.cluster_id, subject__startswith=f"slo {slo.pk}/")
    context = {
        "slo": slo,
        "standing": slo.standing,
        "compared": replicas.of(slo, now),
        "unknown_namespaces": selectors.unknown_namespaces(slo),
        "queries": inference.queries(slo, match or "") if slo.is_inference else [],
        "incidents": Incident.objects.filter(pk__in=raised.values("exhibit__incident")).order_by("-pk")[
            :RECENT
        ],
        "studies": slo.studies.order_by("-pk")[:3],
        "may_agree": has_role(request.user, Role.MANAGER),
    }
    return render(request, "slos/detail.html", context | charts.of_slo(slo, now))


@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.MANAGER)
def agree(request: HttpRequest, name: str) -> HttpResponse:
    if name not in list(Indicator):
        raise Http404
    form = SloForm(posted(request), Indicator(name), None)

    def save() -> str:
        given = form.cleaned_data
        return definitions.agree(given["cluster"], name, given, actor=signed_in(request)).get_absolute_url()

    return ask(
        request,
        "slos/form.html",
        form,
        save,
        about=Indicator(name).about,
        button="Agree",
        back=reverse("slos:list"),
    )


@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.MANAGER)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    slo = get_object_or_404(Slo, pk=pk)
    form, home = SloForm(posted(request), Indicator(slo.indicator), slo), slo.get_absolute_url()

    def save() -> str:
        definitions.change(slo, form.cleaned_data["version"], form.cleaned_data, actor=signed_in(request))
        return home

    return ask(request, "slos/form.html", form, save, about=slo.about, slo=slo, button="Save", back=home)


@require_POST
@role_required(Role.MANAGER)
def drop(request: HttpRequest, pk: int) -> HttpResponse:
    definitions.drop(get_object_or_404(Slo, pk=pk), actor=signed_in(request))
    return redirect("slos:list")


@takes_uploads
@require_http_methods(["GET", "HEAD", "POST"])
def first_token(request: HttpRequest) -> HttpResponse:
    form = StudyForm(posted(request), initial={"slo": request.GET.get("slo")})

    def save() -> str:
        return studies.make(
            posted_files(request), [], actor=signed_in(request), **form.cleaned_data
        ).get_absolute_url()

    recent = Study.objects.select_related("slo", "by").order_by("-pk")[:RECENT]
    return ask(request, "slos/first_token.html", form, save, studies=recent)


@require_safe
def study_page(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    return render(
        request, "slos/study.html", {"study": study, "found": study.found, "chart": charts.of_study(study)}
    )


@require_safe
def incident_panel(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident, pk=pk)
    said = Signal.objects.filter(exhibit__incident=incident, source=Origin.SLO, file="")
    slos = list(
        Slo.objects.filter(pk__in=set(said.values_list("details__slo_id", flat=True))).select_related(
            "cluster"
        )
    )
    slos.sort(key=lambda slo: not slo.standing.firing)
    compared = replicas.of(slos[0], timezone.now()) if slos and incident.is_open else None
    return render(
        request,
        "slos/_incident_panel.html",
        {"slos": slos, "slo": next(iter(slos), None), "compared": compared},
    )
