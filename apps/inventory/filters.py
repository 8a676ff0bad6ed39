"""Filters that the API and the pages share."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters

from apps.inventory.models import Health, Node, Telemetry
from apps.inventory.models.nodes import fresh_since


class InCluster(filters.FilterSet):
    cluster = filters.CharFilter("cluster__name", label="The cluster's name")


class ClusterFilter(filters.FilterSet):
    cluster = filters.CharFilter("name", label="The cluster's name")


class NodeFilter(InCluster):
    name = filters.CharFilter()
    rack = filters.CharFilter()
    zone = filters.CharFilter()
    pool = filters.CharFilter()
    health = filters.ChoiceFilter(choices=Health.choices)
    telemetry = filters.ChoiceFilter(choices=Telemetry.choices, method="with_telemetry")
    cordoned = filters.BooleanFilter()
    ready = filters.BooleanFilter()

    def with_telemetry(self, nodes: QuerySet[Node], _field: str, state: str) -> QuerySet[Node]:
        since = fresh_since(timezone.now())
        tests = {
            Telemetry.FRESH: Q(telemetry_at__gte=since),
            Telemetry.STALE: Q(telemetry_at__lt=since),
            Telemetry.MISSING: Q(telemetry_at=None),
        }
        return nodes.filter(tests[Telemetry(state)])


class DeviceFilter(filters.FilterSet):
    cluster = filters.CharFilter("node__cluster__name", label="The cluster's name")
    node = filters.CharFilter("node__name", label="The node's name")
    missing = filters.BooleanFilter("missing_since", "isnull", exclude=True, label="Absent from telemetry")


class PodFilter(InCluster):
    node = filters.CharFilter("node_name", label="The node's name")
    namespace = filters.CharFilter()
    phase = filters.CharFilter()
    job = filters.CharFilter("job_key", label="The job's key")
