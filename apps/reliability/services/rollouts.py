"""Noticing a version that spreads, judging it, and answering a regression."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, Subquery

from apps.accounts.models import User
from apps.activity.events import Kind as EventKind
from apps.core.errors import Refused
from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.incidents.models import Incident
from apps.inventory.models import Cluster, Node, NodeFact
from apps.reliability import comparing
from apps.reliability.comparing import Comparison
from apps.reliability.models import Rollout
from apps.remediation import selectors as remediation
from apps.remediation.models import Plan
from apps.remediation.services import plans
from gpufleet.analysis.fleet.rollouts import Margins, Verdict
from gpufleet.domain.actions import Kind
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.job_kinds import MATTER
from gpufleet.domain.signals import Origin, Role
from gpufleet.domain.words import counted

NOTICED = EventKind("rollout.noticed")
FOLLOWED_FOR = timedelta(days=30)
FEWEST_NODES, MOST_CITED = 2, 12
# The versions that turn up within this time of a cluster's first were there already.
FIRST_LOOK = timedelta(minutes=30)


def keep_up(cluster: Cluster, now: datetime) -> None:
    notice(cluster, now)
    # From the latest node that got it: a canary may run for weeks before the rest follow.
    of_late = NodeFact.objects.filter(
        node__cluster=cluster,
        name=OuterRef("part"),
        value=OuterRef("version"),
        started_at__gte=now - FOLLOWED_FOR,
    )
    for rollout in cluster.rollouts.filter(Exists(of_late) | Q(began_at__gte=now - FOLLOWED_FOR)):
        if rollout.verdict != Verdict.REGRESS and _is_due(rollout, now):
            judge(rollout, now)
        if rollout.verdict == Verdict.REGRESS:
            _propose_hold(rollout)


def notice(cluster: Cluster, now: datetime) -> None:
    # Going back to an old version is no new rollout.
    known = {
        (part, each)
        for part, *both in cluster.rollouts.values_list("part", "version", "previous")
        for each in both
    }
    for (part, version), (began_at, replaced) in _spreading(cluster, now).items():
        previous = replaced.most_common(1)[0][0]
        if replaced.total() >= FEWEST_NODES and (part, version) not in known:
            with transaction.atomic():
                rollout = cluster.rollouts.create(
                    part=part, version=version, previous=previous, began_at=began_at
                )
                NOTICED.record(f"The {rollout} is replacing {previous}", cluster_id=cluster.pk)
            known.add((part, previous))


def _spreading(cluster: Cluster, now: datetime) -> dict[tuple[str, str], tuple[datetime, Counter[str]]]:
    """By part and version, oldest first: since when, and what it took the place of on how many nodes."""
    facts = NodeFact.objects.filter(node__cluster=cluster, name__in=Rollout.Part.values)
    heir = NodeFact.objects.filter(
        node=OuterRef("node"), name=OuterRef("name"), started_at=OuterRef("ended_at")
    )
    changed = facts.filter(ended_at__gte=now - FOLLOWED_FOR).order_by("ended_at")
    found: dict[tuple[str, str], tuple[datetime, Counter[str]]] = {}
    for part, before, at, after in changed.values_list(
        "name", "value", "ended_at", Subquery(heir.values("value")[:1])
    ):
        if after:
            found.setdefault((part, after), (at, Counter()))[1][before] += 1
    # Where nodes are replaced and not upgraded, a version spreads with no node ever changing.
    seen = defaultdict(list)
    for part, model, *rest in facts.values_list("name", "node__model", "value").annotate(
        Min("started_at"), Count("pk")
    ):
        seen[part, model].append(rest)
    for (part, _), versions in seen.items():
        for version, at, nodes in versions:
            older = [
                (count, value)
                for value, since, count in versions
                if since < at - FIRST_LOOK and _numbers(value) < _numbers(version)
            ]
            if older and at >= now - FOLLOWED_FOR and (part, version) not in found:
                found[part, version] = at, Counter({max(older)[1]: nodes})
    return found


def _numbers(version: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d{1,9}", version)]


def _is_due(rollout: Rollout, now: datetime) -> bool:
    """A young one is judged at every round, and an old one hourly."""
    pause = min((now - rollout.began_at) / 100, timedelta(hours=1))
    return rollout.judged_at is None or now - rollout.judged_at >= pause


def judge(rollout: Rollout, now: datetime) -> None:
    found = comparing.compare(rollout, Margins(), now)
    with transaction.atomic():
        rollout.cluster.lock()
        if Rollout.objects.filter(pk=rollout.pk, verdict=Verdict.REGRESS).exists():
            return
        rollout.verdict, rollout.judged_at = found.verdict, now
        rollout.evidence = msgspec.msgpack.encode(found)
        if found.verdict is Verdict.REGRESS:
            rollout.signal = _raise(rollout, found, now)
        rollout.save()


def summary(rollout: Rollout, found: Comparison) -> str:
    """Of a regression."""
    faults, steps, said = found.faults, found.steps, []
    if steps and steps.verdict is Verdict.REGRESS:
        said.append(
            f"With {rollout}, {'compute' if steps.unit == 'nodes' else 'a step'} takes"
            f" {steps.slowdown.value:.1%} longer than with {rollout.previous} in the same job"
            f" ({steps.new_units:,} {steps.unit} against {steps.old_units:,})."
        )
    if faults.verdict is Verdict.REGRESS:
        said.append(
            f"Nodes with {rollout} had {counted(faults.new_faults, 'fault')} in {faults.new_node_days:,.1f}"
            f" node-days of work, and like nodes with {rollout.previous} had {faults.old_faults:,} in"
            f" {faults.old_node_days:,.1f}."
        )
    return " ".join(said)


def _raise(rollout: Rollout, found: Comparison, now: datetime) -> Signal:
    """Citing the nodes keeps their telemetry for as long as the incident is kept."""
    matter = {MATTER: f"rollout {rollout.pk}"}
    about = {"cluster": rollout.cluster, "source": Origin.FLEET, "occurred_at": now}
    worst = sorted(
        (each for each in found.nodes if each.is_new), key=lambda m: (-m.faults, -(m.slowdown or -1))
    )
    cited = {
        member.node: member for member in worst[:MOST_CITED] if member.faults or (member.slowdown or 0) > 0
    }
    for node in Node.objects.present().filter(cluster=rollout.cluster, name__in=cited):
        member = cited[node.name]
        how = (
            f"has had {counted(member.faults, 'fault')}"
            if member.faults
            else f"takes {member.slowdown:.1%} longer to compute"
        )
        text = f"{node} has {rollout}, and {how}."
        signals.add(
            Signal(
                kind=FleetKind.ON_NEW_VERSION,
                node=node,
                role=Role.CONTEXT,
                text=text,
                details=matter,
                **about,
            )
        )
    details = {
        "rollout_id": rollout.pk,
        "part": rollout.part,
        "version": rollout.version,
        "previous": rollout.previous,
    }
    return signals.add(
        Signal(kind=FleetKind.REGRESSION, text=summary(rollout, found), details=matter | details, **about)
    )


def incident_of(rollout: Rollout) -> Incident | None:
    return Incident.objects.filter(exhibits__signal=rollout.signal_id).first() if rollout.signal_id else None


def _propose_hold(rollout: Rollout) -> None:
    """Once. Only drivers are the GPU Operator's to hold."""
    if rollout.part != Rollout.Part.DRIVER or not rollout.cluster.allow_actions:
        return
    is_answered = rollout.plan and rollout.judged_at and rollout.plan.created_at >= rollout.judged_at
    if is_answered or remediation.upgrades_held_since(rollout.cluster):
        return
    if (incident := incident_of(rollout)) and incident.is_open and rollout.signal:
        with suppress(Refused):
            request(rollout, Kind.HOLD_UPGRADES, rollout.signal.text, actor=None)


def request(rollout: Rollout, kind: Kind, reason: str, *, actor: User | None) -> Plan:
    """A hold on further upgrades, or its release. Either needs an approver."""
    if rollout.part != Rollout.Part.DRIVER:
        raise Refused(f"The GPU Operator upgrades only drivers, so it cannot hold a {rollout.part}.")
    reason = plans.checked_reason(reason, actor) if actor else reason
    if kind is Kind.RELEASE_UPGRADES and rollout.verdict == Verdict.REGRESS:
        left = Node.objects.with_gpus().filter(cluster=rollout.cluster, driver=rollout.version).count()
        reason += (
            f"\nDriver {rollout.version} was found to be worse, and is on {counted(left, 'node')} now. Unless"
            " the GPU Operator has been set to another, this lets it drain every other node and install that"
            " one."
        )
    rollout.plan = plans.propose_for_fleet(
        rollout.cluster, kind, reason, rollout.version, actor=actor, incident=incident_of(rollout)
    )
    rollout.save(update_fields=["plan"])
    return rollout.plan
