"""The one place where a node's health changes."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import User
from apps.accounts.selectors import owners
from apps.core.errors import Invalid, Refused
from apps.inventory import events
from apps.inventory.models import Health, HealthPeriod, Node

NEXT_STATES: dict[str, set[Health]] = {
    Health.HEALTHY: {Health.SUSPECT},
    Health.SUSPECT: {Health.HEALTHY},
}
ON_CALL = "On-call"


def begin(nodes: Iterable[Node]) -> None:
    HealthPeriod.objects.bulk_create(
        HealthPeriod(node=node, state=node.health, reason="First seen.", started_at=node.first_seen_at)
        for node in nodes
    )


@transaction.atomic
def transition(
    node: Node,
    to: Health,
    *,
    reason: str,
    actor: User | None,
    completion: str = "",
    incident_id: int | None = None,
) -> None:
    """A node that leaves `healthy` belongs to the team that owns its pool, else to whoever is on call."""
    before = node.health
    if to not in NEXT_STATES.get(before, ()):
        raise Refused(f"{node} cannot go from {before} to {to}.")
    if to != Health.HEALTHY and not completion:
        raise Invalid("Say what would end this state.")
    # Filtering on the old state lets only one racing caller win.
    if not Node.objects.filter(pk=node.pk, health=before).update(health=to):
        raise Refused(f"The health of {node} has just changed. Reload it.")
    node.health = to

    now = timezone.now()
    team = None if to == Health.HEALTHY else owners().of_pool(node.cluster.name, node.pool)
    owner_name = "" if to == Health.HEALTHY else team.name if team else ON_CALL
    node.health_periods.filter(ended_at=None).update(ended_at=now)
    HealthPeriod.objects.create(
        node=node,
        state=to,
        reason=reason,
        actor=actor,
        owner=team,
        owner_name=owner_name,
        completion=completion,
        incident_id=incident_id,
        started_at=now,
    )
    events.HEALTH_CHANGED.record(
        f"{node} went from {before} to {to}: {reason}",
        actor=actor,
        cluster_id=node.cluster_id,
        node_id=node.pk,
        incident_id=incident_id,
        before=before,
        after=to,
        owner=owner_name,
        completion=completion,
    )
