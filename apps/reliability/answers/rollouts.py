"""Each version that is spreading, and one of them in full."""

import math
from datetime import datetime

import msgspec
from django.db.models import Count
from django.utils import timezone

from apps.core.errors import Invalid
from apps.inventory.models import Cluster, Node
from apps.reliability import comparing
from apps.reliability import record as records
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.comparing import Comparison, Member
from apps.reliability.models import Rollout
from apps.reliability.services import rollouts
from apps.remediation import selectors as remediation
from gpufleet.analysis.fleet import canary
from gpufleet.analysis.fleet.rollouts import FEWEST, USUAL_DEVIATION, USUAL_FAULTS, Faults, Margins, Steps
from gpufleet.diagnosis.causes.driver.rollout import way_back
from gpufleet.domain.diagnosis import Step

_USUAL = Margins()
FEWEST_FAULTS = 10


class RolloutControls(Controls):
    rollout = controls.whole("Rollout", 1, 10**15)
    fault_ratio = controls.amount("Rise in faults to catch, ×", 1.1, 100, _USUAL.fault_ratio)
    slowdown = controls.amount("Slowdown to catch, %", 0.1, 100, 100 * _USUAL.slowdown)
    canary_days = controls.amount("Days the canary runs", 0.01, 365, 7)


class Row(msgspec.Struct, frozen=True):
    id: int
    part: str
    version: str
    previous: str
    began_at: datetime
    nodes_with_it: int
    nodes_with_previous: int
    verdict: str
    url: str


class Canary(msgspec.Struct, frozen=True):
    """In each arm, for 5% of false alarms and an 80% chance to catch the regression."""

    usual_faults_per_node_day: float
    # Whether that is the cluster's own rate over the last year, or only a usual one.
    is_measured: bool
    node_days_for_faults: int
    nodes_for_faults: int
    days_with_half_the_fleet: float | None
    deviation: float
    nodes_for_step_time: int
    # After which a fault that strikes one node in a hundred has shown, 19 times in 20.
    nodes_to_see_a_rare_fault: int = canary.to_see_one(0.01)


class Rollouts(msgspec.Struct, frozen=True, kw_only=True):
    rollouts: list[Row]
    canary: Canary
    chosen: Row | None = None
    verdict: str | None = None
    # A regression's figures are those that it was found by.
    as_of: datetime | None = None
    summary: str = ""
    faults: Faults | None = None
    steps: Steps | None = None
    way_back: Step | None = None
    incident_id: int | None = None
    # Of the cluster's driver upgrades: since when they are held, and the request that is open.
    held_since: datetime | None = None
    plan_id: int | None = None
    nodes: list[Member] = []


def run(cluster: Cluster, asked: Asked) -> Rollouts:
    every = sorted(cluster.rollouts.defer("evidence"), key=lambda each: (each.verdict != "regress", -each.pk))
    nodes = Node.objects.with_gpus().filter(cluster=cluster)
    counts = {part: dict(nodes.values_list(part).annotate(Count("pk"))) for part in Rollout.Part.values}
    rows = {each: _row(each, counts[each.part]) for each in every}
    rollout = next((each for each in every if asked["rollout"] in (None, each.pk)), None)
    margins = Margins(asked["fault_ratio"], asked["slowdown"] / 100)
    if rollout is None:
        if asked["rollout"]:
            raise Invalid(f"rollout: Cluster {cluster} has no rollout {asked['rollout']}.")
        return Rollouts(rollouts=[], canary=_canary(cluster, None, margins, asked["canary_days"]))
    is_stored = rollout.evidence and (rollout.verdict == "regress" or margins == _USUAL)
    now = timezone.now()
    found = (
        msgspec.msgpack.decode(rollout.evidence, type=Comparison)
        if is_stored
        else comparing.compare(rollout, margins, now)
    )
    incident = rollouts.incident_of(rollout)
    return Rollouts(
        rollouts=list(rows.values()),
        canary=_canary(cluster, found, margins, asked["canary_days"]),
        chosen=rows[rollout],
        verdict=found.verdict,
        as_of=rollout.judged_at if is_stored else now,
        summary=rollouts.summary(rollout, found),
        faults=found.faults,
        steps=found.steps,
        way_back=way_back(rollout.part, rollout.previous),
        incident_id=incident.pk if incident else None,
        held_since=remediation.upgrades_held_since(cluster),
        plan_id=remediation.open_fleet_plans(cluster).values_list("pk", flat=True).first(),
        nodes=found.nodes,
    )


def _row(of: Rollout, nodes: dict[str, int]) -> Row:
    with_it, without = nodes.get(of.version, 0), nodes.get(of.previous, 0)
    return Row(
        of.pk,
        of.part,
        of.version,
        of.previous,
        of.began_at,
        with_it,
        without,
        of.verdict,
        of.get_absolute_url(),
    )


def _canary(cluster: Cluster, found: Comparison | None, margins: Margins, days: float) -> Canary:
    record = records.of(cluster, 365).of_outages()
    is_measured = len(record.independent) >= FEWEST_FAULTS
    usual = min(
        len(record.independent) / record.node_days if is_measured else USUAL_FAULTS, 0.5 / margins.fault_ratio
    )
    deviation = found.steps.deviation if found and found.steps else USUAL_DEVIATION
    node_days = canary.for_failures(usual, usual * margins.fault_ratio)
    half = Node.objects.with_gpus().filter(cluster=cluster).count() // 2
    return Canary(
        usual_faults_per_node_day=usual,
        is_measured=is_measured,
        node_days_for_faults=node_days,
        nodes_for_faults=math.ceil(node_days / days),
        days_with_half_the_fleet=node_days / half if half else None,
        deviation=deviation,
        nodes_for_step_time=max(canary.for_mean(deviation, margins.slowdown), FEWEST),
    )
