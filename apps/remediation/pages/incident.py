"""What is being done about an incident: its nodes' plans, and what can be done for its jobs."""

from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.incidents.models import Incident, Status
from apps.incidents.services import lifecycle
from apps.inventory.models import Health, Pod
from apps.remediation import selectors
from apps.remediation.models import Action, Outcome, Plan
from apps.remediation.pages import care, offers, progress
from apps.remediation.services import recovery
from gpufleet.domain.actions import FOR_A_POD, Kind
from gpufleet.domain.diagnosis import Domain

MOST_NODES, MOST_PLANS, MOST_JOBS, MOST_REQUESTS = 3, 3, 3, 50


def context(incident: Incident) -> dict[str, Any]:
    is_open = incident.status == Status.OPEN
    nodes = lifecycle.blamed_nodes(incident).exclude(health=Health.HEALTHY)
    if not (is_open and incident.blames_node):
        nodes = nodes.none()
    planned = Exists(selectors.open_node_plans().filter(node=OuterRef("pk")))
    first = nodes.select_related("cluster").order_by(planned.desc(), "name")[:MOST_NODES]
    cares, count = [care.of(node) for node in first], nodes.count()
    is_repaired = is_open and not count and incident.clearances.exists()
    jobs = recovery.jobs_of_incident(incident, timezone.now()) if is_repaired else []
    own = Q(incident=incident) | Q(incident__merged_into=incident)
    others = Plan.objects.filter((own & ~Q(node__in=nodes)) | Q(pk__in=_plans_for_its_jobs(incident)))
    return {
        "incident": incident,
        "cares": cares,
        "more_nodes": count - len(cares),
        "others": progress.of(others.order_by("-pk")[:MOST_PLANS]),
        "jobs_down": [job for job in jobs if job.outcome == Outcome.PENDING],
        "for_jobs": _for_jobs(incident) if is_open and incident.cluster.allow_actions else [],
    }


def _members(incident: Incident) -> QuerySet[Pod]:
    return incident.cluster.pods.filter(job_key__in=incident.pods.values("job_key"), wants_gpus=True)


def _plans_for_its_jobs(incident: Incident) -> list[int]:
    """Such a plan belongs to the node that it acts on, so only its pod ties it to this incident."""
    requests = Action.objects.filter(
        plan__cluster=incident.cluster_id,
        kind__in=FOR_A_POD,
        created_at__range=(incident.began_at, incident.closed_at or timezone.now()),
    )
    asked = list(requests.order_by("-pk").values_list("plan", "options__pod")[:MOST_REQUESTS])
    named = _members(incident).filter(name__in=[pod.partition("/")[2] for _, pod in asked])
    ours = {f"{namespace}/{name}" for namespace, name in named.values_list("namespace", "name")}
    return [plan for plan, pod in asked if pod in ours]


def _for_jobs(incident: Incident) -> list[offers.Offer]:
    cluster = incident.cluster
    if incident.domain == Domain.SCHEDULING:
        pod = incident.pods.unscheduled().order_by("created_at", "pk").first()
        about = f"Evict the fewest pods of lower priority that would let {pod} start."
        return [offers.for_pod(cluster, Kind.MAKE_ROOM, str(pod), about)] if pod else []
    if incident.cause == "slow_replica":
        # Its own panel says first whether the others can take the load.
        return []
    placed = _members(incident).filter(pk__in=Pod.objects.live()).exclude(node_name="")
    one_each = placed.values("job_key").annotate(last=Max("pk")).values("last")
    pods = list(cluster.pods.filter(pk__in=one_each).order_by("job_key")[:MOST_JOBS])
    names = dict(cluster.jobs.filter(key__in=[pod.job_key for pod in pods]).values_list("key", "name"))
    return [
        offers.for_pod(
            cluster,
            Kind.RESTART_WORKLOAD,
            str(pod),
            f"Evict the pods of {pod.namespace}/{names.get(pod.job_key, pod.name)}, so that it starts"
            " afresh.",
        )
        for pod in pods
    ]
