from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.catalog import selectors, services
from gpufleet.domain.diagnosis import Domain

TAGS = ["causes"]


class StepSerializer(serializers.Serializer):
    text = serializers.CharField()
    command = serializers.CharField(help_text="May be empty.")


class FalseFixSerializer(serializers.Serializer):
    fix = serializers.CharField()
    reason = serializers.CharField()


class CauseSerializer(serializers.Serializer):
    id = serializers.CharField(source="cause.id")
    domain = serializers.ChoiceField([domain.value for domain in Domain], source="cause.domain")
    name = serializers.CharField(source="cause.name")
    explanation = serializers.CharField(source="cause.explanation")
    supported_by = serializers.CharField(source="cause.supported_by")
    contradicted_by = serializers.CharField(source="cause.contradicted_by")
    checks = StepSerializer(many=True)
    plan = StepSerializer(many=True)
    wont_help = FalseFixSerializer(many=True, source="cause.wont_help")
    runbook = serializers.CharField(help_text="The site's own link. May be empty.")


class CodeSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="`xid` or `sxid`.")
    code = serializers.IntegerField(source="entry.code")
    mnemonic = serializers.CharField()
    title = serializers.CharField(source="entry.title")
    in_use = serializers.BooleanField(source="entry.in_use")
    immediate = serializers.CharField(source="entry.immediate")
    investigatory = serializers.CharField(source="entry.investigatory")
    causes = serializers.SerializerMethodField()

    def get_causes(self, code: selectors.Code) -> list[str]:
        return [cause.id for cause in code.causes]


class RunbookSerializer(serializers.Serializer):
    url = serializers.CharField(allow_blank=True, help_text="Empty removes the link.")


def _whole_list(name: str, rows: serializers.BaseSerializer) -> serializers.Serializer:
    return inline_serializer(name, {"results": rows, "next": serializers.CharField(allow_null=True)})


class CauseList(APIView):
    @extend_schema(
        tags=TAGS,
        operation_id="causes_list",
        summary="Every cause that gpufleet can diagnose",
        parameters=[OpenApiParameter("q", description="Words."), OpenApiParameter("domain")],
        responses=_whole_list("CauseList", CauseSerializer(many=True)),
    )
    def get(self, request: Request) -> Response:
        found = selectors.entries(request.query_params.get("q", ""), request.query_params.get("domain", ""))
        return Response({"results": CauseSerializer(found, many=True).data, "next": None})


class CauseDetail(APIView):
    @extend_schema(tags=TAGS, summary="One cause", responses=CauseSerializer)
    def get(self, request: Request, cause_id: str) -> Response:
        return Response(CauseSerializer(selectors.entry(cause_id)).data)


class RunbookLink(APIView):
    permission_classes = [requires(Role.ADMIN)]

    @extend_schema(
        tags=TAGS, summary="Set a cause's runbook link", request=RunbookSerializer, responses=CauseSerializer
    )
    def put(self, request: Request, cause_id: str) -> Response:
        given = RunbookSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        services.set_runbook(
            selectors.cause_or_404(cause_id), given.validated_data["url"], actor=signed_in(request)
        )
        return Response(CauseSerializer(selectors.entry(cause_id)).data)


class CodeList(APIView):
    @extend_schema(
        tags=TAGS,
        operation_id="xids_list",
        summary="What Xids and SXids mean",
        parameters=[OpenApiParameter("q", description="A code, a kernel line or words.")],
        responses=_whole_list("CodeList", CodeSerializer(many=True)),
    )
    def get(self, request: Request) -> Response:
        found = selectors.codes(request.query_params.get("q", "")[:500])
        return Response({"results": CodeSerializer(found, many=True).data, "next": None})
