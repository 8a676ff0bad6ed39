"""Placing a bad rollout, or racks that are heating up, among the other groups."""

from collections.abc import Sequence

from gpufleet.diagnosis.groups import Group, Scope, by
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.job_kinds import MATTER
from gpufleet.domain.signals import Kind, Signal


def placed(signals: Sequence[Signal], groups: list[Group]) -> list[Group]:
    for matter in by(signals, lambda signal: signal.details[MATTER]).values():
        regression = next((signal for signal in matter if signal.kind == FleetKind.REGRESSION), None)
        if regression and (wave := next((g for g in groups if _fell_with(g, regression)), None)):
            wave.others += matter
        elif regression:
            groups = [*groups, Group(Scope.REPORTED, matter)]
        else:
            slowed = [group for group in groups if _is_slowed_by(group, matter)]
            heat = Group(Scope.CONDITION, matter, [signal for group in slowed for signal in group.signals])
            groups = [*(group for group in groups if group not in slowed), heat]
    return groups


def _fell_with(group: Group, regression: Signal) -> bool:
    """Nodes that failed together on a new driver have the rollout's incident already."""
    drivers = {signal.node.new_driver for signal in group.anchors if signal.node}
    return bool(group.spread) and drivers == {regression.details["version"]}


def _is_slowed_by(group: Group, heat: Sequence[Signal]) -> bool:
    """A GPU that has been overheating for minutes is a fault, and keeps its own incident and plan."""
    racks = {signal.details.get("rack") for signal in heat}
    return group.scope is Scope.WATCH and all(
        signal.kind == Kind.THERMAL_SLOWDOWN and signal.node and signal.node.rack in racks
        for signal in group.anchors
    )
