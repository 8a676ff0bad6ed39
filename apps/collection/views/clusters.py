"""Connecting clusters, and their settings and ingest tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.access.models import Token
from apps.access.services import tokens
from apps.accounts.models import Role
from apps.accounts.permissions import role_required, signed_in
from apps.collection.forms import ClusterForm, CredentialsForm, ExportersForm, PrometheusForm
from apps.collection.models import Connection
from apps.collection.services import clusters, prometheus
from apps.core.errors import Invalid, Refused
from apps.core.replies import ask, posted
from gpufleet.connectors.kubernetes import AccessReport

_SETTINGS = {"exporters": ("Exporters", ExportersForm), "prometheus": ("Prometheus", PrometheusForm)}


@require_safe
def cluster_list(request: HttpRequest) -> HttpResponse:
    with_gpus = Q(cluster__nodes__has_gpus=True, cluster__nodes__removed_at=None)
    found = Connection.objects.select_related("cluster").annotate(
        nodes=Count("cluster__nodes", filter=with_gpus)
    )
    return render(request, "collection/clusters.html", {"connections": found.order_by("cluster__name")})


@require_safe
def cluster_page(request: HttpRequest, cluster: str) -> HttpResponse:
    return _page(request, _connection(cluster))


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def add(request: HttpRequest) -> HttpResponse:
    form, lacks = ClusterForm(posted(request)), []

    def save() -> str:
        name, kubeconfig = form.cleaned_data["name"], form.cleaned_data["kubeconfig"] or None
        try:
            _tell(request, clusters.add(name, kubeconfig, {}, actor=signed_in(request)))
        except clusters.LacksAccess as error:
            lacks.append(error.report)
            raise
        return reverse("collection:cluster", args=[name])

    about = "gpufleet checks the connection and its rights, and only reads until you allow actions."
    return _ask(request, None, "Connect a cluster", form, save, about=about, lacks=lacks, button="Connect")


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def credentials(request: HttpRequest, cluster: str) -> HttpResponse:
    connection, form = _connection(cluster), CredentialsForm(posted(request))

    def save() -> str:
        kubeconfig = form.cleaned_data["kubeconfig"] or None
        _tell(request, clusters.reconnect(cluster, kubeconfig, actor=signed_in(request)))
        return reverse("collection:cluster", args=[cluster])

    about = "The old ones stay unless the new ones can read the cluster."
    return _ask(request, connection, "Replace the credentials", form, save, about=about, button="Replace")


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def edit(request: HttpRequest, cluster: str, part: str) -> HttpResponse:
    if part not in _SETTINGS:
        raise Http404
    connection, (title, shape) = _connection(cluster), _SETTINGS[part]
    form = shape(posted(request), connection)

    def save() -> str:
        if changes := form.changes():
            clusters.change(cluster, changes, actor=signed_in(request))
        if part == "prometheus" and (found := prometheus.check(clusters.watched(cluster))):
            (messages.success if found.works else messages.warning)(request, f"Saved. {found.message}")
        else:
            messages.success(request, "Saved.")
        return reverse("collection:cluster", args=[cluster])

    return _ask(request, connection, title, form, save, button="Save")


@require_POST
@role_required(Role.ADMIN)
def check(request: HttpRequest, cluster: str) -> HttpResponse:
    connection = _connection(cluster)
    try:
        result = {"report": clusters.check(cluster), "prometheus": prometheus.check(connection)}
    except clusters.LacksAccess as error:
        return _page(request, connection, report=error.report)
    except (Invalid, Refused) as error:
        return _page(request, connection, problem=str(error))
    return _page(request, connection, **result)


@require_POST
@role_required(Role.ADMIN)
def remove(request: HttpRequest, cluster: str) -> HttpResponse:
    clusters.remove(_connection(cluster).cluster.name, actor=signed_in(request))
    messages.success(request, f"Stopped watching {cluster}. Its history stays.")
    return redirect("collection:clusters")


@never_cache
@require_POST
@role_required(Role.ADMIN)
def add_token(request: HttpRequest, cluster: str) -> HttpResponse:
    connection = _connection(cluster)
    # Shown in this reply, with no redirect, so that the secret never rests in a session or cookie.
    try:
        secret = tokens.issue_ingest(
            connection.cluster, request.POST.get("name", ""), actor=signed_in(request)
        )
    except Invalid as error:
        return _page(request, connection, refusal=str(error))
    return _page(request, connection, secret=secret)


def _page(request: HttpRequest, connection: Connection, **more: Any) -> HttpResponse:
    context = {
        "connection": connection,
        "cluster": connection.cluster,
        "tokens": Token.objects.filter(cluster=connection.cluster, namespace="", revoked_at=None),
    }
    return render(request, "collection/cluster.html", context | more)


def _ask(
    request: HttpRequest, connection: Connection | None, title: str, form: forms.Form, save: Any, **page: Any
) -> HttpResponse:
    cluster = connection and connection.cluster
    back = reverse("collection:cluster", args=[cluster.name]) if cluster else reverse("collection:clusters")
    return ask(
        request, "collection/cluster_form.html", form, save, title=title, cluster=cluster, back=back, **page
    )


def _connection(name: str) -> Connection:
    return get_object_or_404(Connection.objects.select_related("cluster"), cluster__name=name)


def _tell(request: HttpRequest, report: AccessReport) -> None:
    said = f"Connected to Kubernetes {report.version}."
    if report.missing:
        messages.warning(
            request, f"{said} Some optional rights are missing: Check the connection lists them."
        )
    else:
        messages.success(request, said)
