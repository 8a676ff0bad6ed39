"""Every GPU node, read in one query and light enough to hold thousands."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Case, When

from apps.inventory import selectors, states
from apps.inventory.models import Cluster, Node


class NodeRow(NamedTuple):
    state: states.State
    # Those that keep an ordinary GPU pod off it.
    taints: list[str]
    name: str
    rack: str
    pool: str
    model: str
    capacity: int
    allocatable: int
    assigned: int
    free: int
    whole_free: int
    takes_pods: bool


def by_cluster(clusters: Sequence[Cluster], now: datetime) -> dict[int, list[NodeRow]]:
    nodes = states.with_state(Node.objects.with_gpus().filter(cluster__in=clusters), now)
    counts = (f"gpus_{name}" for name in ("capacity", "allocatable", "assigned", "free", "whole_free"))
    takes_pods = Case(When(selectors.TAKES_PODS, then=True), default=False)
    columns = ("cluster", "state", "taints", "name", "rack", "pool", "model", *counts)
    rows = defaultdict(list)
    for cluster_id, state, taints, *rest in nodes.values_list(*columns, takes_pods):
        rows[cluster_id].append(NodeRow(states.State(state), selectors.barring_taints(taints), *rest))
    return rows
