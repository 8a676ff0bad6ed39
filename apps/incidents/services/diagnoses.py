"""Storing a diagnosis, and acting on what it says."""

import hashlib

import msgspec
from django.db.models import Q

from apps.incidents import events
from apps.incidents.models import Incident
from apps.incidents.services import lifecycle
from apps.inventory.models import Cluster, Device, Health, Node
from apps.inventory.services import health
from gpufleet.diagnosis import history
from gpufleet.diagnosis.groups import Group, Scope
from gpufleet.domain.diagnosis import Diagnosis
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Kind


def is_stored(incident: Incident, group: Group, diagnosis: Diagnosis) -> bool:
    current = incident.diagnosis
    return (
        current is not None
        and current.basis == _basis(group, diagnosis, _harmed(group))
        and current.body == msgspec.to_builtins(diagnosis)
    )


def store(incident: Incident, group: Group, diagnosis: Diagnosis) -> bool:
    """Returns whether anything changed."""
    body, current, pod_uids = msgspec.to_builtins(diagnosis), incident.diagnosis, _harmed(group)
    basis = _basis(group, diagnosis, pod_uids)
    if current and current.basis == basis:
        if current.body == body:
            return False
        current.body = body
        current.save(update_fields=["body"])
    else:
        version = current.version + 1 if current else 1
        incident.diagnosis = incident.diagnoses.create(version=version, basis=basis, body=body)
        nodes = {int(signal.node.key) for signal in group.anchors if signal.node}
        if nodes or diagnosis.blames_node or not incident.opened_by_id:
            incident.nodes.set(nodes)
        incident.devices.set(Device.objects.filter(uuid__in=diagnosis.devices))
        named = Q(incidents=incident) if incident.opened_by_id else Q(pk=None)
        incident.pods.set(
            incident.cluster.pods.filter(Q(uid__in=pod_uids) | named | _held_up(group)).only("pk")
        )
        if current is None or _conclusion(current.body) != _conclusion(body):
            summary = f"Diagnosed ({diagnosis.confidence}): {diagnosis.title}"
            events.record(events.DIAGNOSED, incident, summary, version=version, cause=diagnosis.cause)
    incident.title = incident.title if incident.opened_by_id else diagnosis.title
    incident.domain, incident.cause = diagnosis.domain, diagnosis.cause
    incident.signature = f" {' '.join(sorted(history.signature(group.signals)))} "
    incident.blames_node = diagnosis.blames_node
    burns = (signal.details["pages"] for signal in group.anchors if signal.kind == JobKind.BUDGET_BURNING)
    incident.budget_burning = incident.budget_burning or any(burns)
    dated = [signal.at for signal in group.signals if signal.age_known and signal.role.is_trouble]
    by_word = [incident.began_at] if incident.opened_by_id else []
    incident.began_at = min(by_word + dated or [signal.at for signal in group.signals])
    incident.save(
        update_fields=[
            "diagnosis",
            "title",
            "domain",
            "cause",
            "blames_node",
            "budget_burning",
            "signature",
            "began_at",
        ]
    )
    return True


def suspect_nodes(incident: Incident, group: Group, diagnosis: Diagnosis) -> None:
    """Suspicion falls on the faulted node, and follows a suspect card to any node that it turns up in."""
    if group.scope is not Scope.FAULT or not diagnosis.blames_node:
        return
    for cleared in incident.clearances.all():
        own = (signal for signal in group.anchors if signal.node and signal.node.key == str(cleared.node_id))
        if any(signal.last_at > cleared.at for signal in own):
            cleared.delete()
    faulted = Node.objects.filter(pk__in={int(signal.node.key) for signal in group.anchors if signal.node})
    cards = Q(uuid__in=diagnosis.devices)
    if not diagnosis.devices:
        # A machine that registers again is a new node, known only by its cards.
        cards = Q(slots__node__in=faulted.exclude(removed_at=None).exclude(clearances__incident=incident))
    hosts = Device.objects.filter(cards, installed=True).values("node")
    nodes = list(
        (faulted | Node.objects.filter(pk__in=hosts))
        .filter(removed_at=None)
        .exclude(health=Health.SUSPECT, incidents=incident)
        .exclude(clearances__incident=incident)
        .select_related("cluster")
        .defer("labels")
    )
    incident.nodes.add(*nodes)
    health.transition(
        [node for node in nodes if node.health == Health.HEALTHY],
        Health.SUSPECT,
        reason=diagnosis.title,
        actor=None,
        completion="It is repaired and validated, or a responder dismisses the suspicion.",
        incident_id=incident.pk,
    )


def release_nodes(cluster: Cluster) -> None:
    """Later evidence can move the blame off a node, and then no incident is left for a person to resolve."""
    suspect = cluster.nodes.filter(health=Health.SUSPECT, removed_at=None)
    unblamed = list(suspect.exclude(incidents__in=lifecycle.open_faults()))
    health.transition(
        unblamed, Health.HEALTHY, reason="The diagnosis no longer blames this node.", actor=None
    )


def _harmed(group: Group) -> list[str]:
    """A bystander's pod, named on a follow-up Xid, was not harmed unless it failed."""
    harmed = (*group.anchors, *(signal for signal in group.others if signal.kind == Kind.POD_FAILED))
    return sorted({signal.pod.uid for signal in harmed if signal.pod})


def _held_up(group: Group) -> Q:
    """One rank's hang or slowness is that of every pod in its job."""
    pods = Q(pk=None)
    for signal in group.signals:
        if signal.pod and signal.kind in (JobKind.NO_PROGRESS, JobKind.STRAGGLER, JobKind.SLOW_TRANSFERS):
            lived = Q(created_at__lte=signal.at) & (Q(ended_at=None) | Q(ended_at__gt=signal.at))
            pods |= Q(lived, job_key=signal.pod.job_key)
    return pods


def _conclusion(body: dict[str, object]) -> list[object]:
    return [body[field] for field in ("cause", "confidence", "isolate", "devices")]


def _basis(group: Group, diagnosis: Diagnosis, pod_uids: list[str]) -> str:
    """More of the same, such as another turn of a crash loop, is no new basis."""
    evidence = sorted({(s.kind, s.code or 0, s.source, s.node.key if s.node else "") for s in group.signals})
    hypotheses = [(found.cause, found.confidence, found.missing) for found in diagnosis.hypotheses]
    basis = [evidence, hypotheses, diagnosis.isolate, diagnosis.severity, diagnosis.devices, pod_uids]
    return hashlib.sha256(msgspec.json.encode(basis)).hexdigest()
