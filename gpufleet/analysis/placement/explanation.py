"""From one verdict per node to the whole answer."""

from collections import Counter
from collections.abc import Sequence

from gpufleet.analysis.placement import doubts, wording
from gpufleet.analysis.placement.filters import Filters
from gpufleet.analysis.placement.options import options
from gpufleet.analysis.placement.summary import summary
from gpufleet.analysis.placement.types import NodeFit, NodeState, Placement, Tally, Verdict
from gpufleet.analysis.resources import effective_request
from gpufleet.domain import kube

_BARRIER_TALLIES = {
    "pin": "not the node named by the pod",
    "cordon": "cordoned",
    "taint": "taint not tolerated",
    "selector": "selector not matched",
    "affinity": "node affinity not matched",
}


def explain(pod: kube.Pod, nodes: Sequence[NodeState]) -> Placement:
    """Whether the pod fits now, without preempting anything, and every reason of every node.

    A pod with a UID and a node is taken to be in that node's `used`, and is not counted against itself.
    """
    request = effective_request(pod.spec)
    filters = Filters(pod, request, nodes)
    verdicts = sorted(map(filters.check, nodes), key=_distance)
    gates = [f"the scheduling gate {gate.name} holds the pod" for gate in pod.spec.scheduling_gates]
    fits = verdicts[0].fits if verdicts and not gates else False
    undecided = (verdict.doubts for verdict in verdicts if verdict.fits is None)
    unmodelled = list(dict.fromkeys(doubt for found in undecided for doubt in found))
    return Placement(
        fits=fits,
        summary=summary(pod, request, verdicts, unmodelled),
        request=request,
        nodes=[NodeFit(v.node.name, False if gates else v.fits, gates + _reasons(v)) for v in verdicts],
        options=options(pod.spec, request, verdicts),
        unmodelled=unmodelled,
        blocked_by_lost_gpus=[] if gates else [v.node.name for v in verdicts if _only_lost_gpus(v)],
        tally=_tally(verdicts, gated=bool(gates)),
    )


def _distance(verdict: Verdict) -> tuple[bool, bool, bool, int, float, int, str]:
    """Nodes that fit, then those that may, then the nearest misses. Node 2 comes before node 10."""
    name, fits = verdict.node.name, verdict.fits
    obstacles = len(verdict.barriers) + len(verdict.shortages)
    missing = sum(shortage.missing / shortage.need for shortage in verdict.shortages)
    # A node that the pod's author ruled out is further off than a wanted one that is busy.
    unwanted = any(barrier.kind in ("selector", "affinity") for barrier in verdict.barriers)
    return fits is not True, verdict.too_small, unwanted, obstacles, missing, len(name), name


def _reasons(verdict: Verdict) -> list[str]:
    reasons = [] if verdict.node.ready else ["the node is not Ready"]
    reasons += [barrier.reason for barrier in verdict.barriers]
    reasons += map(wording.shortage_text, verdict.shortages)
    if verdict.fits is None:
        reasons += [f"not checked: {doubt}" for doubt in verdict.doubts if doubt != doubts.NOT_READY]
    return reasons


def _only_lost_gpus(verdict: Verdict) -> bool:
    if verdict.barriers or not verdict.shortages or not verdict.node.ready:
        return False
    return all(shortage.due_to_loss for shortage in verdict.shortages)


def _tally(verdicts: Sequence[Verdict], gated: bool) -> list[Tally]:
    counts = Counter({"held by a scheduling gate": len(verdicts) if gated else 0})
    counts["not Ready"] = sum(not verdict.node.ready for verdict in verdicts)
    for kind, nodes in Counter(kind for v in verdicts for kind in {b.kind for b in v.barriers}).items():
        counts[_BARRIER_TALLIES[kind]] = nodes
    for resource, nodes in Counter(s.resource for v in verdicts for s in v.shortages).items():
        counts[f"not enough {wording.plural(resource, wording.unit_of(resource))}"] += nodes
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Tally(reason, nodes) for reason, nodes in ordered if nodes]
