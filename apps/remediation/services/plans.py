"""Proposing actions: a person's request, or gpufleet's own plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

import msgspec
from django.conf import settings
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.core.errors import Invalid, Refused
from apps.incidents.models import Incident
from apps.incidents.services.lifecycle import clean_note, faults_of
from apps.inventory import placement
from apps.inventory.models import Cluster, Health, Node
from apps.remediation import events, selectors
from apps.remediation.models import Action, Plan, State, Sweep
from apps.remediation.models.actions import FLEET, REPLICA
from apps.remediation.services import assessment, targets
from apps.remediation.services.sight import Sight
from apps.remediation.services.turns import Turn, turn
from apps.slos import selectors as slos
from gpufleet.domain.actions import FLEET_WIDE, FOR_A_POD, REPAIRS, Kind, Options
from gpufleet.domain.words import listed
from gpufleet.safety.recipes import Recipe

MOST_OPEN_ON_A_NODE = 20
MAX_TICKET_CHARACTERS = 200
# gpufleet's own drains ask for these in the open: the preview marks each pod that they concern.
THOROUGH = Options(evict_unmanaged=True, delete_local_data=True)
_NO_OPTIONS = Options()
_READS: dict[Kind, tuple[str, ...]] = {
    Kind.DRAIN: ("evict_unmanaged", "delete_local_data", "force_delete"),
    Kind.GPU_RESET: ("gpus",),
    Kind.DIAGNOSTICS: ("level",),
    **dict.fromkeys(FOR_A_POD, ("pod",)),
    Kind.REPLACE: ("gpus", "ticket"),
    Kind.HOLD_UPGRADES: ("version",),
}


@dataclass(frozen=True)
class Draft:
    node: Node
    kinds: Sequence[Kind]
    reason: str
    title: str
    options: Options = field(default_factory=Options)
    # Nobody, for gpufleet's own.
    requester: User | None = None
    recipe: str = ""
    sweep: Sweep | None = None
    # For a plan that acts on the whole cluster, or on a service. Any other belongs to its node's fault.
    incident: Incident | None = None


def request_action(
    cluster: Cluster, node_name: str, kind: Kind, *, reason: str, actor: User, options: Options = _NO_OPTIONS
) -> Action:
    """It is proposed even if a gate blocks it. For some kinds, `options.pod` can stand in for the node."""
    reason = checked_reason(reason, actor)
    if kind in FLEET_WIDE:
        return propose_for_fleet(cluster, kind, reason, options.version, actor=actor).steps.get()
    node = _node_for(cluster, node_name, kind, options)
    options = _completed(node, [kind], options)
    needs_evidence = kind in REPAIRS and not assessment.evidence_tried(node, node.boot_id)
    kinds = [Kind.COLLECT_EVIDENCE, kind] if needs_evidence else [kind]
    draft = Draft(node, kinds, reason, kind.about.name, options, actor)
    if kind == Kind.EVICT_REPLICA:
        draft = replace(draft, recipe=REPLICA, incident=slos.incident_of_replica(cluster, options.pod))
    with turn(cluster) as held:
        return selectors.steps(propose(draft, held))[-1]


def propose_for_fleet(
    cluster: Cluster,
    kind: Kind,
    reason: str,
    version: str,
    *,
    actor: User | None,
    incident: Incident | None = None,
) -> Plan:
    if kind == Kind.HOLD_UPGRADES and not re.fullmatch(r"\w[\w.+-]{0,62}", version, re.ASCII):
        raise Invalid("Name the driver that must spread no further, such as 580.95.05.")
    with turn(cluster) as held:
        if other := selectors.open_fleet_plans(cluster).first():
            raise Refused(f"Plan #{other.pk}, {other.title.lower()}, is still open. Decide on that first.")
        nodes = Node.objects.with_gpus().filter(cluster=cluster).select_related("cluster")
        node = nodes.filter(health=Health.HEALTHY).order_by("pk").last() or nodes.last()
        if node is None:
            raise Refused(f"Cluster {cluster} has no GPU nodes.")
        options = Options(version=version)
        return propose(
            Draft(node, [kind], reason, kind.about.name, options, actor, FLEET, incident=incident), held
        )


def request_plan(
    node: Node, recipe: Recipe, *, reason: str, actor: User, options: Options = THOROUGH
) -> Plan:
    reason = checked_reason(reason, actor)
    options = _completed(node, recipe.steps, options)
    draft = Draft(node, still_needed(node, recipe), reason, recipe.label, options, actor, recipe)
    if not draft.kinds:
        raise Refused(f"Every step of that plan has been done on {node} already.")
    with turn(node.cluster) as held:
        return propose(draft, held)


def still_needed(node: Node, recipe: Recipe) -> list[Kind]:
    hold = selectors.hold_on(node)
    is_held = bool(hold and hold.placed_at and not hold.lifted_at)
    occupied = node.pods.live().filter(from_daemon_set=False)
    was_drained = hold and node.actions.filter(
        kind=Kind.DRAIN, state=State.SUCCEEDED, finished_at__gte=hold.opened_at
    )
    done = {
        Kind.CORDON: is_held,
        Kind.COLLECT_EVIDENCE: assessment.evidence_tried(node, node.boot_id) == State.SUCCEEDED,
        Kind.DRAIN: is_held and (bool(was_drained) or not occupied) and not occupied.filter(wants_gpus=True),
    }
    return [kind for kind in recipe.steps if not done.get(kind)]


def propose(draft: Draft, held: Turn) -> Plan:
    node = draft.node
    if draft.requester and selectors.open_plans().filter(node=node).count() >= MOST_OPEN_ON_A_NODE:
        raise Refused(
            f"{node} has {MOST_OPEN_ON_A_NODE} open requests, which is the limit. Cancel some first."
        )
    plan = Plan(
        cluster=held.cluster,
        node=node,
        incident=draft.incident if draft.recipe == FLEET else draft.incident or faults_of(node).first(),
        sweep=draft.sweep,
        title=draft.title,
        recipe=draft.recipe,
        reason=draft.reason,
        requested_by=draft.requester,
    )
    steps = [
        Action(plan=plan, node=node, position=position, kind=kind, options=_read_by(kind, draft.options))
        for position, kind in enumerate(draft.kinds)
    ]
    sight = Sight(node)
    for step in steps:
        previewed(step, assessment.assess(step, steps, sight))
    with held.transaction():
        plan.save()
        Action.objects.bulk_create(steps)
        verb = "Requested" if draft.requester else "Proposed"
        names = ", ".join(step.about.name.lower() for step in steps)
        events.record(
            events.PROPOSED, plan, f"{verb} for {plan.subject}: {names}. {plan.reason}", actor=draft.requester
        )
    return plan


def ran_out(plan: Plan) -> bool:
    """It expired or lapsed, with no failure and nobody's decision against it."""
    steps = [step for step in selectors.steps(plan) if not step.superseded_by_id]
    is_decided = any(
        step.ended_by_id or step.state in (State.FAILED, State.UNKNOWN)
        for step in steps
        if step.kind != Kind.COLLECT_EVIDENCE
    )
    return not is_decided and any(step.state in (State.LAPSED, State.EXPIRED) for step in steps)


