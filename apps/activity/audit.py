"""The audit log: the events that people caused or that concern access, newest first."""

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet
from django_filters import rest_framework as filters

from apps.activity.models import Event

ORDERING = "-id"


def entries() -> QuerySet[Event]:
    return Event.objects.filter(audited=True).select_related("actor")


class AuditFilter(filters.FilterSet):
    q = filters.CharFilter("summary", "icontains", max_length=200, label="Words in the summary.")
    actor = filters.CharFilter("actor__username", "iexact", max_length=150, label="Who did it.")
    kind = filters.CharFilter("kind", "startswith", max_length=60, label="A kind, or its start: `token`.")
    cluster = filters.CharFilter(method="in_cluster", label="A cluster's name.")
    since = filters.DateFilter("at", "date__gte", label="The first day, in UTC.")
    until = filters.DateFilter("at", "date__lte", label="The last day, in UTC.")

    def in_cluster(self, events: QuerySet[Event], _field: str, name: str) -> QuerySet[Event]:
        clusters = apps.get_model(settings.CLUSTER_MODEL).objects.filter(name=name)
        return events.filter(cluster_id__in=clusters.values("pk"))
