from collections.abc import Callable
from typing import Any

import msgspec
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.core.api import validated
from apps.core.errors import Invalid, Refused
from apps.core.filters import whole_number
from apps.remediation import selectors
from apps.remediation.api.serializers import (
    TAGS,
    ApprovalSerializer,
    OptionsSerializer,
    PlanSerializer,
    ReasonSerializer,
    SweepSerializer,
    cluster_named,
)
from apps.remediation.models import Plan, Sweep
from apps.remediation.services import decisions, plans, sweeps
from gpufleet.safety.recipes import Recipe

_PLANS = Plan.objects.select_related("cluster", "node", "incident", "requested_by")
_SWEEPS = Sweep.objects.select_related("like__cluster", "requested_by").prefetch_related("plans")


class _OnNode(ReasonSerializer):
    cluster = serializers.CharField()
    node = serializers.CharField()


class PlanRequestSerializer(_OnNode):
    recipe = serializers.ChoiceField([(recipe.value, recipe.label) for recipe in Recipe])
    options = OptionsSerializer(
        default=dict, help_text="Its drain takes unmanaged pods and local data by default."
    )


class StepsSerializer(serializers.Serializer):
    steps = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=10**18), max_length=20, help_text="Action ids."
    )


class StepsEndingSerializer(StepsSerializer, ReasonSerializer):
    pass


class SweepRequestSerializer(_OnNode):
    nodes = serializers.IntegerField(required=False, help_text="The most to test. Default 16.")
    at_a_time = serializers.IntegerField(required=False, help_text="Default 2.")
    level = serializers.IntegerField(required=False, help_text="Default 3.")


class PlanFilter(filters.FilterSet):
    cluster = filters.CharFilter("cluster__name")
    node = filters.CharFilter("node__name")
    incident = whole_number("incident_id")
    sweep = whole_number("sweep_id")


class SweepFilter(filters.FilterSet):
    cluster = filters.CharFilter("like__cluster__name")


@extend_schema(tags=TAGS, summary="Plans, newest first. A single request is a plan of one step")
class PlanList(generics.ListAPIView):
    queryset = _PLANS.prefetch_related(Prefetch("steps", selectors.actions_in_full(), to_attr="every_step"))
    serializer_class = PlanSerializer
    filterset_class = PlanFilter
    default_limit = 20
    ordering = "-pk"

    @extend_schema(
        summary="Request one of the usual plans",
        request=PlanRequestSerializer,
        responses={201: PlanSerializer},
    )
    def post(self, request: Request) -> Response:
        plans.require_responder(signed_in(request))
        asked = validated(PlanRequestSerializer, request)
        plan = plans.request_plan(
            plans.node_named(cluster_named(asked["cluster"]), asked["node"]),
            Recipe(asked["recipe"]),
            reason=asked["reason"],
            actor=signed_in(request),
            options=msgspec.structs.replace(plans.THOROUGH, **asked["options"]),
        )
        return Response(PlanSerializer(plan).data, status=201)


@extend_schema(tags=TAGS, summary="One plan")
class PlanDetail(generics.RetrieveAPIView):
    queryset = _PLANS
    serializer_class = PlanSerializer


class ApprovePlan(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Approve several steps together; 409 if none could be",
        request=StepsSerializer,
        responses=ApprovalSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        plan, ids = get_object_or_404(_PLANS, pk=pk), validated(StepsSerializer, request)["steps"]
        approval = decisions.approve_steps(plan, ids, actor=signed_in(request))
        if not approval.approved:
            raise Refused(approval.refusals[0])
        return Response(ApprovalSerializer(approval).data)


def _ending(service: Callable[..., None], role: Role, summary: str) -> Callable[..., Any]:
    class End(APIView):
        permission_classes = [requires(role)]

        @extend_schema(tags=TAGS, summary=summary, request=StepsEndingSerializer, responses=PlanSerializer)
        def post(self, request: Request, pk: int) -> Response:
            plan, given = get_object_or_404(_PLANS, pk=pk), validated(StepsEndingSerializer, request)
            steps = list(selectors.actions().filter(plan=plan, pk__in=given["steps"]))
            if not steps or len(steps) != len(set(given["steps"])):
                raise Invalid("Name one or more of this plan's steps.")
            service(steps, actor=signed_in(request), reason=given["reason"])
            return Response(PlanSerializer(_PLANS.get(pk=pk)).data)

    return End.as_view()


reject = _ending(decisions.reject, Role.APPROVER, "Reject several steps, which cancels those after them")
cancel = _ending(decisions.cancel, Role.RESPONDER, "Cancel several steps, and those after them")


@extend_schema(tags=TAGS, summary="Fleet sweeps, newest first")
class SweepList(generics.ListAPIView):
    queryset = _SWEEPS
    serializer_class = SweepSerializer
    filterset_class = SweepFilter
    ordering = "-pk"

    @extend_schema(
        summary="Request diagnostics on the idle nodes that are like this one",
        request=SweepRequestSerializer,
        responses={201: SweepSerializer},
    )
    def post(self, request: Request) -> Response:
        plans.require_responder(signed_in(request))
        asked = validated(SweepRequestSerializer, request)
        like = plans.node_named(cluster_named(asked.pop("cluster")), asked.pop("node"))
        return Response(
            SweepSerializer(sweeps.request(like, actor=signed_in(request), **asked)).data, status=201
        )


@extend_schema(tags=TAGS, summary="One sweep")
class SweepDetail(generics.RetrieveAPIView):
    queryset = _SWEEPS
    serializer_class = SweepSerializer


class ApproveSweep(APIView):
    @extend_schema(tags=TAGS, summary="Approve a whole sweep", request=None, responses=ApprovalSerializer)
    def post(self, request: Request, pk: int) -> Response:
        approval = sweeps.approve(get_object_or_404(Sweep, pk=pk), actor=signed_in(request))
        return Response(ApprovalSerializer(approval).data)


class CancelSweep(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Take no more nodes for a sweep",
        request=ReasonSerializer,
        responses=SweepSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        sweep = get_object_or_404(Sweep, pk=pk)
        sweeps.call_off(sweep, actor=signed_in(request), **validated(ReasonSerializer, request))
        return Response(SweepSerializer(sweep).data)
