from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.core.uploads import GivenFileSerializer
from apps.incidents.serializers import DiagnosisSerializer, IncidentSerializer
from apps.pastes import services
from apps.pastes.models import Paste

TAGS = ["diagnose"]
_ID = [OpenApiParameter("id", str, OpenApiParameter.PATH)]


class GivenFilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=GivenFileSerializer(), max_length=services.MOST_FILES)


class PasteSerializer(serializers.ModelSerializer):
    diagnosis = DiagnosisSerializer()

    class Meta:
        model = Paste
        fields = ["id", "at", "incident", "diagnosis"]


class FilingSerializer(serializers.Serializer):
    incident = serializers.IntegerField(
        required=False, min_value=1, max_value=10**18, help_text="One to join."
    )
    cluster = serializers.CharField(required=False, help_text="Where to open one, if none is to be joined.")
    node = serializers.CharField(required=False, allow_blank=True, help_text="Where the files came from.")


class Diagnose(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Diagnose logs and command output",
        request=GivenFilesSerializer,
        responses={201: PasteSerializer},
    )
    def post(self, request: Request) -> Response:
        given = GivenFilesSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        files = given.validated_data["files"]
        return Response(PasteSerializer(services.diagnose(files, actor=signed_in(request))).data, status=201)


class PasteDetail(APIView):
    @extend_schema(
        tags=TAGS, summary="An earlier diagnosis of files", parameters=_ID, responses=PasteSerializer
    )
    def get(self, request: Request, pk: str) -> Response:
        return Response(PasteSerializer(get_object_or_404(Paste, pk=pk)).data)


class FileUnder(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(
        tags=TAGS,
        summary="Open an incident on that evidence, or join one",
        parameters=_ID,
        request=FilingSerializer,
        responses=IncidentSerializer,
    )
    def post(self, request: Request, pk: str) -> Response:
        filing = FilingSerializer(data=request.data)
        filing.is_valid(raise_exception=True)
        incident = services.file_under(
            get_object_or_404(Paste, pk=pk), actor=signed_in(request), **filing.validated_data
        )
        return Response(IncidentSerializer(incident).data)
