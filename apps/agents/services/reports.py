"""Taking an agent's report. A quiet node's needs no lock."""

import hashlib
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from apps.agents.models import Agent
from apps.agents.services import lines, readings
from apps.collection.services import ingest
from apps.inventory.models import Cluster, Node
from gpufleet.domain.agent import Report

# An agent whose report fails tries again within half a minute.
LEEWAY = timedelta(minutes=2)


def take(cluster: Cluster, report: Report) -> int:
    """Returns how many of its lines' events were new."""
    now = timezone.now()
    node = ingest.node_named(cluster, report.node, report.boot_id)
    logs = [lines.read(batch, now) for batch in report.batches]
    digest = _digest(node, report)
    known = Agent.objects.filter(node=node)
    ports = report.readings.ports if report.readings else []
    facts = {
        "version": report.version,
        "seen_at": now,
        "clock_ahead_seconds": round(report.clock - now.timestamp(), 1),
        "spool_bytes": report.spool_bytes,
        "ports": {port.name: {**port.counters, **port.traffic} for port in ports if port.counters},
    }
    new = 0
    # Lines first: they are the urgent part, and need not wait for the cluster's lock.
    if logs:
        for batch, log in zip(report.batches, logs, strict=True):
            ingest.learn_cards(node, batch.boot_id, log)
        with transaction.atomic():
            new = lines.store(node, report.batches, logs, now)
    if not (known.filter(digest=digest) if digest else known).update(**facts):
        with transaction.atomic():
            cluster.lock()
            node = ingest.node_named(cluster, report.node, report.boot_id)
            agent = Agent.objects.update_or_create(node=node, defaults=facts)[0]
            if digest and report.readings:
                readings.store(agent, node, report.readings, digest, now)
    Node.objects.filter(pk=node.pk).update(
        kernel_log_due_at=now + timedelta(seconds=report.next_seconds) + LEEWAY,
        kernel_log_problem=report.kernel_problem,
        **({} if report.kernel_problem else {"kernel_log_at": now}),
    )
    return new


def _digest(node: Node, report: Report) -> str:
    """Empty where the readings cannot be used: Kubernetes has yet to report their boot, or the node left."""
    if (
        not report.readings
        or node.removed_at
        or not ingest.same_boot(node.boot_id or report.boot_id, report.boot_id)
    ):
        return ""
    still = replace(report.readings, ports=[replace(port, traffic={}) for port in report.readings.ports])
    weighed = still, report.boot_id, node.in_grace(timezone.now())
    return hashlib.blake2b(msgspec.msgpack.encode(weighed), digest_size=16).hexdigest()
