"""gpufleet's record of the nodes in its quarantine. Callers hold the cluster's lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from apps.incidents.services import lifecycle
from apps.inventory.models import Cluster, Health, Node
from apps.inventory.services import health
from apps.remediation import events, selectors
from apps.remediation.models import Action, Authority, Hold, State
from apps.remediation.services import recovery, standing, transitions
from gpufleet.domain.actions import FIELD_MANAGER, FLEET_WIDE, QUARANTINE_TAINT, Kind
from gpufleet.safety.gates import Verdict

# How long our own patch may take to come back through the watch.
ECHO = timedelta(seconds=15)


def reserve(node: Node) -> Hold:
    return selectors.hold_on(node) or Hold.objects.create(node=node)


def placed(action: Action) -> None:
    node = Node.objects.get(pk=action.node_id)
    hold = reserve(node)
    hold.for_fault |= lifecycle.faults_of(node).exists()
    hold.placed_at, hold.lifted_at = timezone.now(), None
    hold.save()
    if node.health not in health.OUT_OF_SERVICE:
        standing.rest(node, action.plan.reason, actor=action.approved_by)


def abandon(node: Node) -> None:
    """The cordon was never set."""
    selectors.open_holds().filter(node=node, placed_at=None).update(released_at=timezone.now())


def release(action: Action) -> None:
    """The node is back in service. A fault that no validation has answered leaves it suspect."""
    node = Node.objects.get(pk=action.node_id)
    selectors.open_holds().filter(node=node).update(released_at=timezone.now())
    is_proven = all(result.verdict is not Verdict.BLOCK for result in action.verdicts)
    tested = selectors.last_verdict(node)
    cleared = lifecycle.clear_node(node, tested.started_at) if is_proven and tested else []
    fault = lifecycle.faults_of(node).first()
    how = "by an emergency override" if action.authority == Authority.OVERRIDE else "to service"
    if node.health in {*health.OUT_OF_SERVICE, Health.RETIRED}:
        if node.health != Health.QUARANTINED:
            standing.rest(node, "Its return is approved.")
        health.transition(
            node,
            Health.SUSPECT if fault else Health.HEALTHY,
            reason=(
                f"Returned {how}: {action.plan.reason}" if fault or not cleared else "Validated and returned."
            ),
            actor=action.approved_by,
            completion="It passes a validation, or a responder dismisses the suspicion.",
            incident_id=next((incident.pk for incident in (fault, *cleared) if incident), None),
        )
    # A replacement whose card has arrived is about to see that it passed.
    others = (
        node.actions.exclude(pk=action.pk).exclude(progress__has_key="arrival").exclude(kind__in=FLEET_WIDE)
    )
    transitions.withdraw(others, State.CANCELLED, f"The node was returned to service by action #{action.pk}.")
    recovery.expect(action.plan, cleared)
    transitions.wake(node.cluster)


def notice(cluster: Cluster, now: datetime) -> None:
    """Faults that came during a hold, and cordons that someone else has lifted."""
    holds = selectors.open_holds().filter(
        node__cluster=cluster, node__removed_at=None, placed_at__isnull=False
    )
    for hold in holds.select_related("node"):
        node = hold.node
        if not hold.for_fault and lifecycle.faults_of(node).exists():
            hold.for_fault = True
            hold.save(update_fields=["for_fault"])
        is_seen = hold.placed_at and cluster.read_at and cluster.read_at > hold.placed_at + ECHO
        if is_seen and not node.cordoned and not hold.lifted_at and not _is_returning(node):
            _lifted(hold, now)


def _is_returning(node: Node) -> bool:
    return node.actions.filter(kind=Kind.UNCORDON, state=State.RUNNING).exists()


def _lifted(hold: Hold, now: datetime) -> None:
    node = hold.node
    # If its first owner cordons it again, that is a new cordon, which nobody has adopted.
    hold.lifted_at, hold.cordon = now, FIELD_MANAGER
    hold.save(update_fields=["lifted_at", "cordon"])
    is_tainted = any(taint.get("key") == QUARANTINE_TAINT for taint in node.taints)
    left = "gpufleet's taint still keeps most pods off." if is_tainted else "It is taking pods again."
    said = f"Someone else lifted the cordon on {node}. {left}"
    events.CORDON_LIFTED.record(
        said, cluster_id=node.cluster_id, node_id=node.pk, incident_id=health.current(node).incident_id
    )
    standing.escalate(node, said)
