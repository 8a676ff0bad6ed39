"""For how long each lost GPU stayed lost."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, Min
from django.utils import timezone

from apps.evidence.models import Signal
from apps.incidents import losses
from apps.incidents.models import Clearance
from apps.incidents.services.clearing import ABANDONED
from apps.inventory.models import Node, Pod
from apps.postmortems.record.reading import Record
from apps.workloads import progress
from gpufleet.analysis.jobs import is_replicated
from gpufleet.domain.actions import Kind as Step
from gpufleet.domain.signals import Kind


@dataclass(frozen=True)
class Outage:
    gpus: float
    start: datetime
    # None if the record does not show it back.
    end: datetime | None
    # For a job that never ran again: when its GPUs stop counting as lost to it.
    given_up_at: datetime | None = None


def of_nodes(record: Record, lost: losses.Losses) -> list[Outage]:
    """A node is back once it is cleared or returned, has left the cluster, or is Ready with no fault."""
    if not lost.node_gpus:
        return []
    signals = Signal.objects.filter(exhibit__incident__in=record.family).values_list("node")
    first = dict(signals.annotate(Min("occurred_at")))
    down = signals.filter(kind=Kind.NODE_NOT_READY, ongoing=False, exhibit__incident__blames_node=False)
    cleared = Clearance.objects.filter(incident__in=record.family).values_list("node").annotate(Max("at"))
    back = dict(down.annotate(Max("last_seen_at"))) | dict(cleared)
    for step in record.steps:
        if step.kind == Step.UNCORDON and step.state == "succeeded" and step.finished_at:
            back[step.node_id] = max(step.finished_at, back.get(step.node_id, step.finished_at))
    left = dict(Node.objects.filter(pk__in=lost.node_gpus).values_list("pk", "removed_at"))
    return [
        Outage(gpus, max(first.get(pk, record.began_at), record.began_at), back.get(pk) or left[pk])
        for pk, gpus in lost.node_gpus.items()
    ]


def of_jobs(record: Record, lost: losses.Losses, resumed: Mapping[str, datetime]) -> dict[str, Outage]:
    """By job key, its GPUs on nodes that stayed in use. `resumed` is what an earlier account found."""
    if not lost.jobs:
        return {}
    failures = Signal.objects.filter(exhibit__incident__in=record.family, kind=Kind.POD_FAILED)
    failed = dict(failures.values_list("pod").annotate(Max("occurred_at")))
    members, held = defaultdict(list), defaultdict(list)
    for pod in record.incident.cluster.pods.filter(job_key__in=lost.jobs).defer("spec", "labels"):
        members[pod.job_key].append(pod)
        if pod.node_id in lost.job_gpus and _was_stopped(pod, lost.jobs[pod.job_key], failed):
            held[pod.node_id].append(pod)
    gpus: dict[str, float] = defaultdict(float)
    for node, pods in held.items():
        for pod in pods:
            gpus[pod.job_key] += lost.job_gpus[node] * pod.gpus / (sum(each.gpus for each in pods) or 1)
    reported = progress.of_jobs(record.incident.cluster_id, lost.jobs)
    back = {
        key: reported[key].resumed_at(at) if key in reported else _resumed_at(members[key], at, failed)
        for key, at in lost.jobs.items()
    }
    return {
        key: Outage(
            gpus[key],
            at,
            back[key] or _since(resumed.get(key), at),
            _given_up_at(members[key], at),
        )
        for key, at in lost.jobs.items()
    }


def _given_up_at(pods: list[Pod], stopped_at: datetime) -> datetime:
    """A card can take weeks to replace, and a job that was deleted or abandoned is not waiting for it."""
    gone = [pod.gone_at for pod in pods if pod.gone_at]
    if gone and len(gone) == len(pods):
        return max(gone)
    return max([stopped_at, *(pod.ended_at or timezone.now() for pod in pods)]) + ABANDONED


def _since(moment: datetime | None, start: datetime) -> datetime | None:
    return moment if moment and moment >= start else None


def _was_stopped(pod: Pod, at: datetime, failed: Mapping[int, datetime]) -> bool:
    if is_replicated(pod.job_key) and failed:
        return pod.pk in failed
    return pod.created_at <= at <= (pod.ended_at or at)


def _resumed_at(pods: list[Pod], stopped_at: datetime, failed: Mapping[int, datetime]) -> datetime | None:
    """When each pod that stopped had a successor running, which did not fail in its turn."""
    # Kubernetes dates a pod to the second.
    since = stopped_at.replace(microsecond=0)
    stopped = [pod for pod in pods if _was_stopped(pod, stopped_at, failed) and pod.created_at < since]
    needed = sum(pod.pk in failed or pod.ended_at is not None for pod in stopped)
    starts = sorted(
        max(at, stopped_at)
        for pod in pods
        if (at := pod.running_since or pod.started_at) and at >= failed.get(pod.pk, since)
    )
    return starts[max(needed, 1) - 1] if len(starts) >= max(needed, 1) else None
