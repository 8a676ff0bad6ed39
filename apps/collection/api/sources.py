from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from apps.collection.api import TAGS
from apps.collection.models import Exporter, Source, SourceState
from apps.inventory.filters import InCluster


class SourceSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="cluster.name")
    state = serializers.ChoiceField(SourceState.choices)

    class Meta:
        model = Source
        fields = ["cluster", "resource", "state", "last_success_at", "last_error_at", "last_error"]


@extend_schema(tags=TAGS, summary="How reading each kind of Kubernetes object is going")
class SourceList(generics.ListAPIView):
    queryset = Source.objects.select_related("cluster")
    serializer_class = SourceSerializer
    filterset_class = InCluster


class ExporterSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="node.cluster.name")
    node = serializers.CharField(source="node.name")
    last_success_at = serializers.DateTimeField(source="node.telemetry_at", allow_null=True)
    lacks = serializers.ListField(
        child=serializers.CharField(), help_text="Health fields that it does not export."
    )

    class Meta:
        model = Exporter
        fields = [
            "cluster",
            "node",
            "via_proxy",
            "failures",
            "last_success_at",
            "last_error_at",
            "last_error",
            "lacks",
        ]


class ExporterFilter(filters.FilterSet):
    cluster = filters.CharFilter("node__cluster__name", label="The cluster's name")


@extend_schema(tags=TAGS, summary="How scraping each node's exporter is going")
class ExporterList(generics.ListAPIView):
    queryset = Exporter.objects.select_related("node__cluster").defer("memory", "node__labels")
    serializer_class = ExporterSerializer
    filterset_class = ExporterFilter
