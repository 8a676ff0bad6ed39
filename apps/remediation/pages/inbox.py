"""What waits for a decision, what needs a person, and what is under way."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.utils import timezone

from apps.accounts.models import User
from apps.activity.models import Event
from apps.incidents.models import Incident, Status
from apps.inventory.models import Cluster
from apps.remediation import events, selectors
from apps.remediation.models import Breaker, Outcome, Plan, State, Sweep
from apps.remediation.pages import losses, progress
from apps.remediation.services import decisions, recovery

PAGE_SIZE, MOST_OF_A_SORT, MOST_RECENT = 25, 20, 10


@dataclass(frozen=True)
class Request:
    progress: progress.Progress
    losses: losses.Losses
    why_not: str


def count() -> int:
    """A sweep is one decision, however many nodes it has."""
    found = selectors.awaiting_approval().aggregate(
        plans=Count("pk", filter=Q(sweep=None)), sweeps=Count("sweep", distinct=True)
    )
    return found["plans"] + found["sweeps"]


def context(user: User, page_number: str | None) -> dict[str, Any]:
    awaiting, unfinished = selectors.awaiting_approval(), selectors.open_plans()
    # What this person asked for comes last, since they cannot approve it.
    theirs = Count("pk", filter=Q(requested_by=user))
    singles = awaiting.filter(sweep=None).alias(theirs=theirs).order_by("theirs", "pk")
    page = Paginator(singles.values_list("pk", flat=True), PAGE_SIZE).get_page(page_number)
    running = unfinished.filter(cluster__allow_actions=True).exclude(pk__in=awaiting)
    return {
        "page": page,
        "requests": [
            Request(
                each,
                losses.of(each.proposed, with_checkpoints=False),
                decisions.why_not_approver(each.plan, user),
            )
            for each in progress.of(singles.filter(pk__in=list(page)))
        ],
        "sweeps": (
            Sweep.objects.filter(pk__in=awaiting.values("sweep"))
            .select_related("like__cluster", "requested_by")
            .annotate(nodes=Count("plans"))
            .order_by("pk")[:MOST_OF_A_SORT]
        ),
        "unknown": selectors.actions().filter(state=State.UNKNOWN)[:MOST_OF_A_SORT],
        "overrides": selectors.unreviewed_overrides()[:MOST_OF_A_SORT],
        "breakers": Breaker.objects.exclude(tripped_at=None).select_related("cluster"),
        "jobs_down": _jobs_down(user),
        "overdue": selectors.standings().filter(due_at__lte=timezone.now()).count(),
        "running": progress.of(running.order_by("pk")[:MOST_OF_A_SORT]),
        "running_count": running.count(),
        "recent": progress.of(Plan.objects.exclude(pk__in=unfinished).order_by("-pk")[:MOST_RECENT]),
        "any_allows_actions": Cluster.objects.filter(allow_actions=True).exists(),
    }


def _jobs_down(user: User) -> list[tuple[Incident, recovery.JobState]]:
    """Those of this person's teams. A job that no team owns is every responder's."""
    teams = set(user.teams.values_list("name", flat=True)) | ({""} if user.is_responder else set())
    still_open = Incident.objects.filter(status=Status.OPEN)
    told = Event.objects.filter(kind=events.WORKLOAD_DOWN.name, incident_id__in=still_open.values("pk"))
    theirs = [
        pk
        for pk, named in told.values_list("incident_id", "data__teams")
        if pk and teams & set(named or [""])
    ]
    return [
        (incident, job)
        for incident in still_open.filter(pk__in=theirs).select_related("cluster")[:MOST_OF_A_SORT]
        for job in recovery.jobs_of_incident(incident, timezone.now())
        if job.outcome == Outcome.PENDING and job.team in teams
    ]
