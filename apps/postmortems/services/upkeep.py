"""Following the event log: an event only says which incident to look at, and its state then decides."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.activity.events import AlreadyConsumed, consume
from apps.activity.isolation import isolated
from apps.incidents.models import Incident, Status
from apps.incidents.selectors import LEADS
from apps.inventory.models import Cluster
from apps.postmortems import events, selectors
from apps.postmortems.models import UNFINISHED, Account, Review, State
from apps.postmortems.services import accounts, calling, workflow
from apps.remediation import events as plan_events
from apps.remediation.models import Plan

CONSUMER = "reviews"
# Small bites, since diagnosis waits for the cluster's lock meanwhile.
EVENTS_AT_ONCE, INCIDENTS_AT_ONCE = 8, 100


def keep_up(cluster_id: int) -> int:
    """Returns how many events it handled."""
    with suppress(AlreadyConsumed), transaction.atomic():
        Cluster.objects.get(pk=cluster_id).lock()
        with consume(CONSUMER, cluster_id=cluster_id, limit=EVENTS_AT_ONCE) as news:
            ids = (pk for e in news for pk in (e.incident_id, e.data.get("merged"), e.data.get("part")))
            named = {pk for pk in ids if pk}
            incidents = Incident.objects.filter(pk__in=named)
            merged = incidents.exclude(LEADS).select_related("merged_into__part_of", "part_of")
            leads = {incident.lead.pk for incident in merged}
            _each(_fold_in, [incident.pk for incident in merged])
            # Most events are of open incidents with no review, and those need nothing yet.
            at_stake = Q(status=Status.RESOLVED) | Q(review__isnull=False) | Q(account__isnull=False)
            concerned = Incident.objects.filter(LEADS, at_stake, pk__in=named | leads)
            _each(follow, concerned.order_by("closed_at").values_list("pk", flat=True))
            overridden = {e.data["plan"] for e in news if e.kind == plan_events.OVERRIDDEN.name}
            reviewed = Q(pk__in={e.data.get("plan") for e in news} - {None}, review__state__in=UNFINISHED)
            plans = Plan.objects.filter(reviewed | Q(pk__in=overridden, incident=None))
            _each(_follow_plan, plans.values_list("pk", flat=True))
            return len(news)
    return 0


def catch_up() -> None:
    """Accounts for incidents that have none, such as those from before an upgrade."""
    lacking = Incident.objects.filter(LEADS, status=Status.RESOLVED, account=None)
    for incident in lacking.select_related("cluster").order_by("-closed_at")[:INCIDENTS_AT_ONCE]:
        with transaction.atomic():
            incident.cluster.lock()
            _each(follow, lacking.filter(pk=incident.pk).values_list("pk", flat=True))


def follow(incident_id: int) -> None:
    """The caller holds the cluster's lock."""
    incident = accounts.fetch(incident_id)
    review, is_new = getattr(incident, "review", None), not hasattr(incident, "account")
    found = accounts.settle(incident)
    if review and review.is_unfinished:
        if incident.is_open and review.state == State.IN_REVIEW:
            workflow.move(review, State.DRAFT, events.SENT_BACK, "Sent back", "The incident was reopened.")
        accounts.refresh(review, found)
    elif not review and incident.closed_at and (account := getattr(incident, "account", None)):
        rules = selectors.rules()
        # An old incident that is only now accounted for would call for a review that is long overdue.
        is_history = is_new and incident.closed_at < timezone.now() - timedelta(days=rules.due_days)
        if not is_history and (why := list(calling.reasons(account, found, rules))):
            calling.for_incident(found, why)


def _fold_in(incident_id: int) -> None:
    """Its lead's account counts it from now on, and takes its review if it has none."""
    incident = accounts.fetch(incident_id)
    Account.objects.filter(incident=incident).delete()
    review, lead = getattr(incident, "review", None), incident.lead
    if not review or not review.is_unfinished:
        return
    merged = f"Incident #{incident.pk} was merged into #{lead.pk}"
    if Review.objects.filter(incident=lead).exists():
        # Withdrawing is a manager's decision, so a person's merge must not do it for them.
        if incident.merged_into_id:
            why = f"{merged}, which has a review."
            workflow.move(review, State.WITHDRAWN, events.WITHDRAWN, "Withdrawn", why)
    else:
        review.incident = lead
        review.save(update_fields=["incident"])
        events.record(events.MOVED, review, f"{merged}, and its review went with it")


def _follow_plan(plan_id: int) -> None:
    review = Review.objects.filter(plan=plan_id).first()
    if review is None:
        calling.for_override(Plan.objects.get(pk=plan_id))
    elif review.is_unfinished:
        accounts.refresh(review)


def _each(do: Callable[[int], None], pks: Iterable[int]) -> None:
    for pk in list(pks):
        # If it fails, `catch_up` tries its account again.
        with isolated(f"{do.__name__.strip('_').replace('_', ' ')} {pk}, for reviews"):
            do(pk)
