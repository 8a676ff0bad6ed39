"""Noting how fast each run goes, on which nodes and at which power limit."""

import warnings
from collections import defaultdict
from datetime import datetime, timedelta
from statistics import median

import numpy as np

from apps.inventory.models import Cluster
from apps.reliability.models import Measurement
from apps.telemetry import history
from apps.training import samples
from apps.workloads.models import Run
from gpufleet.analysis.training.stragglers import FEWEST_STEPS, PHASES
from gpufleet.domain.telemetry import Field

EVERY = timedelta(minutes=10)
RUNS_A_TURN, NODES_ASKED = 50, 64
# A run's step time is the median of so many steps.
_STEPS = 20
_INPUT, _COMPUTE = PHASES.index("input"), PHASES.index("compute")


def measure(cluster: Cluster, now: datetime) -> None:
    stepping = Run.objects.filter(job__cluster=cluster, due_at__isnull=False, stepped_at__gte=now - EVERY)
    # Until its other ranks have reported, a young run is looked at each time.
    done = Measurement.objects.filter(run__in=stepping, at__gt=now - EVERY).exclude(
        median_rank_seconds=None, at__lt=now - EVERY / 20
    )
    for run in stepping.exclude(pk__in=done.values("run")).select_related("job").order_by("?")[:RUNS_A_TURN]:
        if run.step_seconds and run.last_step - run.first_step >= _STEPS:
            _measure(run, run.step_seconds, now)


def _measure(run: Run, step_seconds: float, now: datetime) -> None:
    node_ids = sorted(set(run.job.pods.live().filter(node__isnull=False).values_list("node", flat=True)))
    lasted = timedelta(seconds=min(max(_STEPS * step_seconds, 60), EVERY.total_seconds()))
    limit = _limit_watts(node_ids[:: len(node_ids) // NODES_ASKED + 1], now - lasted, now)
    if limit is None or not node_ids:
        return
    compute, local = defaultdict(list), []
    ranks = run.job.ranks.filter(heard_at__gte=run.began_at, pod__node__isnull=False)
    for node_id, group, data in ranks.values_list("pod__node", "group", "samples"):
        phases = samples.timings(group, bytes(data)).phases[-_STEPS:]
        phases = phases[np.isfinite(phases[:, _COMPUTE])]
        if len(phases) >= FEWEST_STEPS:
            compute[node_id, group].append(float(np.median(phases[:, _COMPUTE])))
            local.append(float(np.median(np.nansum(phases[:, [_INPUT, _COMPUTE]], axis=1))))
    is_whole = len(local) >= max(0.9 * run.world_size, 2)
    timed = [[node_id, group, median(each)] for (node_id, group), each in compute.items() if is_whole]
    found = {
        "at": now,
        "step_seconds": step_seconds,
        "median_rank_seconds": max(step_seconds - max(local) + median(local), median(local))
        if is_whole
        else None,
        "nodes": timed or [[node_id, "", None] for node_id in node_ids],
    }
    Measurement.objects.update_or_create(run=run, limit_watts=limit, defaults=found)


def _limit_watts(node_ids: list[int], start: datetime, end: datetime) -> float | None:
    """0 where it is unknown, and None where it has only just changed."""
    limits = history.block(node_ids, start, end).values[Field.POWER_LIMIT_WATTS]
    if not np.isfinite(limits).any():
        return 0
    with warnings.catch_warnings(action="ignore"):
        has_changed = (np.nanmax(limits, axis=1) > np.nanmin(limits, axis=1)).any()
    return None if has_changed else round(float(np.nanmin(limits)))
