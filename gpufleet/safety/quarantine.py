"""The changes to a Node object that put it in quarantine, and those that undo them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import msgspec

from gpufleet.analysis.nodes import UPGRADE_STATE_LABEL, cordon_entry, is_upgrading
from gpufleet.analysis.placement.matching import tolerates
from gpufleet.domain import kube
from gpufleet.domain.actions import (
    FIELD_MANAGER,
    KEEP_ANNOTATIONS,
    QUARANTINE_TAINT,
    UPGRADE_SKIP_LABEL,
    UPGRADES_HELD_ANNOTATION,
)


@dataclass(frozen=True)
class Patch:
    # None removes one.
    labels: dict[str, str | None] = field(default_factory=dict)
    annotations: dict[str, str | None] = field(default_factory=dict)
    spec: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.labels or self.annotations or self.spec)


def cordon_mark(node: kube.Node) -> str:
    """Which cordon this is. Every person's manager is `kubectl`, so another's is told by its time too."""
    entry = cordon_entry(node)
    return entry.manager if entry.manager in (FIELD_MANAGER, "") else f"{entry.manager} at {entry.time}"


def has_our_taint(node: kube.Node) -> bool:
    return any(taint.key == QUARANTINE_TAINT for taint in node.spec.taints)


def is_isolated(node: kube.Node) -> bool:
    return node.spec.unschedulable or has_our_taint(node)


def tolerates_our_taint(pod: kube.Pod) -> bool:
    return tolerates(pod.spec.tolerations, kube.Taint(key=QUARANTINE_TAINT, effect="NoSchedule"))


def to_impose(node: kube.Node) -> Patch:
    """In one patch, since the Operator starts a pending upgrade as soon as it sees a cordon."""
    meta = node.metadata
    patch = Patch(annotations={key: "true" for key in KEEP_ANNOTATIONS if key not in meta.annotations})
    if not node.spec.unschedulable:
        patch.spec["unschedulable"] = True
    if not has_our_taint(node):
        patch.spec.update(taints(node, ours=True))
    if meta.labels.get(UPGRADE_SKIP_LABEL) != "true":
        patch.labels[UPGRADE_SKIP_LABEL] = "true"
    return patch


def to_lift(node: kube.Node, *, cordon: str, marks: Collection[str]) -> Patch:
    """Only what is ours: the cordon with that mark, and the labels and annotations that we set."""
    kept = UPGRADE_SKIP_LABEL if UPGRADES_HELD_ANNOTATION in node.metadata.annotations else ""
    patch = Patch(
        labels={key: None for key in marks if key in node.metadata.labels and key != kept},
        annotations={key: None for key in marks if key in node.metadata.annotations},
    )
    if node.spec.unschedulable and cordon_mark(node) == cordon:
        patch.spec["unschedulable"] = None
    if has_our_taint(node):
        patch.spec.update(taints(node, ours=False))
    return patch


def to_hold_upgrades(node: kube.Node, version: str, *, label_is_ours: bool) -> Patch:
    """An upgrade that is stopped half-way would leave the node cordoned. Another's label stays theirs."""
    labels = node.metadata.labels
    is_theirs = labels.get(UPGRADE_SKIP_LABEL) == "true" and not label_is_ours
    if is_theirs or is_upgrading(labels.get(UPGRADE_STATE_LABEL, "")):
        return Patch()
    return Patch({UPGRADE_SKIP_LABEL: "true"}, {UPGRADES_HELD_ANNOTATION: version})


def to_release_upgrades(node: kube.Node) -> Patch:
    """A node in quarantine keeps the label until it is returned."""
    if UPGRADES_HELD_ANNOTATION not in node.metadata.annotations:
        return Patch()
    return Patch({} if has_our_taint(node) else {UPGRADE_SKIP_LABEL: None}, {UPGRADES_HELD_ANNOTATION: None})


def taints(node: kube.Node, *, ours: bool) -> dict[str, Any]:
    """The part of a spec that has everyone else's taints, with ours or without."""
    others = [msgspec.to_builtins(taint) for taint in node.spec.taints if taint.key != QUARANTINE_TAINT]
    return {
        "taints": [*others, {"key": QUARANTINE_TAINT, "effect": "NoSchedule"}] if ours else others or None
    }
