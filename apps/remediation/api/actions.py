import io
from collections.abc import Callable
from typing import Any

import msgspec
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.core.api import validated
from apps.core.filters import whole_number
from apps.remediation import selectors
from apps.remediation.api.serializers import (
    TAGS,
    ActionSerializer,
    OptionsSerializer,
    ReasonSerializer,
    cluster_named,
)
from apps.remediation.models import Action, Artifact, State
from apps.remediation.models.actions import KINDS
from apps.remediation.services import artifacts, decisions, plans, replacements, reports
from gpufleet.domain.actions import Kind, Options

_BYTES = "application/octet-stream"
IsResponder = requires(Role.RESPONDER)


class ActionRequestSerializer(ReasonSerializer):
    cluster = serializers.CharField()
    node = serializers.CharField(default="", help_text="Those that name a pod can find their own.")
    kind = serializers.ChoiceField(KINDS)
    options = OptionsSerializer(default=dict)


class SettlementSerializer(ReasonSerializer):
    succeeded = serializers.BooleanField()


class AmendmentSerializer(serializers.Serializer):
    ticket = serializers.CharField(required=False)
    replacement = serializers.CharField(required=False, help_text="A node that takes this one's place.")


class ReportSerializer(serializers.Serializer):
    status = serializers.CharField(help_text="`succeeded`, `failed`, `unknown`, or `accepted` for progress.")
    detail = serializers.CharField(required=False)
    log = serializers.CharField(required=False)


class ActionFilter(filters.FilterSet):
    cluster = filters.CharFilter("node__cluster__name")
    node = filters.CharFilter("node__name")
    kind = filters.ChoiceFilter(choices=KINDS)
    state = filters.ChoiceFilter(choices=State.choices)
    plan = whole_number("plan_id")
    incident = whole_number("plan__incident_id")


@extend_schema(tags=TAGS, summary="Every action, newest first, the steps of gpufleet's own plans included")
class ActionList(generics.ListAPIView):
    queryset = selectors.actions_in_full()
    serializer_class = ActionSerializer
    filterset_class = ActionFilter
    ordering = "-pk"

    @extend_schema(
        summary="Request an action. It is proposed even if a gate blocks it",
        request=ActionRequestSerializer,
        responses={201: ActionSerializer},
    )
    def post(self, request: Request) -> Response:
        plans.require_responder(signed_in(request))
        asked = validated(ActionRequestSerializer, request)
        action = plans.request_action(
            cluster_named(asked["cluster"]),
            asked["node"],
            Kind(asked["kind"]),
            reason=asked["reason"],
            actor=signed_in(request),
            options=msgspec.convert(asked["options"], Options),
        )
        return Response(ActionSerializer(action).data, status=201)


@extend_schema(tags=TAGS, summary="One action")
class ActionDetail(generics.RetrieveAPIView):
    queryset = selectors.actions_in_full()
    serializer_class = ActionSerializer


class _Decision(APIView):
    permission_classes = [IsResponder]

    def post(self, request: Request, pk: int) -> Response:
        self.decide(get_object_or_404(selectors.actions(), pk=pk), request)
        return Response(ActionSerializer(selectors.actions_in_full().get(pk=pk)).data)

    def decide(self, action: Action, request: Request) -> None:
        raise NotImplementedError


def _documented(
    summary: str, body: type[serializers.Serializer] | None = ReasonSerializer
) -> Callable[[Any], Any]:
    return extend_schema(tags=TAGS, summary=summary, request=body, responses=ActionSerializer)


@_documented("Approve; 403 for its requester, 409 when blocked, lapsed or already decided", None)
class Approve(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        decisions.approve(action, actor=signed_in(request))


@_documented("Reject a proposal, which cancels the steps after it")
class Reject(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        decisions.reject([action], actor=signed_in(request), **validated(ReasonSerializer, request))


@_documented("Cancel an action, even a running one, and the steps after it")
class Cancel(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        decisions.cancel([action], actor=signed_in(request), **validated(ReasonSerializer, request))


@_documented("An admin's emergency override")
class Override(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        decisions.override(action, actor=signed_in(request), **validated(ReasonSerializer, request))


@_documented("Review someone else's emergency override")
class Review(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        decisions.review_override(
            action, actor=signed_in(request), note=validated(ReasonSerializer, request)["reason"]
        )


@_documented("Say how an action with an unknown outcome went", SettlementSerializer)
class Settle(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        said = validated(SettlementSerializer, request)
        decisions.settle(action, succeeded=said["succeeded"], actor=signed_in(request), note=said["reason"])


@_documented("Give a replacement request its ticket, or its new node", AmendmentSerializer)
class Amend(_Decision):
    def decide(self, action: Action, request: Request) -> None:
        replacements.amend(action, actor=signed_in(request), **validated(AmendmentSerializer, request))


class WebhookReport(APIView):
    authentication_classes = []
    permission_classes = []

    @extend_schema(
        tags=TAGS,
        summary="A webhook's later report. It is signed with the webhook's secret, and needs no token",
        request=ReportSerializer,
        responses={204: None},
        auth=[],
    )
    def post(self, request: Request, pk: int) -> Response:
        reports.take(pk, request.headers, request.body)
        return Response(status=204)


class Bundle(APIView):
    permission_classes = [IsResponder]

    @extend_schema(
        tags=TAGS,
        summary="The vendor's evidence for the action's node, as a zip",
        responses={(200, _BYTES): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int) -> FileResponse:
        action = get_object_or_404(selectors.actions(), pk=pk)
        return _download(replacements.bundle(action), f"{action.node}-evidence.zip")


class File(APIView):
    permission_classes = [IsResponder]

    @extend_schema(
        tags=TAGS,
        summary="A log or file that the action saved",
        responses={(200, _BYTES): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, name: str) -> FileResponse:
        return _download(artifacts.content_of(get_object_or_404(Artifact, action=pk, name=name)), name)


def _download(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=_BYTES)
