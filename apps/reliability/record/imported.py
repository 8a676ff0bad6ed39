"""Stays, outages and replacements, from the files that were imported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count, islice, pairwise
from typing import NamedTuple

from apps.inventory.models import Cluster
from apps.reliability.models import Import
from gpufleet.analysis.fleet.record import Outage, Stay, Swap, without
from gpufleet.domain.history import Entry, Listed


class Span(NamedTuple):
    start: datetime
    end: datetime
    shows_swaps: bool
    shows_outages: bool


@dataclass
class Past:
    stays: list[Stay] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)
    listed: dict[str, Listed] = field(default_factory=dict)


def past(cluster: Cluster, watched: Sequence[Stay]) -> Past:
    """A newer file corrects an older one's row for the same node and start."""
    files = [(each, each.read_entries, each.read_listed) for each in cluster.imports.order_by("-pk")]
    found = Past(listed={line.node: line for _, _, lines in reversed(files) for line in lines})
    covered, told = defaultdict(list), set[tuple[str, datetime, bool]]()
    for stay in watched if files else ():
        covered[stay.node].append(stay)
    known = [*found.listed, *sorted({entry.node for _, entries, _ in files for entry in entries})]
    spans = list(_spans([file for file, _, _ in files]))
    for file, entries, lines in files:
        own = [*(line.node for line in lines), *(entry.node for entry in entries)]
        for name in _members(file.nodes, own, known, sorted(covered)):
            others = sorted(covered[name], key=lambda stay: stay.start)
            parts = [
                part
                for stay in _stays(file, name, found.listed.get(name), spans)
                for part in without(stay, others)
            ]
            covered[name] += parts
            found.stays += parts
        outages = [e for e in entries if e.is_outage and (e.node, e.started_at, True) not in told]
        swaps = [e for e in entries if e.replaced and (e.node, e.started_at, False) not in told]
        sorts = [True] * _shows_outages(file) + [False] * (file.replacements is not None)
        told |= {(entry.node, entry.started_at, sort) for entry in entries for sort in sorts}
        found.outages += (_outage(entry, file) for entry in outages)
        found.swaps += (
            Swap(e.node, e.started_at, e.replaced, "import", e.serial)
            for e in swaps
            if e.replaced
            for _ in range(e.cards)
        )
    return found


def with_listed(stays: Iterable[Stay], listed: Mapping[str, Listed]) -> Iterator[Stay]:
    """A list of nodes knows their true age, and whatever they have no label for."""
    for stay in stays:
        if line := listed.get(stay.node):
            facts = line.facts | {name: value for name, value in stay.facts.items() if value}
            stay = replace(stay, facts=facts, born_at=line.since or stay.born_at)
        yield stay


def _members(size: int, *names: Iterable[str]) -> list[str]:
    """A file names only the nodes that failed. The rest are those known otherwise, and then nameless."""
    found = list(dict.fromkeys(name for some in names for name in some))[:size]
    taken = set(found)
    spare = (name for number in count(1) if (name := f"unnamed {number}") not in taken)
    return [*found, *islice(spare, size - len(found))]


def _shows_outages(file: Import) -> bool:
    return bool(file.outages or not file.replacements)


def _spans(files: Sequence[Import]) -> Iterator[Span]:
    """Outages and replacements are often kept in two sheets, so what is known of a time comes from all."""
    for start, end in pairwise(sorted({at for file in files for at in (file.began_at, file.ended_at)})):
        over = [file for file in files if file.began_at <= start and end <= file.ended_at]
        yield Span(
            start, end, any(file.replacements is not None for file in over), any(map(_shows_outages, over))
        )


def _stays(file: Import, name: str, line: Listed | None, spans: Sequence[Span]) -> Iterator[Stay]:
    # Only a list of all nodes may give facts. Those of failed nodes alone would make any cohort look bad.
    line = line or Listed(name)
    for start, end, *shows in spans:
        if file.began_at <= start and end <= file.ended_at:
            yield Stay(
                name,
                max(start, line.since or start),
                end,
                line.gpus or file.gpus_per_node,
                line.facts,
                line.since,
                *shows,
            )


def _outage(entry: Entry, file: Import) -> Outage:
    end = entry.ended_at or (file.ended_at if entry.is_open else entry.started_at)
    return Outage(entry.node, entry.started_at, end, entry.cause, bool(entry.ended_at), entry.is_planned)
