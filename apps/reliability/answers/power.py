"""Time spent slowed down, what a lower power limit costs, and the limit that a facility can feed."""

import math
from collections import defaultdict
from dataclasses import dataclass

import msgspec
import numpy as np
from django import forms
from django.db.models import Count, Sum
from django.urls import reverse

from apps.inventory.models import Cluster, Device, Node
from apps.reliability import tallies
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.models import Measurement, Tally
from apps.reliability.services.imports import USUAL_GPUS
from gpufleet.analysis.fleet import power
from gpufleet.analysis.fleet.power import Point

MOST_BARS, MOST_JOBS = 12, 100


@dataclass(frozen=True)
class Reason:
    label: str
    colour: str


REASONS = {
    "thermal": Reason("Too hot", "critical"),
    "brake": Reason("Power brake", "warning"),
    "other": Reason("Other hardware slowdown", "series-4"),
    "cap": Reason("Power cap, as intended", "series-6"),
}
_COLUMNS = ("judged_seconds", *(f"{name}_seconds" for name in REASONS))


class PowerControls(Controls):
    days = controls.period(controls.SHORT_PERIODS, 7, most=92)
    by = controls.choice("By", {"rack": "Rack", "node": "Node", "gpu": "GPU"}, "rack")
    job = forms.IntegerField(label="Runs of", min_value=1, max_value=10**15, widget=forms.Select)
    target_kw = controls.amount("Facility target, kW", 0.001, 10**7)
    pue = controls.amount("PUE, or 1 without cooling", 1, 5, 1)
    hosts = controls.whole("Hosts", 1, 10**6)
    gpus = controls.whole("GPUs", 1, 10**7)
    host_kw = controls.amount("Other load a host, kW", 0, 1000, 2.5)
    reserve_kw = controls.amount("Reserve, kW", 0, 10**6, 0)


class Throttled(msgspec.Struct, frozen=True):
    """In GPU-hours. One moment can have two reasons."""

    name: str
    url: str
    watched_hours: float
    thermal_hours: float
    brake_hours: float
    other_hours: float
    cap_hours: float


class MeasuredJob(msgspec.Struct, frozen=True):
    id: int
    name: str
    limits: int


class Assumed(msgspec.Struct, frozen=True):
    hosts: int
    gpus: int


class Power(msgspec.Struct, frozen=True, kw_only=True):
    total: Throttled
    # Of the GPUs that were seen, those whose exporter gives no reasons for slowdowns.
    gpus_unjudged: int
    throttled: list[Throttled]
    jobs: list[MeasuredJob]
    job: MeasuredJob | None
    curve: list[Point]
    # The GPUs that the curve was measured on, and the fleet's others, of which it says nothing.
    models: list[str]
    other_models: list[str]
    assumed: Assumed
    watts_for_a_gpu: float | None
    # The highest measured limit within that.
    fitting: Point | None


def run(cluster: Cluster, asked: Asked) -> Power:
    sums = tallies.since(
        cluster, Tally.Sort.GPU, controls.first_day(asked["days"]), (*_COLUMNS, "seen_seconds")
    )
    hours = np.column_stack([sums[name] for name in _COLUMNS]) / 3600
    jobs = _jobs(cluster)
    job = next((each for each in jobs if asked["job"] in (None, each.id)), None)
    curve = _curve(job.id) if job else []
    fleet = (
        Node.objects.with_gpus()
        .filter(cluster=cluster)
        .aggregate(hosts=Count("pk"), gpus=Sum("gpus_capacity", default=0))
    )
    each = fleet["gpus"] / fleet["hosts"] if fleet["gpus"] else USUAL_GPUS
    hosts = asked["hosts"] or math.ceil((asked["gpus"] or fleet["gpus"]) / each)
    assumed, watts = Assumed(hosts, asked["gpus"] or round(hosts * each)), None
    measured = (
        Measurement.objects.filter(run__job=job.id if job else 0).values_list("nodes", flat=True).last() or []
    )
    models = set(cluster.nodes.filter(pk__any=[node[0] for node in measured]).values_list("model", flat=True))
    present = set(Node.objects.with_gpus().filter(cluster=cluster).values_list("model", flat=True))
    if asked["target_kw"] and assumed.gpus:
        given = {name: asked[name] for name in ("target_kw", "pue", "host_kw", "reserve_kw")}
        watts = power.watts_for_a_gpu(hosts=assumed.hosts, gpus=assumed.gpus, **given)
    return Power(
        total=Throttled("All", "", *hours.sum(axis=0).tolist()),
        gpus_unjudged=int(((sums["seen_seconds"] > 0) & (hours[:, 0] == 0)).sum()),
        throttled=_grouped(cluster, sums, hours, asked["by"]),
        jobs=jobs,
        job=job,
        curve=curve,
        models=sorted(models),
        other_models=sorted(present - models),
        assumed=assumed,
        watts_for_a_gpu=watts,
        fitting=None if watts is None else power.fitting(curve, watts),
    )


def _grouped(cluster: Cluster, sums: tallies.Sums, hours: np.ndarray, by: str) -> list[Throttled]:
    nodes = {pk: rest for pk, *rest in cluster.nodes.values_list("pk", "name", "rack")}
    slowed = hours[:, 1:].any(axis=1)
    chosen = slowed if by == "gpu" else np.ones_like(slowed)
    cards = Device.objects.filter(pk__any=sums.part_ids[slowed].tolist() if by == "gpu" else [])
    known = {pk: rest for pk, *rest in cards.values_list("pk", "index", "uuid")}
    groups = defaultdict(list)
    for row, node_id, card in zip(
        np.flatnonzero(chosen).tolist(),
        sums.node_ids[chosen].tolist(),
        sums.part_ids[chosen].tolist(),
        strict=True,
    ):
        name, rack = nodes[node_id]
        if by == "gpu":
            groups[f"GPU {known[card][0]} of {name}", known[card][1]].append(row)
        else:
            groups[name if by == "node" else rack or "No rack", ""].append(row)
    rows = [(name, uuid, hours[some].sum(axis=0).tolist()) for (name, uuid), some in groups.items()]
    rows.sort(key=lambda row: (-sum(row[2][1:4]), -row[2][4], row[0]))
    # Reversing thousands of addresses would take longer than all the rest.
    device = reverse("inventory:device", args=["-"]).removesuffix("-/")
    return [
        Throttled(name, f"{device}{uuid}/" if uuid else "", *each)
        for name, uuid, each in rows
        if any(each[1:])
    ]


def _jobs(cluster: Cluster) -> list[MeasuredJob]:
    """Those with most limits first."""
    measured = Measurement.objects.filter(run__job__cluster=cluster, limit_watts__gt=0)
    rows = measured.values_list("run__job", "run__job__namespace", "run__job__name").annotate(
        limits=Count("limit_watts", distinct=True)
    )
    return [
        MeasuredJob(pk, f"{namespace}/{name}", limits)
        for pk, namespace, name, limits in rows.order_by("-limits", "-run__job")[:MOST_JOBS]
    ]


def _curve(job_id: int) -> list[Point]:
    """At the one size that has most limits, since a larger job has a slower worst rank."""
    sizes = defaultdict(list)
    rows = Measurement.objects.filter(run__job=job_id, limit_watts__gt=0)
    for size, limit, slowest, middle in rows.values_list(
        "run__world_size", "limit_watts", "step_seconds", "median_rank_seconds"
    ):
        sizes[size].append(power.Run(limit, slowest, middle))
    return max(map(power.curve, sizes.values()), key=len)
