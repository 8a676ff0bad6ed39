"""Forgetting what is old, unless an incident cites it."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.activity import leases
from apps.collection.models import Form, Notice
from apps.collection.services import notices
from apps.evidence.models import ClusterEvent, PodFailure, SeenLines, Signal
from apps.incidents import cited
from apps.incidents.models import Incident
from apps.incidents.timeline.scope import BEFORE
from apps.inventory.models import Cluster, Pod
from apps.telemetry import services as telemetry
from apps.workloads.services import jobs

ROWS_AT_ONCE = 2000


def expire() -> None:
    with leases.claim("retention", seconds=300) as lease:
        if lease is None:
            return
        now = timezone.now()
        telemetry.maintain(now, cited.scrapes, cited.rollups)
        before = now - timedelta(days=settings.EVIDENCE_DAYS)
        _end_quiet_notices(now)
        _delete(Notice.objects.filter(standing=False, heard_at__lt=before))
        _delete(Signal.objects.filter(exhibit=None, ongoing=False, updated_at__lt=before))
        # A live pod's status still shows its latest failure, which must not look new.
        later = PodFailure.objects.filter(
            pod=OuterRef("pod"), container=OuterRef("container"), at__gt=OuterRef("at")
        )
        _delete(
            PodFailure.objects.filter(Q(pod__gone_at__lt=before) | Exists(later), signals=None, at__lt=before)
        )
        _delete(Pod.objects.filter(signals=None, incidents=None, gone_at__lt=before))
        _delete(jobs.expired(before))

        # A pod's events last as long as the pod does; those of pods that we never kept go soon.
        of_kept_pod = Exists(
            Pod.objects.filter(cluster=OuterRef("cluster"), uid=OuterRef("object_uid"), wants_gpus=True)
        )
        stray = Q(object_kind="Pod", last_at__lt=now - timedelta(hours=1))
        of_cited_node = Q(object_kind="Node") & _on_a_timeline()
        _delete(ClusterEvent.objects.filter(stray | Q(last_at__lt=before), ~of_kept_pod, ~of_cited_node))

        over = ~Q(boot_id=F("node__boot_id")) | Q(node__removed_at__isnull=False)
        _delete(SeenLines.objects.filter(over, updated_at__lt=before))
        _delete(Session.objects.filter(expire_date__lt=now))


def _end_quiet_notices(now: datetime) -> None:
    """Alertmanager repeats what still fires. One that it no longer mentions may only have been silenced."""
    unheard = Q(form=Form.ALERT, heard_at__lt=now - timedelta(hours=settings.ALERT_QUIET_HOURS))
    quiet = Notice.objects.filter(unheard | Q(node__removed_at__isnull=False), standing=True)
    for cluster in Cluster.objects.filter(pk__in=quiet.values("cluster")):
        with transaction.atomic():
            cluster.lock()
            notices.end(quiet.filter(cluster=cluster)[:ROWS_AT_ONCE], now, at=None)


def _on_a_timeline() -> Exists:
    """Whether a node's Kubernetes event falls within the story of one of its incidents."""
    return Exists(
        Incident.objects.filter(
            Q(closed_at=None) | Q(closed_at__gte=OuterRef("first_at") - cited.AFTER),
            began_at__lte=OuterRef("last_at") + BEFORE,
            cluster=OuterRef("cluster"),
            nodes__name=OuterRef("name"),
        )
    )


def _delete(rows: QuerySet[Any]) -> None:
    """A bounded bite, so that collection never waits long. The next run takes the rest."""
    if pks := list(rows.values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        with transaction.atomic():
            rows.filter(pk__in=pks).delete()
