"""Turning events into alerts and messages. An event only says what to look at."""

from datetime import datetime, timedelta

from apps.activity.isolation import isolated
from apps.activity.models import Event
from apps.incidents import events as incident_events
from apps.incidents.models import Incident, Update
from apps.inventory.models import Cluster
from apps.paging import selectors
from apps.paging.models import Alert, Sort, Topic
from apps.paging.services import answers, matters, outbox, routing
from apps.remediation import events as remediation_events
from apps.remediation.models import Plan, State

CONSUMER = "paging"
BURST = timedelta(minutes=10)

_OPENINGS = (incident_events.OPENED.name, incident_events.REOPENED.name)
_RAISES = {
    remediation_events.PROPOSED.name: Topic.APPROVAL,
    remediation_events.ESCALATED.name: Topic.NODE,
    remediation_events.CORDON_LIFTED.name: Topic.NODE,
    remediation_events.WORKLOAD_DOWN.name: Topic.WORKLOAD,
    remediation_events.OVERRIDDEN.name: Topic.OVERRIDE,
    remediation_events.BREAKER_TRIPPED.name: Topic.BREAKER,
    remediation_events.POLICY_CHANGED.name: Topic.STOP,
}
KINDS = (
    *(incident_events.OPENED, incident_events.DIAGNOSED, incident_events.SEVERITY_CHANGED),
    *(incident_events.ACKNOWLEDGED, incident_events.ASSIGNED, incident_events.MITIGATED),
    *(incident_events.RESOLVED, incident_events.REOPENED, incident_events.JUDGED),
    *(incident_events.MERGED, incident_events.JOINED, incident_events.SEPARATED),
    *(incident_events.BUDGET_MARKED, incident_events.UPDATE_SENT),
    *(remediation_events.PROPOSED, remediation_events.ESCALATED, remediation_events.CORDON_LIFTED),
    *(remediation_events.WORKLOAD_DOWN, remediation_events.WORKLOAD_BACK, remediation_events.OVERRIDDEN),
    *(
        remediation_events.BREAKER_TRIPPED,
        remediation_events.BREAKER_RESET,
        remediation_events.POLICY_CHANGED,
    ),
    *(remediation_events.ENTERED[state] for state in (State.APPROVED, State.REJECTED, State.SUCCEEDED)),
)


def handle(cluster: Cluster, news: list[Event], now: datetime) -> None:
    """The caller holds the cluster's lock."""
    known = Incident.objects.select_related("merged_into__part_of", "part_of", "owner")
    incidents = known.in_bulk({event.incident_id for event in news} - {None})
    for event in news:
        incident = incidents.get(event.incident_id)
        # Left in the queue, one that fails would stop every later page from its cluster.
        with isolated(f"act on event {event.pk}"):
            if topic := _RAISES.get(event.kind):
                _raise(cluster, topic, event, incident and incident.lead, now)
            elif incident:
                _follow(event, incident, now)
    touched = {each.pk for incident in incidents.values() for each in (incident, incident.lead)}
    selectors.open_alerts().filter(incident__in=touched).update(due_at=now)
    if any(not event.incident_id for event in news):
        selectors.open_alerts().filter(cluster=cluster, incident=None).update(due_at=now)


def _follow(event: Event, incident: Incident, now: datetime) -> None:
    own = selectors.open_alerts().filter(topic=Topic.INCIDENT)
    match event.kind:
        case incident_events.RESOLVED.name:
            # Even if it has opened again since: that is a recurrence, and pages afresh.
            for alert in own.filter(incident=incident):
                answers.close(alert, now)
        case incident_events.MERGED.name | incident_events.JOINED.name:
            for alert in own.filter(incident=event.data.get("part") or event.data.get("merged")):
                answers.hand_on(alert, now)
        case incident_events.SEPARATED.name:
            part = Incident.objects.get(pk=event.data["part"])
            if part.is_open:
                _open(part, event, now)
        case incident_events.JUDGED.name:
            for alert in Alert.objects.filter(
                incident=incident, closed_at__isnull=False, paged_at__isnull=False
            ):
                answers.judge(alert)
                alert.save()
        case incident_events.ASSIGNED.name:
            _tell_new_owner(event, incident)
        case incident_events.UPDATE_SENT.name:
            for update in Update.objects.filter(pk=event.data["update"]):
                outbox.put_update(update)
        case kind if kind in _OPENINGS or incident.is_open:
            _open(incident, event, now)


def _open(incident: Incident, event: Event, now: datetime) -> None:
    if incident.lead == incident:
        selectors.open_alerts().get_or_create(
            cluster_id=incident.cluster_id,
            topic=Topic.INCIDENT,
            subject=f"incident:{incident.pk}",
            defaults={"incident": incident, "title": str(incident), "raised_at": event.at, "due_at": now},
        )


def _raise(cluster: Cluster, topic: Topic, event: Event, incident: Incident | None, now: datetime) -> None:
    member, subject = None, f"incident:{incident.pk}" if incident else ""
    if topic == Topic.NODE:
        member, subject = event.node_id, subject or f"node:{event.node_id}"
    elif topic in (Topic.APPROVAL, Topic.OVERRIDE):
        plan = Plan.objects.get(pk=event.data["plan"])
        member = event.data.get("action", plan.pk)
        if plan.sweep_id:
            incident, subject = None, f"sweep:{plan.sweep_id}"
        elif plan.requested_by_id or not incident:
            subject = f"plan:{plan.pk}"
    alert, _ = selectors.open_alerts().get_or_create(
        cluster=cluster,
        topic=topic,
        subject=subject,
        defaults={"incident": incident, "raised_at": event.at},
    )
    if topic in (Topic.NODE, Topic.BREAKER, Topic.APPROVAL) and _is_stale(alert, event):
        alert = answers.succeed(alert, now, "Superseded")
    if topic == Topic.NODE and not alert.paged_at:
        alert.raised_at = event.at
    alert.members = sorted({*alert.members, member} - {None})
    alert.news, alert.due_at = event.summary, now
    alert.save(update_fields=["members", "news", "raised_at", "due_at"])


def _is_stale(alert: Alert, event: Event) -> bool:
    """Whether the event is news to those who were told. A burst of them shares one message."""
    if alert.acknowledged_at:
        return event.at > alert.acknowledged_at
    return bool(not alert.paged_at and alert.decided_at and event.at > alert.decided_at + BURST)


def _tell_new_owner(event: Event, incident: Incident) -> None:
    owner = incident.owner
    if not (incident.is_open and owner and event.data["owner"] == owner.pk != event.actor_id):
        return
    title = matters.shorten(f"Handed over to {owner}: {incident}", 200)
    body = matters.lines(by=str(event.actor), severity=incident.severity, note=event.data.get("note", ""))
    if routes := routing.for_handover(owner.pk, incident.cluster_id):
        outbox.put(Sort.HANDOVER, routes, title, body, incident.get_absolute_url(), incident=incident)
    else:
        why = f"{owner} has no route, and no shared route takes tickets."
        outbox.put_unrouted(Sort.HANDOVER, title, body, why, incident=incident)
