"""Connecting, changing and disconnecting clusters."""

import re
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.collection import events
from apps.collection.credentials import seal, unseal
from apps.collection.models import Connection, Exporter, Source
from apps.collection.services.options import SECRETS, cleaned
from apps.collection.services.sinks import SINKS
from apps.core import deployment
from apps.core.errors import Invalid, Refused
from apps.evidence.services import signals
from apps.incidents.services import lifecycle
from apps.inventory.models import Cluster, Removal
from apps.inventory.services import nodes
from gpufleet.connectors import kubernetes
from gpufleet.connectors.kubernetes.kubeconfig import parse_profile, refuse_local

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,62}")
_CLUSTER_OPTIONS = ("allow_actions", "max_unavailable")


class LacksAccess(Refused):
    def __init__(self, report: kubernetes.AccessReport) -> None:
        super().__init__("These credentials cannot read the cluster's nodes and pods.")
        self.report = report


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid("A cluster's name is up to 63 letters, digits, dots, dashes and underscores.")


def add(
    name: str, kubeconfig: str | None, options: Mapping[str, Any], *, actor: User | None
) -> kubernetes.AccessReport:
    """`kubeconfig` is None for the in-cluster account. Nothing is stored unless the cluster can be read."""
    require(actor, Role.ADMIN, "Adding a cluster")
    check_name(name)
    taken = Invalid(
        f"A cluster named {name} is already watched. Change it on its page, or with `gpufleet cluster set`."
    )
    if Connection.objects.filter(cluster__name=name).exists():
        raise taken
    options = cleaned(options)
    if actor:
        _refuse_local(kubeconfig)
    server, report = _probe(kubeconfig, acts=bool(options.get("allow_actions")))
    if actor and (twin := Cluster.objects.filter(connection__server=server).first()):
        raise Invalid(
            f"{twin} is watched at this API server already, and the two would take each other's GPUs."
            " If it is another cluster behind the same address, use `gpufleet cluster add`."
        )
    try:
        with transaction.atomic():
            cluster, _ = Cluster.objects.get_or_create(name=name)
            connection = Connection(cluster=cluster, server=server, sealed_kubeconfig=seal(kubeconfig or ""))
            _configure(connection, {"allow_actions": False, **options})
            _start_reading(cluster)
            mode = "actions allowed" if cluster.allow_actions else "read-only"
            events.CLUSTER_ADDED.record(
                f"Added cluster {name} at {server}, {mode}", actor=actor, cluster_id=cluster.pk
            )
    except IntegrityError:
        raise taken from None
    return report


def reconnect(
    name: str, kubeconfig: str | None, options: Mapping[str, Any] | None = None, *, actor: User | None
) -> kubernetes.AccessReport:
    """Replace the credentials, and change `options` with them or not at all."""
    require(actor, Role.ADMIN, "Changing a cluster")
    options = cleaned(options or {})
    if actor:
        _refuse_local(kubeconfig)
    server, report = _probe(
        kubeconfig, acts=options.get("allow_actions", watched(name).cluster.allow_actions)
    )
    with transaction.atomic():
        connection = _locked(name)
        # A proxy or an authority in the kubeconfig can put another server behind the same address.
        if actor:
            _keep_secrets_home(connection, options, new_server=True)
        Connection.objects.filter(pk=connection.pk).update(
            server=server, sealed_kubeconfig=seal(kubeconfig or "")
        )
        # A stored version means nothing to another API server.
        fresh_start = {"cursor": ""} if server != connection.server else {}
        connection.cluster.sources.update(due_at=timezone.now(), **fresh_start)
        summary = f"Replaced the credentials of cluster {name}, at {server}"
        events.CLUSTER_CHANGED.record(summary, actor=actor, cluster_id=connection.cluster_id)
        if options:
            change(name, options, actor=actor)
    return report


@transaction.atomic
def change(name: str, options: Mapping[str, Any], *, actor: User | None) -> None:
    require(actor, Role.ADMIN, "Changing a cluster")
    connection, options = _locked(name), cleaned(options)
    if actor:
        _keep_secrets_home(connection, options, new_server=False)
    _configure(connection, options)
    told = ", ".join(
        f"{key} to {value}" if key in (*_CLUSTER_OPTIONS, "prometheus_url") and value != "" else key
        for key, value in options.items()
    )
    events.CLUSTER_CHANGED.record(
        f"Changed cluster {name}: {told}", actor=actor, cluster_id=connection.cluster_id
    )


