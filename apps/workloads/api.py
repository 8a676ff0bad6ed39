from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from apps.inventory.filters import InCluster
from apps.workloads.models import Job


class JobSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="cluster.name")

    class Meta:
        model = Job
        fields = ["cluster", "key", "kind", "namespace", "name", "first_seen_at"]


@extend_schema(tags=["inventory"], summary="Jobs, newest first")
class JobList(generics.ListAPIView):
    queryset = Job.objects.select_related("cluster")
    serializer_class = JobSerializer
    filterset_class = InCluster
    ordering = "-pk"
