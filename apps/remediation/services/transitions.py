"""The one place where an action's state changes, with what that means for the rest of its plan.

Callers are in a transaction, and hold the cluster's lock.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.accounts.models import User
from apps.core.errors import Refused
from apps.inventory.models import Cluster
from apps.remediation import events, selectors
from apps.remediation.models import Action, Attempt, Outcome, State
from apps.remediation.models.actions import OPEN
from apps.remediation.services import standing
from gpufleet.domain.actions import REPAIRS, Kind

_CALLED_OFF = {State.CANCELLED, State.LAPSED}
NEXT_STATES: dict[str, set[State]] = {
    State.PROPOSED: {State.APPROVED, State.REJECTED, State.EXPIRED, *_CALLED_OFF},
    # Evidence collection that a gate blocks fails without starting, so that the repair can go on.
    # An override approves again what a gate has since blocked.
    State.APPROVED: {State.APPROVED, State.RUNNING, State.FAILED, State.EXPIRED, *_CALLED_OFF},
    State.RUNNING: {State.SUCCEEDED, State.FAILED, State.UNKNOWN, *_CALLED_OFF},
    State.UNKNOWN: {State.SUCCEEDED, State.FAILED},
}
CHANGED = "This action has just changed. Reload it."
_GOES_TO_A_PERSON = (State.FAILED, State.UNKNOWN)


def approval_term() -> timedelta:
    return timedelta(minutes=settings.APPROVAL_MINUTES)


def move(action: Action, to: State, detail: str = "", *, actor: User | None = None, **fields: Any) -> None:
    before, now = action.state, timezone.now()
    if to not in NEXT_STATES.get(before, ()):
        raise Refused(f"This action is {before}, and cannot become {to}.")
    if to in OPEN:
        fields = {"due_at": now, **fields}
    else:
        fields = {"finished_at": action.finished_at or now, "ended_by": actor, "due_at": now, **fields}
    # Filtering on the old state lets only one racing caller win.
    if not Action.objects.filter(pk=action.pk, state=before).update(state=to, detail=detail, **fields):
        raise Refused(CHANGED)
    for name, value in {"state": to, "detail": detail, **fields}.items():
        setattr(action, name, value)
    summary = f"{action.about.name} on {action.plan.subject}: {to}" + (f". {detail}" if detail else "")
    events.record(
        events.ENTERED[to], action.plan, summary, actor=actor, action=action.pk, action_kind=action.kind
    )
    if before in OPEN and to not in OPEN:
        _ended(action, was_running=before == State.RUNNING)
    elif to == State.RUNNING:
        standing.follow(action)


def withdraw(
    actions: QuerySet[Action], to: State, detail: str, *, actor: User | None = None, **fields: Any
) -> None:
    """End those that are still open. The last go first, so that each gets this reason and no other."""
    for pk in list(actions.filter(state__in=OPEN).order_by("-position", "-pk").values_list("pk", flat=True)):
        if (action := selectors.actions().get(pk=pk)).is_open:
            move(action, to, detail, actor=actor, **fields)


def expire(action: Action) -> None:
    if action.state == State.PROPOSED:
        move(action, State.EXPIRED, "Nobody approved it in time.")
    else:
        move(action, State.EXPIRED, f"Its approval ran out before it could start. {action.detail}".strip())


def wake(cluster: Cluster) -> None:
    """Something that may have blocked its approved actions has changed."""
    Action.objects.filter(plan__cluster=cluster, state=State.APPROVED).exclude(detail="").update(
        due_at=timezone.now()
    )


def is_ready(action: Action, steps: Sequence[Action]) -> bool:
    return all(_is_passed(step) for step in steps if step.position < action.position)


def _is_passed(step: Action) -> bool:
    if successor := step.superseded_by:
        return successor.plan_id == step.plan_id or _is_passed(successor)
    return step.state == State.SUCCEEDED or (step.kind == Kind.COLLECT_EVIDENCE and not step.is_open)


def _ended(action: Action, *, was_running: bool) -> None:
    now = timezone.now()
    if action.kind in REPAIRS and Attempt.objects.filter(action=action).update(at=now):
        Action.objects.filter(pk=action.pk).update(node_outcome=Outcome.PENDING)
        # Whatever it was out for, a repair that went wrong may have broken it.
        if action.state != State.SUCCEEDED:
            selectors.open_holds().filter(node=action.node).update(for_fault=True)
    if was_running:
        standing.follow(action, escalate=action.state in _GOES_TO_A_PERSON and not _is_passed(action))
    if not (action.superseded_by or _is_passed(action)):
        for stopped in (action, *action.superseded.exclude(plan=action.plan)):
            later = stopped.plan.steps.filter(position__gt=stopped.position)
            withdraw(later, State.CANCELLED, f"The plan stopped at {action}, which is {action.state}.")
    related = Q(plan=action.plan) | Q(plan__in=action.superseded.values("plan"))
    if action.plan.sweep_id:
        related |= Q(plan__sweep=action.plan.sweep_id)
    waiting = Action.objects.filter(state=State.APPROVED)
    if was_running and action.deadline_at:
        # Time spent behind a running step does not count against an approval. An outage of ours does.
        fresh = min(now, action.deadline_at) + approval_term()
        waiting.filter(related, expires_at__lt=fresh).update(expires_at=fresh)
    waiting.filter(related | Q(node=action.node)).update(due_at=now)
