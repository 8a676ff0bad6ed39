"""An incident's page: whether it is due, and what it says."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Max, Q, QuerySet

from apps.evidence.models import Signal
from apps.incidents import selectors as incidents
from apps.incidents.models import Clearance, Incident
from apps.inventory.models import Node
from apps.paging.models import Alert
from apps.paging.services import matters
from apps.paging.services.matters import Matter, Place
from apps.remediation import selectors as remediation
from apps.remediation.models import Action, Authority, Outcome, State
from apps.remediation.services import recovery
from gpufleet.analysis import paging as rules
from gpufleet.diagnosis import catalog
from gpufleet.domain.actions import Kind
from gpufleet.domain.signals import Kind as SignalKind
from gpufleet.domain.signals import Origin, Role
from gpufleet.domain.words import counted, listed


def matter(alert: Alert, now: datetime) -> Matter | None:
    incident = alert.incident
    if incident is None or not incident.is_open or incident.lead != incident:
        return None
    family = incidents.family(incident)
    nodes = Node.objects.filter(incidents__in=family)
    places = matters.places(nodes if nodes.exists() else Node.objects.filter(pods__incidents__in=family))
    actions = Action.objects.filter(plan__incident__in=family)
    waiting = list(remediation.awaiting_approval().filter(incident__in=family).select_related("node"))
    jobs = _jobs(family, now)
    contained_at = _contained_at(family, actions)
    policy = remediation.policy_of(incident.cluster)
    may_cordon = incident.cluster.allow_actions and not policy.stopped
    situation = rules.Situation(
        incident.severity,
        incidents.is_jobs_own(incident),
        now - alert.raised_at,
        acknowledged=bool(incident.acknowledged_at),
        insisted=any(
            each.severity_by_id or each.budget_burning for each in (incident, *incident.parts.all())
        ),
        policy_will_cordon=may_cordon and incident.cause in policy.preauthorised_causes,
        contained_for=now - contained_at if contained_at else None,
        work_down=any(job.outcome == Outcome.PENDING for job in jobs),
        awaiting_approval=bool(waiting),
        is_old_news=is_old_news(incident),
        cannot_wait=bool((cause := catalog.cause(incident.cause)) and cause.cannot_wait),
    )
    body = matters.lines(
        where=_where(incident, places),
        work=_work(incident, jobs),
        suspected_origin=_origin(incident),
        automation=_done(incident, actions),
        decision=f"Approve or reject: {listed(map(str, waiting))}." if waiting else _next_step(incident),
    )
    return Matter(
        rules.for_incident(situation, timedelta(seconds=settings.PAGE_DELAY_SECONDS)),
        f"#{incident.pk} {incident.title}",
        body,
        incident.get_absolute_url(),
        incident.severity,
        incident.cause,
        places,
        matters.job_teams(incident),
        matters.pool_teams(incident.cluster, places),
        (incident.acknowledged_at, incident.acknowledged_by) if incident.acknowledged_at else None,
    )


def bare(alert: Alert, now: datetime) -> Matter | None:
    """From the incident's own row alone, for when the rest cannot be read."""
    incident = alert.incident
    if incident is None or not incident.is_open or incident.lead != incident:
        return None
    situation = rules.Situation(
        incident.severity, False, now - alert.raised_at, bool(incident.acknowledged_at)
    )
    return Matter(
        rules.for_incident(situation, timedelta(seconds=settings.PAGE_DELAY_SECONDS)),
        str(incident),
        matters.UNREADABLE,
        incident.get_absolute_url(),
        incident.severity,
        incident.cause,
        answer=(incident.acknowledged_at, incident.acknowledged_by) if incident.acknowledged_at else None,
    )


