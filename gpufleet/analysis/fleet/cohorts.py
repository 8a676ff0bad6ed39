"""Whether one sort of node fails, or has its GPUs replaced, more often than the rest."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

import msgspec

from gpufleet.analysis import rates
from gpufleet.analysis.fleet.record import DAY, YEAR_DAYS, Record, Stay
from gpufleet.analysis.rates import Rate

DIMENSIONS = ("model", "rack", "age", "driver", "policy")
MEASURES = ("faults", "replacements")
# By the age in days at which each begins.
AGES = {0: "Under 3 months", 91: "3 to 12 months", 365: "1 to 2 years", 730: "Over 2 years"}
_AGE_DAYS, _AGE_NAMES = list(AGES), ["", *AGES.values()]
FEWEST_EVENTS, FEWEST_NODES, FALSE_ALARMS = 5, 3, 0.05

# A value for each dimension, or nothing where it is unknown.
Key = tuple[str, ...]


class Cohort(msgspec.Struct, frozen=True):
    dimension: str
    measure: str
    name: str
    nodes: int
    device_years: float
    events: int
    per_100_device_years: Rate | None
    ratio_to_the_rest: Rate | None
    # Exact, and taking every event as independent.
    p: float | None
    # Allowing for bursts, repeat offenders and the number of comparisons.
    adjusted_p: float | None
    # `higher`, `one_node` (higher only with its worst node), `lower`, `no_difference`, `too_few` or `alone`.
    verdict: str
    # Other dimensions that could account for the difference.
    confounded_with: list[str] = []
    # The ratio among nodes that are alike in another dimension, where one was asked for.
    ratio_among_alike: float | None = None


@dataclass
class Cell:
    years: float = 0
    events: int = 0
    # By node. Of outages that struck a rack together, only the first is among `independent`.
    independent: Counter[str] = field(default_factory=Counter)
    node_years: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, other: "Cell") -> None:
        self.years += other.years
        self.events += other.events
        self.independent.update(other.independent)
        for node, years in other.node_years.items():
            self.node_years[node] += years


class Comparison:
    """Every cohort is compared with the rest of its dimension, and all those tests share one error rate."""

    def __init__(self, record: Record) -> None:
        self._cells = {measure: _cells(record, measure) for measure in MEASURES}
        self._groups = {
            (dimension, measure): _grouped(cells, DIMENSIONS.index(dimension))
            for dimension in DIMENSIONS
            for measure, cells in self._cells.items()
        }
        # With two cohorts, each one's test is the other's.
        self.tests = sum(len(each) - (len(each) <= 2) for each in self._groups.values() if each)

    def unknown_share(self, dimension: str, measure: str) -> float | None:
        """Of the exposure, the part that is in no cohort."""
        whole = sum(cell.years for cell in self._cells[measure].values())
        return (
            1 - sum(cell.years for cell in self._groups[dimension, measure].values()) / whole
            if whole
            else None
        )

    def findings(self) -> list[Cohort]:
        found = (cohort for key in self._groups for cohort in self.cohorts(*key))
        return sorted(
            (each for each in found if each.verdict == "higher"), key=lambda each: each.adjusted_p or 0
        )

    def cohorts(self, dimension: str, measure: str, alike_in: str = "") -> list[Cohort]:
        groups, whole = self._groups[dimension, measure], Cell()
        for cell in groups.values():
            whole.add(cell)
        scatter, total, found = _scatter(list(groups.values())), whole.independent.total(), []
        for name, own in groups.items():
            share, count = own.years / whole.years, own.independent.total()
            is_compared = len(groups) > 1 and whole.events > 0
            p = _two_sided(own.events, whole.events, share) if is_compared else None
            adjusted = (
                min(self.tests * _two_sided(count / scatter, total / scatter, share), 1)
                if is_compared
                else None
            )
            verdict = _verdict(own, share * total, adjusted) if len(groups) > 1 else "alone"
            if verdict == "higher" and self.tests * _without_worst(own, whole, scatter) >= 2 * FALSE_ALARMS:
                verdict = "one_node"
            others = [each for each in DIMENSIONS if each != dimension and verdict == "higher"]
            found.append(
                Cohort(
                    *(dimension, measure, name, len(own.node_years), own.years, own.events),
                    rates.poisson(own.events, own.years / 100),
                    rates.ratio(own.events, own.years, whole.events - own.events, whole.years - own.years)
                    if is_compared
                    else None,
                    *(p, adjusted, verdict),
                    [
                        each
                        for each in others
                        if self._among_alike(dimension, measure, name, each)[1] < 1.96 * math.sqrt(scatter)
                    ],
                    self._among_alike(dimension, measure, name, alike_in)[0] if alike_in else None,
                )
            )
        return sorted(
            found, key=lambda each: (each.verdict != "higher", -each.events / each.device_years, each.name)
        )

    def _among_alike(
        self, dimension: str, measure: str, name: str, alike_in: str
    ) -> tuple[float | None, float]:
        """Mantel and Haenszel's ratio, and its z-score."""
        own_at, alike_at = DIMENSIONS.index(dimension), DIMENSIONS.index(alike_in)
        strata: dict[str, list[float]] = defaultdict(lambda: [0, 0, 0, 0])
        for key, cell in self._cells[measure].items():
            if key[own_at]:
                sums, side = strata[key[alike_at]], 0 if key[own_at] == name else 2
                sums[side] += cell.independent.total()
                sums[side + 1] += cell.years
        above = below = excess = variance = 0.0
        for events, years, other_events, other_years in strata.values():
            share, both = years / (years + other_years), events + other_events
            above, below = above + events * (1 - share), below + other_events * share
            excess, variance = excess + events - both * share, variance + both * share * (1 - share)
        return above / below if below else None, excess / math.sqrt(variance) if variance > 1e-9 else 0


