"""The jobs and GPUs that an incident took away."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Min, Q
from django.db.models.functions import Coalesce, Greatest

from apps.incidents import selectors
from apps.incidents.models import Incident
from apps.inventory.models import HealthPeriod, Node, Pod
from apps.inventory.services.health import OUT_OF_SERVICE
from gpufleet.analysis.jobs import is_replicated
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Kind


@dataclass(frozen=True)
class Losses:
    # By job key, when it stopped.
    jobs: dict[str, datetime]
    # By node id. GPUs that were out of use, and the other GPUs that a stopped job held.
    node_gpus: dict[int, int]
    job_gpus: dict[int, int]

    @property
    def gpus(self) -> int:
        return sum(self.node_gpus.values()) + sum(self.job_gpus.values())


def of(incident: Incident) -> Losses:
    """With its parts. A distributed job counts whole and once, however often it has been retried."""
    family = selectors.family(incident)
    isolating = Incident.objects.filter(pk__in=family, diagnosis__body__isolate=True)
    # A node that was found sound lost nothing, unless we had taken it out.
    taken_out = HealthPeriod.objects.filter(incident_id__in=family, state__in=OUT_OF_SERVICE).values("node")
    to_isolate = Q(incidents__in=isolating.exclude(verdict__node_at_fault=False)) | Q(
        incidents__in=isolating, pk__in=taken_out
    )
    down = Node.objects.filter(signals__exhibit__incident__in=family, signals__kind=Kind.NODE_NOT_READY)
    nodes = dict(Node.objects.filter(to_isolate).values_list("pk", "gpus_capacity"))
    nodes |= dict(down.values_list("pk", "gpus_capacity"))
    stopped = _stopped(family)
    jobs: dict[str, datetime] = {}
    for key, at in stopped.values():
        jobs[key] = min(at, jobs.get(key, at))

    held: Counter[int] = Counter()
    replicas: dict[tuple[str, int], int] = defaultdict(int)
    members = incident.cluster.pods.filter(job_key__in=jobs).exclude(node=None)
    for pk, key, node, gpus, created_at, ended_at in members.values_list(
        "pk", "job_key", "node", "gpus", "created_at", "ended_at"
    ):
        if is_replicated(key):
            replicas[key, node] = max(replicas[key, node], gpus if pk in stopped else 0)
        elif created_at <= jobs[key] <= (ended_at or jobs[key]):
            held[node] += gpus
    for (_, node), gpus in replicas.items():
        held[node] += gpus
    return Losses(jobs, nodes, {node: gpus for node, gpus in held.items() if gpus and node not in nodes})


def _stopped(family: list[int]) -> dict[int, tuple[str, datetime]]:
    """By pod id, its job and when it failed or hung. A person's word does for an incident opened by hand."""
    by_hand = Incident.objects.filter(pk__in=family).exclude(opened_by=None)
    named = Pod.objects.filter(incidents__in=by_hand).values_list(
        "pk", "job_key", Coalesce("ended_at", Greatest("created_at", "incidents__began_at"))
    )
    stops = (Kind.POD_FAILED, JobKind.NO_PROGRESS)
    failed = Pod.objects.filter(signals__exhibit__incident__in=family, signals__kind__in=stops)
    rows = (*named, *failed.values_list("pk", "job_key").annotate(Min("signals__occurred_at")))
    return {pk: (key, at) for pk, key, at in rows}
