"""Where incidents are and whom they hurt, counted in the database: one can span thousands of nodes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Max, Min, OuterRef, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Coalesce

from apps.accounts.models import Team
from apps.accounts.selectors import owners
from apps.incidents.models import Incident
from apps.incidents.selectors import family
from apps.inventory.models import Node, Pod
from apps.workloads.models import Job


@dataclass(frozen=True)
class JobImpact:
    namespace: str
    name: str
    team: Team | None
    pods: int
    gpus: int
    # Of its page, while the job is remembered.
    id: int | None = None


@dataclass(frozen=True)
class Impact:
    # The largest first.
    jobs: list[JobImpact]

    @property
    def pods(self) -> int:
        return sum(job.pods for job in self.jobs)

    @property
    def gpus(self) -> int:
        return sum(job.gpus for job in self.jobs)


@dataclass(frozen=True)
class Row:
    incident: Incident
    impact: Impact
    first_node: str
    nodes: int


def rows(incidents: Sequence[Incident]) -> list[Row]:
    """What the list shows of each incident, in a fixed number of queries but for those with parts."""
    impacts = _impacts(Pod.objects.filter(incidents__in=incidents), "incidents")
    nodes = Node.objects.filter(incidents__in=incidents).values_list("incidents")
    places = {pk: (name, count) for pk, name, count in nodes.annotate(Min("name"), Count("pk"))}
    leads = set(Incident.objects.filter(part_of__in=incidents).values_list("part_of", flat=True))
    for lead in (one for one in incidents if one.pk in leads):
        impacts[lead.pk] = affected(lead)
        where = Node.objects.filter(incidents__in=family(lead)).aggregate(
            name=Min("name"), n=Count("pk", distinct=True)
        )
        places[lead.pk] = where["name"] or "", where["n"]
    return [Row(one, impacts[one.pk], *places.get(one.pk, ("", 0))) for one in incidents]


def affected(incident: Incident) -> Impact:
    harmed = Pod.objects.filter(incidents__in=family(incident)).values("pk")
    return _impacts(Pod.objects.filter(pk__in=harmed), "cluster")[incident.cluster_id]


def bystanders(incident: Incident) -> Impact:
    """The other GPU work on the incident's nodes: what a drain or a reboot would stop."""
    pods = Pod.objects.live().filter(node__incidents=incident, wants_gpus=True).exclude(incidents=incident)
    return _impacts(pods, "cluster")[incident.cluster_id]


def _impacts(pods: QuerySet[Pod], by: str) -> dict[int, Impact]:
    job = Job.objects.filter(cluster=OuterRef("cluster"), key=OuterRef("job_key"))
    counted = (
        pods.annotate(job=Coalesce(Subquery(job.values("name")), "job_key", output_field=TextField()))
        .values_list(by, "cluster__name", "namespace", "job")
        .annotate(size=Count("pk"), held=Sum("gpus"), newest=Max(Subquery(job.values("pk"))))
        .order_by("-held", "namespace", "job")
    )
    teams = owners()
    impacts: dict[int, Impact] = defaultdict(lambda: Impact([]))
    for key, cluster, namespace, name, size, held, pk in counted:
        impacts[key].jobs.append(
            JobImpact(namespace, name, teams.of_namespace(cluster, namespace), size, held, pk)
        )
    return impacts
