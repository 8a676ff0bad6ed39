"""The signal that a set of ranks' dumps amounts to."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePosixPath

from gpufleet.analysis.training import hangs
from gpufleet.domain.ranks import Sort
from gpufleet.domain.signals import LATEST_BOOT, NodeRef, Origin, Role, Signal
from gpufleet.parsers.dumps import Ranks
from gpufleet.parsers.intake.headers import is_node_name
from gpufleet.parsers.redact import mask

# As hosts are named by hand and by the clouds. A run's or a date's folder has a number in it too.
_HOST = re.compile(r"(?i)(?:node|host|server|[dh]gx)[-_]?[a-z]?\d|gpu-?\d\d|^ip(?:-\d+){4}|^(?:gke|aks)-")


def signal(ranks: Ranks, others: Sequence[Signal], now: datetime) -> Signal:
    verdict = hangs.compare(ranks.found, ranks.least_size, ranks.names)
    suspect = verdict.ranks[0] if verdict.ranks else None
    file, line = ranks.sources[suspect if suspect in ranks.sources else min(ranks.sources)]
    node = "" if suspect is None else _node(suspect, ranks, {each.node.name for each in others if each.node})
    text = mask(verdict.summary)
    return Signal(
        id=f"s{len(others) + 1}",
        kind=verdict.sort.kind,
        source=Origin.PROGRESS,
        text=text,
        at=now,
        last_at=now,
        line=line,
        age_known=False,
        node=NodeRef(node, node, LATEST_BOOT) if node else None,
        details={**verdict.details, "meaning": f"The ranks' dumps compared: {verdict.sort.label.lower()}"},
        role=Role.CONTEXT if verdict.sort is Sort.NONE else Role.FAILURE,
        file=file,
    )


def _node(rank: int, ranks: Ranks, known: set[str]) -> str:
    """A dump names no host, but people gather them in a folder for each node. Other files name `known`."""
    folders = {each: PurePosixPath(file).parent.name for each, (file, _) in ranks.sources.items()}
    neighbours = {folders.get(rank - 1), folders.get(rank + 1)}
    folder = folders.get(rank) or (neighbours.pop() if len(neighbours) == 1 else "") or ""
    is_one_of_several = len(set(folders.values())) > 1 and "rank" not in folder.lower()
    is_host = is_one_of_several and _HOST.search(folder) and is_node_name(folder)
    return folder if is_host or folder in known else ""
