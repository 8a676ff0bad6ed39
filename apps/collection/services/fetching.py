"""Getting exporters' replies: by pod IP, through the API server, or from Prometheus."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.conf import settings

from apps.collection.credentials import unseal
from apps.collection.models import Connection, Route
from apps.collection.services import prometheus
from apps.collection.services.clients import client_for
from apps.collection.services.targets import Target
from apps.core.errors import Refused
from gpufleet.connectors.exporter import MAX_REPLY_BYTES, FetchError, FetchOptions, fetch_all
from gpufleet.connectors.kubernetes import KubernetesError

PROXY_REQUESTS_AT_ONCE = 32
NO_EXPORTER = "No running dcgm-exporter pod was found on this node."


@dataclass(frozen=True)
class Reply:
    """A body, or why there is none."""

    body: bytes = b""
    error: str = ""
    via_proxy: bool = False


def fetch(connection: Connection, exporters: Sequence[Target]) -> list[Reply]:
    """A route that worked is kept; one that cannot connect gives way to the other."""
    if connection.via_prometheus:
        read = prometheus.read(connection, exporters)
        return [Reply(found) if isinstance(found, bytes) else Reply(error=str(found)) for found in read]
    replies = {e.pk: Reply(error=NO_EXPORTER) for e in exporters if not e.url}
    route = connection.exporter_route
    proxied = [
        e
        for e in exporters
        if e.url and e.pod_name and (route == Route.PROXY or (route == Route.AUTO and e.via_proxy))
    ]
    direct = [e for e in exporters if e.url and e not in proxied]
    unreachable = {}
    for exporter, result in zip(direct, _direct(connection, direct), strict=True):
        if isinstance(result, bytes):
            replies[exporter.pk] = Reply(result)
        elif result.unreachable and exporter.pod_name and route == Route.AUTO:
            unreachable[exporter.pk] = result
            proxied.append(exporter)
        else:
            replies[exporter.pk] = Reply(error=str(result))
    with ThreadPoolExecutor(PROXY_REQUESTS_AT_ONCE) as pool:
        for exporter, reply in zip(
            proxied, pool.map(lambda e: _proxied(connection, e), proxied), strict=True
        ):
            both_failed = reply.error and exporter.pk in unreachable
            replies[exporter.pk] = (
                Reply(error=f"{unreachable[exporter.pk]} {reply.error}") if both_failed else reply
            )
    return [replies[exporter.pk] for exporter in exporters]


def _direct(connection: Connection, exporters: Sequence[Target]) -> Sequence[bytes | FetchError]:
    if not exporters:
        return []
    try:
        authorization = unseal(connection.sealed_exporter_authorization)
    except Refused as error:
        return [FetchError(str(error))] * len(exporters)
    options = FetchOptions(
        timeout=settings.SCRAPE_TIMEOUT_SECONDS,
        authorization=authorization,
        ca_pem=connection.exporter_ca,
        verify_tls=connection.exporter_verify_tls,
        server_name=connection.exporter_server_name,
    )
    return fetch_all([exporter.url for exporter in exporters], options)


def _proxied(connection: Connection, exporter: Target) -> Reply:
    assert exporter.pod_namespace and exporter.pod_name and exporter.port
    try:
        body = client_for(connection).proxy_get(
            exporter.pod_namespace,
            exporter.pod_name,
            exporter.port,
            "/metrics",
            scheme="https" if connection.exporter_tls else "http",
            timeout=settings.SCRAPE_TIMEOUT_SECONDS,
            limit_bytes=MAX_REPLY_BYTES,
        )
    except KubernetesError as error:
        return Reply(error=f"Through the API server's proxy: {error}")
    return Reply(body, via_proxy=True)
