"""The record that a finished plan leaves. No cluster is there to act on, so its rows are written here."""

from datetime import timedelta
from typing import Any

from apps.accounts.models import User
from apps.activity.models import Event
from apps.incidents.models import Clearance, Incident
from apps.inventory.models import Node
from apps.remediation import events
from apps.remediation.models import Action, Authority, Outcome, Plan, State
from gpufleet.demo.history.past import Past
from gpufleet.domain.actions import Kind
from gpufleet.safety.recipes import Recipe

# The least and most minutes that each takes.
_MINUTES = {
    Kind.CORDON: (0.05, 0.1),
    Kind.COLLECT_EVIDENCE: (1, 3),
    Kind.DRAIN: (1, 14),
    Kind.GPU_RESET: (2, 6),
    Kind.REBOOT: (8, 19),
    Kind.REPLACE: (600, 1100),
    Kind.VALIDATE: (18, 42),
    Kind.UNCORDON: (0.05, 0.1),
}


def carry_out(past: Past, incident: Incident, node: Node, recipe: Recipe, override: str) -> None:
    """It was proposed when the incident opened, and is approved now."""
    clock, proposed_at = past.clock, incident.opened_at + timedelta(seconds=2)
    by, approved_at = past.people["admin" if override else "approver"], clock.at
    plan = Plan.objects.create(
        cluster=past.cluster,
        node=node,
        incident=incident,
        title=recipe.label,
        recipe=recipe,
        reason=incident.title,
        created_at=proposed_at,
        workload_outcome=Outcome.SUCCEEDED,
        workload_detail="The job is running again.",
    )
    steps = []
    for position, kind in enumerate(dict.fromkeys((*recipe.steps, Kind.VALIDATE, Kind.UNCORDON))):
        started_at, forced = clock.at, bool(override) and kind is Kind.DRAIN
        clock.wait(past.random.uniform(*_MINUTES[kind]))
        steps.append(
            Action(
                plan=plan,
                position=position,
                node=node,
                kind=kind,
                state=State.SUCCEEDED,
                options={"gpus": [card.uuid for card in incident.devices.all()]}
                if kind is Kind.REPLACE
                else {},
                preview={"node_uid": node.uid, "boot_id": node.boot_id},
                created_at=proposed_at,
                gated_at=started_at,
                expires_at=clock.at,
                authority=Authority.OVERRIDE if forced else Authority.APPROVER,
                override_reason=override if forced else "",
                reviewed_by=past.people["manager"] if forced else None,
                review_note="The job was already down, so nothing more was lost." if forced else "",
                approved_by=by,
                approved_at=approved_at,
                started_at=started_at,
                begun_at=started_at,
                finished_at=clock.at,
                node_outcome=Outcome.SUCCEEDED if kind is Kind.VALIDATE else Outcome.NOT_APPLICABLE,
            )
        )
    Action.objects.bulk_create(steps)
    _log(plan, steps, by)
    Clearance.objects.create(incident=incident, node=node)


def _log(plan: Plan, steps: list[Action], by: User) -> None:
    about = {"cluster_id": plan.cluster_id, "node_id": plan.node_id, "incident_id": plan.incident_id}
    rows: list[dict[str, Any]] = [
        {
            "kind": events.PROPOSED.name,
            "at": plan.created_at,
            "summary": f"Proposed: {plan}",
            "data": {"plan": plan.pk},
        }
    ]
    for step in steps:
        data = {"plan": plan.pk, "action": step.pk, "action_kind": step.kind}
        entered = {
            State.APPROVED: step.approved_at,
            State.RUNNING: step.started_at,
            State.SUCCEEDED: step.finished_at,
        }
        for state, at in entered.items():
            summary, actor = (
                f"{step.about.name} on {step.node}: {state}",
                by if state == State.APPROVED else None,
            )
            rows.append(
                {
                    "kind": events.ENTERED[state].name,
                    "at": at,
                    "summary": summary,
                    "actor": actor,
                    "data": data,
                }
            )
    Event.objects.bulk_create(
        Event(audited=True, **about, **row) for row in sorted(rows, key=lambda row: row["at"])
    )
