"""Whether the work that a fault or an action stopped is running again, and closing the incident if so."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q

from apps.activity.models import Event
from apps.incidents import events as incident_events
from apps.incidents.models import Incident, Status
from apps.incidents.resumption import JobState, job_states
from apps.incidents.services import lifecycle
from apps.inventory.models import Cluster
from apps.remediation import events
from apps.remediation.models import Action, Outcome, Plan, State
from gpufleet.domain.actions import EVICTING, Kind
from gpufleet.domain.words import listed

# How long a controller gets to start a job again before its owner is told.
PATIENCE = timedelta(minutes=2)
FOLLOWED_FOR = timedelta(days=7)


def expect(plan: Plan, incidents: Iterable[Incident] = ()) -> None:
    """Begin to follow the plan's jobs."""
    if not plan.incident_id and (incident := next(iter(incidents), None)):
        plan.incident = incident
    plan.workload_outcome = Outcome.PENDING
    plan.save(update_fields=["incident", "workload_outcome"])


def follow(cluster: Cluster, now: datetime) -> None:
    under_way = Action.objects.filter(state__in=(State.APPROVED, State.RUNNING)).exclude(kind=Kind.REPLACE)
    followed = cluster.plans.filter(workload_outcome=Outcome.PENDING).exclude(pk__in=under_way.values("plan"))
    for plan in followed.select_related("incident", "node"):
        _follow_plan(plan, now)
    cleared = cluster.incidents.filter(status=Status.OPEN, blames_node=True)
    cleared = cleared.filter(clearances__isnull=False).distinct()
    for incident in cleared:
        if not lifecycle.blamed_nodes(incident).exists():
            _follow_incident(incident, now)


def jobs_of_incident(incident: Incident, now: datetime) -> list[JobState]:
    plans = Plan.objects.filter(Q(incident=incident) | Q(incident__merged_into=incident))
    stopped = Q(incidents=incident) | Q(uid__in=_victims(Action.objects.filter(plan__in=plans)))
    return job_states(incident.cluster, stopped, incident.began_at, now)


def _follow_plan(plan: Plan, now: datetime) -> None:
    # An eviction answers only for its own pod, whose successor must be newer than the request.
    fault = None if plan.replica else plan.home
    stopped = Q(uid__in=_victims(plan.steps.all())) | (Q(incidents=fault) if fault else Q(pk=None))
    jobs = job_states(plan.cluster, stopped, fault.began_at if fault else plan.created_at, now)
    outcomes = {Outcome(job.outcome) for job in jobs}
    worst = (Outcome.PENDING, Outcome.UNKNOWN, Outcome.SUCCEEDED)
    outcome = next((each for each in worst if each in outcomes), Outcome.NOT_APPLICABLE)
    if outcome == Outcome.PENDING and plan.created_at < now - FOLLOWED_FOR:
        outcome = Outcome.FAILED
    if (outcome, _told(jobs)) != (plan.workload_outcome, plan.workload_detail):
        plan.workload_outcome, plan.workload_detail = outcome, _told(jobs)
        plan.save(update_fields=["workload_outcome", "workload_detail"])
        if outcome == Outcome.SUCCEEDED:
            events.record(events.WORKLOAD_BACK, plan, plan.workload_detail)


def _follow_incident(incident: Incident, now: datetime) -> None:
    jobs = jobs_of_incident(incident, now)
    down = [job for job in jobs if job.outcome == Outcome.PENDING]
    if not down:
        lifecycle.conclude(incident, f"No node is left in doubt. {_told(jobs)}")
        return
    told = Event.objects.filter(incident_id=incident.pk, kind=events.WORKLOAD_DOWN.name)
    if not told.exists() and not incident.clearances.filter(at__gt=now - PATIENCE).exists():
        teams = sorted({job.team for job in down if job.team})
        summary = f"The node is dealt with, and the incident stays open. {_told(down)}"
        incident_events.record(
            events.WORKLOAD_DOWN, incident, summary, teams=teams, jobs=[job.name for job in down]
        )


def _victims(actions: Iterable[Action]) -> set[str]:
    disruptive = (action for action in actions if action.begun_at and action.kind in {*EVICTING, Kind.REBOOT})
    return {victim.uid for action in disruptive for victim in action.previewed.victims}


def _told(jobs: list[JobState]) -> str:
    words = {
        Outcome.PENDING: "Still down",
        Outcome.UNKNOWN: "Deleted",
        Outcome.SUCCEEDED: "Running again, or finished",
    }
    named = {
        outcome: listed(
            f"{job.name} ({job.team})" if job.team else job.name for job in jobs if job.outcome == outcome
        )
        for outcome in words
    }
    return (
        " ".join(f"{words[outcome]}: {names}." for outcome, names in named.items() if names)
        or "No job was stopped."
    )
