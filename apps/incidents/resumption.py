"""Whether the jobs that lost some pods are running again."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import accumulate

from django.db.models import Q

from apps.accounts.selectors import owners
from apps.incidents.services import clearing
from apps.inventory.models import Cluster, Pod
from apps.workloads import progress
from apps.workloads.progress import Progress

_INSTANT = timedelta(microseconds=1)


class Resumption(StrEnum):
    """Its values are those of a plan's workload outcome."""

    # Running again, or finished.
    BACK = "succeeded"
    DOWN = "pending"
    DELETED = "unknown"


@dataclass(frozen=True)
class JobState:
    key: str
    name: str
    team: str
    outcome: Resumption


def job_states(cluster: Cluster, stopped: Q, since: datetime, now: datetime) -> list[JobState]:
    lost = dict(cluster.pods.filter(stopped, wants_gpus=True).values_list("pk", "job_key"))
    members = defaultdict(list)
    for pod in cluster.pods.filter(job_key__in=set(lost.values())).defer("spec", "labels"):
        members[pod.job_key].append(pod)
    names, teams = dict(cluster.jobs.filter(key__in=members).values_list("key", "name")), owners()
    reported = progress.of_jobs(cluster.pk, members)
    return [
        JobState(
            key,
            f"{pods[0].namespace}/{names.get(key, pods[0].name)}",
            str(teams.of_namespace(cluster.name, pods[0].namespace) or ""),
            _outcome(pods, [pod for pod in pods if pod.pk in lost], reported.get(key), since, now),
        )
        for key, pods in sorted(members.items())
    ]


def _outcome(
    pods: list[Pod], lost: list[Pod], steps: Progress | None, since: datetime, now: datetime
) -> Resumption:
    """A job is back when every pod that it lost has a successor, all of them run, and it makes steps."""
    down = [
        pod for pod in lost if pod.phase != "Succeeded" and (pod.running_since is None or pod.terminating)
    ]
    # Kubernetes dates a pod to the second.
    since = since.replace(microsecond=0)
    live = [pod for pod in pods if pod.ended_at is None and not pod.terminating]
    working = {pod for pod in pods if pod.phase == "Succeeded"} | {pod for pod in live if pod.running_since}
    successors = [pod for pod in working.difference(lost) if pod.created_at >= since]
    stopped_at = max(filter(None, (since, *(pod.ended_at or pod.running_since for pod in lost))))
    moves = steps is None or (bool(working) and not live) or steps.moves_since(stopped_at)
    if len(successors) >= _at_once(down) and all(pod.running_since for pod in live) and moves:
        return Resumption.BACK
    is_deleted = all(pod.gone_at and pod.gone_at <= now - clearing.QUIET for pod in pods)
    return Resumption.DELETED if is_deleted else Resumption.DOWN


def _at_once(pods: list[Pod]) -> int:
    """The most of them that lived at one time: a pod that was lost twice over needs one successor."""
    # One that ended in the second in which it began still lived.
    ends = (max(pod.ended_at, pod.created_at + _INSTANT) for pod in pods if pod.ended_at)
    changes = sorted([*((pod.created_at, 1) for pod in pods), *((end, -1) for end in ends)])
    return max(accumulate(change for _, change in changes), default=0)
