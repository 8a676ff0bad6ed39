"""The nodes that have a new version, beside like nodes that have the old."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import msgspec
import numpy as np
from django.db.models import QuerySet

from apps.reliability import tallies
from apps.reliability.models import Measurement, Rollout, Tally
from apps.reliability.record import watched
from gpufleet.analysis.fleet import rollouts
from gpufleet.analysis.fleet.record import Outage, Record, Stay
from gpufleet.analysis.fleet.rollouts import Arm, Faults, Margins, Steps, Timing, Verdict

# The old version's time counts from this long before the rollout, so that a quick one has a baseline.
BASELINE = timedelta(days=28)
# An idle node can fail too, so its time never counts for less.
LEAST_WEIGHT = 0.25

# Of the runs before the rollout and of those since, the latest count, up to this many nodes in all.
MOST_TIMED = 20_000

Stratum = tuple[str, str | None]


class Member(msgspec.Struct, frozen=True):
    """A node, while it had one of the two versions."""

    node: str
    version: str
    is_new: bool
    days: float
    busy_share: float | None
    faults: int
    # Its compute time over that of the old version's nodes in the same runs, less one.
    slowdown: float | None


class Comparison(msgspec.Struct, frozen=True):
    verdict: Verdict
    margins: Margins
    faults: Faults
    steps: Steps | None
    nodes: list[Member]


def compare(rollout: Rollout, margins: Margins, now: datetime) -> Comparison:
    cluster, since = rollout.cluster, rollout.began_at - BASELINE
    record = Record.of(watched.stays(cluster, now), watched.outages(cluster, now), [], since, now)
    names = dict(cluster.nodes.values_list("pk", "name"))
    busy = _busy_shares(rollout, names)
    of_faults = _faults(rollout, record, busy, margins)
    # The old version's quiet weeks must not hide that it has done as badly since.
    since_then = _faults(rollout, record.between(rollout.began_at, now), busy, margins)
    if of_faults.verdict is Verdict.REGRESS and since_then.old_faults and (since_then.p or 1) > 0.05:
        of_faults = msgspec.structs.replace(of_faults, verdict=Verdict.INCONCLUSIVE)
    days, faults = defaultdict[tuple[str, str], float](float), Counter[tuple[str, str]]()
    for stay in _strata(rollout, record):
        days[stay.node, stay.facts[rollout.part]] += stay.days
    faults.update((each.node, record.fact(each.node, each.start, rollout.part)) for each in _separate(record))
    timings = defaultdict(list)
    for unit, timing in _timings(rollout, record, names):
        timings[unit].append(timing)
    of_steps, slower = rollouts.steps(timings, margins), rollouts.slowdowns(timings["nodes"])
    members = [
        Member(
            node,
            v,
            v == rollout.version,
            lasted,
            busy.get(node),
            faults[node, v],
            slower.get((v == rollout.version, node)),
        )
        for (node, v), lasted in days.items()
    ]
    members.sort(key=lambda each: (not each.is_new, -each.faults, each.slowdown is None, each.node))
    return Comparison(rollouts.overall(of_faults, of_steps), margins, of_faults, of_steps, members)


def _faults(rollout: Rollout, record: Record, busy: dict[str, float], margins: Margins) -> Faults:
    strata, arms = _strata(rollout, record), defaultdict[Stratum, tuple[Arm, Arm]](lambda: (Arm(), Arm()))

    def arm(stay: Stay) -> Arm:
        return arms[strata[stay]][stay.facts[rollout.part] != rollout.version]

    for stay in strata:
        arm(stay).days += max(busy.get(stay.node, 1), LEAST_WEIGHT) * stay.days
    for outage in _separate(record):
        if (found := record.stay_at(outage.node, outage.start)) and found in strata:
            arm(found).faulted.append(outage.node)
    return rollouts.faults(arms.values(), margins)


def _strata(rollout: Rollout, record: Record) -> dict[Stay, Stratum]:
    """By model and pool. Where a pool has only one version, as when a new pool replaces an old, by model."""
    ours = [stay for stay in record.stays if stay.facts[rollout.part] in (rollout.version, rollout.previous)]
    versions = defaultdict(set)
    for stay in ours:
        versions[stay.facts["model"], stay.facts["pool"]].add(stay.facts[rollout.part])
    merged = {key: key if len(seen) == 2 else (key[0], None) for key, seen in versions.items()}
    upgraded = {merged[key] for key, seen in versions.items() if rollout.version in seen}
    return {
        stay: key for stay in ours if (key := merged[stay.facts["model"], stay.facts["pool"]]) in upgraded
    }


def _separate(record: Record) -> list[Outage]:
    """One incident is one fault, however many nodes it took, unless each node's own software failed."""
    keyed = {
        (o.incident_id, o.node * (o.is_software or not o.incident_id), None if o.incident_id else o.start): o
        for o in reversed(record.independent)
    }
    return list(keyed.values())


def _busy_shares(rollout: Rollout, names: dict[int, str]) -> dict[str, float]:
    sums = tallies.since(
        rollout.cluster, Tally.Sort.GPU, rollout.began_at.date(), ("busy_seconds", "seen_seconds")
    )
    node_ids, places = np.unique(sums.node_ids, return_inverse=True)
    busy, seen = (np.bincount(places, sums[name]).tolist() for name in ("busy_seconds", "seen_seconds"))
    return {names[pk]: b / s for pk, b, s in zip(node_ids.tolist(), busy, seen, strict=True) if s}


def _timings(rollout: Rollout, record: Record, names: dict[int, str]) -> Iterator[tuple[str, Timing]]:
    """Nodes within one run did the same work, and so did whole runs of one job at one size and limit."""
    taken = Measurement.objects.filter(run__job__cluster=rollout.cluster_id)
    before = taken.filter(at__gte=rollout.began_at - BASELINE, at__lt=rollout.began_at)
    for pk, run, job, size, limit, at, seconds, nodes in (
        *_latest(before),
        *_latest(taken.filter(at__gte=rollout.began_at)),
    ):
        versions, models = set(), set()
        for node_id, group, compute in nodes:
            name = names[node_id]
            versions.add(version := record.fact(name, at, rollout.part))
            models.add(model := record.fact(name, at, "model"))
            if compute and version in (rollout.version, rollout.previous):
                yield "nodes", Timing((pk, group, model), name, version == rollout.version, compute)
        if versions in ({rollout.version}, {rollout.previous}):
            yield (
                "runs",
                Timing((job, size, limit, frozenset(models)), run, rollout.version in versions, seconds),
            )


def _latest(taken: QuerySet[Measurement]) -> Iterator[tuple[Any, ...]]:
    left = MOST_TIMED
    columns = ("pk", "run", "run__job", "run__world_size", "limit_watts", "at", "step_seconds", "nodes")
    for row in taken.order_by("-at").values_list(*columns).iterator(20):
        yield row
        if (left := left - len(row[-1])) <= 0:
            return
