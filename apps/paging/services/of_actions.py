"""Alerts that come from remediation. Each function gives None once its matter is over."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from apps.inventory.models import Node
from apps.inventory.services.health import AT_REST
from apps.paging.models import Alert, Topic
from apps.paging.services import matters, of_incidents
from apps.paging.services.matters import Matter
from apps.remediation import selectors as remediation
from apps.remediation.models import Action, Breaker, State
from gpufleet.analysis import paging as rules
from gpufleet.analysis.paging import Rule
from gpufleet.analysis.severity import worst
from gpufleet.domain.diagnosis import Severity
from gpufleet.domain.words import listed

# An action that failed on a node in service leaves no state behind to read, so it is news for this long.
FRESH = timedelta(minutes=10)


def approval(alert: Alert, now: datetime) -> Matter | None:
    plans = remediation.awaiting_approval().filter(pk__in=alert.members)
    waiting = list(plans.select_related("node", "requested_by", "sweep").order_by("pk"))
    if not waiting:
        return None
    first, steps = waiting[0], Action.objects.filter(plan__in=alert.members).defer("preview", "gates")
    idle_since, page = _idle_since(steps), _page_of(alert)
    # Whoever has just acknowledged the incident gets the whole time to decide.
    starts = (idle_since or now, alert.raised_at, page.acknowledged_at if page else None)
    is_named = bool(alert.incident) and not any(plan.requested_by for plan in waiting)
    rule = rules.for_approval(
        now - max(filter(None, starts)),
        timedelta(minutes=settings.APPROVAL_ESCALATION_MINUTES),
        announced=is_named or idle_since is None,
        ringing=bool(page and page.is_ringing and page.escalates_at),
    )
    if rule == Rule.UNANSWERED and is_named and alert.incident and of_incidents.is_old_news(alert.incident):
        rule = Rule.OLD_NEWS
    body = matters.lines(
        decision=f"Approve or reject: {listed(map(str, waiting))}.",
        asked_by=str(first.requested_by or "gpufleet"),
        reason=first.reason,
    )
    target = first.sweep or (first if len(waiting) == 1 else None)
    return _matter(
        alert,
        rule,
        f"Approval needed: {first}",
        body,
        target.get_absolute_url() if target else reverse("remediation:inbox"),
        Node.objects.filter(plans__in=plans),
        moved_on=bool(alert.paged_at and (idle_since is None or idle_since > alert.paged_at)),
        after_level=1 if page else 0,
    )


def node(alert: Alert, now: datetime) -> Matter | None:
    named = Node.objects.filter(pk__in=alert.members)
    troubled = named.filter(removed_at=None).exclude(health__in=AT_REST)
    unknown = Action.objects.filter(node__in=named, state=State.UNKNOWN).exists()
    taken_up = Action.objects.filter(approved_at__gt=alert.raised_at, approved_by__isnull=False)
    left = troubled.exclude(pk__in=taken_up.filter(state=State.RUNNING).values("node"))
    is_news = now - alert.raised_at < FRESH and not (alert.decided_at or troubled.exists())
    if not (left.exists() or unknown or is_news):
        return None
    page = _page_of(alert)
    rule = rules.for_node(
        exposed=left.filter(cordoned=False).exists(),
        outcome_unknown=unknown,
        work_down=bool(alert.incident and of_incidents.is_work_down(alert.incident, now)),
        covered=bool(page and (page.acknowledged_at or page.closed_at or now) >= alert.raised_at),
    )
    names = listed(named.order_by("name").values_list("name", flat=True))
    body = matters.lines(what_happened=alert.news, decision="Look at the node, and choose its next step.")
    return _matter(alert, rule, f"A person must see to {names}", body, alert.get_absolute_url(), named)


def workload(alert: Alert, now: datetime) -> Matter | None:
    incident = alert.incident
    if not (incident and incident.is_open and of_incidents.is_work_down(incident, now)):
        return None
    body = matters.lines(what_happened=alert.news, decision="Start the job again, or delete it.")
    title = f"Work stopped by incident #{incident.pk} is still down"
    return _matter(alert, Rule.JOB_DOWN, title, body, incident.get_absolute_url(), incident.nodes.all())


def breaker(alert: Alert, now: datetime) -> Matter | None:
    if not Breaker.objects.filter(cluster=alert.cluster, tripped_at__isnull=False).exists():
        return None
    body = matters.lines(what_happened=alert.news, decision="Check that the faults are real, then reset it.")
    return _matter(
        alert, Rule.BREAKER, f"A breaker tripped in {alert.cluster}", body, alert.get_absolute_url()
    )


def override(alert: Alert, now: datetime) -> Matter | None:
    found = remediation.unreviewed_overrides().filter(pk__in=alert.members).first()
    if found is None:
        return None
    body = matters.lines(what_happened=alert.news, by=str(found.approved_by), decision="Review it.")
    title, nodes = f"Emergency override on {found.node}", Node.objects.filter(pk=found.node_id)
    return _matter(alert, Rule.OVERRIDE, title, body, found.get_absolute_url(), nodes)


def stop(alert: Alert, now: datetime) -> Matter | None:
    if not (why := remediation.policy_of(alert.cluster).stopped):
        return None
    body = matters.lines(reason=why, decision="Release the stop switch when it is safe.")
    path = reverse("remediation:policy", args=[alert.cluster.name])
    return _matter(alert, Rule.STOPPED, f"Actions in {alert.cluster} are stopped", body, path)


def _matter(
    alert: Alert,
    rule: Rule,
    title: str,
    body: str,
    path: str,
    nodes: QuerySet[Node] | None = None,
    **more: Any,
) -> Matter:
    incident, places = alert.incident, [] if nodes is None else matters.places(nodes)
    # A page counts as high at least, or a route that takes only those would miss it.
    floor = Severity.HIGH if rule.urgency == rules.Urgency.PAGE else Severity.MEDIUM
    context = matters.lines(cluster=alert.cluster.name, incident=str(incident or ""))
    return Matter(
        rule,
        title,
        f"{body}\n{context}",
        path,
        worst(floor, incident.severity if incident else floor),
        incident.cause if incident else "",
        places,
        matters.job_teams(incident),
        matters.pool_teams(alert.cluster, places),
        **more,
    )


def _page_of(alert: Alert) -> Alert | None:
    """The page of its incident's latest opening."""
    if alert.incident is None:
        return None
    last = Alert.objects.filter(incident=alert.incident.lead, topic=Topic.INCIDENT, closed_at=None).first()
    return last if last and last.paged_at else None


def _idle_since(steps: QuerySet[Action]) -> datetime | None:
    """The longest that a plan has stood still for want of an approval."""
    by_plan = defaultdict(list)
    for step in steps:
        by_plan[step.plan_id].append(step)
    idle = (
        max(step.finished_at or step.created_at for step in own)
        for own in by_plan.values()
        if {step.state for step in own if step.is_open} == {State.PROPOSED}
    )
    return min(idle, default=None)
