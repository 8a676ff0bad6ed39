"""What placement is given, what it finds on each node, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from gpufleet.analysis.resources import Amounts
from gpufleet.domain import kube


@dataclass(frozen=True)
class NodeState:
    name: str
    labels: Mapping[str, str]
    taints: Sequence[kube.Taint]
    cordoned: bool
    ready: bool
    capacity: Amounts
    allocatable: Amounts
    # The sum of the effective requests of its unfinished pods, "pods" included.
    used: Amounts
    has_dra: bool = False
    # The namespace and term of each required anti-affinity of the pods running here.
    repels: Sequence[tuple[str, kube.PodAffinityTerm]] = ()


class NodeFit(msgspec.Struct, frozen=True):
    name: str
    fits: bool | None
    reasons: list[str]


class Tally(msgspec.Struct, frozen=True):
    reason: str
    nodes: int


class Placement(msgspec.Struct, frozen=True):
    # None where something in `unmodelled` could decide.
    fits: bool | None
    summary: str
    request: Amounts
    nodes: list[NodeFit]
    options: list[str]
    unmodelled: list[str]
    blocked_by_lost_gpus: list[str]
    tally: list[Tally]


class Barrier(msgspec.Struct, frozen=True):
    """A rule that keeps the pod off a node however much room it has."""

    kind: Literal["pin", "cordon", "taint", "selector", "affinity"]
    # The node name, taint or label in question.
    subject: str
    reason: str


class Shortage(msgspec.Struct, frozen=True):
    resource: str
    # What one of it is called on this node, such as "GPU share".
    unit: str
    need: int
    allocatable: int
    used: int
    # Only GPUs are ever lost: the rest of the gap to capacity is the system's reserve.
    lost: int

    @property
    def free(self) -> int:
        return max(0, self.allocatable - self.used)

    @property
    def missing(self) -> int:
        return self.need + self.used - self.allocatable

    @property
    def size(self) -> int:
        """What the node could offer if it were empty and repaired."""
        return self.allocatable + self.lost

    @property
    def due_to_loss(self) -> bool:
        return self.missing <= self.lost


class Verdict(msgspec.Struct, frozen=True):
    """Everything found on one node, apart from scheduling gates, which hold for all."""

    node: NodeState
    barriers: list[Barrier]
    shortages: list[Shortage]
    # What is not modelled and could keep the pod off.
    doubts: list[str]

    @property
    def fits(self) -> bool | None:
        if self.barriers or self.shortages:
            return False
        return None if self.doubts else True

    @property
    def selected(self) -> bool:
        return not any(barrier.kind in ("selector", "affinity") for barrier in self.barriers)

    @property
    def too_small(self) -> bool:
        return any(shortage.need > shortage.size for shortage in self.shortages)

    def shortage(self, resource: str) -> Shortage | None:
        return next((found for found in self.shortages if found.resource == resource), None)
