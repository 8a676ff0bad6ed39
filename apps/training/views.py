import inspect
import io
from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.access.models import Token
from apps.access.services import tokens
from apps.accounts.models import Role
from apps.accounts.permissions import require, role_required, signed_in
from apps.accounts.selectors import owners
from apps.core.errors import Invalid
from apps.core.middleware import takes_uploads
from apps.core.replies import decide
from apps.core.uploads import posted_files
from apps.evidence.models import Signal
from apps.incidents.models import Incident, Status
from apps.inventory.models import Cluster
from apps.training.models import Swap
from apps.training.reading import charts, findings, listing, overview
from apps.training.services import dumps, stragglers
from apps.workloads.models import Job
from gpufleet import client
from gpufleet.analysis.training.stragglers import PHASES
from gpufleet.domain.job_kinds import MATTER
from gpufleet.domain.signals import Origin

JOBS_A_PAGE = 50
# A swap's result decides who is blamed, so no answer is given beforehand.
_UNCHOSEN = ("", "Choose one")


class SwapForm(forms.Form):
    changed = forms.ChoiceField(label="What was changed", choices=[_UNCHOSEN, *Swap.Changed.choices])
    outcome = forms.ChoiceField(label="What happened", choices=[_UNCHOSEN, *Swap.Outcome.choices])
    note = forms.CharField(required=False, max_length=stragglers.MAX_NOTE_CHARACTERS)


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    wanted = listing.JobFilter({"state": "live"} | request.GET.dict(), Job.objects.all())
    found = wanted.qs if wanted.is_valid() else Job.objects.none()
    hung = Job.objects.filter(hangs__isnull=False, hangs__ended_at=None)
    page = Paginator(found.order_by("-gpus", "-pk").values_list("pk", flat=True), JOBS_A_PAGE).get_page(
        request.GET.get("page")
    )
    first = (
        list(found.filter(pk__in=hung).values_list("pk", flat=True)[:JOBS_A_PAGE]) if page.number == 1 else []
    )
    jobs, teams = (
        listing.jobs().filter(pk__in=[*first, *page]).order_by(F("hung").desc(), "-gpus", "-pk"),
        owners(),
    )
    troubled = Incident.objects.filter(status=Status.OPEN, pods__job_key__in=[job.key for job in jobs])
    incidents = {
        (row[0], row[1]): row[2] for row in troubled.values_list("cluster", "pods__job_key", "pk").distinct()
    }
    rows = [
        (job, teams.of_namespace(job.cluster.name, job.namespace), incidents.get((job.cluster_id, job.key)))
        for job in jobs
    ]
    context = {
        "page": page,
        "rows": rows,
        "form": wanted.form,
        "clusters": Cluster.objects.exclude(connection=None),
    }
    return render(request, "training/jobs.html", context)


@require_safe
def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    job, now = _job(pk), timezone.now()
    found = overview.of(job, now)
    drawn = {"timeline": charts.timeline(found), "step_chart": charts.step_times(found)}
    return _page(request, job, "overview", found=found, advice=found.checkpoint_advice, **drawn)


@takes_uploads
@require_http_methods(["GET", "HEAD", "POST"])
def hangs_page(request: HttpRequest, pk: int) -> HttpResponse:
    job, text, refusal = _job(pk), request.POST.get("text", ""), ""
    if request.method == "POST":
        pasted = [("pasted text", io.BytesIO(text.encode(errors="replace")))] if text.strip() else []
        try:
            dumps.add(job, [*posted_files(request), *pasted], actor=signed_in(request))
            return redirect("training:hangs", pk)
        except Invalid as error:
            refusal = str(error)
    page = {"refusal": refusal, "text": text, "hang_seconds": settings.HANG_SECONDS}
    return _page(request, job, "hangs", hangs=findings.hangs(job), reports=job.runs.exists(), **page)


@require_safe
def stragglers_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = _job(pk)
    return _page(request, job, "stragglers", form=SwapForm(), **_straggling(job))


def _straggling(job: Job) -> dict[str, Any]:
    found = findings.straggling(job, timezone.now())
    slowest = next(iter(found.comparison.stragglers), None)
    phases = list(zip(PHASES, slowest.own_seconds, slowest.peer_seconds, strict=True)) if slowest else []
    drawn = {"heat_map": charts.heat_map(found), "reddest": charts.reddest_percent(found)}
    return {"found": found, "slowest": slowest, "phases": phases, **drawn}


@require_POST
@role_required(Role.RESPONDER)
def record_swap(request: HttpRequest, pk: int) -> HttpResponse:
    job, form = _job(pk), SwapForm(request.POST)

    def record() -> None:
        if not form.is_valid():
            raise Invalid("Choose what was changed and what happened. A note has at most 2,000 characters.")
        stragglers.record_swap(job, actor=signed_in(request), **form.cleaned_data)

    return decide(request, reverse("training:stragglers", args=[pk]), record)


@require_safe
def results_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = _job(pk)
    return _page(request, job, "results", found=findings.compared(job))


@require_safe
def incident_panel(request: HttpRequest, pk: int) -> HttpResponse:
    """What an incident's jobs have said of themselves."""
    incident = get_object_or_404(Incident, pk=pk)
    said = Signal.objects.filter(exhibit__incident=incident, source=Origin.PROGRESS, details__has_key=MATTER)
    latest = said.exclude(pod=None).select_related("pod").order_by("pk").last()
    job = latest and latest.pod and incident.cluster.jobs.filter(key=latest.pod.job_key).first()
    context: dict[str, Any] = {"job": job}
    if latest and job:
        context["about"] = about = latest.details[MATTER].partition(" ")[0]
        hang = job.hangs.filter(began_at=latest.occurred_at).last() if about == "hang" else None
        context |= {"hang": findings.hang(hang)} if hang else _straggling(job) if about == "slow" else {}
    return render(request, "training/_incident_panel.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def reporting(request: HttpRequest) -> HttpResponse:
    user, clusters = signed_in(request), Cluster.objects.exclude(connection=None)
    context: dict[str, Any] = {"clusters": clusters, "given": request.POST or request.GET}
    if request.method == "POST":
        require(user, Role.ADMIN, "Making a progress token")
        cluster = next((each for each in clusters if each.name == request.POST.get("cluster")), None)
        namespace = request.POST.get("namespace", "").strip()
        try:
            if cluster is None:
                raise Invalid("Choose a cluster.")
            # Shown in this reply, with no redirect, so that the secret never rests in a session or cookie.
            context["secret"] = tokens.issue_ingest(
                cluster, f"{cluster}/{namespace}"[:100], namespace=namespace, actor=user
            )
        except Invalid as error:
            context["refusal"] = str(error)
    context["tokens"] = Token.objects.filter(revoked_at=None).exclude(namespace="")
    context["site"] = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    return render(request, "training/reporting.html", context)


@require_safe
def client_file(request: HttpRequest) -> HttpResponse:
    saving = {"Content-Disposition": 'attachment; filename="gpufleet_client.py"'}
    return HttpResponse(inspect.getsource(client), "text/x-python; charset=utf-8", headers=saving)


def _job(pk: int) -> Job:
    return get_object_or_404(listing.jobs(), pk=pk)


def _page(request: HttpRequest, job: Job, tab: str, **more: Any) -> HttpResponse:
    team = owners().of_namespace(job.cluster.name, job.namespace)
    return render(request, f"training/{tab}.html", {"job": job, "team": team, "tab": tab, **more})
