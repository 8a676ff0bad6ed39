"""Nodes that will not come back."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.core.errors import Refused
from apps.incidents.services import lifecycle
from apps.inventory.models import Cluster, Health, Node, Removal
from apps.inventory.services import health
from apps.remediation import selectors
from apps.remediation.models import Action, State
from apps.remediation.models.actions import OPEN
from apps.remediation.services import transitions
from apps.remediation.services.plans import checked_reason
from gpufleet.domain.actions import FLEET_WIDE, Kind


@transaction.atomic
def retire(node: Node, *, reason: str, actor: User | None) -> None:
    """Its cordon stays, so it counts against the budget until it leaves the cluster."""
    node.cluster.lock()
    node.refresh_from_db()
    if actor:
        require(actor, Role.APPROVER, "Retiring a node")
        reason = checked_reason(reason, actor)
        if node.health in health.AT_REST or not (node.cordoned or node.removed_at):
            raise Refused(
                f"Only a node that is cordoned, and in doubt, can be retired. {node} is {node.health}."
            )
    transitions.withdraw(
        node.actions.exclude(kind__in=FLEET_WIDE),
        State.CANCELLED,
        f"The node was retired. {reason}",
        actor=actor,
    )
    node.refresh_from_db()
    if node.health not in health.AT_REST:
        health.transition(node, Health.RETIRED, reason=reason, actor=actor)
    # One that merely left may register again, and its open incident then follows its cards.
    if actor:
        lifecycle.clear_node(node, timezone.now())
    if node.removed_at:
        selectors.open_holds().filter(node=node).update(released_at=timezone.now())


def follow_departures(cluster: Cluster) -> None:
    """A node that awaits its replacement is expected to leave, and one that is merely unwatched has not."""
    gone = cluster.nodes.filter(removed_at__isnull=False).exclude(removal=Removal.UNWATCHED)
    open_actions = Action.objects.filter(state__in=OPEN)
    unfinished = Q(pk__in=selectors.open_holds().values("node")) | Q(pk__in=open_actions.values("node"))
    awaited = open_actions.filter(kind=Kind.REPLACE, state=State.RUNNING).values("node")
    for node in gone.filter(unfinished).exclude(pk__in=awaited):
        transitions.withdraw(
            node.actions.exclude(kind__in=FLEET_WIDE),
            State.LAPSED,
            f"The node, {node.uid}, has left the cluster.",
        )
        retire(node, reason="It left the cluster.", actor=None)
