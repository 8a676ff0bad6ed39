"""What keeps each waiting pod off the nodes: by our own placement, or by its message and the pasted nodes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from gpufleet.diagnosis.cause import Evidence
from gpufleet.diagnosis.causes.scheduling.clauses import Clause, Obstacle, Refusal, refusal
from gpufleet.diagnosis.causes.scheduling.telling import Read, Reading, is_placement, message, said
from gpufleet.domain.diagnosis import Confidence
from gpufleet.domain.kubectl import Shown
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import listed

NO_NODE = said(
    "no_node_fits",
    "The scheduler found no node for a pod",
    r"\b0/\d+ nodes are available",
    r"(?:\b0/\d+|all) nodes are unavailable",
    r"No nodes are available that match all of the",
    r"no nodes available to schedule pods",
    r"no nodes with enough resources were found",
    r"Insufficient nvidia\.com/\w",
    r"\d Insufficient (?:cpu|memory|pods|ephemeral-storage|[\w.-]{1,60}/\w)",
    r"node\(s\) (?:had|didn't|did not|were|exceed) ",
    r"pod has unbound (?:immediate )?PersistentVolumeClaims",
    r"cannot allocate all claims",
    r"Requested node configuration is not available",
    r"due to non-empty scheduling gates",
    r"FailedScheduling\W{1,8}\w",
    # The autoscaler's clauses are about nodes that do not exist yet.
    unless=r"trigger scale-up|can't be scheduled on|reason\W{1,4}FailedScheduling\W*$|retrying|backoff",
)
# How `gpufleet.analysis.placement` words each answer. The first match counts.
_PLACEMENTS = [
    (obstacle, re.compile(wording, re.IGNORECASE))
    for obstacle, wording in (
        (Obstacle.GATE, r"held by the scheduling gates? (?P<subject>\S*\w)"),
        (Obstacle.SELECTOR, r"^no node (?:has the label|matches)|pinned to \S+ which is not in"),
        (Obstacle.NOT_OFFERED, r"node offers (?P<subject>\S+), which"),
        (Obstacle.TOO_LARGE, r"but the largest"),
        (Obstacle.SCATTERED, r"free(?: on matching nodes)?, but (?:no node|none of them) has"),
        (Obstacle.GPUS, r"^(?:no|only) .* (?:is|are) free"),
        (Obstacle.CORDON, r"(?:but|which|:) (?:\S+ )?(?:is|are) cordoned"),
        (Obstacle.TAINT, r"(?:but|which|:) (?:\S+ )?ha(?:s|ve) the taint (?P<subject>[^\s=:]+)"),
        (Obstacle.OTHER_RESOURCE, r"(?:but|:) (?:\S+ )?(?:is|are) short of (?P<subject>[\w./-]*\w)"),
    )
]


@dataclass(frozen=True)
class Wait:
    clause: Clause
    facts: dict[str, object] = field(default_factory=dict)
    confidence: Confidence = Confidence.LIKELY
    backing: Sequence[Signal] = ()


def is_refusal(signal: Signal) -> bool:
    return signal.kind in (Kind.POD_UNSCHEDULED, NO_NODE.kind)


def blocked_by(*obstacles: Obstacle) -> Read:
    """Reads the refusals whose leading obstacle is one of these."""

    def read(claimed: Sequence[Signal], evidence: Evidence) -> Reading | None:
        waits = waiting(claimed, evidence, obstacles)
        if not waits:
            return None
        wait = next((wait for signal, wait in waits if signal.ongoing), waits[0][1])
        facts = {"subject": wait.clause.subject, **wait.facts}
        return Reading(
            [signal for signal, _ in waits], facts, wait.confidence, wait.backing, about_nodes=True
        )

    return read


def waiting(
    claimed: Sequence[Signal], evidence: Evidence, obstacles: Collection[Obstacle]
) -> list[tuple[Signal, Wait]]:
    nodes = evidence.of(Kind.GPUS_OFFERED, Kind.ALLOCATABLE_SHORT, Shown.NODE_WITHOUT_GPUS)
    shown = list({s.node.name if s.node else s.id: s for s in nodes if "resources" in s.details}.values())
    specs = evidence.of(Kind.POD_SPEC)
    waits = ((signal, _wait(signal, shown, specs)) for signal in _current(claimed))
    return [(signal, wait) for signal, wait in waits if wait and wait.clause.obstacle in obstacles]


def spec_of(signal: Signal, specs: Sequence[Signal]) -> Signal | None:
    """Its own pod's. A manifest or a Job's template has another name, so one that stands alone will do."""
    own = (spec for spec in specs if spec.pod and signal.pod and spec.pod.name == signal.pod.name)
    unplaced = [spec for spec in specs if not spec.node]
    return next(own, unplaced[0] if len(unplaced) == 1 else None)


def _current(claimed: Sequence[Signal]) -> list[Signal]:
    """The last word on each pod. A pattern's line counts where no reader gave the whole message."""
    telling = [s for s in claimed if is_refusal(s) and (is_placement(s) or _clause(s))]
    whole = [signal for signal in telling if signal.kind == Kind.POD_UNSCHEDULED]
    # An event with reasons says more than a bare status, wherever it stands.
    ordered = sorted(whole or telling, key=lambda signal: bool(message(signal)))
    return list({s.pod.name if s.pod and s.file else s.id: s for s in ordered}.values())


