"""What the incident page and its placement panel show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
from django.utils import timezone

from apps.activity.models import Event
from apps.catalog import selectors as catalog
from apps.incidents import (
    advice,
    coverage,
    customers,
    events,
    impact,
    ledger,
    pod_report,
    selectors,
    timeline,
)
from apps.incidents.models import Incident, Status
from apps.incidents.services.lifecycle import blamed_nodes
from apps.inventory import placement
from apps.inventory.models import Cluster, Health
from gpufleet.analysis.placement import NodeFit
from gpufleet.analysis.placement.wording import amount
from gpufleet.domain.diagnosis import Diagnosis

MOST_NODES, MOST_DEVICES, MOST_PODS, MOST_VERSIONS = 4, 8, 8, 10


def context(incident: Incident) -> dict[str, Any]:
    assert incident.diagnosis, "An incident is stored together with its first diagnosis."
    diagnosis = msgspec.convert(incident.diagnosis.body, Diagnosis)
    entries = ledger.entries(incident, diagnosis.hypotheses[0])
    nodes = list(incident.nodes.select_related("cluster").order_by("name")[:MOST_NODES])
    harmed = impact.affected(incident)
    earlier = incident.diagnoses.exclude(pk=incident.diagnosis.pk).order_by("-version")
    return {
        "incident": incident,
        "is_open": incident.status == Status.OPEN,
        "lasted": incident.closed_at and incident.closed_at - incident.opened_at,
        "diagnosis": diagnosis,
        "confidence": advice.CONFIDENCE[diagnosis.confidence],
        "done": advice.done(nodes),
        "runbook": catalog.runbook(diagnosis.cause),
        "nodes": nodes,
        "node_count": incident.nodes.count(),
        "devices": incident.devices.select_related("node").order_by("index")[:MOST_DEVICES],
        "affected": harmed,
        "ledger": sorted(entries, key=lambda entry: not entry.pinned),
        "sources": {entry.first.source for entry in entries if not entry.first.file},
        "rivals": ledger.rivals(diagnosis.hypotheses, entries),
        "exclusions": {each.cause: each for each in incident.exclusions.select_related("by")},
        "parts": incident.parts.order_by("pk"),
        "notes": selectors.notes(incident),
        "files": selectors.files(incident),
        "handover": _handover(incident),
        "customers": customer_rows(incident, harmed),
        "timeline": timeline.timeline(incident, entries),
        "pods": pod_report.affected_pods(incident)[:MOST_PODS],
        "versions": earlier[:MOST_VERSIONS],
        **(_present_state(incident, diagnosis, entries) if incident.status == Status.OPEN else {}),
    }


def customer_rows(incident: Incident, harmed: impact.Impact) -> list[dict[str, Any]]:
    """Each audience with its last update and its next, the soonest due first."""
    updates, now = list(customers.updates(incident)), timezone.now()
    sent = [update for update in updates if update.sent_at]
    due = customers.due_times(incident, harmed, sent)
    last, saved = {update.audience: update for update in sent}, {u.audience for u in updates if not u.sent_at}
    names = dict.fromkeys(
        [*sorted(due, key=due.__getitem__), *last, *(each.name for each in customers.audiences(incident))]
    )
    return [
        {
            "name": name,
            "last": last.get(name),
            "due_at": due.get(name),
            "overdue": due.get(name, now) < now,
            "saved": name in saved,
        }
        for name in names
    ]


def _handover(incident: Incident) -> Event | None:
    """The note with which its owner got it."""
    changes = Event.objects.filter(incident_id=incident.pk, kind=events.ASSIGNED.name)
    last = changes.select_related("actor").order_by("pk").last()
    return last if last and last.data.get("note") and incident.is_open else None


def why_pending(incident: Incident) -> dict[str, Any]:
    """Where the pod that has waited longest would fit now. Empty if none is waiting."""
    waiting = incident.pods.unscheduled()
    pod = waiting.order_by("created_at", "pk").first()
    if pod is None:
        return {}
    answer = placement.place(incident.cluster, placement.manifest_of(pod))
    needs = [amount(name, value) for name, value in answer.request.items() if name != "pods"]
    return {"pod": pod, "waiting": waiting.count(), "placement": answer, "needs": needs}


def alike(nodes: Sequence[NodeFit]) -> list[list[NodeFit]]:
    """Nodes with the same reasons together, so that one large pool cannot hide every other answer."""
    groups: dict[tuple[object, ...], list[NodeFit]] = defaultdict(list)
    for node in nodes:
        groups[node.fits, *node.reasons].append(node)
    return list(groups.values())


def _present_state(incident: Incident, diagnosis: Diagnosis, entries: list[ledger.Entry]) -> dict[str, Any]:
    judged = getattr(incident, "verdict", None)
    node_at_fault = judged and judged.node_at_fault
    cleared = set(incident.clearances.values_list("node", flat=True))
    needs_proof = diagnosis.isolate and node_at_fault is not False
    unproven = blamed_nodes(incident).exclude(health=Health.HEALTHY).first() if needs_proof else None
    steps = advice.beyond_the_plan(diagnosis) if needs_proof and (unproven or cleared) else diagnosis.steps
    verdict = advice.verdict(diagnosis, incident.nodes.all(), node_at_fault, cleared)
    if incident.kept_open and verdict.tone == "ok":
        verdict = replace(verdict, reason="The incident stays open until a person resolves it.")
    return {
        "verdict": verdict,
        "steps": steps,
        "planned": len(steps) < len(diagnosis.steps),
        "unproven": unproven,
        "cleared": cleared,
        "watch": coverage.watches(Cluster.objects.filter(pk=incident.cluster_id))[0],
        "unseen": coverage.without_telemetry(incident.nodes.all()).count(),
        "bystanders": impact.bystanders(incident),
        "standing": [entry for entry in entries if entry.first.ongoing],
    }
