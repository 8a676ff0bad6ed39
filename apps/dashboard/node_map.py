"""A cluster's nodes, laid out by rack."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from apps.dashboard.freshness import Watched
from apps.dashboard.nodes import NodeRow
from apps.inventory.states import State

# Above this many nodes the squares shrink, and racks in trouble move to the front.
ROOMY_NODES = 160
# A group with more nodes than this is given a whole row.
NARROW_NODES = 24
FILL_STEPS = 8

_CELL = '<a class="cell {} {} fill-{}" href="{}{}/" title="{}: {}, {} of {} GPUs assigned" tabindex="{}"></a>'


@dataclass(frozen=True)
class Rack:
    title: str
    query: str
    trouble: State | None
    wide: bool
    cells: SafeString


@dataclass(frozen=True)
class NodeMap:
    watched: Watched
    dense: bool
    labelled: bool
    legend: list[tuple[State, int]]
    # A heading, or "", and the racks under it.
    sections: list[tuple[str, list[Rack]]]


def build(watched: Watched, nodes: Sequence[NodeRow]) -> NodeMap:
    dense = len(nodes) > ROOMY_NODES
    # Nodes without a rack are grouped by pool.
    groups: dict[tuple[str, str], list[NodeRow]] = defaultdict(list)
    for node in sorted(nodes, key=lambda n: (not n.rack, _natural(n.rack or n.pool), _natural(n.name))):
        groups[node.rack, "" if node.rack else node.pool].append(node)
    ordered = sorted(groups.values(), key=lambda g: _trouble(g) or math.inf) if dense else groups.values()
    # Reversing an address and rendering a template for each of thousands of nodes would be most of the work.
    prefix = reverse("inventory:node", args=[watched.cluster.name, "-"]).removesuffix("-/")
    racks = [_rack(watched, group, prefix, first=not index) for index, group in enumerate(ordered)]
    troubled = [rack for rack in racks if dense and rack.trouble]
    sections = (
        [("Racks in trouble", troubled), ("Other racks", racks[len(troubled) :])]
        if troubled
        else [("", racks)]
    )
    counts = Counter(node.state for node in nodes)
    return NodeMap(
        watched=watched,
        dense=dense,
        labelled=any(node.rack for node in nodes),
        legend=[(state, counts[state]) for state in State if counts[state]],
        sections=[section for section in sections if section[1]],
    )


def _rack(watched: Watched, nodes: Sequence[NodeRow], prefix: str, *, first: bool) -> Rack:
    rack, pool = nodes[0].rack, nodes[0].pool
    query = {"cluster": watched.cluster.name} | ({"rack": rack} if rack else {"pool": pool})
    cells = (
        (
            node.state.tone,
            node.state.slug,
            _fill(node),
            prefix,
            quote(node.name),
            node.name,
            node.state.label if watched.current else f"{node.state.label} when last read",
            node.assigned,
            node.capacity,
            # The map is one stop for the Tab key; arrow keys move within it.
            0 if first and not index else -1,
        )
        for index, node in enumerate(nodes)
    )
    return Rack(
        title=rack or (f"No rack, pool {pool}" if pool else "No rack"),
        query=urlencode(query),
        trouble=_trouble(nodes),
        wide=len(nodes) > NARROW_NODES,
        cells=format_html_join("", _CELL, cells),
    )


def _trouble(nodes: Sequence[NodeRow]) -> State | None:
    return min((node.state for node in nodes if node.state.is_trouble), default=None)


def _fill(node: NodeRow) -> int:
    return min(FILL_STEPS, math.ceil(node.assigned * FILL_STEPS / node.capacity)) if node.capacity else 0


def _natural(name: str) -> str:
    """Sorts rack-2 before rack-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
