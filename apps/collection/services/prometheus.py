"""A cluster's Prometheus, as a source of telemetry and of SLOs' counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

from apps.collection.credentials import unseal
from apps.collection.models import Connection
from apps.collection.services.targets import Target
from apps.core.errors import Refused
from gpufleet.connectors import prometheus


@dataclass(frozen=True)
class Check:
    works: bool
    message: str


def read(connection: Connection, exporters: Sequence[Target]) -> list[bytes | Exception]:
    """What each exporter last told Prometheus, or why that is not known."""
    try:
        server = server_of(connection)
    except Refused as error:
        return [error] * len(exporters)
    others = {e.node_name: (e.pod_name or "", urlsplit(e.url).netloc) for e in exporters}
    found = prometheus.read_nodes(server, others)
    return [found[exporter.node_name] for exporter in exporters]


def check(connection: Connection) -> Check | None:
    """None for a cluster that has none."""
    if not connection.prometheus_url:
        return None
    try:
        gpus = prometheus.count_gpus(server_of(connection))
    except (prometheus.PrometheusError, Refused) as error:
        return Check(False, str(error))
    if connection.prometheus_slos_only:
        return Check(True, "Prometheus answers.")
    if not gpus:
        return Check(False, "Prometheus answers, but has no dcgm-exporter series that match the labels.")
    return Check(True, f"Prometheus has current readings of {gpus:,} GPU{'s' * (gpus > 1)}.")


def server_of(connection: Connection) -> prometheus.Server:
    return prometheus.Server(
        url=connection.prometheus_url,
        timeout=settings.PROMETHEUS_TIMEOUT_SECONDS,
        authorization=unseal(connection.sealed_prometheus_authorization),
        tenant=connection.prometheus_tenant,
        ca_pem=connection.prometheus_ca,
        match=connection.prometheus_match,
        node_label=connection.prometheus_node_label,
        max_age_seconds=connection.prometheus_max_age_seconds or prometheus.MAX_AGE_SECONDS,
    )
