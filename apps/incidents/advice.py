"""What the diagnosis asks of a person, given the state that the nodes are in now."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from shlex import quote

from django.db.models import Q, QuerySet

from apps.incidents.services.lifecycle import faults_of
from apps.inventory.models import Health, Node
from apps.inventory.services import health
from gpufleet.diagnosis import catalog
from gpufleet.diagnosis.steps import CORDON, DRAIN, SAVE_REPORT, VALIDATE
from gpufleet.domain.actions import Kind
from gpufleet.domain.diagnosis import Confidence, Diagnosis, Domain, Step
from gpufleet.safety.recipes import Recipe, recipe_for

CONFIDENCE = {
    Confidence.CONFIRMED: "A diagnostic has proved it.",
    Confidence.LIKELY: "The evidence points this way, but no test has proved it.",
    Confidence.POSSIBLE: "The evidence is thin, so run the checks before you drain or repair anything.",
}

_UNDER_WAY: dict[str, str] = {
    Health.QUARANTINED: "It gets no new pods, and returns only after it has passed a validation.",
    Health.DRAINING: "Its pods are being asked to leave.",
    Health.REPAIRING: "It is being repaired, and must then pass a validation.",
    Health.VALIDATING: "It is being tested before it may return.",
    Health.AWAITING_REPLACEMENT: "It waits for new hardware.",
}
# How to tell a step of the diagnosis that one of a plan's actions does, or makes needless.
_DONE_BY = {
    Kind.CORDON: (CORDON.command.partition("{")[0],),
    Kind.COLLECT_EVIDENCE: (SAVE_REPORT.command,),
    Kind.DRAIN: (DRAIN.command.partition("{")[0],),
    Kind.GPU_RESET: ("sudo nvidia-smi --gpu-reset",),
    Kind.REBOOT: ("Reboot ", "sudo nvidia-smi --gpu-reset"),
    Kind.DIAGNOSTICS: (VALIDATE.command,),
    Kind.VALIDATE: (VALIDATE.command,),
    Kind.UNCORDON: ("If it passes, return the node",),
}


@dataclass(frozen=True)
class Verdict:
    tone: str
    headline: str
    reason: str


def verdict(
    diagnosis: Diagnosis,
    nodes: QuerySet[Node],
    node_at_fault: bool | None = None,
    cleared: Collection[int] = (),
) -> Verdict:
    """Whether to isolate. `nodes` are the implicated ones, and `node_at_fault` a responder's word."""
    if (cause := catalog.cause(diagnosis.cause)) and cause.cannot_wait and diagnosis.steps:
        return Verdict("critical", "This cannot wait", diagnosis.steps[0].text)
    dealt_with = nodes.filter(Q(pk__in=cleared) | Q(health=Health.RETIRED)) if diagnosis.blames_node else None
    if dealt_with:
        nodes = nodes.exclude(pk__in=[node.pk for node in dealt_with])
        if not nodes.filter(removed_at=None).exists():
            return _dealt_with(list(dealt_with))
    present = list(nodes.filter(removed_at=None).values_list("name", "cordoned", "ready"))
    if not present:
        gone = "The node has left the cluster." if nodes.exists() else "The evidence blames no node."
        return Verdict("info", "No node needs isolating", gone)
    names = _named([name for name, _, _ in present])
    schedulable = [name for name, cordoned, _ in present if not cordoned]
    if diagnosis.isolate and node_at_fault is False:
        return Verdict(
            "info", f"A responder found {names} sound", "Resolve this incident to end the suspicion."
        )
    if diagnosis.isolate and schedulable:
        return Verdict(
            "critical",
            f"Isolate {_named(schedulable)} now",
            (
                "It is not cordoned, so Kubernetes can still send it pods."
                if len(schedulable) == 1
                else "They are not cordoned, so Kubernetes can still send them pods."
            ),
        )
    is_one_out = diagnosis.blames_node and len(present) == 1 and not schedulable
    if is_one_out and (doing := _UNDER_WAY.get((node := nodes.get(removed_at=None)).health)):
        if (period := health.current(node)).is_overdue:
            return Verdict("warning", f"{names} is isolated, and needs a person", period.reason)
        return Verdict("info", f"{names} is isolated", doing)
    if diagnosis.isolate:
        return Verdict(
            "warning",
            f"Keep {names} isolated",
            "It is cordoned, so it gets no new pods." if len(present) == 1 else "They are cordoned.",
        )
    is_lone = len(present) == 1 and not diagnosis.blames_node
    if is_lone and (fault := faults_of(nodes.get(removed_at=None)).first()):
        reason = f"This failure does not point at the hardware, but see incident {fault}."
        return Verdict("warning", "Its node is suspect for another reason", reason)
    if not any(ready for _, _, ready in present):
        return Verdict("warning", f"No need to isolate {names}", "A node that is not Ready gets no new pods.")
    if diagnosis.domain is Domain.WORKLOAD:
        return Verdict(
            "info", f"Leave {names} in service", "The evidence points at the job, not the hardware."
        )
    return Verdict(
        "info", f"Leave {names} in service for now", "The evidence so far does not call for a cordon."
    )


def _dealt_with(nodes: list[Node]) -> Verdict:
    reason = "The incident closes once the jobs that it stopped are running again."
    if len(nodes) > 1:
        return Verdict("ok", f"All {len(nodes):,} nodes are dealt with", reason)
    words: dict[str, str] = {Health.HEALTHY: "is back in service", Health.RETIRED: "was retired"}
    return Verdict("ok", f"{nodes[0]} {words.get(nodes[0].health, 'is cleared of this fault')}", reason)


def beyond_the_plan(diagnosis: Diagnosis) -> list[Step]:
    """The steps that are left to a person by the plan that the diagnosis calls for."""
    recipe = Recipe.ISOLATE if diagnosis.spread else recipe_for(diagnosis)
    covered = tuple(start for kind in (recipe.steps if recipe else ()) for start in _DONE_BY.get(kind, ()))
    return [step for step in diagnosis.steps if not (step.command or step.text).startswith(covered)]


def done(nodes: Sequence[Node]) -> list[Step]:
    """The steps that the nodes' present state shows to have been taken."""
    return [
        Step(CORDON.text.format(node=node.name), CORDON.command.format(node=quote(node.name)))
        for node in nodes
        if node.cordoned
    ]


def _named(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names):,} nodes"
