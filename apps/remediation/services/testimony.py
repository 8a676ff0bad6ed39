"""What a person can say about a node: whose it is, that a suspicion is wrong, or that it was repaired."""

import io
import re
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import Team, User
from apps.core.errors import Invalid, Refused
from apps.incidents.models import FALSE_ALARM
from apps.incidents.services import lifecycle, verdicts
from apps.inventory.models import Device, Health, Node
from apps.inventory.services import health
from apps.learning.models import Fix
from apps.remediation import events, selectors
from apps.remediation.models import Attempt, Plan, State, Validation
from apps.remediation.services import plans, standing, transitions, validations
from apps.remediation.services.turns import turn
from gpufleet.domain.actions import FLEET_WIDE, Check, Kind, Status
from gpufleet.domain.signals import Kind as SignalKind
from gpufleet.hostjobs.diagnostics import OPTIONAL
from gpufleet.parsers.redact import mask
from gpufleet.triage import dossier

MAX_EVIDENCE_CHARACTERS = 1_000_000
# These leave the node as it was.
_NO_REPAIR = (Fix.NOTHING, Fix.RESTART_JOB, Fix.CHANGE_JOB, Fix.CHANGE_CLUSTER)
_CARD_NAMES = re.compile(r"\bGPU-[0-9a-f-]{36}\b|\b[0-9]{13}\b")
_SERIALS = re.compile(r'"serial_num"\s*:\s*"(\w+)"')


def hand_over(
    node: Node, *, actor: User, user: str = "", team: str = "", note: str = "", due_at: datetime | None = None
) -> None:
    """By name. With neither a user nor a team, the actor takes it."""
    if user and team:
        raise Invalid("Name a person or a team, not both.")
    to = (
        Team.objects.filter(name=team).first()
        if team
        else User.objects.filter(username=user or actor.username).first()
    )
    if to is None:
        raise Invalid(f"There is no team named {team!r}." if team else f"There is no user named {user!r}.")
    health.hand_over(node, to, actor=actor, note=lifecycle.clean_note(note), due_at=due_at)


@transaction.atomic
def dismiss(node: Node, *, reason: str, actor: User, cause: str = FALSE_ALARM) -> None:
    """`cause` is what was really wrong, if anything. It becomes the verdict that precision counts."""
    reason = plans.checked_reason(reason, actor)
    node.cluster.lock()
    node.refresh_from_db()
    if node.health != Health.SUSPECT or selectors.hold_on(node):
        way = " One that was taken out must pass a validation." if node.health != Health.HEALTHY else ""
        raise Refused(f"Only a suspicion can be dismissed, and {node} is {node.health}.{way}")
    if standing_faults := selectors.faults_since(node, timezone.now()):
        raise Refused(f"It cannot be dismissed while this still holds: {standing_faults[0]}")
    cleared = lifecycle.clear_node(node, timezone.now())
    for incident in cleared:
        # Another of its nodes may be at fault all the same.
        if not lifecycle.blamed_nodes(incident).exists():
            verdicts.give(incident, cause, actor=actor, note=reason, node_at_fault=False)
    _vindicate(node, f"Dismissed: {reason}", actor, cleared[0].pk if cleared else None)


def record_repair(
    node: Node, fix: str, *, note: str, actor: User, diagnostics: str = "", load_test: str = ""
) -> Validation | None:
    """With the output of `dcgmi diag` and an account of a test under load, it counts as a validation too."""
    note, load_test = plans.checked_reason(note, actor), lifecycle.clean_note(load_test)
    if fix not in Fix.values:
        raise Invalid(f"Choose what was done: {', '.join(Fix.values)}.")
    if bool(diagnostics.strip()) != bool(load_test):
        raise Invalid("A validation needs both the output of dcgmi diag and what you ran under load.")
    tests = (
        [_diagnostics(diagnostics, node), Check("load_test", Status.PASS, f"By {actor}'s word: {load_test}")]
        if load_test
        else []
    )
    with transaction.atomic():
        node.cluster.lock()
        node.refresh_from_db()
        if node.health in health.AT_REST:
            raise Refused(f"{node} is {node.health}, so there is no repair to record.")
        if fix not in _NO_REPAIR:
            _attempted(node, Fix(fix), note, actor)
        elif not tests or ((last := selectors.last_verdict(node)) and last.status == Status.FAIL):
            raise Refused(
                "That is no repair of the node. It cannot answer a failed validation, or stand without one."
            )
        if not tests:
            return None
        validation = _validated(node, tests, actor, mask(diagnostics).replace("\0", ""))
    if selectors.hold_on(node) and node.cluster.allow_actions:
        _request_return(node, note, actor)
    return validation


