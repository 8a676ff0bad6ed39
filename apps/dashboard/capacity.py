"""How many GPUs there are, and how many pods they could take now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from apps.dashboard.freshness import Watched
from apps.dashboard.nodes import NodeRow
from gpufleet.analysis.capacity import placeable

POD_SIZES = (1, 2, 4, 8)


@dataclass(frozen=True)
class Totals:
    nodes: int
    capacity: int
    allocatable: int
    assigned: int
    free: int
    # Whole free GPUs on nodes that take no new pods.
    stranded: int

    @property
    def withheld(self) -> int:
        return self.capacity - self.allocatable


@dataclass(frozen=True)
class Room:
    """The nodes of one cluster and GPU model that take new pods. No pod spans two clusters or models."""

    watched: Watched
    model: str
    taints: list[str]
    # Pod size, and how many such pods fit.
    fits: list[tuple[int, int]]

    @property
    def query(self) -> str:
        """The node list's filters for these nodes."""
        tainted = "true" if self.taints else "false"
        return urlencode({"cluster": self.watched.cluster.name, "model": self.model, "tainted": tainted})


def totals(nodes: Sequence[NodeRow]) -> Totals:
    return Totals(
        nodes=len(nodes),
        capacity=sum(node.capacity for node in nodes),
        allocatable=sum(node.allocatable for node in nodes),
        assigned=sum(node.assigned for node in nodes),
        # A node whose pods hold more than it now offers takes nothing from the other nodes.
        free=sum(max(0, node.free) for node in nodes),
        stranded=sum(node.whole_free for node in nodes if not node.takes_pods),
    )


def rooms(watched: Watched, nodes: Sequence[NodeRow]) -> list[Room]:
    """A model with no room left keeps its row, since that zero is the news."""
    groups: dict[tuple[str, bool], list[NodeRow]] = defaultdict(list)
    for node in nodes:
        groups[node.model, node.takes_pods and bool(node.taints)] += [node] if node.takes_pods else []
    return [
        Room(
            watched,
            model,
            sorted({key for node in group for key in node.taints}),
            [(size, placeable((node.whole_free for node in group), size)) for size in POD_SIZES],
        )
        for (model, _), group in sorted(groups.items())
    ]
