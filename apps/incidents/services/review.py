"""Bringing a cluster's incidents into line with its evidence.

Grouping starts afresh each time, from every signal still in play. This module then gives each group
the incident that it had before, where it had one.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.activity import leases
from apps.activity.events import consume
from apps.evidence import selectors as evidence
from apps.evidence.models import Signal
from apps.evidence.services import attribution
from apps.incidents import events
from apps.incidents.models import Exhibit, Incident, Status
from apps.incidents.services import clearing, diagnoses, lifecycle, repeats
from apps.inventory.models import Cluster
from gpufleet.diagnosis import recurrence
from gpufleet.diagnosis.engine import diagnose
from gpufleet.diagnosis.grouping import Group, group
from gpufleet.domain import signals as domain

CONSUMER = "diagnosis"
# For this long a stray signal can still join an incident, and one that closed by itself can reopen.
IN_PLAY = timedelta(hours=1)


def lease_name(cluster_id: int) -> str:
    return f"review:{cluster_id}"


def review_cluster(cluster_id: int) -> None:
    cluster = Cluster.objects.get(pk=cluster_id)
    with leases.claim(lease_name(cluster_id), seconds=30) as lease:
        if lease is None:
            return
        with lease.transaction():
            cluster.lock()
            with consume(CONSUMER, cluster_id=cluster_id) as news:
                now = timezone.now()
                # After an outage of ours, evidence that has waited for hours is still new.
                _review(cluster, min([now, *(event.at for event in news)]) - IN_PLAY, now)


def _review(cluster: Cluster, horizon: datetime, now: datetime) -> None:
    attribution.catch_up(cluster, now)
    rows = _in_play(cluster, horizon)
    job_names = dict(cluster.jobs.filter(key__in=rows.values("pod__job_key")).values_list("key", "name"))
    groups = group(evidence.snapshot(rows, job_names, now))
    homes = dict(Exhibit.objects.filter(signal__in=rows).values_list("signal", "incident"))
    before = cluster.incidents.select_related("diagnosis").in_bulk(set(homes.values()))

    kept = set()
    moved_to: dict[int, Incident] = {}
    for found, known in zip(groups, _match(groups, homes, before), strict=True):
        if incident := _apply(cluster, found, known, now):
            kept.add(incident.pk)
            moved_to |= dict.fromkeys(_file(incident, found, homes), incident)
    for incident in before.values():
        if incident.pk in kept:
            continue
        if incident.pk in moved_to:
            incident.exhibits.update(incident=moved_to[incident.pk])
            lifecycle.merge(incident, moved_to[incident.pk])
        elif incident.status == Status.OPEN and incident.domain not in lifecycle.NODE_DOMAINS:
            lifecycle.close(incident, "Its evidence no longer shows a failure.")
    diagnoses.release_nodes(cluster)
    repeats.set_aside(groups)


def _in_play(cluster: Cluster, horizon: datetime) -> QuerySet[Signal]:
    # An illegal access stays in play for longer, in case another job meets it on the same GPU.
    may_recur = Signal.objects.filter(kind=domain.Kind.XID, code__in=recurrence.JOB_XIDS, settled=False)
    may_recur = may_recur.filter(cluster=cluster, updated_at__gte=horizon - recurrence.WINDOW)
    lately = Q(closed_at__gte=horizon) | Q(
        pk__in=Exhibit.objects.filter(signal__in=may_recur).values("incident")
    )
    active = cluster.incidents.filter(Q(status=Status.OPEN) | (Q(status=Status.RESOLVED) & lately))
    filed = Q(pk__in=Exhibit.objects.filter(incident__in=active).values("signal"))
    stray = Q(exhibit=None) & (Q(ongoing=True) | Q(updated_at__gte=horizon))
    return cluster.signals.filter(filed | stray, settled=False)


def _match(
    groups: Sequence[Group], homes: dict[int, int], known: dict[int, Incident]
) -> list[Incident | None]:
    """By anchors first. A new fault then takes over the incident of a failure that it explains."""
    free = dict(known)

    def take(signals: Iterable[domain.Signal]) -> Incident | None:
        candidates = [free[pk] for pk in {homes.get(evidence.signal_pk(s), 0) for s in signals} if pk in free]
        best = min(
            candidates, key=lambda incident: (incident.status != Status.OPEN, incident.pk), default=None
        )
        return best and free.pop(best.pk)

    by_anchor = [take(found.anchors) for found in groups]
    return [incident or take(found.others) for found, incident in zip(groups, by_anchor, strict=True)]


def _apply(cluster: Cluster, found: Group, incident: Incident | None, now: datetime) -> Incident | None:
    diagnosis = diagnose(found.signals)
    if diagnosis is None:
        return None
    over = clearing.reason_to_close(cluster, found, now)
    if incident is None:
        incident = cluster.incidents.create(title=diagnosis.title, began_at=now, opened_at=now)
        lifecycle.record(events.OPENED, incident, "Incident opened")
    elif incident.status == Status.RESOLVED and not over:
        lifecycle.reopen(incident)
    diagnoses.store(incident, found, diagnosis)
    diagnoses.suspect_nodes(incident, found, diagnosis)
    if over and incident.status == Status.OPEN:
        lifecycle.close(incident, over)
    return incident


def _file(incident: Incident, found: Group, homes: dict[int, int]) -> set[int]:
    """Put the group's signals in the incident. Returns the incidents that they were taken from."""
    pks = [evidence.signal_pk(signal) for signal in found.signals]
    Exhibit.objects.bulk_create(Exhibit(incident=incident, signal_id=pk) for pk in pks if pk not in homes)
    elsewhere = [pk for pk in pks if homes.get(pk, incident.pk) != incident.pk]
    if elsewhere:
        Exhibit.objects.filter(signal__in=elsewhere).update(incident=incident)
    return {homes[pk] for pk in elsewhere}
