"""Errors on NVLink, PCIe and InfiniBand, against the traffic that each link carried."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np
from django.conf import settings

from apps.inventory.models import Cluster, Device
from apps.reliability import tallies
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.models import Tally
from apps.reliability.tallies import Sums
from apps.training.models import Pacing
from apps.workloads.models import Attempt
from gpufleet.analysis import rates
from gpufleet.analysis.fleet import counters, links
from gpufleet.analysis.fleet.counters import Table as Numbers
from gpufleet.analysis.fleet.links import Advice
from gpufleet.analysis.rates import Rate
from gpufleet.analysis.training import stragglers

MOST_ROWS, MOST_BARS, PETABIT = 2000, 12, 1e15
_GENERATIONS = {r"\bV100": 2, r"\bA(100|800)": 3, r"\bG?H(100|200|800|20)\b": 4, r"\bG?B[123]00": 5}


@dataclass(frozen=True)
class Family:
    name: str
    sort: Tally.Sort
    prefix: str
    # The columns that count errors, and losses of the link. Two may count one event, so the greater is taken.
    errors: tuple[str, ...]
    recoveries: tuple[str, ...]
    unit: str

    def columns(self) -> list[str]:
        own = (f"{self.prefix}{name}" for name in ("seconds", "bits", "resets", "saturated_most", "ber_most"))
        return [*own, *self.errors, *self.recoveries]


FAMILIES = (
    Family(
        "NVLink",
        Tally.Sort.GPU,
        "nvlink_",
        ("nvlink_errors", "nvlink_replays"),
        ("nvlink_recoveries",),
        "CRC errors or replays",
    ),
    Family("PCIe", Tally.Sort.GPU, "pcie_", ("pcie_replays",), (), "replays"),
    Family(
        "InfiniBand",
        Tally.Sort.PORT,
        "",
        ("symbol_error", "port_rcv_errors"),
        ("link_downed", "link_error_recovery"),
        "symbol or packet errors",
    ),
)


@dataclass(frozen=True)
class JobPace:
    id: int
    name: str
    seconds: float | None
    best_seconds: float | None
    has_slowed: bool


class LinkControls(Controls):
    days = controls.period(controls.SHORT_PERIODS, 7, most=92)
    limit = controls.amount("Limit, in errors per petabit", 0.001, 10**12)


class Total(msgspec.Struct, frozen=True):
    family: str
    links: int
    bits: float
    errors: int
    errors_per_bit: Rate | None
    # With no errors: the rate that is ruled out, with one-sided 95% confidence.
    below_per_bit: float | None


class Row(msgspec.Struct, frozen=True, kw_only=True):
    node: str
    family: str
    link: str
    unit: str
    errors: int
    bits: float
    errors_per_bit: Rate | None
    # NVLink 5's own figure, after error correction. It cannot be compared with a count of errors.
    effective_ber: float | None
    recoveries: int
    counter_resets: int
    is_saturated: bool
    job: str = ""
    job_id: int | None = None
    communication_seconds: float | None = None
    best_communication_seconds: float | None = None
    advice: Advice
    reason: str


class Assumed(msgspec.Struct, frozen=True):
    limit: float


class Links(msgspec.Struct, frozen=True):
    assumed: Assumed
    totals: list[Total]
    # Those with any error, worst first.
    links: list[Row]
    left_out: int


def run(cluster: Cluster, asked: Asked) -> Links:
    limit, totals, rows = asked["limit"] or settings.LINK_ERRORS_PER_PETABIT, [], list[Row]()
    nodes = {
        pk: rest for pk, *rest in cluster.nodes.filter(removed_at=None).values_list("pk", "name", "model")
    }
    jobs, troubled = _jobs(cluster), 0
    for family in FAMILIES:
        sums = tallies.since(cluster, family.sort, controls.first_day(asked["days"]), family.columns())
        late = (
            tallies.since(cluster, family.sort, controls.first_day(min(asked["days"], 2)), family.recoveries)
            if family.recoveries
            else Sums()
        )
        count, bits = int(_most(sums, family.errors).sum()), float(sums[f"{family.prefix}bits"].sum())
        watched = int((sums[f"{family.prefix}seconds"] > 0).sum())
        totals.append(
            Total(
                family.name,
                watched,
                bits,
                count,
                rates.poisson(count, bits),
                counters.below(bits) if bits and not count else None,
            )
        )
        places = _troubled(family, sums, list(nodes))
        troubled += len(places)
        rows += _rows(family, sums, late, places[:MOST_ROWS], nodes, jobs, limit / PETABIT)
    rows.sort(key=lambda row: (list(Advice).index(row.advice), -row.errors, row.node))
    return Links(Assumed(limit), totals, rows, troubled - len(rows))


def _most(sums: Sums, names: tuple[str, ...]) -> Numbers:
    return np.max([np.zeros(len(sums.keys)), *(sums[name] for name in names)], axis=0)


def _troubled(family: Family, sums: Sums, node_ids: list[int]) -> list[int]:
    """Their places among the sums, with those that may need action first."""
    signs = _most(sums, (*family.recoveries, f"{family.prefix}saturated_most", f"{family.prefix}ber_most"))
    errors = _most(sums, family.errors)
    places = np.flatnonzero((signs + errors > 0) & np.isin(sums.node_ids, node_ids))
    return places[np.lexsort((-errors[places], -signs[places]))].tolist()


def _rows(
    family: Family,
    sums: Sums,
    late: Sums,
    places: list[int],
    nodes: Mapping[int, list[str]],
    jobs: Mapping[str, JobPace],
    limit: float,
) -> Iterator[Row]:
    errors, recoveries = _most(sums, family.errors), _most(sums, family.recoveries)
    of_late = np.max(
        [np.zeros(len(sums.keys)), *(late.at(sums.keys, name) for name in family.recoveries)], axis=0
    )
    bits, resets, stuck, ber = (
        sums[f"{family.prefix}{name}"] for name in ("bits", "resets", "saturated_most", "ber_most")
    )
    node_ids, parts = sums.node_ids, sums.part_ids
    cards = Device.objects.filter(pk__any=parts[places].tolist() if family.sort == Tally.Sort.GPU else [])
    names = sums.ports or {pk: f"GPU {index}" for pk, index in cards.values_list("pk", "index")}
    for at in places:
        (node, model), job = nodes[node_ids[at]], jobs.get(nodes[node_ids[at]][0])
        link = links.Link(
            int(errors[at]),
            float(bits[at]),
            int(recoveries[at]),
            int(of_late[at]),
            bool(stuck[at]),
            float(ber[at]),
            bool(job and job.has_slowed),
        )
        advice, reason = links.advise(link, limit)
        generation = next(
            (n for pattern, n in _GENERATIONS.items() if re.search(pattern, model.replace("-", " "))), ""
        )
        yield Row(
            node=node,
            family=f"{family.name} {generation}".strip() if family.name == "NVLink" else family.name,
            link=names.get(int(parts[at]), ""),
            unit=family.unit,
            errors=link.errors,
            bits=link.bits,
            errors_per_bit=link.rate,
            effective_ber=link.effective_ber or None,
            recoveries=link.recoveries,
            counter_resets=int(resets[at]),
            is_saturated=link.is_saturated,
            job=job.name if job else "",
            job_id=job.id if job else None,
            communication_seconds=job.seconds if job else None,
            best_communication_seconds=job.best_seconds if job else None,
            advice=advice,
            reason=reason,
        )


def _jobs(cluster: Cluster) -> dict[str, JobPace]:
    """By node, the job there whose ranks report their timings."""
    running = Pacing.objects.filter(job__cluster=cluster, run__due_at__isnull=False)
    paces = {}
    for pk, namespace, name, best, transfer, step in running.values_list(
        "job",
        "job__namespace",
        "job__name",
        "best_transfer_seconds",
        "comparison__transfer_seconds",
        "comparison__step_seconds",
    ):
        has_slowed = stragglers.has_slow_transfers(
            stragglers.Comparison(transfer_seconds=transfer, step_seconds=step), best
        )
        paces[pk] = JobPace(pk, f"{namespace}/{name}", transfer, best, has_slowed)
    attempts = Attempt.objects.filter(job__in=running.values("job"), ended_at=None).values_list(
        "job", "nodes"
    )
    return {node: paces[pk] for pk, nodes in attempts if pk in paces for node in nodes}
