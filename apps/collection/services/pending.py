"""GPU pods that have waited too long for a node, each with the reason."""

import functools
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import msgspec
from django.conf import settings

from apps.evidence.models import Signal
from apps.inventory import placement
from apps.inventory.models import Cluster, Pod
from gpufleet.analysis.placement import explain
from gpufleet.domain.signals import Kind, Origin

# Explaining looks at every node, so a long queue is worked through a part at a time.
EXPLANATIONS_AT_ONCE = 10


def unscheduled(cluster: Cluster, now: datetime) -> Iterator[Signal]:
    standing = {s.pod_id: s for s in cluster.signals.filter(kind=Kind.POD_UNSCHEDULED, ongoing=True)}
    overdue = now - timedelta(seconds=settings.PENDING_SECONDS)
    early = now - timedelta(seconds=settings.PENDING_LOST_GPU_SECONDS)
    nodes = cluster.nodes.filter(removed_at=None)
    cutoff = max(overdue, early) if nodes.filter(short_since__isnull=False).exists() else overdue
    waiting = Pod.objects.unscheduled().filter(cluster=cluster, wants_gpus=True)
    # Without NVIDIA's DRA driver, a pod's claims are for something else.
    if not nodes.filter(has_dra=True).exists():
        waiting = waiting.filter(gpus__gt=0)
    pods = [pod for pod in waiting if pod.created_at <= cutoff or pod.pk in standing]

    states = functools.cache(lambda: placement.node_states(cluster))
    answers: dict[bytes, dict[str, Any]] = {}
    for pod in sorted(pods, key=lambda pod: _turn(pod, standing.get(pod.pk))):
        known, shape = standing.get(pod.pk), _shape(pod)
        if shape not in answers and len(answers) < EXPLANATIONS_AT_ONCE:
            answer = explain(placement.manifest_of(pod), states())
            # Lost GPUs explain nothing while some other node may have room.
            lost = answer.blocked_by_lost_gpus if answer.fits is False else []
            answers[shape] = msgspec.to_builtins(
                msgspec.structs.replace(answer, nodes=[], blocked_by_lost_gpus=lost)
            )
        details = answers.get(shape) or (known.details if known else None)
        if details and (known or pod.created_at <= overdue or details["blocked_by_lost_gpus"]):
            said = f" The scheduler says: {pod.scheduler_message}" if pod.scheduler_message else ""
            yield Signal(
                cluster=cluster,
                pod=pod,
                kind=Kind.POD_UNSCHEDULED,
                subject=pod.uid,
                source=Origin.KUBERNETES,
                text=f"Pod {pod} has no node.{said}",
                details={**details, "scheduler": pod.scheduler_message},
                occurred_at=min(pod.created_at, now),
            )


def _turn(pod: Pod, known: Signal | None) -> tuple[bool, float]:
    """Pods with no answer go first, oldest first. The rest take turns by lot, so that none goes stale."""
    return known is not None, random.random() if known else pod.created_at.timestamp()


def _shape(pod: Pod) -> bytes:
    """The same for pods that would get the same answer, such as the workers of one job."""
    spec = {
        key: value
        for key, value in pod.spec.items()
        if key not in ("containers", "initContainers", "volumes")
    }
    return msgspec.json.encode([pod.job_key, pod.request, spec])
