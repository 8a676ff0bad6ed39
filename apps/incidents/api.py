from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.evidence.models import Signal
from apps.incidents import selectors, serializers
from apps.incidents.filters import IncidentFilter
from apps.incidents.models import Diagnosis, Incident
from apps.incidents.services import lifecycle

TAGS = ["incidents"]


@extend_schema(tags=TAGS, summary="Incidents, newest first: closed ones too, merged ones not")
class IncidentList(generics.ListAPIView):
    queryset = selectors.listed()
    serializer_class = serializers.IncidentSerializer
    filterset_class = IncidentFilter
    ordering = "-pk"


@extend_schema(tags=TAGS, summary="One incident; a merged one names its successor")
class IncidentDetail(generics.RetrieveAPIView):
    queryset = selectors.incidents()
    serializer_class = serializers.IncidentSerializer


@extend_schema(tags=TAGS, summary="An incident's evidence, earliest first")
class EvidenceList(generics.ListAPIView):
    queryset = Signal.objects.none()
    serializer_class = serializers.EvidenceSerializer
    ordering = "occurred_at"

    def get_queryset(self) -> QuerySet[Signal]:
        return selectors.evidence(get_object_or_404(Incident, pk=self.kwargs["pk"]))


@extend_schema(tags=TAGS, summary="Every version of an incident's diagnosis, newest first")
class DiagnosisList(generics.ListAPIView):
    queryset = Diagnosis.objects.none()
    serializer_class = serializers.DiagnosisVersionSerializer
    ordering = "-version"

    def get_queryset(self) -> QuerySet[Diagnosis]:
        return get_object_or_404(Incident, pk=self.kwargs["pk"]).diagnoses.all()


class Resolve(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(
        tags=TAGS,
        summary="Resolve an incident; 409 while one of its conditions still holds",
        request=serializers.ResolutionSerializer,
        responses=serializers.IncidentSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        incident = get_object_or_404(Incident, pk=pk)
        resolution = serializers.ResolutionSerializer(data=request.data)
        resolution.is_valid(raise_exception=True)
        lifecycle.resolve(incident, actor=signed_in(request), note=resolution.validated_data["note"])
        return Response(serializers.IncidentSerializer(incident).data)
