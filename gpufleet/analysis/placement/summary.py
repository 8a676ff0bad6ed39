"""The answer in one sentence, or two for a gated pod. Verdicts arrive nearest first."""

from collections import Counter
from collections.abc import Sequence

from gpufleet.analysis.placement import wording
from gpufleet.analysis.placement.filters import is_bound
from gpufleet.analysis.placement.types import Shortage, Verdict
from gpufleet.analysis.resources import Amounts, format_amount, is_gpu_resource
from gpufleet.domain import kube

Verdicts = Sequence[Verdict]


def summary(pod: kube.Pod, request: Amounts, verdicts: Verdicts, unmodelled: Sequence[str]) -> str:
    rest = _without_gates(pod, request, verdicts, unmodelled)
    gates = [gate.name for gate in pod.spec.scheduling_gates]
    if not gates:
        return wording.sentence(rest) if rest.startswith(("the ", "no ", "only ")) else f"{rest}."
    noun = "gate" if len(gates) == 1 else "gates"
    return f"The pod is held by the scheduling {noun} {wording.listing(gates)}. Apart from that, {rest}."


def _without_gates(pod: kube.Pod, request: Amounts, verdicts: Verdicts, unmodelled: Sequence[str]) -> str:
    if not verdicts:
        return "the cluster has no nodes"
    if verdicts[0].fits is None:
        nodes = _nodes([verdict for verdict in verdicts if verdict.fits is None])
        return f"the pod may fit on {nodes}, depending on what is not checked: {wording.listing(unmodelled)}"
    if verdicts[0].fits:
        verb = "is already placed" if is_bound(pod) else "fits"
        return f"the pod {verb} on {_nodes([verdict for verdict in verdicts if verdict.fits])}"
    if pod.spec.node_name:
        return _pinned(pod.spec.node_name, verdicts)
    pool = [verdict for verdict in verdicts if verdict.selected]
    if not pool:
        return _unmatched(verdicts)
    return _too_big(verdicts, "node") or _too_big(pool, "matching node") or _no_room(request, verdicts, pool)


def _nodes(verdicts: Verdicts) -> str:
    return verdicts[0].node.name if len(verdicts) == 1 else f"{len(verdicts):,} nodes"


def _pinned(name: str, verdicts: Verdicts) -> str:
    target = [verdict for verdict in verdicts if verdict.node.name == name]
    return f"the pod is pinned to {name}, which {_obstacles(target) if target else 'is not in the cluster'}"


def _unmatched(verdicts: Verdicts) -> str:
    failures = Counter(
        barrier.subject for v in verdicts for barrier in v.barriers if barrier.kind == "selector"
    )
    if absent := [label for label, nodes in failures.items() if nodes == len(verdicts)]:
        return f"no node has the label {wording.listing(absent, 'or')} that the pod selects"
    kinds = {barrier.kind for verdict in verdicts for barrier in verdict.barriers}
    rules = [
        text for kind, text in (("selector", "selector"), ("affinity", "node affinity")) if kind in kinds
    ]
    return f"no node matches the pod's {wording.listing(rules)}"


def _too_big(verdicts: Verdicts, noun: str) -> str:
    for first in verdicts[0].shortages:
        shortages = [found for verdict in verdicts if (found := verdict.shortage(first.resource))]
        largest = max(shortages, key=lambda shortage: shortage.size)
        if len(shortages) < len(verdicts) or largest.size >= largest.need:
            continue
        if not largest.size:
            return f"no {noun} offers {first.resource}, which the pod needs"
        need = wording.amount(first.resource, first.need, largest.unit)
        return (
            f"the pod needs {need}, but the largest {noun} has {format_amount(first.resource, largest.size)}"
        )
    return ""


def _no_room(request: Amounts, verdicts: Verdicts, pool: Verdicts) -> str:
    gpus = sorted(filter(is_gpu_resource, request))
    if not gpus:
        subject = "no node" if len(pool) == len(verdicts) else "no matching node"
        return f"{subject} can take the pod: {_nodes(pool) + ' ' if len(pool) == 1 else ''}{_obstacles(pool)}"
    resource = min(gpus, key=lambda name: sum(not verdict.shortage(name) for verdict in pool))
    short = {v.node.name: found for v in pool if (found := v.shortage(resource))}
    roomy = [verdict for verdict in pool if verdict.node.name not in short]
    if not roomy:
        narrowed = any(not verdict.selected and verdict.node.capacity.get(resource) for verdict in verdicts)
        return _scattered(list(short.values()), narrowed) + _losses(short)
    need = wording.amount(resource, request[resource], wording.unit_of(resource, roomy[0].node))
    # The GPUs of a DRA node are not counted here.
    verb = "may have" if not all(v.node.capacity.get(resource) for v in roomy) else _has(len(roomy))
    return f"{_nodes(roomy)} {verb} {need} free, but {_obstacles(roomy)}{_losses(short)}"


def _scattered(shortages: Sequence[Shortage], narrowed: bool) -> str:
    first = shortages[0]
    units = {shortage.unit for shortage in shortages if shortage.size}
    unit = units.pop() if len(units) == 1 else wording.unit_of(first.resource)
    free = sum(shortage.free for shortage in shortages)
    where = " on matching nodes" if narrowed else ""
    if not free:
        return f"no {unit}s are free{where}"
    state = f"{wording.amount(first.resource, free, unit)} {'is' if free == 1 else 'are'} free{where}"
    if free < first.need:
        return f"only {state}, and the pod needs {first.need:,}"
    return f"{state}, but {'none of them' if narrowed else 'no node'} has {first.need:,}"


def _losses(shortages: dict[str, Shortage]) -> str:
    """The losses without which a node would have enough GPUs."""
    lost = {name: shortage.lost for name, shortage in shortages.items() if shortage.due_to_loss}
    if not lost:
        return ""
    total = sum(lost.values())
    if len(lost) == 1:
        return f"; {next(iter(lost))} has lost {'one' if total == 1 else total}"
    who = " and ".join(lost) if len(lost) == 2 else f"{len(lost):,} nodes"
    return f"; {who} have lost {'one each' if total == len(lost) else f'{total:,} in all'}"


def _obstacles(verdicts: Verdicts) -> str:
    """What is wrong with these nodes: "is cordoned" of one, "2 are cordoned" or "all are" of several."""
    counts = Counter(found for verdict in verdicts for found in _predicates(verdict))
    parts = []
    for (singular, plural), nodes in counts.most_common(2):
        number = "" if len(verdicts) == 1 else "all " if nodes == len(verdicts) else f"{nodes:,} "
        parts.append(number + (singular if nodes == 1 else plural))
    return " and ".join(parts) + (", among other things" if len(counts) > 2 else "")


def _predicates(verdict: Verdict) -> list[tuple[str, str]]:
    """Each obstacle once, as said of one node and of several."""
    found = []
    for barrier in verdict.barriers:
        if barrier.kind == "cordon":
            found.append(("is cordoned", "are cordoned"))
        elif barrier.kind == "taint":
            found.append((f"has the taint {barrier.subject}", f"have the taint {barrier.subject}"))
        else:
            rule = "the pod's selector" if barrier.kind == "selector" else "the pod's node affinity"
            found.append((f"does not match {rule}", f"do not match {rule}"))
    for shortage in verdict.shortages:
        what = wording.plural(shortage.resource, shortage.unit)
        found.append((f"is short of {what}", f"are short of {what}"))
    return list(dict.fromkeys(found))


def _has(number: int) -> str:
    return "has" if number == 1 else "have"
