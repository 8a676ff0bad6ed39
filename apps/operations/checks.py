"""Whether gpufleet can be trusted just now, and what to do where it cannot."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from apps.accounts.selectors import anyone_can_sign_in
from apps.core.formats import duration
from apps.incidents.coverage import Watch
from apps.operations import broker, figures, sealed
from apps.operations.models import SCHEDULER, Process
from apps.operations.pulse import key_mark
from apps.paging import selectors as paging
from apps.paging.models import Route
from gpufleet.domain.words import counted, listed

LATE_SECONDS, SKEW_SECONDS, ROLLUP_LATE_SECONDS = 60, 5, 3600
# What stops without each.
JOBS = {
    SCHEDULER: "scheduling",
    "watch": "reading Kubernetes",
    "collect": "reading telemetry",
    "diagnose": "diagnosis",
    "act": "actions",
    "page": "paging",
}


@dataclass(frozen=True)
class Finding:
    subject: str
    # ok, warning or critical.
    tone: str
    text: str
    advice: str = ""


def everything() -> list[Finding]:
    now, living = timezone.now(), list(figures.processes())
    return [*_storage(now), *_work(living, now), *_agreement(living), *_clusters(now), *_people(now)]


def _storage(now: datetime) -> Iterator[Finding]:
    name = "PostgreSQL" if connection.vendor == "postgresql" else "SQLite"
    yield Finding(
        "Database", "ok", f"{name}, {filesizeformat(figures.database_bytes())}.".replace("\xa0", " ")
    )
    if (used := figures.connections()) and used[0] > 0.8 * used[1]:
        text = f"{used[0]} of {used[1]} connections are in use."
        yield Finding("Database", "warning", text, "Raise PostgreSQL's max_connections.")
    if (lag := figures.rollup_lag(now)) > ROLLUP_LATE_SECONDS:
        text = f"Roll-ups are {duration(lag)} behind, and nothing newer can expire."
        yield Finding("Retention", "warning", text, "Read the collect worker's log.")
    if settings.BROKER_URL:
        if problem := broker.problem():
            yield Finding("Redis", "critical", problem, "Work waits in the database until Redis is back.")
        else:
            yield Finding("Redis", "ok", "It answers.")
    if lost := sealed.unreadable():
        advice = "Set the key that sealed them as GPUFLEET_SECRET_KEY, or enter them again."
        yield Finding(
            "Secret key", "critical", f"It does not open the credentials of {listed(lost)}.", advice
        )


def _work(living: list[Process], now: datetime) -> Iterator[Finding]:
    for role, doing in figures.by_role(living).items():
        subject = JOBS[role].capitalize().replace("kubernetes", "Kubernetes")
        command = "beat" if role == SCHEDULER else f"worker --queue {role}"
        if not doing:
            start = f"Start: gpufleet {command if settings.BROKER_URL else 'serve'}"
            yield Finding(subject, "critical", "No process is doing this.", start)
        elif not any(process.reaches_broker for process in doing):
            yield Finding(
                subject, "critical", "Its processes cannot reach Redis.", "Check GPUFLEET_BROKER_URL."
            )
        elif (waited := max(process.roles[role] for process in doing)) > LATE_SECONDS:
            advice = f"Read its log, or start another: gpufleet {command}"
            yield Finding(subject, "warning", f"Work has waited for {duration(waited)}.", advice)
        else:
            yield Finding(subject, "ok", f"Running on {listed(sorted({process.host for process in doing}))}.")
    for consumer, seconds in figures.backlogs(now).items():
        if seconds > 5 * LATE_SECONDS:
            text = f"Events have waited {duration(seconds)} for {consumer}."
            yield Finding("Backlog", "warning", text, "Nothing is lost. The workers' logs say why.")


def _agreement(living: list[Process]) -> Iterator[Finding]:
    if others := [str(process) for process in living if process.key_mark != key_mark()]:
        advice = "Give every process the same GPUFLEET_SECRET_KEY."
        yield Finding("Secret key", "critical", f"Another one is in use by {listed(others)}.", advice)
    if len(versions := sorted({process.version for process in living})) > 1:
        yield Finding("Release", "warning", f"{listed(versions)} are both running.", "Finish the upgrade.")
    for process in living:
        if abs(process.seconds_ahead) > SKEW_SECONDS:
            text = f"{process.host} is {duration(abs(process.seconds_ahead))} away from the database's."
            yield Finding("Clock", "critical", text, "Leases go by the clock, so keep these machines on NTP.")


def _clusters(now: datetime) -> Iterator[Finding]:
    found = figures.coverage(now)
    if not found:
        yield Finding(
            "Clusters", "warning", "None is watched.", "Run: gpufleet cluster add NAME --kubeconfig FILE"
        )
    for each in found:
        cluster, subject = each.cluster, f"Cluster {each.cluster}"
        if not Watch(cluster.name, cluster.read_at).current:
            since = f"for {duration(now - cluster.read_at)}" if cluster.read_at else "yet"
            yield Finding(
                subject, "critical", f"It has not been read {since}.", "Sources has the last error."
            )
            continue
        text = (
            f"Of {counted(each.nodes, 'GPU node')}, {each.with_telemetry:,} with fresh telemetry and"
            f" {each.with_kernel_log:,} with a kernel log."
        )
        is_whole = each.nodes == each.with_telemetry == each.with_kernel_log
        tone = "ok" if is_whole else "warning" if each.with_telemetry else "critical"
        yield Finding(subject, tone, text, "" if is_whole else "Sources lists the gaps, and why.")


def _people(now: datetime) -> Iterator[Finding]:
    if not (settings.OIDC_ISSUER or anyone_can_sign_in()):
        yield Finding("Sign-in", "warning", "Nobody can sign in.", "Run: gpufleet user add NAME --role admin")
    if not Route.objects.filter(enabled=True).exists():
        yield Finding(
            "Routes", "warning", "There is none, so nobody can be paged.", "Run: gpufleet route add on-call"
        )
    elif failing := paging.failing_pages(now).count():
        yield Finding(
            "Routes", "critical", f"{counted(failing, 'page')} cannot be delivered.", "Paging says why."
        )
    elif not settings.PUBLIC_URL:
        yield Finding("Routes", "warning", "Pages carry no link.", "Set GPUFLEET_PUBLIC_URL.")
