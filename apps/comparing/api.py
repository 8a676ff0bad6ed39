from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.comparing import changes, peers, search
from apps.comparing.serializers import ComparisonSerializer
from apps.incidents.models import Incident
from apps.incidents.serializers import EvidenceSerializer


class FoundSignalSerializer(EvidenceSerializer):
    cluster = serializers.CharField()
    incident = serializers.IntegerField(source="exhibit.incident_id", allow_null=True)
    # Null, like `incident`, for a signal that is in none.
    pinned = serializers.BooleanField(source="exhibit.pinned", allow_null=True)
    annotation = serializers.CharField(source="exhibit.annotation", allow_null=True)
    version = serializers.IntegerField(source="exhibit.version", allow_null=True)

    class Meta(EvidenceSerializer.Meta):
        fields = [*EvidenceSerializer.Meta.fields, "cluster", "incident"]


@extend_schema(tags=["incidents"], summary="Search the fleet's evidence, newest first")
class SignalList(generics.ListAPIView):
    queryset = search.signals()
    serializer_class = FoundSignalSerializer
    filterset_class = search.SignalSearch
    ordering = "-pk"


class IncidentComparison(APIView):
    @extend_schema(
        tags=["incidents"],
        summary="An incident's suspect GPU beside its peers, what changed before, and where else it is seen",
        responses=ComparisonSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        incident = get_object_or_404(Incident.objects.select_related("cluster", "diagnosis"), pk=pk)
        now = timezone.now()
        found = {
            "suspect": peers.compare(incident, now),
            "changes": changes.recent(incident),
            "elsewhere": search.elsewhere(incident, now),
        }
        return Response(ComparisonSerializer(found).data)