def check(name: str) -> kubernetes.AccessReport:
    connection = watched(name)
    return _probe(unseal(connection.sealed_kubeconfig) or None, acts=connection.cluster.allow_actions)[1]


@transaction.atomic
def remove(name: str, *, actor: User | None) -> None:
    """Stop watching and forget the credentials. History stays, and adding the name again resumes it."""
    require(actor, Role.ADMIN, "Removing a cluster")
    connection = _locked(name)
    cluster = connection.cluster
    connection.delete()
    cluster.sources.all().delete()
    Exporter.objects.filter(node__cluster=cluster).delete()
    nodes.remove(cluster, nodes.present_uids(cluster), Removal.UNWATCHED)
    for sink in SINKS.values():
        sink.remove(cluster, sink.present(cluster))
    signals.clear(cluster.signals.filter(ongoing=True), timezone.now())
    cluster.notices.filter(standing=True).update(standing=False)
    lifecycle.abandon(cluster, "Its cluster is no longer watched.")
    Cluster.objects.filter(pk=cluster.pk).update(watched_since=None, read_at=None)
    events.CLUSTER_REMOVED.record(f"Stopped watching cluster {name}", actor=actor, cluster_id=cluster.pk)


def watched(name: str) -> Connection:
    if connection := Connection.objects.select_related("cluster").filter(cluster__name=name).first():
        return connection
    raise Invalid(f"No cluster named {name!r} is watched. `gpufleet cluster list` shows those that are.")


def twins(name: str) -> list[Cluster]:
    return list(Cluster.objects.filter(connection__server=watched(name).server).exclude(name=name))


def _probe(kubeconfig: str | None, *, acts: bool) -> tuple[str, kubernetes.AccessReport]:
    jobs_namespace = deployment.config().namespace if acts else ""
    try:
        with closing(kubernetes.Client(kubeconfig, timeout=settings.KUBERNETES_TIMEOUT_SECONDS)) as client:
            report, server = kubernetes.check_access(client, jobs_namespace), client.server
    except kubernetes.KubeconfigError as error:
        raise Invalid(str(error)) from None
    except kubernetes.KubernetesError as error:
        raise Refused(str(error)) from None
    if any(permission.required for permission in report.missing):
        raise LacksAccess(report)
    return server, report


def _start_reading(cluster: Cluster) -> None:
    Source.objects.bulk_create(Source(cluster=cluster, resource=name) for name in kubernetes.RESOURCES)


def _configure(connection: Connection, options: Mapping[str, Any]) -> None:
    for key, value in options.items():
        if key in SECRETS:
            setattr(connection, f"sealed_{key}", seal(value))
        else:
            setattr(connection.cluster if key in _CLUSTER_OPTIONS else connection, key, value)
    if not connection.prometheus_url:
        if options.get("prometheus_authorization"):
            raise Invalid("Prometheus's credentials need its URL.")
        connection.sealed_prometheus_authorization = ""
    connection.targets_due_at = timezone.now()
    connection.cluster.save(update_fields=_CLUSTER_OPTIONS)
    connection.save()


def _locked(name: str) -> Connection:
    watched(name).cluster.lock()
    return watched(name)


def _keep_secrets_home(connection: Connection, options: Mapping[str, Any], *, new_server: bool) -> None:
    """An admin of the pages never sees a stored secret, so may not have it sent somewhere new either."""
    if options.get("prometheus_url") == "":
        options = {"prometheus_authorization": "", **options}
    for secret, whereabouts in SECRETS.items():
        moves = any(options[key] != getattr(connection, key) for key in whereabouts if key in options)
        # The API server says where the exporters are.
        moves = moves or (new_server and secret == "exporter_authorization")
        if moves and getattr(connection, f"sealed_{secret}") and secret not in options:
            whose = "Prometheus's" if secret.startswith("prometheus") else "The exporters'"
            raise Invalid(
                f"{whose} stored credentials could go to a new address. Enter them again, or forget them."
            )


def _refuse_local(kubeconfig: str | None) -> None:
    try:
        if kubeconfig is not None:
            refuse_local(parse_profile(kubeconfig))
    except kubernetes.KubeconfigError as error:
        raise Invalid(str(error)) from None