def is_old_news(incident: Incident) -> bool:
    """Whether it rests only on kernel lines and other monitors' reports that came late."""
    late = F("received_at") - timedelta(minutes=settings.OLD_NEWS_MINUTES)
    old = Q(source=Origin.KERNEL_LOG, last_seen_at__lt=late) | Q(source=Origin.MONITOR, occurred_at__lt=late)
    # A gauge that already showed the code says nothing of when.
    old = (old | Q(kind=SignalKind.XID_GAUGE)) & Q(file="")
    shown = Signal.objects.filter(exhibit__incident__in=incidents.family(incident)).exclude(role=Role.CONTEXT)
    return not incident.opened_by_id and shown.filter(old).exists() and not shown.exclude(old).exists()


def is_work_down(incident: Incident, now: datetime) -> bool:
    return any(job.outcome == Outcome.PENDING for job in _jobs(incidents.family(incident), now))


def _jobs(family: list[int], now: datetime) -> list[recovery.JobState]:
    members = Incident.objects.filter(pk__in=family, merged_into=None).select_related("cluster")
    return list(dict.fromkeys(job for each in members for job in recovery.jobs_of_incident(each, now)))


def _contained_at(family: list[int], actions: QuerySet[Action]) -> datetime | None:
    """When the last node at fault was cleared, or was cordoned with nobody's help and still is."""
    at_fault = Incident.objects.filter(pk__in=family, blames_node=True, merged_into=None)
    blamed = set(Node.objects.filter(incidents__in=at_fault).values_list("pk", flat=True))
    held = remediation.open_holds().filter(lifted_at=None, placed_at__isnull=False)
    by_policy = actions.filter(kind=Kind.CORDON, authority=Authority.POLICY, state=State.SUCCEEDED)
    cleared = Clearance.objects.filter(incident__in=family)
    since = dict(held.filter(node__in=by_policy.values("node")).values_list("node", "placed_at"))
    since |= dict(cleared.values_list("node").annotate(Max("at")))
    return max(filter(None, map(since.get, blamed)), default=None) if blamed <= since.keys() else None


def _where(incident: Incident, places: list[Place]) -> str:
    racks = listed(sorted({place.rack for place in places if place.rack}))
    parts = (
        listed(place.node for place in places),
        racks and ("in " if "rack" in racks else "in rack ") + racks,
        f"cluster {incident.cluster}",
    )
    return ", ".join(filter(None, parts))


def _work(incident: Incident, jobs: list[recovery.JobState]) -> str:
    def named(outcome: Outcome) -> str:
        return listed(f"{j.name} ({j.team})" if j.team else j.name for j in jobs if j.outcome == outcome)

    down, running = named(Outcome.PENDING), named(Outcome.SUCCEEDED)
    said = [down and f"Not running: {down}.", running and f"Running or finished: {running}."]
    lost = incident.gpus_lost and f"{counted(incident.gpus_lost, 'GPU')} lost or idle at its worst."
    return " ".join(
        filter(None, [*(said if down or running else ["No job is known to be down."]), lost or ""])
    )


def _origin(incident: Incident) -> str:
    body = incident.diagnosis.body if incident.diagnosis else None
    if body is None:
        return "Not diagnosed yet."
    spread = body.get("spread")
    origin = f"{spread['origin']}. " if spread and spread["origin"] else ""
    return f"({body['confidence']}) {origin}{body['summary']}"


def _done(incident: Incident, actions: QuerySet[Action]) -> str:
    begun = actions.filter(state__in=(State.RUNNING, State.SUCCEEDED, State.FAILED, State.UNKNOWN))
    steps = begun.order_by("pk").values_list("kind", "node__name", "state")
    if told := listed((f"{Kind(kind).about.name} on {node} ({state})" for kind, node, state in steps), 4):
        return f"{told}."
    return "Nothing has been changed" + (
        "." if incident.cluster.allow_actions else ": the cluster is read-only."
    )


def _next_step(incident: Incident) -> str:
    body = incident.diagnosis.body if incident.diagnosis else {}
    advice = [*body.get("steps", []), *body.get("checks", [])]
    return advice[0]["text"] if advice else "Take the incident, and find the cause."
