"""What an approver needs in order to decide, and what anyone needs in order to follow a plan."""

from itertools import pairwise
from typing import Any

import msgspec
from django.utils import timezone

from apps.accounts.models import User
from apps.incidents import ledger
from apps.incidents.models import Incident, Status
from apps.inventory.models import Node
from apps.remediation import selectors
from apps.remediation.models import Authority, Outcome, Plan, State, Validation
from apps.remediation.pages import budget, care, gates, losses, offers, outcomes
from apps.remediation.pages.progress import Progress
from apps.remediation.services import decisions, recovery, targets
from apps.slos import selectors as slos
from gpufleet.domain.actions import ISOLATING, Kind
from gpufleet.domain.diagnosis import Diagnosis
from gpufleet.domain.signals import Kind as SignalKind
from gpufleet.domain.signals import Origin

EVIDENCE_LINES, MOST_ATTEMPTS = 3, 5


def context(plan: Plan, user: User) -> dict[str, Any]:
    progress = Progress(plan, list(selectors.actions_in_full().filter(plan=plan)))
    steps, incident = progress.steps, plan.home
    renewed = {step.pk for step in progress.proposed}
    lapsed = [action for action in progress.actions if action.superseded_by_id in renewed]
    disruptive = [step for step in steps if step.is_open or step.begun_at]
    return {
        "plan": plan,
        "node": plan.node,
        "incident": incident,
        "progress": progress,
        "lapsed": lapsed,
        "evidence": _evidence(incident) if incident else [],
        "losses": losses.of(progress.proposed or disruptive, lapsed),
        "irreversible": [step for step in progress.open if not step.about.destroys.startswith("Nothing")],
        "reboot_ends_drain": any(
            (step.kind, after.kind) == (Kind.DRAIN, Kind.REBOOT) for step, after in pairwise(progress.open)
        ),
        "gates": gates.of(progress.open),
        "gated_at": min((step.gated_at for step in progress.open), default=None),
        "outcomes": outcomes.of(progress) if progress.has_begun else [],
        "validations": Validation.objects.filter(action__plan=plan).prefetch_related("baselines"),
        "proof": _proof(progress),
        "unknown": [step for step in steps if step.state == State.UNKNOWN],
        "overrides": [action for action in progress.actions if action.authority == Authority.OVERRIDE],
        "replacement": next(
            (s for s in steps if s.kind == Kind.REPLACE and (s.is_open or s.started_at)), None
        ),
        "files": [file for step in steps for file in step.artifacts.all()],
        "why_not_approver": decisions.why_not_approver(plan, user),
        "reboot": _way_out(progress),
        "service": _service(progress) if plan.replica and progress.proposed else None,
        **(_stakes(progress, incident) if progress.proposed else {}),
        **({} if progress.open else _afterwards(progress)),
    }


def _evidence(incident: Incident) -> list[ledger.Entry]:
    assert incident.diagnosis, "An incident is stored together with its first diagnosis."
    leading = msgspec.convert(incident.diagnosis.body, Diagnosis).hypotheses[0]
    entries = ledger.entries(incident, leading)
    # What the machine says of itself tells an approver more than how a pod ended.
    ranked = sorted(
        entries,
        key=lambda entry: (
            entry.stance is not ledger.Stance.SUPPORTS,
            entry.first.source == Origin.POD_LOG or entry.first.kind == SignalKind.POD_FAILED,
        ),
    )
    return ranked[:EVIDENCE_LINES]


def _service(progress: Progress) -> dict[str, Any]:
    return {
        "slos": slos.of_replica(progress.plan.cluster, progress.plan.replica),
        "capacity": gates.named(progress.proposed, "spare_replicas"),
    }


def _proof(progress: Progress) -> list[Validation]:
    """What a return rests on, if the plan has no test of its own: the last one, and a failure before it."""
    kinds = {step.kind for step in progress.steps}
    hold = selectors.hold_on(progress.plan.node) if progress.proposed and kinds == {Kind.UNCORDON} else None
    if hold is None:
        return []
    tests = progress.plan.node.validations.filter(started_at__gte=hold.opened_at).order_by("-pk")
    return list(dict.fromkeys([*tests[:1], *tests.filter(status="fail")[:1]]))


def _stakes(progress: Progress, incident: Incident | None) -> dict[str, Any]:
    node, first = progress.plan.node, progress.proposed[0]
    hold, allowance = selectors.hold_on(node), budget.of(progress.plan.cluster)
    is_out = Node.objects.filter(budget.spends_it(), pk=node.pk).exists()
    takes_one = not is_out and any(step.kind in ISOLATING for step in progress.open)
    is_open = incident and incident.status == Status.OPEN
    jobs = recovery.jobs_of_incident(incident, timezone.now()) if incident and is_open else []
    return {
        "expires_at": min(step.expires_at for step in progress.proposed),
        "is_out": is_out,
        "out_since": hold and hold.opened_at,
        "at_risk_since": incident.began_at if incident and is_open and not is_out else None,
        "jobs_down": [job for job in jobs if job.outcome == Outcome.PENDING],
        "waiting_pod": first.kind == Kind.MAKE_ROOM and targets.stored_pod(node.cluster, first.asked.pod),
        "attempts": node.attempts.select_related("by", "action").order_by("-at")[:MOST_ATTEMPTS],
        "budget": allowance,
        "left_after": max(0, allowance.left - takes_one),
        "takes_one": takes_one,
    }


def _way_out(progress: Progress) -> offers.Offer | None:
    """A reboot of its own, for a step that may wait on the machine for ever."""
    step = progress.current
    if step is None or step.state != State.RUNNING or step.kind not in offers.ENDED_BY_A_REBOOT:
        return None
    if any(each.kind == Kind.REBOOT for each in progress.open):
        return None
    return offers.action(progress.plan.node, Kind.REBOOT)


def _afterwards(progress: Progress) -> dict[str, Any]:
    plan = progress.plan
    if plan.is_fleet_wide:
        return {}
    newer = selectors.open_node_plans().filter(node=plan.node).order_by("-pk").first()
    advice = None if newer else care.next_step(plan.node, progress)
    again = offers.again(progress) if progress.has_stopped and not (newer or advice) else None
    return {"newer": newer, "next": advice, "again": again}
