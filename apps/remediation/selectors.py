"""Reads that several services, pages and gates share."""

from datetime import datetime, timedelta

from django.db.models import Prefetch, Q, QuerySet

from apps.evidence.models import Signal
from apps.incidents.models import Incident
from apps.incidents.services.lifecycle import faults_of
from apps.inventory.models import Cluster, Health, HealthPeriod, Node
from apps.inventory.services.health import AT_REST
from apps.remediation.models import (
    Action,
    Artifact,
    Attempt,
    Authority,
    Hold,
    Plan,
    Policy,
    State,
    Validation,
)
from apps.remediation.models.actions import FLEET, OPEN
from gpufleet.domain.actions import FLEET_WIDE, Status
from gpufleet.domain.signals import Kind, Origin, Role
from gpufleet.safety.gates.fleet import ATTEMPT_DAYS


def actions() -> QuerySet[Action]:
    return Action.objects.select_related(
        "node__cluster", "plan__cluster", "plan__node", "plan__incident", "plan__requested_by", "approved_by"
    )


def actions_in_full() -> QuerySet[Action]:
    files = Prefetch("artifacts", Artifact.objects.defer("compressed"))
    return actions().select_related("ended_by", "reviewed_by").prefetch_related(files)


def standings() -> QuerySet[HealthPeriod]:
    """Every node that someone must see to. One that awaits its replacement may have left the cluster."""
    periods = HealthPeriod.objects.filter(ended_at=None).exclude(state__in=AT_REST)
    awaited = Q(node__removed_at=None) | Q(state=Health.AWAITING_REPLACEMENT)
    return periods.filter(awaited).select_related("node__cluster")


def steps(plan: Plan) -> list[Action]:
    """In order, without those that lapsed and were proposed afresh."""
    every = getattr(plan, "every_step", None) or actions().filter(plan=plan)
    return list({step.position: step for step in every}.values())


def open_plans() -> QuerySet[Plan]:
    return Plan.objects.filter(pk__in=Action.objects.filter(state__in=OPEN).values("plan"))


def open_node_plans() -> QuerySet[Plan]:
    """A plan for the whole cluster names a node too, but is not about it."""
    return open_plans().exclude(recipe=FLEET)


def open_fleet_plans(cluster: Cluster) -> QuerySet[Plan]:
    return open_plans().filter(cluster=cluster, recipe=FLEET)


def upgrades_held_since(cluster: Cluster) -> datetime | None:
    done = Action.objects.filter(plan__cluster=cluster, kind__in=FLEET_WIDE, state=State.SUCCEEDED)
    last = done.order_by("finished_at", "pk").last()
    return last.finished_at if last and last.kind == "hold_upgrades" else None


def awaiting_approval() -> QuerySet[Plan]:
    """A read-only cluster asks for no approvals."""
    proposed = Action.objects.filter(state=State.PROPOSED).values("plan")
    return Plan.objects.filter(pk__in=proposed, cluster__allow_actions=True)


def unreviewed_overrides() -> QuerySet[Action]:
    return actions().filter(authority=Authority.OVERRIDE, reviewed_by=None)


def policy_of(cluster: Cluster) -> Policy:
    return Policy.objects.filter(cluster=cluster).first() or Policy(cluster=cluster)


def open_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(released_at=None)


def hold_on(node: Node) -> Hold | None:
    return open_holds().filter(node=node).first()


def last_attempt(node: Node) -> Attempt | None:
    return node.attempts.order_by("at", "pk").last()


def last_repair(node: Node) -> Attempt | None:
    """Without those that failed or were called off."""
    took_place = (
        Q(action=None) | Q(action__kind="replace") | Q(action__state__in=(State.SUCCEEDED, State.UNKNOWN))
    )
    return node.attempts.filter(took_place).order_by("at", "pk").last()


def isolating_faults(node: Node) -> QuerySet[Incident]:
    """Those that call for its isolation, unless a responder has found it sound."""
    return faults_of(node).filter(diagnosis__body__isolate=True).exclude(verdict__node_at_fault=False)


def recent_attempts(node: Node, now: datetime) -> QuerySet[Attempt]:
    """gpufleet's own resets, driver restarts and reboots."""
    since = now - timedelta(days=ATTEMPT_DAYS)
    return node.attempts.filter(action__isnull=False, at__gte=since).exclude(action__kind="replace")


def last_verdict(node: Node) -> Validation | None:
    return node.validations.exclude(status=Status.SKIP).order_by("pk").last()


def faults_since(node: Node, since: datetime) -> list[str]:
    """What blames the node and still holds, or happened in this boot after `since`."""
    evidence = Signal.objects.filter(
        node=node, role=Role.FAILURE, settled=False, exhibit__incident__blames_node=True
    )
    happened = Q(subject="") | Q(kind=Kind.UNCORRECTABLE_COUNTED)
    is_new = happened & Q(last_seen_at__gt=since, boot_id__in=("", node.boot_id))
    found = evidence.filter(Q(ongoing=True) | is_new).exclude(source=Origin.POD_LOG)
    found = found.exclude(kind__in=(Kind.TELEMETRY_LOST, Kind.POD_FAILED))
    return list(found.order_by("occurred_at").values_list("text", flat=True)[:3])
