"""A cluster's record: what gpufleet watched, joined with what was imported."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from apps.inventory.models import Cluster
from apps.reliability.record import imported, watched
from gpufleet.analysis.fleet.record import Record

DAWN = datetime(2000, 1, 1, tzinfo=UTC)


def of(cluster: Cluster, days: int | None = None) -> Record:
    """Where both cover a node, its time counts once, and so does an outage that both tell of."""
    now = timezone.now()
    stays = watched.stays(cluster, now)
    past = imported.past(cluster, stays)
    return Record.of(
        [*past.stays, *imported.with_listed(stays, past.listed)],
        [*watched.outages(cluster, now), *past.outages],
        [*watched.swaps(cluster), *past.swaps],
        now - timedelta(days=days) if days else DAWN,
        now,
    )
