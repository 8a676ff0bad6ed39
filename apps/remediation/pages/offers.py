"""What can sensibly be asked for on a node as it stands. The gates still have the last word."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from apps.accounts.models import Role, User
from apps.inventory.models import Cluster, Health, Node
from apps.inventory.services.health import AT_REST
from apps.remediation import selectors
from apps.remediation.models import Hold
from apps.remediation.pages.progress import Progress
from apps.remediation.services import plans
from gpufleet.domain.actions import FIELD_MANAGER, FLEET_WIDE, FOR_A_POD, ON_HOST, Kind, Options
from gpufleet.safety import commands
from gpufleet.safety.recipes import Recipe

ENDED_BY_A_REBOOT = (ON_HOST | {Kind.DRAIN, Kind.PLUGIN_RESTART}) - {Kind.REBOOT}
# These are offered where their subject is: a pending pod, a service's pod or a rollout.
ASKED_ELSEWHERE = (Kind.MAKE_ROOM, Kind.EVICT_REPLICA, *FLEET_WIDE)
_FORMS = {
    "sweep": "Test similar nodes",
    "dismiss": "Dismiss the suspicion",
    "repair": "Record an outside repair",
    "retire": "Retire",
    "hand_over": "Hand over",
}


@dataclass(frozen=True)
class Offer:
    label: str
    url: str
    about: str = ""


@dataclass(frozen=True)
class Command:
    kind: Kind
    text: str
    is_done: bool

    @property
    def caution(self) -> str:
        if self.kind is Kind.UNCORDON:
            return "Only once every test has passed."
        lost = self.kind.about.destroys
        return "" if lost.startswith("Nothing") else f"Destroys {lost[0].lower()}{lost[1:]}"


def plan(node: Node, recipe: Recipe, about: str = "") -> Offer:
    return Offer(recipe.label, reverse("remediation:request_plan", args=[node.pk, recipe.value]), about)


def action(node: Node, kind: Kind) -> Offer:
    url = reverse("remediation:request_action", args=[node.pk, kind.value])
    return Offer(kind.about.name, url, kind.about.does)


def for_pod(cluster: Cluster, kind: Kind, pod: str, about: str = "") -> Offer:
    url = reverse("remediation:request_for_pod", args=[cluster.name, kind.value])
    return Offer(kind.about.name, f"{url}?{urlencode({'pod': pod})}", about)


def form(node: Node, name: str) -> Offer:
    return Offer(_FORMS[name], reverse(f"remediation:{name}_node", args=[node.pk]))


def again(progress: Progress) -> Offer | None:
    node, last = progress.plan.node, progress.steps[-1]
    if node.removed_at or progress.plan.sweep_id or progress.plan.is_fleet_wide:
        return None
    if last.kind in FOR_A_POD:
        return for_pod(node.cluster, Kind(last.kind), last.asked.pod)
    if progress.plan.recipe in set(Recipe):
        return plan(node, Recipe(progress.plan.recipe))
    return action(node, Kind(last.kind))


def usual_plans(node: Node) -> list[Offer]:
    if node.health == Health.RETIRED:
        return []
    needed = {recipe: plans.still_needed(node, recipe) for recipe in Recipe}
    return [
        plan(node, recipe, " → ".join(kind.about.name for kind in kinds))
        for recipe, kinds in needed.items()
        if kinds
    ]


def single_actions(node: Node) -> list[Offer]:
    if node.health == Health.RETIRED:
        return [action(node, Kind.CORDON)]
    hold = selectors.hold_on(node)
    fits = {
        Kind.CORDON: not hold or bool(hold.lifted_at),
        Kind.ADOPT_CORDON: (
            node.cordoned and not (hold and (node.cordoned_by == FIELD_MANAGER or _has_adopted(hold)))
        ),
        **dict.fromkeys((*ON_HOST, Kind.UNCORDON, Kind.REPLACE), hold is not None),
        Kind.RESTART_WORKLOAD: node.pods.live().filter(wants_gpus=True).exists(),
        **dict.fromkeys(ASKED_ELSEWHERE, False),
    }
    return [action(node, kind) for kind in Kind if fits.get(kind, True)]


def _has_adopted(hold: Hold) -> bool:
    return hold.cordon != FIELD_MANAGER and hold.cordon.startswith(hold.node.cordoned_by)


def forms(node: Node, user: User) -> list[Offer]:
    """What a person can say of the node, or ask of its like."""
    in_doubt, is_present = node.health not in AT_REST, not node.removed_at
    fits = {
        "repair": in_doubt and is_present,
        "dismiss": node.health == Health.SUSPECT and is_present,
        "sweep": node.cluster.allow_actions,
        "retire": in_doubt and (node.cordoned or not is_present) and user.acts_as(Role.APPROVER),
    }
    return [form(node, name) for name, is_fit in fits.items() if is_fit]


def by_hand(node: Node, kinds: Sequence[Kind], options: Options) -> list[Command]:
    return [
        Command(kind, commands.equivalent(kind, node.name, options), kind is Kind.CORDON and node.cordoned)
        for kind in kinds
    ]
