"""Turning what an agent read from nvidia-smi and the network ports into cards and signals."""

from datetime import datetime, timedelta
from statistics import mode

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from apps.agents.models import Agent
from apps.evidence.models import Signal
from apps.evidence.services import attribution, signals
from apps.inventory.models import Cluster, Device, Node, Telemetry
from apps.inventory.services import changes, counts, devices
from gpufleet.analysis.agent_readings import Memory, Trouble, weigh
from gpufleet.domain.agent import Readings
from gpufleet.domain.pci import pci_address
from gpufleet.domain.signals import Kind, Origin

_SUBJECT = "agent/"
# An agent that was removed can never say that a condition is over.
FORGOTTEN_AFTER = timedelta(days=1)


def store(agent: Agent, node: Node, readings: Readings, digest: str, now: datetime) -> None:
    """The caller holds the cluster's lock."""
    is_followed = bool(agent.digest) and agent.boot_id == node.boot_id
    memory = msgspec.convert(agent.memory if is_followed else {}, Memory)
    verdict, cards = weigh(readings, memory, now.timestamp()), _cards(node, readings, now)
    scope = _conditions().filter(node=node)
    standing = {(signal.kind, signal.subject): signal for signal in scope}
    for kind, subject in verdict.cleared:
        standing.pop((kind, f"{_SUBJECT}{node.pk}/{subject}"), None)
    if not node.in_grace(now):
        for trouble in verdict.conditions:
            signal = _signal(node, cards, trouble, now, age_known=is_followed)
            signal.subject = f"{_SUBJECT}{node.pk}/{trouble.subject}"[:200]
            standing[signal.kind, signal.subject] = signal
        for trouble in verdict.events:
            _raise(_signal(node, cards, trouble, now, age_known=True), node)
    signals.hold_only(scope, standing.values(), now)
    agent.readings, agent.memory = msgspec.to_builtins(readings), msgspec.to_builtins(verdict.memory)
    agent.boot_id, agent.digest = node.boot_id, digest
    agent.save()


def forget_silent(now: datetime) -> None:
    silent = _conditions().filter(node__agent__seen_at__lt=now - FORGOTTEN_AFTER)
    for cluster in Cluster.objects.filter(pk__in=silent.values("cluster")):
        with transaction.atomic():
            cluster.lock()
            ours = silent.filter(cluster=cluster)
            Agent.objects.filter(node__in=ours.values("node")).update(digest="")
            signals.clear(ours, now)


def _conditions() -> QuerySet[Signal]:
    return Signal.objects.filter(ongoing=True, subject__startswith=_SUBJECT)


def _cards(node: Node, readings: Readings, now: datetime) -> list[Device]:
    # After a loss the two number the GPUs differently, so a working exporter's word stands.
    alone = node.telemetry != Telemetry.FRESH
    sightings = [
        devices.Sighting(
            gpu.uuid,
            gpu.index if alone else None,
            pci_address(gpu.pci),
            gpu.model[:100] * alone,
            gpu.serial[:64],
        )
        for gpu in readings.gpus
        if gpu.uuid
    ]
    installed = list(node.devices.filter(installed=True))
    cards = devices.observe(node, installed, sightings, now, complete=False)
    if len(cards) != len(installed):
        counts.recount(node.cluster, [node.name])
    if alone and (driver := next((gpu.driver for gpu in readings.gpus if gpu.driver), "")):
        changes.set_facts(node, {"driver": driver[:64]}, now)
    # A spare card may bring an odd version, which says nothing of the node.
    if versions := [gpu.firmware for gpu in readings.gpus if gpu.firmware]:
        changes.set_facts(node, {"firmware": mode(sorted(versions))[:64]}, now)
    return cards


def _signal(node: Node, cards: list[Device], trouble: Trouble, now: datetime, *, age_known: bool) -> Signal:
    card = next((c for c in cards if c.uuid == trouble.uuid or (trouble.pci and c.pci == trouble.pci)), None)
    return Signal(
        cluster_id=node.cluster_id,
        node=node,
        device=card,
        kind=trouble.kind,
        source=Origin.NODE_TOOL,
        text=f"{card.label}: {trouble.meaning}." if card else f"{trouble.meaning}.",
        pci=card.pci if card else trouble.pci,
        boot_id=node.boot_id,
        details={**trouble.details, "meaning": trouble.meaning},
        occurred_at=now,
        age_known=age_known,
    )


def _raise(signal: Signal, node: Node) -> None:
    if signal.kind == Kind.UNCORRECTABLE_COUNTED:
        attribution.complete(signal, attribution.Occupancy.of(node, signal.occurred_at))
    signals.add(signal)
