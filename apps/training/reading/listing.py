"""The list of jobs."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django_filters import rest_framework as filters

from apps.inventory.filters import InCluster
from apps.workloads.models import Hang, Job, JobState, Run, Span

LIVE = (JobState.WAITING, JobState.RUNNING)


def jobs() -> QuerySet[Job]:
    latest = Run.objects.filter(job=OuterRef("pk"), stepped_at__isnull=False).order_by("-began_at")
    # What the job would go back to: a save of its latest run, or the one that this was restored from.
    kept = Q(run=OuterRef("latest_run")) | Q(step=OuterRef("restored_step"))
    saved = Span.objects.filter(kept, run__job=OuterRef("pk"), durable_at__isnull=False).order_by("-began_at")
    return Job.objects.select_related("cluster").annotate(
        latest_run=Subquery(latest.values("pk")[:1]),
        restored_step=Subquery(latest.values("restored_step")[:1]),
        hung=Exists(Hang.objects.filter(job=OuterRef("pk"), ended_at=None)),
        step=Subquery(latest.values("last_step")[:1]),
        step_seconds=Subquery(latest.values("step_seconds")[:1]),
        checkpoint_at=Subquery(saved.values("began_at")[:1]),
    )


class JobFilter(InCluster):
    namespace = filters.CharFilter(max_length=63)
    q = filters.CharFilter(method="named", max_length=320, label="Part of its name, or of namespace/name")
    state = filters.ChoiceFilter(
        choices=[("live", "Not ended"), ("hung", "Hung"), *JobState.choices], method="in_state"
    )

    def named(self, found: QuerySet[Job], _field: str, text: str) -> QuerySet[Job]:
        namespace, slash, name = text.rpartition("/")
        if slash:
            return found.filter(namespace=namespace, name__icontains=name)
        return found.filter(Q(name__icontains=name) | Q(namespace=name))

    def in_state(self, found: QuerySet[Job], _field: str, state: str) -> QuerySet[Job]:
        if state == "hung":
            return found.filter(pk__in=Hang.objects.filter(ended_at=None).values("job"))
        return found.filter(state__in=LIVE if state == "live" else [state])
