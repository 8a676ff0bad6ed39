from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet

from apps.evidence.models import Signal
from apps.incidents.models import Incident, Status
from apps.inventory.models import Cluster
from apps.slos.models import Slo
from gpufleet.analysis.jobs import serves
from gpufleet.domain.signals import Origin
from gpufleet.safety.preview import Victim

FRESH = timedelta(minutes=5)


def of_service(slo: Slo) -> QuerySet[Slo]:
    return Slo.objects.filter(cluster=slo.cluster_id, service=slo.service).order_by("pk")


def comparer(slo: Slo) -> Slo | None:
    """The one SLO of its service that compares the replicas."""
    return next((each for each in of_service(slo) if each.is_inference), None) if slo.is_inference else None


def unknown_namespaces(slo: Slo) -> list[str]:
    """For training. Its first job may be yet to come, so such a name is no error."""
    if slo.is_inference:
        return []
    seen = slo.cluster.jobs.filter(namespace__in=slo.namespaces).values_list("namespace", flat=True)
    return sorted(set(slo.namespaces).difference(seen.order_by().distinct()))


def of_replica(cluster: Cluster, pod: str) -> list[Slo]:
    """Those of the service that `namespace/name` is compared in."""
    namespace, _, name = pod.partition("/")
    for slo in cluster.slos.exclude(compared=[]):
        if namespace in slo.namespaces and any(each.replica.pod == name for each in slo.replicas):
            return list(of_service(slo))
    return []


def incident_of_replica(cluster: Cluster, pod: str) -> Incident | None:
    """The open one of its service."""
    ids = [slo.pk for slo in of_replica(cluster, pod)]
    said = Signal.objects.filter(cluster=cluster, source=Origin.SLO, ongoing=True, details__slo_id__in=ids)
    return cluster.incidents.filter(status=Status.OPEN, pk__in=said.values("exhibit__incident")).last()


def headroom(cluster: Cluster, pod: str, now: datetime) -> tuple[bool | None, str]:
    """Whether the other replicas can take the load of `namespace/name`, and why that is said."""
    namespace, _, name = pod.partition("/")
    for slo in (each for each in cluster.slos.exclude(compared=[]) if namespace in each.namespaces):
        for found in (each for each in slo.replicas if each.replica.pod == name):
            is_fresh = slo.standing.at and now - slo.standing.at <= FRESH
            stale = (
                "Its service's figures are out of date, so whether the others can take its load is unknown."
            )
            return (found.spare, found.spare_summary) if is_fresh else (None, stale)
    return None, ""


def spent_budgets(cluster: Cluster, victims: Sequence[Victim]) -> Iterator[str]:
    for slo in cluster.slos.all() if victims else ():
        if slo.standing.is_spent and any(_concerns(slo, victim) for victim in victims):
            yield f"The error budget of “{slo}” is spent. What was agreed: {slo.policy}"


def _concerns(slo: Slo, victim: Victim) -> bool:
    namespace, _, job = victim.job.partition("/")
    if not slo.is_inference:
        return victim.gpus > 0 and not serves(victim.job_key) and slo.covers(namespace, job, victim.job_gpus)
    speaker = comparer(slo)
    # Where Prometheus has named its pods, the namespace's other services are not its concern.
    pods = {found.replica.pod for found in speaker.replicas} if speaker else set()
    is_member = victim.pod.partition("/")[2] in pods if pods else serves(victim.job_key)
    return namespace in slo.namespaces and is_member
