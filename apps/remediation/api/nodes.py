from django.http import Http404
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.core.api import validated
from apps.incidents.models import FALSE_ALARM
from apps.inventory.models import Health, HealthPeriod, Node
from apps.inventory.services import health
from apps.learning.models import Fix
from apps.remediation import selectors
from apps.remediation.api.serializers import TAGS, ReasonSerializer
from apps.remediation.models import Validation
from apps.remediation.services import retirement, testimony, validations

_REMOVED = OpenApiParameter(
    "removed", bool, description="The last node of this name to leave the cluster, not the one in it now."
)


class StandingSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="node.cluster.name")
    node = serializers.CharField(source="node.name")
    removed_at = serializers.DateTimeField(source="node.removed_at", allow_null=True)
    state = serializers.ChoiceField(Health.choices)
    owner = serializers.CharField(source="owner_name")
    overdue = serializers.BooleanField(source="is_overdue")
    incident = serializers.IntegerField(source="incident_id", allow_null=True)

    class Meta:
        model = HealthPeriod
        fields = [
            "cluster",
            "node",
            "removed_at",
            "state",
            "reason",
            "owner",
            "completion",
            "due_at",
            "overdue",
            "started_at",
            "incident",
        ]


class ValidationSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="node.cluster.name")
    node = serializers.CharField(source="node.name")
    status = serializers.CharField(help_text="`pass`, `fail`, or `skip` for no verdict.")
    by = serializers.CharField(allow_null=True)

    class Meta:
        model = Validation
        fields = [
            "id",
            "cluster",
            "node",
            "status",
            "summary",
            "suite",
            "checks",
            "started_at",
            "action",
            "by",
        ]


class HandOverSerializer(serializers.Serializer):
    user = serializers.CharField(default="", help_text="With neither this nor `team`, the caller takes it.")
    team = serializers.CharField(default="")
    note = serializers.CharField(default="")
    due_at = serializers.DateTimeField(default=None)


class DismissalSerializer(ReasonSerializer):
    cause = serializers.CharField(default=FALSE_ALARM, help_text="What was really wrong, if anything.")


class OutsideRepairSerializer(serializers.Serializer):
    fix = serializers.ChoiceField(Fix.choices)
    note = serializers.CharField()
    diagnostics = serializers.CharField(
        default="", trim_whitespace=False, help_text="The output of dcgmi diag."
    )
    load_test = serializers.CharField(default="", help_text="What ran under load, and how it went.")


class OnNodeFilter(filters.FilterSet):
    cluster = filters.CharFilter("node__cluster__name")
    node = filters.CharFilter("node__name")


@extend_schema(tags=TAGS, summary="Nodes that are suspect or out of service, soonest due first")
class Board(generics.ListAPIView):
    queryset = selectors.standings()
    serializer_class = StandingSerializer
    filterset_class = OnNodeFilter
    ordering = "due_at"


@extend_schema(tags=TAGS, summary="Validations, newest first")
class ValidationList(generics.ListAPIView):
    queryset = Validation.objects.select_related("node__cluster", "by").defer("evidence")
    serializer_class = ValidationSerializer
    filterset_class = OnNodeFilter
    ordering = "-pk"


@extend_schema(tags=TAGS, summary="One validation")
class ValidationDetail(generics.RetrieveAPIView):
    queryset = ValidationList.queryset
    serializer_class = ValidationSerializer


class SetBaseline(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Compare later validations with this one",
        request=None,
        responses=ValidationSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        validation = get_object_or_404(Validation, pk=pk)
        validations.set_baseline(validation, actor=signed_in(request))
        return Response(ValidationSerializer(validation).data)


class _Word(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(parameters=[_REMOVED])
    def post(self, request: Request, cluster: str, name: str) -> Response:
        present = request.query_params.get("removed") != "true"
        named = Node.objects.filter(cluster__name=cluster, name=name, removed_at__isnull=present)
        if (found := named.order_by("removed_at").last()) is None:
            raise Http404("There is no such node. For one that has left its cluster, add ?removed=true.")
        self.say(found, request)
        return Response(StandingSerializer(health.current(found)).data)

    def say(self, node: Node, request: Request) -> None:
        raise NotImplementedError


@extend_schema(
    tags=TAGS,
    summary="Take a node, or hand it over",
    request=HandOverSerializer,
    responses=StandingSerializer,
)
class HandOver(_Word):
    def say(self, node: Node, request: Request) -> None:
        testimony.hand_over(node, actor=signed_in(request), **validated(HandOverSerializer, request))


@extend_schema(
    tags=TAGS, summary="Dismiss a suspicion", request=DismissalSerializer, responses=StandingSerializer
)
class Dismiss(_Word):
    def say(self, node: Node, request: Request) -> None:
        testimony.dismiss(node, actor=signed_in(request), **validated(DismissalSerializer, request))


@extend_schema(
    tags=TAGS,
    summary="Record a repair done outside gpufleet, and its validation",
    request=OutsideRepairSerializer,
    responses=StandingSerializer,
)
class RecordRepair(_Word):
    def say(self, node: Node, request: Request) -> None:
        testimony.record_repair(node, actor=signed_in(request), **validated(OutsideRepairSerializer, request))


@extend_schema(
    tags=TAGS, summary="Retire a cordoned node", request=ReasonSerializer, responses=StandingSerializer
)
class Retire(_Word):
    def say(self, node: Node, request: Request) -> None:
        retirement.retire(node, actor=signed_in(request), **validated(ReasonSerializer, request))
