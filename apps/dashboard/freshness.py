"""Whether what is stored about each cluster can be taken as true now."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from apps.inventory.models import Cluster
from gpufleet.connectors.kubernetes import RESOURCES


@dataclass(frozen=True)
class Watched:
    cluster: Cluster
    # Its nodes and pods are being read.
    current: bool
    # When both were last read; None if either never was.
    read_at: datetime | None
    # Sources that are failing, forbidden or silent. An API that the cluster does not serve is no fault.
    problems: list[Any]

    @property
    def error(self) -> str:
        return next((source.last_error for source in self.problems if source.failures), "")


def watched() -> list[Watched]:
    clusters = Cluster.objects.filter(connection__isnull=False).prefetch_related("sources")
    return [_watched(cluster) for cluster in clusters]


def _watched(cluster: Cluster) -> Watched:
    sources = sorted(cluster.sources.all(), key=lambda source: RESOURCES[source.resource].optional)
    required = [source for source in sources if not RESOURCES[source.resource].optional]
    read = [source.last_success_at for source in required if source.last_success_at]
    return Watched(
        cluster=cluster,
        current=all(source.state == "ok" for source in required),
        read_at=min(read) if read and len(read) == len(required) else None,
        problems=[source for source in sources if source.state in ("failing", "forbidden", "silent")],
    )
