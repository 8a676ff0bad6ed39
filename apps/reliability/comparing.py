"""The nodes that have a new version, beside like nodes that have the old."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec
import numpy as np

from apps.reliability import tallies
from apps.reliability.models import Measurement, Rollout, Tally
from apps.reliability.record import watched
from gpufleet.analysis.fleet import rollouts
from gpufleet.analysis.fleet.record import Record, Stay
from gpufleet.analysis.fleet.rollouts import Arm, Faults, Margins, Steps, Timing, Verdict

# The old version's time counts from this long before the rollout, so that a quick one has a baseline.
BASELINE = timedelta(days=28)
# An idle node can fail too, so its time never counts for less.
LEAST_WEIGHT = 0.25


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
    busy, sides = _busy_shares(rollout, names), {rollout.version: 0, rollout.previous: 1}
    strata: dict[tuple[str, str], tuple[Arm, Arm]] = defaultdict(lambda: (Arm(), Arm()))
    days, faults = defaultdict[tuple[str, str], float](float), Counter[tuple[str, str]]()
    upgraded = {_stratum(stay) for stay in record.stays if stay.facts[rollout.part] == rollout.version}
    for stay in record.stays:
        if (version := stay.facts[rollout.part]) in sides and _stratum(stay) in upgraded:
            weight = max(busy.get(stay.node, 1), LEAST_WEIGHT)
            strata[_stratum(stay)][sides[version]].days += weight * stay.days
            days[stay.node, version] += stay.days
    for outage in record.independent:
        found = record.stay_at(outage.node, outage.start)
        if found and (version := found.facts[rollout.part]) in sides:
            strata[_stratum(found)][sides[version]].faulted.append(outage.node)
            faults[outage.node, version] += 1
    timings = defaultdict(list)
    for unit, timing in _timings(rollout, record, names):
        timings[unit].append(timing)
    of_faults, of_steps = rollouts.faults(strata.values(), margins), rollouts.steps(timings, margins)
    slower = rollouts.slowdowns(timings["nodes"])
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


def _stratum(stay: Stay) -> tuple[str, str]:
    return stay.facts["model"], stay.facts["pool"]


def _busy_shares(rollout: Rollout, names: dict[int, str]) -> dict[str, float]:
    sums = tallies.since(
        rollout.cluster, Tally.Sort.GPU, rollout.began_at.date(), ("busy_seconds", "seen_seconds")
    )
    node_ids, places = np.unique(sums.node_ids, return_inverse=True)
    busy, seen = (np.bincount(places, sums[name]).tolist() for name in ("busy_seconds", "seen_seconds"))
    return {names[pk]: b / s for pk, b, s in zip(node_ids.tolist(), busy, seen, strict=True) if s}


def _timings(rollout: Rollout, record: Record, names: dict[int, str]) -> Iterator[tuple[str, Timing]]:
    """Nodes within one run did the same work, and so did whole runs of one job at one size and limit."""
    taken = Measurement.objects.filter(
        run__job__cluster=rollout.cluster_id, at__gte=rollout.began_at - BASELINE
    )
    for pk, run, job, size, limit, at, seconds, nodes in taken.values_list(
        "pk", "run", "run__job", "run__world_size", "limit_watts", "at", "step_seconds", "nodes"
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
