"""Keeping the Kubernetes Events that can explain a GPU pod or a node."""

from collections.abc import Sequence

from django.utils import timezone

from apps.evidence.models import ClusterEvent
from apps.inventory.models import Cluster
from gpufleet.domain import kube
from gpufleet.parsers.redact import mask


def apply(cluster: Cluster, items: Sequence[kube.Event]) -> None:
    # An event can arrive before its pod, so only pods known to want no GPU are left out here.
    subjects = {item.involved_object.uid for item in items}
    unrelated = set(cluster.pods.filter(uid__in=subjects, wants_gpus=False).values_list("uid", flat=True))
    rows = {
        item.metadata.uid: _row(cluster, item)
        for item in items
        if item.involved_object.uid not in unrelated
        and (item.involved_object.kind in ("Pod", "Node") or item.type == "Warning")
    }
    ClusterEvent.objects.bulk_create(
        rows.values(),
        update_conflicts=True,
        unique_fields=["cluster", "uid"],
        update_fields=["message", "count", "last_at"],
    )


def _row(cluster: Cluster, item: kube.Event) -> ClusterEvent:
    subject, series = item.involved_object, item.series or kube.EventSeries()
    # The scheduler writes the newer fields and the kubelet the older ones.
    first_at = item.first_timestamp or item.event_time or item.metadata.creation_timestamp or timezone.now()
    return ClusterEvent(
        cluster=cluster,
        uid=item.metadata.uid,
        object_kind=mask(subject.kind[:100]),
        object_uid=mask(subject.uid)[:253],
        namespace=mask(subject.namespace[:100]),
        name=mask(subject.name)[:253],
        warning=item.type == "Warning",
        reason=mask(item.reason[:200]),
        message=mask(item.message)[:2000],
        count=series.count or item.count or 1,
        first_at=first_at,
        last_at=series.last_observed_time or item.last_timestamp or first_at,
    )
