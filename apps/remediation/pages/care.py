"""What is being done about one node, and what a person should do next when nothing is."""

from dataclasses import dataclass, field

from django.utils import timezone

from apps.incidents.services.lifecycle import faults_of
from apps.inventory.models import Health, Node
from apps.remediation import selectors
from apps.remediation.models import Hold, State
from apps.remediation.models.actions import FLEET
from apps.remediation.pages import offers, progress
from apps.remediation.pages.offers import Command, Offer
from apps.remediation.pages.progress import Progress
from apps.remediation.services import breakers, needs, plans
from gpufleet.domain.actions import REPAIRS, Kind, Status
from gpufleet.safety.gates.returning import VALID_FOR
from gpufleet.safety.recipes import Recipe

MOST_OPEN = 3


@dataclass(frozen=True)
class NextStep:
    why: str
    # The likeliest first.
    offers: list[Offer]
    # A read-only cluster's plan.
    commands: list[Command] = field(default_factory=list)


@dataclass(frozen=True)
class Care:
    node: Node
    # The open ones; with none, the last one, if the node is still in doubt.
    plans: list[Progress]
    next: NextStep | None


def of(node: Node) -> Care:
    unfinished = selectors.open_node_plans().filter(node=node).order_by("-pk")
    if node.cluster.allow_actions and (running := progress.of(unfinished[:MOST_OPEN])):
        return Care(node, running, None)
    if node.health == Health.HEALTHY:
        return Care(node, [], None)
    well = node.health_periods.filter(state=Health.HEALTHY).order_by("pk").last()
    # A plan that took a healthy node out is older than that, so its steps' ends are what count.
    since = (well and well.ended_at) or node.first_seen_at
    last = progress.of(
        node.plans.filter(steps__finished_at__gte=since).exclude(recipe=FLEET).order_by("-pk")[:1]
    )
    return Care(node, last, next_step(node, next(iter(last), None)))


def need_of(node: Node) -> needs.Need | None:
    faults = faults_of(node).select_related("diagnosis", "verdict")
    return next(filter(None, (needs.need_of(node, fault, timezone.now()) for fault in faults)), None)


def next_step(node: Node, last: Progress | None) -> NextStep | None:
    if node.removed_at or node.health not in (Health.SUSPECT, Health.QUARANTINED):
        return None
    need = need_of(node)
    if not node.cluster.allow_actions:
        return _by_hand(node, need)
    if hold := selectors.hold_on(node):
        return _in_quarantine(node, hold, need, last)
    dismiss = offers.form(node, "dismiss")
    if need is None:
        why = "No diagnosis calls for a repair, but the node is in doubt. Test it, or say why it is sound."
        return NextStep(why, [offers.plan(node, Recipe.RETURN), dismiss])
    if breakers.tripped_for(node):
        why = "A breaker has tripped, so gpufleet proposes nothing. If this fault is real, request the plan."
    elif last:
        why = "The node is still suspect, and no plan is under way."
    else:
        why = "The diagnosis calls for a plan, which gpufleet proposes within moments."
    return NextStep(why, [offers.plan(node, need.recipe), dismiss])


def _by_hand(node: Node, need: needs.Need | None) -> NextStep:
    words = [offers.form(node, "repair"), *[offers.form(node, "dismiss")] * (node.health == Health.SUSPECT)]
    if need is None:
        return NextStep("gpufleet only reads this cluster. Say here what you find, or what you do.", words)
    why = f"{need.recipe.label}. gpufleet only reads this cluster, so run these yourself, in order."
    return NextStep(why, words, offers.by_hand(node, plans.still_needed(node, need.recipe), need.options))


def _in_quarantine(node: Node, hold: Hold, need: needs.Need | None, last: Progress | None) -> NextStep:
    repair, tested = selectors.last_repair(node), selectors.last_verdict(node)
    is_repaired = repair is not None and repair.at >= hold.opened_at
    if tested and (tested.started_at < hold.opened_at or (repair and repair.at > tested.started_at)):
        tested = None
    record, replace = offers.form(node, "repair"), offers.plan(node, Recipe.REPLACE)
    validate, reboot = offers.plan(node, Recipe.RETURN), offers.plan(node, Recipe.REBOOT)
    stop = last.current if last else None

    if hold.lifted_at:
        why = "Someone else lifted its cordon. Set it again, or prove the node and return it."
        return NextStep(why, [offers.action(node, Kind.CORDON), validate])
    if stop and stop.state == State.UNKNOWN:
        why = "gpufleet could not tell how that ended. Look at the machine, and say what you found."
        return NextStep(why, [Offer("Say how it went", stop.get_absolute_url()), validate])
    if tested and tested.status == Status.FAIL:
        why = "It failed its tests, so it stays isolated and is not tested again until it is repaired."
        return NextStep(why, [replace, record, reboot])
    if tested and tested.boot_id == node.boot_id and timezone.now() - tested.started_at < VALID_FOR:
        return NextStep("It has passed its validation.", [offers.action(node, Kind.UNCORDON)])
    if stop and stop.state == State.FAILED and stop.kind in {Kind.DRAIN, *REPAIRS} - {Kind.REBOOT}:
        return NextStep("That step failed. A reboot gets past most of what can hold it up.", [reboot, record])
    if stop and stop.state == State.FAILED and stop.kind == Kind.REBOOT:
        return NextStep("The reboot failed, so the machine needs hands-on repair.", [record, replace])
    if not hold.for_fault:
        why = "It is not out for a fault, so it can return without a test."
        return NextStep(why, [offers.action(node, Kind.UNCORDON), validate])
    if is_repaired:
        return NextStep("It has had a repair, which only a validation can prove.", [validate, record])
    if need and plans.still_needed(node, need.recipe):
        return NextStep("It is isolated, and not yet repaired.", [offers.plan(node, need.recipe), record])
    why = "It is isolated and waits for a hands-on repair. If it needs none, a validation can show that."
    return NextStep(why, [record, validate, replace])
