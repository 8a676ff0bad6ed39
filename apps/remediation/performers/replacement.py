"""Waiting for a different card or node to appear, and to pass validation."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from apps.incidents.services import lifecycle
from apps.inventory.models import Device, Node, Slot
from apps.learning.models import Fix
from apps.remediation import selectors
from apps.remediation.models import Action, Attempt, Plan, State
from apps.remediation.models.actions import ACCEPTANCE
from apps.remediation.performers import delegation
from apps.remediation.performers.run import Progress, Run, succeeded, waiting
from apps.remediation.services import plans, retirement, transitions
from apps.remediation.services.turns import turn
from gpufleet.domain.actions import Status
from gpufleet.domain.words import listed
from gpufleet.safety.recipes import Recipe


def watch(run: Run) -> Progress:
    action = run.action
    if delegation.applies(run) and (sent := delegation.send(run)).state in ("failed", "unknown"):
        return sent
    host, what, appeared_at = _arrival(action)
    if host is None or appeared_at is None:
        ticket = (
            f"Ticket {action.asked.ticket}." if action.asked.ticket else "No vendor ticket is recorded yet."
        )
        return waiting(f"Waiting for {listed(action.asked.gpus) or 'the node'} to be replaced. {ticket}")
    if run.memory.get("arrival") != what:
        _note_arrival(run, host, what, appeared_at)
    tested = selectors.last_verdict(host)
    if not (tested and tested.status == Status.PASS and tested.started_at >= appeared_at):
        _propose_acceptance(run, host, what)
        return waiting(f"{what} has appeared, and has yet to pass validation.")

    def retire_the_old() -> None:
        if host != action.node:
            retirement.retire(action.node, reason=f"Replaced by {host}.", actor=None)
            lifecycle.clear_node(action.node, timezone.now())

    return succeeded(f"{what} has appeared and passed validation.", retire_the_old)


def _arrival(action: Action) -> tuple[Node | None, str, datetime | None]:
    node, hold = action.node, action.node.holds.order_by("pk").last()
    namesake = node.cluster.nodes.filter(name=node.name, removed_at=None).exclude(pk=node.pk).first()
    old = Device.objects.filter(installed=True, uuid__in=action.asked.gpus)
    # A machine that merely registers again still has the same card.
    if (other := action.replacement or namesake) and not old.filter(node=other).exists():
        return other, f"The node {other} ({other.uid})", action.started_at
    since = hold.opened_at if hold else action.created_at
    # A card that was in this node before is not a different one, whichever slot it is in now.
    earlier = Slot.objects.filter(node=node, started_at__lt=since).values("device")
    new = list(
        node.slots.filter(ended_at=None, started_at__gte=since).exclude(device__in=earlier).order_by("pk")
    )
    if old.filter(node=node).exists() or not new:
        return None, "", None
    return node, f"The card {listed(slot.device.uuid for slot in new)}", max(slot.started_at for slot in new)


def _note_arrival(run: Run, host: Node, what: str, appeared_at: datetime) -> None:
    action = run.action
    with run.transaction():
        outdated = Action.objects.filter(plan__in=_acceptances(action), state=State.PROPOSED)
        transitions.withdraw(outdated, State.LAPSED, f"{what} is now the replacement.")
        if host == action.node:
            repair = {"fix": Fix.REPLACE_GPU, "note": what, "at": appeared_at}
            Attempt.objects.update_or_create(action=action, node=host, defaults=repair)
        run.remember(arrival=what)


def _propose_acceptance(run: Run, host: Node, what: str) -> None:
    """Its approval is asked for now: one given weeks ago, for other hardware, would mean nothing."""
    action, reason = run.action, f"{what} has appeared, for {run.action}."
    last = _acceptances(action).filter(node=host, reason=reason).order_by("pk").last()
    if selectors.open_plans().filter(node=host, recipe=ACCEPTANCE).exists() or (
        last and not plans.ran_out(last)
    ):
        return
    # Whoever named another node has asked for it to be drained, so a second person must approve.
    requester = action.replacement_by if host == action.replacement else None
    kinds = plans.still_needed(host, Recipe.RETURN)
    with turn(host.cluster) as held:
        plans.propose(
            plans.Draft(host, kinds, reason, Recipe.RETURN.label, plans.THOROUGH, requester, ACCEPTANCE), held
        )


def _acceptances(action: Action) -> QuerySet[Plan]:
    return action.node.cluster.plans.filter(recipe=ACCEPTANCE, reason__endswith=f"for {action}.")
