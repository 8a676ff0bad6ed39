"""The checks that call out, or that concern only this process's settings, and so are on no page."""

from collections.abc import Iterator

from django.conf import settings
from django.core import checks as django_checks

from apps.collection.models import Connection
from apps.collection.services import clusters, prometheus
from apps.core.errors import ServiceError
from apps.operations.checks import Finding
from gpufleet.domain.words import listed


def findings() -> Iterator[Finding]:
    for connection in Connection.objects.select_related("cluster"):
        subject = f"Cluster {connection.cluster}"
        yield _access(subject, connection.cluster.name)
        if found := prometheus.check(connection):
            yield Finding(subject, "ok" if found.works else "critical", found.message)
    if settings.PUBLIC_URL.startswith("https:"):
        problems = django_checks.run_checks(include_deployment_checks=True, tags=["security"])
        yield from (Finding("TLS", "warning", problem.msg) for problem in problems)
        if not settings.TRUSTED_PROXIES:
            text = "No proxy is trusted, so all visitors share its address and its sign-in limit."
            yield Finding("Proxy", "warning", text, "Set GPUFLEET_TRUSTED_PROXIES.")
    elif settings.BROKER_URL:
        advice = "Put a proxy with TLS in front, and set GPUFLEET_PUBLIC_URL=https://HOST."
        yield Finding("TLS", "warning", "Sessions and tokens may travel unencrypted.", advice)


def _access(subject: str, name: str) -> Finding:
    advice = f"Run: gpufleet cluster check {name}"
    try:
        report = clusters.check(name)
    except ServiceError as error:
        return Finding(subject, "critical", str(error), advice)
    if report.missing:
        return Finding(
            subject, "warning", f"Rights are missing on {listed(m.resource for m in report.missing)}.", advice
        )
    return Finding(subject, "ok", f"Kubernetes {report.version} grants every right.")
