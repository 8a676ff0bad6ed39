"""A group's diagnosis. Where many nodes failed together, it leads with what they share."""

from shlex import join

from msgspec.structs import replace

from gpufleet.diagnosis import engine, history, writing
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.groups import Group, Scope, by
from gpufleet.diagnosis.steps import CORDON
from gpufleet.domain.diagnosis import Diagnosis, Domain, Extent, FalseFix, Hypothesis, Severity, Spread, Step
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.thresholds import Thresholds
from gpufleet.domain.words import counted

_RACK_PARTS = {
    Domain.HARDWARE: "the rack's power or cooling",
    Domain.FABRIC: "the rack's leaf switch or its cables",
    Domain.UNDETERMINED: "the rack's power or its top-of-rack switch",
}
_CLUSTER_PARTS = {
    Domain.HARDWARE: "the site's power or cooling, or a firmware or driver rollout",
    Domain.FABRIC: "a spine switch, the subnet manager or a rollout",
    Domain.UNDETERMINED: "the control plane, the network or a rollout",
}
_CORDONS = CORDON.command.partition("{")[0]
_ONE_BY_ONE = FalseFix(
    "Repairing the nodes one by one", "While what they share is still broken, each will fail again."
)


def diagnose(
    group: Group, thresholds: Thresholds, precedents: history.Precedents = history.NONE
) -> Diagnosis | None:
    if group.spread is None:
        return _with_first_failure(engine.diagnose(group.signals, thresholds, precedents), group)
    first = group.members[0]
    # What people attached is in no member's group, but may be about one member's node.
    given = by((s for s in group.others if s.file), lambda s: s.node or first.anchors[0].node)
    own = [[*member.signals, *given.get(member.anchors[0].node, ())] for member in group.members]
    leading = engine.diagnose(own[0], thresholds, precedents)
    rest = [found for signals in own[1:] if (found := engine.diagnose(signals, thresholds))]
    return leading and _widened(leading, rest, group, group.spread)


def _with_first_failure(diagnosis: Diagnosis | None, group: Group) -> Diagnosis | None:
    """In a job that fell as a whole, say which pod began it."""
    failed = say.failed_pods(group.signals)
    if diagnosis is None or len(failed) < 2 or group.scope not in (Scope.JOB, Scope.NODE):
        return diagnosis
    if group.scope is Scope.NODE:
        return replace(
            diagnosis, summary=f"{diagnosis.summary} {len(failed)} pods of its jobs failed with it."
        )
    supports = set(diagnosis.hypotheses[0].supports)
    ordered = [signal for signal in engine.in_order(group.signals) if signal.pod]
    own = [s for s in ordered if s.id in supports and s.kind != Kind.POD_FAILED]
    explained = own and diagnosis.domain is not Domain.UNDETERMINED
    first = own[0] if explained else next(signal for signal in ordered if signal.kind == Kind.POD_FAILED)
    how = "to show this" if explained else "to fail"
    where = f" on {first.node.name}" if first.node else ""
    return replace(
        diagnosis,
        summary=f"{diagnosis.summary} Of {len(failed)} failed pods, {first.pod}{where} was the first {how}.",
    )


def _widened(leading: Diagnosis, rest: list[Diagnosis], group: Group, spread: Spread) -> Diagnosis:
    every = [leading, *rest]
    first, name = say.node_of(group.members[0].anchors), leading.hypotheses[0].name
    if spread.origin:
        title = f"{leading.title}, and took down NVLink on {counted(spread.nodes - 1, 'other node')}"
        story = (
            f"Links failed on {counted(spread.nodes - 1, 'other node')} {_place(spread)}"
            f" when {first} did, so {first} is the probable origin. {leading.summary}"
        )
        step = Step(
            f"Repair {first} first. Then reset and test the other nodes: their links are down, but their"
            " cards are not to blame."
        )
    else:
        place, origin = _place(spread), _rollout(group) or _shared_part(leading.domain, spread)
        title = f"{spread.nodes:,} nodes {place}: {name}"
        story = (
            f"{spread.nodes:,} nodes {place} failed alike within minutes of each other, so the probable"
            f" origin is something that they share: {origin}. It began with this: {leading.summary}"
        )
        step = Step(
            f"Before you work on any one node, check {origin}. Then do for each node what follows for"
            f" {first}."
        )
        if _rollout(group):
            step = Step(
                f"Pause {origin}, and test the old driver on {first}. Then do the rest for each node."
            )
        spread = replace(spread, origin=origin)
    supports = [ref for found in every for ref in found.hypotheses[0].supports]
    hypotheses = [
        replace(leading.hypotheses[0], supports=_some(supports, group.anchors)),
        *_of_other_causes(leading, rest),
    ]
    nodes = sorted({signal.node.name for signal in group.anchors if signal.node and not signal.node.removed})
    cordon = Step(f"Keep new pods off all {len(nodes):,} nodes.", join(["kubectl", "cordon", *nodes]))
    steps = [step, *(one for one in leading.steps if not one.command.startswith(_CORDONS))]
    isolate = any(found.isolate for found in every)
    return replace(
        leading,
        title=title,
        summary=story,
        spread=spread,
        isolate=isolate,
        blames_node=any(found.blames_node for found in every),
        severity=Severity.MEDIUM if group.scope is Scope.WATCH else Severity.HIGH,
        # A card is not at fault for its driver, or for its peer's links.
        devices=[uuid for found in every if found.domain is Domain.HARDWARE for uuid in found.devices],
        hypotheses=hypotheses,
        signals=writing.cited(engine.in_order(group.signals), hypotheses, {}),
        steps=[cordon, *steps] if isolate and nodes else steps,
        wont_help=[_ONE_BY_ONE, *leading.wont_help],
    )


def _of_other_causes(leading: Diagnosis, rest: list[Diagnosis]) -> list[Hypothesis]:
    """One node among many can have a fault of its own as well."""
    firsts: dict[str, Hypothesis] = {}
    for hypothesis in (hypothesis for found in (leading, *rest) for hypothesis in found.hypotheses):
        firsts.setdefault(hypothesis.cause, hypothesis)
    return list(firsts.values())[1:]


def _some(supports: list[str], anchors: list[Signal]) -> list[str]:
    """The nodes' own faults before the pods that they killed."""
    first = {signal.id for signal in anchors}
    return sorted(dict.fromkeys(supports), key=lambda ref: ref not in first)[: writing.MOST_CITED]


def _place(spread: Spread) -> str:
    if spread.extent is Extent.CLUSTER:
        return "across the cluster"
    # A clique's name is a UUID and a number.
    name = f"{spread.name[:8]}…{spread.name[-8:]}" if len(spread.name) > 32 else spread.name
    noun = "rack" if spread.extent is Extent.RACK else "NVLink domain"
    return f"in {name}" if name.lower().startswith(noun) else f"in {noun} {name}"


def _rollout(group: Group) -> str:
    """The new driver that every one of these nodes was given shortly before."""
    drivers = {signal.node.new_driver for signal in group.anchors if signal.node}
    return f"the rollout of driver {drivers.pop()}" if len(drivers) == 1 and all(drivers) else ""


def _shared_part(domain: Domain, spread: Spread) -> str:
    if spread.extent is Extent.NVLINK_DOMAIN:
        return "the domain's NVLink switch trays or its fabric manager"
    if spread.extent is Extent.RACK:
        return _RACK_PARTS.get(domain, "a change that was rolled out to this rack")
    return _CLUSTER_PARTS.get(domain, "a rollout of the driver, the GPU Operator or the node image")
