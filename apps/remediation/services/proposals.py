"""gpufleet's own plans: one for each node that a diagnosis says to isolate, from today's state."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.activity.events import consume
from apps.inventory.models import Cluster, Health, Node
from apps.inventory.services import health
from apps.remediation import selectors
from apps.remediation.models import Action, Authority, Plan, Policy, State
from apps.remediation.models.actions import ACCEPTANCE, FLEET, REPLICA
from apps.remediation.services import breakers, decisions, needs, plans, standing, transitions
from apps.remediation.services.needs import Need
from apps.remediation.services.turns import turn
from gpufleet.domain.actions import Kind
from gpufleet.safety.gates.fleet import MOST_ATTEMPTS
from gpufleet.safety.recipes import Recipe

CONSUMER = "proposals"
MOST_AT_ONCE, HELD_AT_ONCE = 25, 10
# Events say which nodes to look at. This catches whatever changes without one.
ALL_EVERY = timedelta(minutes=2)
# A storm takes a moment to show itself, and the breaker must see it before policy cordons anything.
POLICY_DELAY = timedelta(seconds=10)


def keep_up(cluster: Cluster) -> None:
    now = timezone.now()
    if queue := _to_weigh(cluster, now):
        turn_of = _next_up(cluster, queue)
        nodes = list(cluster.nodes.filter(pk__in=turn_of).order_by("pk"))
        wanted = {node.pk: need for node in nodes if (need := needs.of(node, now))}
        for need in wanted.values():
            breakers.condemn(need.incident, need.node, now)
        with transaction.atomic():
            cluster.lock()
            breakers.watch(cluster, now)
            _withdraw_outdated(nodes, wanted)
        due = [need for need in wanted.values() if cluster.allow_actions and _is_due(need)]
        for need in due[:MOST_AT_ONCE]:
            _propose(need, now)
        left = [pk for pk in queue if pk not in turn_of] + [need.node.pk for need in due[MOST_AT_ONCE:]]
        Policy.objects.filter(cluster=cluster).update(to_weigh=left)
    if cluster.allow_actions:
        _preauthorise(cluster, now)


def _next_up(cluster: Cluster, queue: list[int]) -> set[int]:
    """Enough to trip a breaker. The nodes that one holds back already are in no hurry."""
    held = breakers.condemned_by_tripped(cluster)
    urgent = [pk for pk in queue if pk not in held][: breakers.threshold(cluster) + MOST_AT_ONCE]
    return {*urgent, *[pk for pk in queue if pk in held][:HELD_AT_ONCE]}


def _to_weigh(cluster: Cluster, now: datetime) -> list[int]:
    """Stored as the events are taken, so that a crash loses none."""
    with consume(CONSUMER, cluster_id=cluster.pk) as news:
        policy = Policy.objects.get_or_create(cluster=cluster)[0]
        in_play = cluster.nodes.filter(~Q(health__in=health.AT_REST) | Q(pk__in=_untouched().values("node")))
        is_general = any(not (event.node_id or event.incident_id) for event in news)
        if is_general or not policy.weighed_all_at or now - policy.weighed_all_at >= ALL_EVERY:
            policy.weighed_all_at = now
        elif news:
            named = Q(pk__in={event.node_id for event in news})
            in_play = in_play.filter(named | Q(incidents__in={event.incident_id for event in news}))
        else:
            return policy.to_weigh
        policy.to_weigh = list(
            dict.fromkeys([*policy.to_weigh, *in_play.order_by("pk").values_list("pk", flat=True)])
        )
        policy.save(update_fields=["to_weigh", "weighed_all_at"])
        return policy.to_weigh


def _untouched() -> QuerySet[Plan]:
    """gpufleet's open plans of which no person has approved a step."""
    decided = Action.objects.filter(
        plan=OuterRef("pk"), authority__in=(Authority.APPROVER, Authority.OVERRIDE)
    )
    return (
        selectors.open_plans()
        .filter(~Exists(decided), requested_by=None)
        .exclude(recipe__in=(ACCEPTANCE, FLEET))
    )


def _withdraw_outdated(nodes: list[Node], wanted: dict[int, Need]) -> None:
    """A plan that nobody has touched follows the diagnosis. Once one step is approved, the gates decide."""
    for plan in _untouched().filter(node__in=nodes):
        need = wanted.get(plan.node_id)
        if need is None or need.recipe != plan.recipe:
            why = (
                "The diagnosis now calls for another plan."
                if need
                else "No diagnosis calls for this any more."
            )
            transitions.withdraw(plan.steps.filter(state=State.PROPOSED), State.LAPSED, why)


def _is_due(need: Need) -> bool:
    is_wanted = _is_unanswered(need) and not breakers.tripped_for(need.node)
    return is_wanted and bool(plans.still_needed(need.node, need.recipe))


def _is_unanswered(need: Need) -> bool:
    """A plan that was turned down, failed or was carried out is not proposed again for the same fault."""
    node = need.node
    whole = node.plans.exclude(requested_by__isnull=False, recipe="").exclude(recipe__in=(FLEET, REPLICA))
    if selectors.open_plans().filter(pk__in=whole.values("pk")).exists():
        return False
    in_service = node.health_periods.filter(state__in=(Health.HEALTHY, Health.SUSPECT)).order_by("pk")
    since = max(need.incident.opened_at, *in_service.reverse().values_list("started_at", flat=True)[:1])
    last = whole.filter(created_at__gte=since).order_by("pk").last()
    if last is None or (last.recipe in list(Recipe) and need.recipe.reach > Recipe(last.recipe).reach):
        return True
    return plans.ran_out(last)


def _propose(need: Need, now: datetime) -> None:
    node = need.node
    with turn(node.cluster) as held:
        if not _is_due(need):
            return
        kinds = plans.still_needed(node, need.recipe)
        draft = plans.Draft(
            node, kinds, need.incident.title, need.recipe.label, need.options, None, need.recipe
        )
        plans.propose(draft, held)
        if selectors.recent_attempts(node, now).count() >= MOST_ATTEMPTS:
            with held.transaction():
                standing.escalate(
                    node, f"Its fault has outlasted {MOST_ATTEMPTS} repairs, so no more are proposed."
                )


def _preauthorise(cluster: Cluster, now: datetime) -> None:
    causes = selectors.policy_of(cluster).preauthorised_causes
    cordons = selectors.actions().filter(plan__cluster=cluster, plan__requested_by=None, kind=Kind.CORDON)
    is_named = Q(plan__incident__cause__in=causes) | Q(plan__incident__merged_into__cause__in=causes)
    # Those that a gate blocked take turns, a few at a time.
    waiting = cordons.filter(state=State.PROPOSED, gated_at__lte=now - POLICY_DELAY)
    for cordon in waiting.filter(is_named).order_by("gated_at")[:5]:
        need = None if breakers.was_held_back(cordon.node) else needs.of(cordon.node, now)
        if need and need.incident.cause in causes and needs.holds_without_tenants(need, now):
            decisions.grant(cordon.plan, [cordon.pk], Authority.POLICY, None)
        else:
            Action.objects.filter(pk=cordon.pk).update(gated_at=now)