def previewed(step: Action, found: assessment.Assessment) -> Action:
    step.preview = msgspec.to_builtins(found.preview)
    step.gates, step.gated_at = found.gates_json, timezone.now()
    step.expires_at = timezone.now() + timedelta(hours=settings.PROPOSAL_HOURS)
    return step


def require_responder(actor: User) -> None:
    require(actor, Role.RESPONDER, "This")


def checked_reason(reason: str, actor: User) -> str:
    require_responder(actor)
    if not (reason := clean_note(reason)):
        raise Invalid("Give a reason. It is what the next person reads first.")
    return reason


def check_ticket(ticket: str) -> None:
    if len(ticket) > MAX_TICKET_CHARACTERS or not ticket.isprintable():
        raise Invalid(f"A ticket's reference is one line of at most {MAX_TICKET_CHARACTERS} characters.")


def node_named(cluster: Cluster, name: str) -> Node:
    node = cluster.nodes.filter(name=name, removed_at=None).first()
    if node is None:
        raise Invalid(f"Cluster {cluster} has no node named {name!r}." if name else "Name a node.")
    return node


def _read_by(kind: Kind, options: Options) -> dict[str, object]:
    return {
        name: value for name, value in msgspec.to_builtins(options).items() if name in _READS.get(kind, ())
    }


def _node_for(cluster: Cluster, name: str, kind: Kind, options: Options) -> Node:
    if name or kind not in FOR_A_POD:
        return node_named(cluster, name)
    pod = targets.stored_pod(cluster, options.pod)
    if pod is None:
        raise Invalid(_no_pod(options))
    if kind == Kind.EVICT_REPLICA:
        if pod.ended_at or not pod.node_name:
            raise Refused(f"{pod} is not running.")
        return node_named(cluster, pod.node_name)
    if kind == Kind.RESTART_WORKLOAD:
        placed = cluster.pods.filter(job_key=pod.job_key).exclude(node_name="").order_by("pk").last()
        if placed is None:
            raise Refused(f"No pod of the job of {pod} has run, so there is nothing to restart.")
        return node_named(cluster, placed.node_name)
    if pod.node_name or pod.gone_at:
        raise Refused(f"{pod} is not waiting for a node.")
    room = targets.room_for(cluster, placement.manifest_of(pod))
    if room is None:
        raise Refused(f"On no node would evicting GPU pods of lower priority place {pod}.")
    return node_named(cluster, room.node)


def _no_pod(options: Options) -> str:
    return f"There is no GPU pod {options.pod!r}." if options.pod else "Name the pod, as namespace/name."


def _completed(node: Node, kinds: Sequence[Kind], options: Options) -> Options:
    """Checked, and with what the node's own faults and pods make plain filled in."""
    if options.level not in (1, 2, 3, 4):
        raise Invalid("The level of diagnostics is 1, 2, 3 or 4.")
    check_ticket(options.ticket)
    if {Kind.GPU_RESET, Kind.REPLACE} & set(kinds):
        suspect = node.devices.filter(installed=True, incidents__in=faults_of(node).values("pk"))
        gpus = sorted(set(options.gpus or suspect.values_list("uuid", flat=True)))
        if foreign := set(gpus) - set(node.devices.values_list("uuid", flat=True)):
            raise Invalid(f"{node} has no GPU with the UUID {listed(sorted(foreign))}.")
        if Kind.GPU_RESET in kinds and not gpus:
            raise Invalid("Name the GPU to reset, by its UUID. gpufleet never resets them all.")
        options = msgspec.structs.replace(options, gpus=gpus)
    if Kind.RESTART_WORKLOAD in kinds and not options.pod:
        jobs = {pod.job_key: str(pod) for pod in node.pods.live().filter(wants_gpus=True)}
        options = msgspec.structs.replace(options, pod=jobs.popitem()[1] if len(jobs) == 1 else "")
    if set(FOR_A_POD) & set(kinds) and not targets.stored_pod(node.cluster, options.pod):
        raise Invalid(_no_pod(options))
    return options
