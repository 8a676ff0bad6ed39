"""Diagnostics on the idle nodes that are like one node, a few at a time."""

from itertools import islice

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, QuerySet, When

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.core.errors import Invalid, Refused
from apps.inventory.models import Node, Pod
from apps.inventory.selectors import TAKES_PODS
from apps.remediation import selectors
from apps.remediation.models import Action, State, Sweep
from apps.remediation.services import decisions, plans
from apps.remediation.services.sight import Sight
from apps.remediation.services.turns import turn
from gpufleet.connectors.kubernetes import KubernetesError
from gpufleet.domain.actions import Kind, Options
from gpufleet.safety import pods

MOST_NODES, MOST_AT_A_TIME = 64, 8
STEPS = (Kind.CORDON, Kind.DIAGNOSTICS, Kind.UNCORDON)


def candidates(like: Node) -> QuerySet[Node]:
    """Idle, healthy nodes of its GPU model: those with its driver first, and among them its rack's."""
    nodes = Node.objects.with_gpus().filter(TAKES_PODS, cluster=like.cluster_id, model=like.model)
    in_use = Pod.objects.live().filter(node=OuterRef("pk"), wants_gpus=True)
    free = (
        nodes.exclude(pk=like.pk)
        .exclude(Exists(in_use))
        .exclude(pk__in=selectors.open_node_plans().values("node"))
    )
    nearness = [
        Case(When(**{field: getattr(like, field)}, then=0), default=1) for field in ("driver", "rack")
    ]
    return free.exclude(name__in=selectors.policy_of(like.cluster).excluded_nodes).order_by(*nearness, "name")


def request(
    like: Node, *, reason: str, actor: User, nodes: int = 16, at_a_time: int = 2, level: int = 3
) -> Sweep:
    reason = plans.checked_reason(reason, actor)
    if not (1 <= nodes <= MOST_NODES and 1 <= at_a_time <= MOST_AT_A_TIME and 1 <= level <= 4):
        raise Invalid(
            f"A sweep takes 1 to {MOST_NODES} nodes, 1 to {MOST_AT_A_TIME} at a time, at a level from 1 to 4."
        )
    chosen = list(
        islice(filter(_is_idle_now, candidates(like).select_related("cluster")[: 2 * nodes]), nodes)
    )
    if not chosen:
        raise Refused(f"No other node with the GPUs of {like} is idle and healthy.")
    sweep = Sweep.objects.create(like=like, at_a_time=at_a_time, requested_by=actor, reason=reason)
    for node in chosen:
        draft = plans.Draft(
            node, STEPS, reason, "Sweep with diagnostics", Options(level=level), actor, sweep=sweep
        )
        with turn(like.cluster) as held:
            plans.propose(draft, held)
    return sweep


def _is_idle_now(node: Node) -> bool:
    """Stored inventory can be seconds behind. Without an answer, the gates will say why."""
    try:
        return not any(map(pods.gpus_of, Sight(node).tenants))
    except KubernetesError:
        return True


def approve(sweep: Sweep, *, actor: User) -> decisions.Approval:
    """A node that has got work since, or that a gate blocks, is left out whole."""
    whole = decisions.Approval()
    for plan in selectors.awaiting_approval().filter(sweep=sweep).order_by("pk"):
        ids = list(plan.steps.filter(state=State.PROPOSED).values_list("pk", flat=True))
        approval = decisions.approve_steps(plan, ids, actor=actor, essential=ids)
        whole.approved += approval.approved
        whole.refusals += [f"{plan.node}: {refusal}" for refusal in approval.refusals[:1]]
    if not whole.approved:
        raise Refused(whole.refusals[0] if whole.refusals else "Nothing in this sweep awaits approval.")
    return whole


@transaction.atomic
def call_off(sweep: Sweep, *, reason: str, actor: User) -> None:
    """A node that it has taken out finishes its test, and returns."""
    require(actor, Role.RESPONDER, "Calling off a sweep")
    sweep.like.cluster.lock()
    waiting = Action.objects.filter(
        plan__sweep=sweep, kind=Kind.CORDON, state__in=(State.PROPOSED, State.APPROVED)
    )
    decisions.cancel(list(waiting), actor=actor, reason=reason)


def has_room(action: Action) -> bool:
    """A node that fails stays out and keeps its place, so that a faulty batch, or test, halts the sweep."""
    sweep = action.plan.sweep
    if sweep is None or action.kind != Kind.CORDON:
        return True
    begun = Action.objects.filter(plan__sweep=sweep, kind=Kind.CORDON, started_at__isnull=False)
    return selectors.open_holds().filter(node__in=begun.values("node")).count() < sweep.at_a_time