def _clause(signal: Signal) -> Clause | None:
    if signal.details.get("reason") == "SchedulingGated":
        return Clause(Obstacle.GATE)
    return refusal(message(signal)).leading


def _wait(signal: Signal, nodes: Sequence[Signal], specs: Sequence[Signal]) -> Wait | None:
    clause = _clause(signal)
    if is_placement(signal):
        return _by_placement(signal, clause)
    if clause is None or clause.obstacle is not Obstacle.GPUS:
        return Wait(clause) if clause else None
    spec = spec_of(signal, specs)
    need = spec.details.get("gpus", {}).get(clause.subject) if spec else None
    found = refusal(message(signal))
    if nodes and "/" in clause.subject and (wait := _by_nodes(found, clause, need, nodes)):
        return wait
    if found.exceeds_every_node:
        is_absent = need == 1 or (need is None and clause.subject != "nvidia.com/gpu")
        obstacle = Obstacle.NOT_OFFERED if is_absent else Obstacle.TOO_LARGE
        return Wait(Clause(obstacle, clause.nodes, clause.subject), {"need": need}, Confidence.POSSIBLE)
    doubt = " Either pods hold them or the nodes offer none, which looks the same to the scheduler."
    return Wait(clause, {"usage": doubt}, Confidence.POSSIBLE)


def _by_placement(signal: Signal, clause: Clause | None) -> Wait | None:
    if signal.details["fits"] is not False:
        unmodelled = (Obstacle.VOLUME, Obstacle.NEIGHBOURS, Obstacle.CLAIM, Obstacle.PORTS)
        return Wait(clause) if clause and clause.obstacle in unmodelled else None
    for obstacle, wording in _PLACEMENTS:
        if found := wording.search(signal.details.get("summary", "")):
            return Wait(Clause(obstacle, subject=found.groupdict().get("subject", "")))
    return None


def _by_nodes(found: Refusal, clause: Clause, need: float | None, nodes: Sequence[Signal]) -> Wait | None:
    """None where the nodes that were pasted settle nothing."""
    resource = clause.subject
    offering = [node for node in nodes if resource in node.details["resources"]]
    # Only some of the nodes may have been pasted.
    sure = Confidence.LIKELY if len(nodes) >= clause.nodes else Confidence.POSSIBLE

    def wait(obstacle: Obstacle, subject: str = resource, **facts: object) -> Wait:
        return Wait(Clause(obstacle, clause.nodes, subject), {"need": need, **facts}, sure, nodes)

    if not offering:
        if offered := listed(name for node in nodes for name in node.details["resources"]):
            return wait(Obstacle.NOT_OFFERED, offered=f" The nodes shown offer {offered}.")
        return wait(Obstacle.NO_GPU_NODES)
    sizes, used = zip(*(node.details["resources"][resource] for node in offering), strict=True)
    if need and need > max(sizes):
        return wait(Obstacle.TOO_LARGE, largest=f" The largest node shown offers {max(sizes)}.")
    free = [size - (taken or 0) for size, taken in zip(sizes, used, strict=True)]
    roomy = [node for node, left in zip(offering, free, strict=True) if left >= (need or 1)]
    if any(node.details["cordoned"] for node in roomy) and found.of(Obstacle.CORDON):
        return wait(Obstacle.CORDON)
    if (tainted := [node for node in roomy if node.details["taints"]]) and found.of(Obstacle.TAINT):
        return wait(Obstacle.TAINT, tainted[0].details["taints"][0])
    if None in used or roomy:
        return None
    if need and sum(free) >= need:
        return wait(Obstacle.SCATTERED, free=sum(free), most_free=max(free))
    return wait(Obstacle.GPUS, usage=f" On the nodes shown, pods hold {sum(used)} of {sum(sizes)}.")
