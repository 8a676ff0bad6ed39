"""Bringing a cluster's incidents into line with its evidence.

Thinking takes seconds on a bad night, so it is done without the cluster's lock. What it finds is then
written in short turns, each of which first checks that nobody has changed what it rests on.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime, timedelta

from django.utils import timezone

from apps.activity import leases
from apps.activity.events import waiting
from apps.activity.isolation import isolated
from apps.activity.models import Delivery
from apps.evidence.models import Signal
from apps.evidence.services import attribution
from apps.incidents import events
from apps.incidents.models import Exhibit, Incident, Status
from apps.incidents.services import diagnoses, lifecycle, repeats, severity, survey
from apps.incidents.services.survey import Finding, Survey
from apps.inventory.events import DEVICE_MOVED
from apps.inventory.models import Cluster

CONSUMER = "diagnosis"
# For this long a stray signal can still join an incident, and one that closed by itself can reopen.
IN_PLAY = timedelta(hours=1)
TURN_SECONDS = 0.25
MOST_NEWS = 20_000


def lease_name(cluster_id: int) -> str:
    return f"review:{cluster_id}"


def review_cluster(cluster_id: int) -> None:
    cluster = Cluster.objects.get(pk=cluster_id)
    with leases.claim(lease_name(cluster_id), seconds=30) as lease:
        if lease is None:
            return

        @contextmanager
        def turn() -> Iterator[None]:
            with lease.transaction():
                cluster.lock()
                yield

        ours = waiting(CONSUMER).filter(event__cluster_id=cluster_id).order_by("event_id")
        news = list(ours.values_list("pk", "event__at", "event__kind")[:MOST_NEWS])
        now = timezone.now()
        # After an outage of ours, evidence that has waited for hours is still new.
        horizon = min([now, *(at for _, at, _ in news)]) - IN_PLAY
        with lease.kept():
            attribution.catch_up(cluster, now)
            found = survey.take(cluster, horizon, now)
        cards_moved = any(kind == DEVICE_MOVED.name for _, _, kind in news)
        if _write(cluster, found, now, turn, cards_moved=cards_moved):
            Delivery.objects.filter(pk__in=[pk for pk, _, _ in news]).delete()


def review_now(cluster: Cluster) -> None:
    """For a caller that holds the cluster's lock and must see the result."""
    now = timezone.now()
    attribution.catch_up(cluster, now)
    _write(cluster, survey.take(cluster, now - IN_PLAY, now), now, nullcontext, cards_moved=False)


def _write(
    cluster: Cluster,
    found: Survey,
    now: datetime,
    turn: Callable[[], AbstractContextManager[None]],
    *,
    cards_moved: bool,
) -> bool:
    """Returns whether all of it still held. If not, the rest is for the next review."""
    changes = deque(finding for finding in found.findings if cards_moved or _is_news(finding))
    while True:
        with turn():
            until = time.monotonic() + TURN_SECONDS
            while changes and time.monotonic() < until:
                if not _still_holds(changes[0]):
                    return False
                change = changes.popleft()
                with isolated(f"store the diagnosis of the signals {list(change.homes)[:10]}"):
                    _apply(cluster, change, now, cards_moved)
            if changes:
                continue
            for incident in found.baseless:
                if incident.is_open and not incident.blames_node and _is_as_read(incident):
                    with isolated(f"close incident {incident.pk}"):
                        lifecycle.close(incident, "Its evidence no longer shows a failure.")
            diagnoses.release_nodes(cluster)
            repeats.set_aside(found.groups)
            return True


def _is_news(found: Finding) -> bool:
    incident = found.incident
    return (
        incident is None
        or incident.is_open == bool(found.over)
        or set(found.homes.values()) != {incident.pk}
        or not diagnoses.is_stored(incident, found.group, found.diagnosis)
    )


def _still_holds(found: Finding) -> bool:
    in_play = Signal.objects.filter(pk__in=found.homes, settled=False)
    return dict(in_play.values_list("pk", "exhibit__incident")) == found.homes and all(
        _is_as_read(incident) for incident in (found.incident, *found.absorbs) if incident
    )


def _is_as_read(incident: Incident) -> bool:
    """It also takes in what people have done meanwhile, such as an acknowledgement."""
    read = (incident.status, incident.diagnosis_id)
    incident.refresh_from_db()
    return read == (incident.status, incident.diagnosis_id)


def _apply(cluster: Cluster, found: Finding, now: datetime, cards_moved: bool) -> None:
    incident = found.incident
    last_version = incident and incident.diagnosis_id
    if incident is None:
        incident = cluster.incidents.create(title=found.diagnosis.title, began_at=now, opened_at=now)
        events.record(events.OPENED, incident, "Incident opened")
    elif incident.status == Status.RESOLVED and not found.over:
        lifecycle.reopen(incident)
    if diagnoses.store(incident, found.group, found.diagnosis) or cards_moved:
        diagnoses.suspect_nodes(incident, found.group, found.diagnosis)
    if found.over and incident.is_open:
        lifecycle.close(incident, found.over)
    _file(incident, found.homes)
    if incident.diagnosis_id != last_version:
        severity.rate(incident)
    for other in found.absorbs:
        other.exhibits.update(incident=incident)
        lifecycle.merge(other, incident)


def _file(incident: Incident, homes: dict[int, int | None]) -> None:
    Exhibit.objects.bulk_create(Exhibit(incident=incident, signal_id=pk) for pk in homes if not homes[pk])
    if elsewhere := [pk for pk, home in homes.items() if home not in (None, incident.pk)]:
        Exhibit.objects.filter(signal__in=elsewhere).update(incident=incident)
