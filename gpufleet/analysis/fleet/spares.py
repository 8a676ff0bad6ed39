"""How many spare nodes keep a fleet at full strength."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from gpufleet.analysis.fleet.record import YEAR_DAYS, Outage, Record
from gpufleet.analysis.rates import at_most

# Fewer nodes of one rack that fail together can be chance.
FEWEST_IN_A_DOMAIN = 3


@dataclass(frozen=True)
class Domains:
    """Outages that take many nodes at once."""

    nodes: int = 0
    per_year: float = 0
    days: float = 0

    @property
    def mean_down(self) -> float:
        """How many domains are down at a time."""
        return self.per_year * self.days / YEAR_DAYS


@dataclass(frozen=True)
class Model:
    """Nodes fail one by one, and wait in no queue for repair."""

    mean_in_repair: float
    domains: Domains = Domains()
    # The spares are spread evenly over that many of the domains, and go down with them. 0: they are in none.
    spare_domains: int = 0
    fleet_domains: int = 0

    def coverage(self, spares: int) -> float:
        """The share of the time at full strength."""
        mean = self.domains.mean_down
        reach = 8 * math.sqrt(mean) + 8 if mean else 0
        return sum(
            (at_most(down, mean) - at_most(down - 1, mean)) * self._given(spares, down)
            for down in range(max(int(mean - reach), 0), int(mean + reach) + 1)
        )

    def pool(self, level: float) -> int | None:
        """None where no pool can do it, since too much of it would go down with a domain."""
        most = int(20 * (self.mean_in_repair + self.domains.nodes * (self.domains.mean_down + 2)) + 50)
        found = bisect_left(range(most), True, key=lambda spares: self.coverage(spares) >= level)
        return found if found < most else None

    def mean_ready(self, spares: int) -> float:
        return sum(at_most(count, self.mean_in_repair) for count in range(spares))

    def _given(self, spares: int, down: int) -> float:
        left = spares - self.domains.nodes * down
        if not (self.spare_domains and down):
            return at_most(left, self.mean_in_repair)
        holding, each = self.spare_domains, math.ceil(spares / self.spare_domains)
        share = holding / max(self.fleet_domains, holding)
        return sum(
            math.comb(down, hit)
            * share**hit
            * (1 - share) ** (down - hit)
            * at_most(left - hit * each, self.mean_in_repair)
            for hit in range(down + 1)
        )


def domains_of(record: Record) -> Domains:
    """The usual size, rate and length of the outages that struck a rack together."""
    waves = [wave for wave in record.waves if len(wave) >= FEWEST_IN_A_DOMAIN]
    if not waves:
        return Domains()
    nodes = sum(map(len, waves))
    days = sum(outage.days for wave in waves for outage in wave) / nodes
    return Domains(round(nodes / len(waves)), len(waves) * YEAR_DAYS / record.days, days)


def with_repairs_scaled(record: Record, factor: float) -> Record:
    """The same failures, had each repair taken that many times as long."""

    def scaled(outage: Outage) -> Outage:
        return replace(outage, end=outage.start + (outage.end - outage.start) * factor)

    return Record.of(record.stays, map(scaled, record.down), record.swaps, record.start, record.end)