def _verdict(own: Cell, expected: float, adjusted_p: float | None) -> str:
    count = own.independent.total()
    if adjusted_p is not None and adjusted_p < FALSE_ALARMS:
        if count < expected:
            return "lower"
        return "higher" if count >= FEWEST_EVENTS and len(own.independent) >= FEWEST_NODES else "too_few"
    return "too_few" if max(count, expected) < FEWEST_EVENTS else "no_difference"


def _without_worst(own: Cell, whole: Cell, scatter: float) -> float:
    [(node, count)] = own.independent.most_common(1)
    share = (own.years - own.node_years[node]) / (whole.years - own.node_years[node])
    return _two_sided(
        (own.independent.total() - count) / scatter, (whole.independent.total() - count) / scatter, share
    )


def _two_sided(events: float, total: float, share: float) -> float:
    return min(2 * min(rates.tails(events, total, share)), 1)


def _scatter(cohorts: list[Cell]) -> float:
    """How much more the nodes of one cohort differ than chance would have it. One bad node is no bad rack."""
    squares = freedom = 0.0
    for cell in cohorts:
        if count := cell.independent.total():
            # A node that was hardly there would swamp the sum with one event.
            least = 0.25 * cell.years / len(cell.node_years)
            for node, years in cell.node_years.items():
                squares += (cell.independent[node] - count * years / cell.years) ** 2 / (
                    count * max(years, least) / cell.years
                )
            freedom += len(cell.node_years) - 1
    return max(squares / freedom, 1) if freedom else 1


def _grouped(cells: dict[Key, Cell], position: int) -> dict[str, Cell]:
    groups: dict[str, Cell] = defaultdict(Cell)
    for key, cell in cells.items():
        if key[position]:
            groups[key[position]].add(cell)
    return dict(groups)


def _cells(record: Record, measure: str) -> dict[Key, Cell]:
    cells: dict[Key, Cell] = defaultdict(Cell)
    for whole in record.stays:
        for stay in (
            _by_age(whole)
            if whole.gpus and (whole.shows_outages if measure == "faults" else whole.shows_swaps)
            else ()
        ):
            cell, years = cells[_key(stay, stay.start)], stay.days * stay.gpus / YEAR_DAYS
            cell.years += years
            cell.node_years[stay.node] += years
    events = (
        [(outage.node, outage.start, outage is wave[0]) for wave in record.waves for outage in wave]
        if measure == "faults"
        else [(swap.node, swap.at, True) for swap in record.swaps if swap.has_gpus]
    )
    for node, at, is_independent in events:
        if (found := record.stay_at(node, at)) and (key := _key(found, at)) in cells:
            cells[key].events += 1
            cells[key].independent.update([node] * is_independent)
    return dict(cells)


def _by_age(stay: Stay) -> Iterator[Stay]:
    birthdays = [stay.born_at + days * DAY for days in AGES] if stay.born_at else []
    edges = [stay.start, *(at for at in birthdays if stay.start < at < stay.end), stay.end]
    return iter([stay]) if len(edges) == 2 else (replace(stay, start=a, end=b) for a, b in pairwise(edges))


def _key(stay: Stay, at: datetime) -> Key:
    fact, days = stay.facts.get, (at - stay.born_at).days if stay.born_at else -1
    age = _AGE_NAMES[bisect_right(_AGE_DAYS, days)]
    return fact("model", ""), fact("rack", ""), age, fact("driver", ""), fact("policy", "")
