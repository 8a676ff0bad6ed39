"""A cluster's past in one form, whether it was watched or imported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

from gpufleet.domain.history import Part

DAY, YEAR_DAYS = timedelta(days=1), 365.25
# Nodes of one rack that go down within this time share a cause.
TOGETHER = timedelta(minutes=15)
# Two sources that tell of a swap on one node within this time tell of the same one.
SAME_SWAP = timedelta(days=3)


@dataclass(frozen=True, slots=True, eq=False)
class Stay:
    """A time in which a node was part of the fleet, up or down, and none of its facts changed."""

    node: str
    start: datetime
    end: datetime
    gpus: int
    facts: Mapping[str, str] = field(default_factory=dict)
    born_at: datetime | None = None
    # A source that lists only outages says nothing of replacements, which is not the same as none.
    shows_swaps: bool = True
    shows_outages: bool = True

    @property
    def days(self) -> float:
        return (self.end - self.start) / DAY


@dataclass(frozen=True, slots=True)
class Outage:
    """From `start` up to `end`."""

    node: str
    start: datetime
    end: datetime
    cause: str = ""
    # False while it lasts, or where its end was never recorded.
    is_timed: bool = True
    is_planned: bool = False
    # A fault of the node's own software, which a rack's other nodes cannot have brought about.
    is_software: bool = False
    incident_id: int | None = None

    @property
    def days(self) -> float:
        return (self.end - self.start) / DAY


@dataclass(frozen=True, slots=True)
class Swap:
    node: str
    at: datetime
    part: Part
    source: str
    serial: str = ""

    @property
    def has_gpus(self) -> bool:
        return self.part is not Part.OTHER


@dataclass(frozen=True)
class Record:
    stays: Sequence[Stay]
    # All that reach into the window, in order. Some began before it.
    down: Sequence[Outage]
    swaps: Sequence[Swap]

    @classmethod
    def of(
        cls,
        stays: Iterable[Stay],
        faults: Iterable[Outage],
        swaps: Iterable[Swap],
        since: datetime,
        until: datetime,
    ) -> "Record":
        clipped = [
            replace(stay, start=max(stay.start, since), end=min(stay.end, until))
            if stay.start < since or stay.end > until
            else stay
            for stay in stays
            if stay.start < until and stay.end > since and stay.end > stay.start
        ]
        down = [each for each in merged(faults) if each.start < until and each.end >= since]
        return cls(clipped, down, [swap for swap in distinct(swaps) if since <= swap.at <= until])

    @cached_property
    def start(self) -> datetime:
        return min(stay.start for stay in self.stays)

    @cached_property
    def end(self) -> datetime:
        return max(stay.end for stay in self.stays)

    @cached_property
    def node_days(self) -> float:
        return sum((stay.end - stay.start).total_seconds() for stay in self.stays) / DAY.total_seconds()

    @cached_property
    def by_node(self) -> dict[str, list[Stay]]:
        found = defaultdict(list)
        for stay in sorted(self.stays, key=lambda stay: stay.start):
            found[stay.node].append(stay)
        return dict(found)

    @cached_property
    def covered(self) -> list[tuple[datetime, datetime]]:
        """The times in which the record has any node. Between an import and the first watch it has none."""
        spans: list[tuple[datetime, datetime]] = []
        for start, end in sorted({(stay.start, stay.end) for stay in self.stays}):
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    @cached_property
    def days(self) -> float:
        return sum((end - start) / DAY for start, end in self.covered)

    @cached_property
    def outages(self) -> list[Outage]:
        """The unplanned ones that began while their node was in the record."""
        return [each for each in self.down if not each.is_planned and self.stay_at(each.node, each.start)]

    @cached_property
    def independent(self) -> list[Outage]:
        """With only the first of those that struck a rack together."""
        return [wave[0] for wave in self.waves]

    @cached_property
    def waves(self) -> list[list[Outage]]:
        found, latest = [], dict[str, list[Outage]]()
        for outage in self.outages:
            rack = "" if outage.is_software else self.fact(outage.node, outage.start, "rack")
            if rack and rack in latest and outage.start - latest[rack][0].start <= TOGETHER:
                latest[rack].append(outage)
            else:
                latest[rack] = [outage]
                found.append(latest[rack])
        return found

    def stay_at(self, node: str, at: datetime) -> Stay | None:
        return next(
            (stay for stay in reversed(self.by_node.get(node, ())) if stay.start <= at <= stay.end), None
        )

    def fact(self, node: str, at: datetime, name: str) -> str:
        stay = self.stay_at(node, at)
        return stay.facts.get(name, "") if stay else ""

    def only(self, name: str, value: str) -> "Record":
        """The nodes with that fact."""
        stays = [stay for stay in self.stays if stay.facts.get(name) == value]
        nodes = {stay.node for stay in stays}
        return Record(
            stays, [o for o in self.down if o.node in nodes], [s for s in self.swaps if s.node in nodes]
        )

    def of_outages(self) -> "Record":
        """Without the times of which only replacements are known."""
        return Record([stay for stay in self.stays if stay.shows_outages], self.down, self.swaps)

    def between(self, since: datetime, until: datetime) -> "Record":
        return Record.of(self.stays, self.down, self.swaps, since, until)


def merged(faults: Iterable[Outage]) -> list[Outage]:
    """Faults of one node that overlap or touch are one outage, which has the first unplanned one's cause."""
    found: list[Outage] = []
    for fault in sorted(faults, key=lambda each: (each.node, each.start, each.is_planned)):
        last = found[-1] if found else None
        if last is None or last.node != fault.node or fault.start > last.end:
            found.append(fault)
            continue
        later = max(last, fault, key=lambda each: (each.end, each.is_timed))
        lead = fault if last.is_planned and not fault.is_planned else last
        found[-1] = replace(lead, start=last.start, end=later.end, is_timed=later.is_timed)
    return sorted(found, key=lambda each: (each.start, each.node))


def distinct(swaps: Iterable[Swap]) -> list[Swap]:
    """Earlier ones outrank later ones, so give the most exact source first."""
    kept: dict[tuple[str, bool], list[Swap]] = defaultdict(list)
    for swap in swaps:
        alike = kept[swap.node, swap.has_gpus]
        if not any(each.source != swap.source and abs(each.at - swap.at) <= SAME_SWAP for each in alike):
            alike.append(swap)
    return sorted((swap for alike in kept.values() for swap in alike), key=lambda swap: (swap.at, swap.node))


def without(stay: Stay, others: Iterable[Stay]) -> Iterator[Stay]:
    """The parts of it that none of the others, in order, covers."""
    start = stay.start
    for other in others:
        if start < min(other.start, stay.end):
            yield replace(stay, start=start, end=min(other.start, stay.end))
        start = max(start, other.end)
    if start < stay.end:
        yield replace(stay, start=start)
