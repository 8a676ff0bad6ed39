"""Whether what is stored about each cluster can be taken as true now."""

from dataclasses import dataclass
from datetime import datetime

from apps.collection.models import ESSENTIAL, Source, SourceState
from apps.inventory.models import Cluster

_PROBLEMS = (SourceState.FAILING, SourceState.FORBIDDEN, SourceState.SILENT)


@dataclass(frozen=True)
class Watched:
    cluster: Cluster
    # Its nodes and pods are being read.
    current: bool
    # Sources that are failing, forbidden or silent. An API that the cluster does not serve is no fault.
    problems: list[Source]

    @property
    def read_at(self) -> datetime | None:
        return self.cluster.read_at

    @property
    def error(self) -> str:
        return next((source.last_error for source in self.problems if source.failures), "")


def watched() -> list[Watched]:
    clusters = Cluster.objects.filter(connection__isnull=False).prefetch_related("sources")
    return [_watched(cluster) for cluster in clusters]


def _watched(cluster: Cluster) -> Watched:
    sources = sorted(cluster.sources.all(), key=lambda source: source.resource not in ESSENTIAL)
    return Watched(
        cluster=cluster,
        current=all(source.state == SourceState.OK for source in sources if source.resource in ESSENTIAL),
        problems=[source for source in sources if source.state in _PROBLEMS],
    )