def _diagnostics(text: str, node: Node) -> Check:
    if len(text) > MAX_EVIDENCE_CHARACTERS:
        raise Invalid(f"The output of dcgmi diag can have at most {MAX_EVIDENCE_CHARACTERS:,} characters.")
    signals = dossier.read([("dcgmi diag", io.BytesIO(text.encode(errors="replace")))]).signals
    if trouble := next((signal for signal in signals if signal.role.is_trouble), None):
        raise Invalid(f"That output shows a failure, on line {trouble.line}: {trouble.text[:200]}")
    passes = [signal for signal in signals if signal.kind == SignalKind.DIAGNOSTIC_PASSED]
    if not passes:
        raise Invalid(
            "That is not the output of a dcgmi diag that passed. Paste its whole table, or its JSON."
        )
    skipped = {name for signal in passes for name in signal.details.get("skipped", "").split(", ") if name}
    if needed := sorted(name for name in skipped if name.lower().replace("_", " ") not in OPTIONAL):
        raise Invalid(f"Skipped is not passed, and that run skipped {', '.join(needed)}.")
    whose = "names this node's GPUs" if _is_about(node, text) else "does not say which node it is from"
    return Check("diagnostics", Status.PASS, f"The output that was given shows a pass, and {whose}.")


def _is_about(node: Node, text: str) -> bool:
    """False where it cannot be told. Another node's output is refused."""
    names = list(dict.fromkeys(_CARD_NAMES.findall(text)))[:200]
    named = Device.objects.filter(Q(uuid__in=names) | Q(serial__in=names)).select_related("node")
    if other := named.exclude(node=node).first():
        raise Invalid(f"That output is from another node: it names {other.label} of {other.node}.")
    own, listed = (
        set(node.devices.exclude(serial="").values_list("serial", flat=True)),
        set(_SERIALS.findall(text)),
    )
    if len(listed) >= node.gpus_capacity and own and own.isdisjoint(listed):
        raise Invalid(f"That output is from another node: none of its serial numbers is known on {node}.")
    return named.exists()


def _attempted(node: Node, fix: Fix, note: str, actor: User) -> None:
    Attempt.objects.create(node=node, fix=fix, by=actor, note=note)
    events.REPAIR_RECORDED.record(
        f"{fix.label}, on {node}: {note}",
        actor=actor,
        cluster_id=node.cluster_id,
        node_id=node.pk,
        incident_id=health.current(node).incident_id,
    )
    if node.health == Health.QUARANTINED:
        standing.rest(node, f"{fix.label}: {note}", actor=actor)


def _validated(node: Node, tests: list[Check], actor: User, evidence: str) -> Validation:
    checks = [
        validations.advertised(node, node.ready, node.capacity, node.allocatable),
        *tests,
        validations.no_new_faults(node, timezone.now()),
    ]
    if validations.status_of(checks) is not Status.PASS:
        raise Refused(
            f"Nothing was recorded, since gpufleet sees otherwise. {validations.summary_of(checks)}"
        )
    validation = validations.record(node, checks, boot_id=node.boot_id, by=actor, evidence=evidence)
    if node.health == Health.SUSPECT and not selectors.hold_on(node):
        cleared = lifecycle.clear_node(node, timezone.now())
        _vindicate(
            node, "Repaired and validated outside gpufleet.", actor, cleared[0].pk if cleared else None
        )
    return validation


def _vindicate(node: Node, reason: str, actor: User, incident_id: int | None) -> None:
    transitions.withdraw(
        node.actions.filter(plan__requested_by=None).exclude(kind__in=FLEET_WIDE),
        State.CANCELLED,
        reason,
        actor=actor,
    )
    health.transition(node, Health.HEALTHY, reason=reason, actor=actor, incident_id=incident_id)


def _request_return(node: Node, note: str, actor: User) -> Plan:
    """As the recorder's own request, so that a second person weighs their evidence."""
    reason = f"Repaired and validated outside gpufleet: {note}"
    with turn(node.cluster) as held:
        return plans.propose(
            plans.Draft(node, [Kind.UNCORDON], reason, Kind.UNCORDON.about.name, requester=actor), held
        )
