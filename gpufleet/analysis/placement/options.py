"""Ways to get a pod placed. Each one removes every obstacle on the node that it names."""

from collections.abc import Iterator, Sequence

from gpufleet.analysis.placement import matching, wording
from gpufleet.analysis.placement.types import Barrier, Shortage, Verdict
from gpufleet.analysis.resources import Amounts, is_gpu_resource
from gpufleet.domain import kube

MAX_NODE_OPTIONS = 4
# A node that needs more steps than this is no real way forward.
MAX_STEPS = 3

# Kubernetes sets these taints on a node that is unwell, so tolerating one gets no work done.
_CONDITION_TAINT = "node.kubernetes.io/"
_HOSTNAME = "kubernetes.io/hostname"


def options(spec: kube.PodSpec, request: Amounts, verdicts: Sequence[Verdict]) -> list[str]:
    """Verdicts arrive nearest first."""
    ways = []
    blocked = not verdicts or verdicts[0].fits is False
    if gates := [gate.name for gate in spec.scheduling_gates]:
        lift = f"have the controller that set {wording.listing(gates)} lift the gate, or remove it yourself"
        ways.append(f"{lift}; the pod then needs one of the following too" if blocked else lift)
    if blocked:
        ways += [*_on_nodes(verdicts), *_preemption(spec, verdicts), *_other_gpus(request, verdicts)]
        ways += _new_node(spec, request)
    return [wording.sentence(way) for way in ways]


def _on_nodes(verdicts: Sequence[Verdict]) -> list[str]:
    """The nearest node for each different remedy, unless a part of that remedy is enough elsewhere."""
    ways: dict[frozenset[str], str] = {}
    for verdict in verdicts:
        if verdict.too_small or len(ways) == MAX_NODE_OPTIONS:
            break
        remedy = _remedy(verdict)
        if len(remedy) <= MAX_STEPS and not any(offered <= remedy for offered in ways):
            ways[remedy] = ", and ".join(dict.fromkeys(_steps(verdict)))
    return [text for remedy, text in ways.items() if not any(other < remedy for other in ways)]


def _remedy(verdict: Verdict) -> frozenset[str]:
    kinds = {f"taint {b.subject}" if b.kind == "taint" else b.kind for b in verdict.barriers}
    if not verdict.node.ready:
        kinds.add("revive")
    for shortage in verdict.shortages:
        if _needs_repair(shortage):
            kinds.add("repair")
        if not shortage.due_to_loss:
            kinds.add("wait")
    return frozenset(kinds)


def _needs_repair(shortage: Shortage) -> bool:
    return shortage.due_to_loss or shortage.need > shortage.allocatable


def _steps(verdict: Verdict) -> Iterator[str]:
    name = verdict.node.name
    if not verdict.node.ready:
        yield f"get {name} back to Ready"
    to_free = []
    for shortage in verdict.shortages:
        missing = shortage.missing
        if _needs_repair(shortage):
            lost = wording.amount(shortage.resource, shortage.lost, shortage.unit)
            yield f"repair {name}, which has lost {lost}"
            missing -= shortage.lost
        if missing > 0:
            to_free.append(wording.amount(shortage.resource, missing, shortage.unit))
    if to_free:
        yield f"wait for or move pods that hold {wording.listing(to_free, most=len(to_free))} on {name}"
    for barrier in verdict.barriers:
        if step := _lift(barrier, name, verdict.node.ready):
            yield step


def _lift(barrier: Barrier, name: str, ready: bool) -> str:
    if barrier.kind == "pin":
        return f"remove the pod's nodeName so that it can go to {name}"
    if barrier.kind == "cordon":
        return f"uncordon {name} once the reason for its cordon is gone"
    if barrier.kind != "taint":
        rule = "selector" if barrier.kind == "selector" else "node affinity"
        return f"relax the pod's {rule} if it can run on {name}"
    if not barrier.subject.startswith(_CONDITION_TAINT):
        return f"tolerate the taint {barrier.subject} if the pod is meant to run on {name}"
    return f"fix what put the taint {barrier.subject} on {name}" if ready else ""


def _preemption(spec: kube.PodSpec, verdicts: Sequence[Verdict]) -> Iterator[str]:
    if spec.priority <= 0 or spec.preemption_policy == "Never" or spec.node_name:
        return
    for verdict in verdicts:
        if (
            verdict.node.ready
            and not verdict.barriers
            and all(s.need <= s.allocatable for s in verdict.shortages)
        ):
            yield (
                f"let the scheduler preempt: if pods on a node such as {verdict.node.name} have a priority "
                f"below {spec.priority:,}, it stops them to make room"
            )
            return


def _other_gpus(request: Amounts, verdicts: Sequence[Verdict]) -> Iterator[str]:
    for resource in filter(is_gpu_resource, request):
        if any(verdict.node.has_dra or verdict.node.capacity.get(resource) for verdict in verdicts):
            continue
        names = {name for verdict in verdicts for name, value in verdict.node.allocatable.items() if value}
        if offered := sorted(filter(is_gpu_resource, names)):
            others = wording.listing(offered, "or")
            yield f"ask for {others} instead of {resource}, if the job can run on that"


def _new_node(spec: kube.PodSpec, request: Amounts) -> Iterator[str]:
    terms = matching.required_terms(spec)
    if (
        spec.node_name
        or _HOSTNAME in spec.node_selector
        or (terms is not None and all(map(_names_nodes, terms)))
    ):
        return
    resources = sorted(request.keys() - {"pods"}, key=lambda name: (not is_gpu_resource(name), name))
    needs = [wording.amount(resource, request[resource]) for resource in resources]
    size = f" with at least {wording.listing(needs, most=5)}" if needs else ""
    rule = ", labelled as the pod requires" if spec.node_selector or terms else ""
    yield f"add a node{size}{rule}"


def _names_nodes(term: kube.NodeSelectorTerm) -> bool:
    by_name = [*term.match_fields, *(rule for rule in term.match_expressions if rule.key == _HOSTNAME)]
    return any(rule.operator == "In" for rule in by_name)
