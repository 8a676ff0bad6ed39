"""How current the data behind the incident pages is. Silence is not health."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from apps.inventory.models import Cluster, Node
from apps.inventory.models.nodes import fresh_since

STALE_AFTER_SECONDS = 60


@dataclass(frozen=True)
class Watch:
    cluster: str
    # When its nodes and pods were last read. None if they never were, or are no longer.
    read_at: datetime | None

    @property
    def current(self) -> bool:
        oldest = timezone.now() - timedelta(seconds=STALE_AFTER_SECONDS)
        return self.read_at is not None and self.read_at >= oldest


def watches(clusters: QuerySet[Cluster]) -> list[Watch]:
    return [Watch(*row) for row in clusters.order_by("name").values_list("name", "read_at")]


def without_telemetry(nodes: QuerySet[Node]) -> QuerySet[Node]:
    present = nodes.filter(removed_at=None, has_gpus=True)
    return present.exclude(telemetry_at__gte=fresh_since(timezone.now()))
