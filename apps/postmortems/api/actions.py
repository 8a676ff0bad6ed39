from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.core.filters import whole_number
from apps.postmortems import selectors
from apps.postmortems.api.common import given
from apps.postmortems.api.serializers import (
    TAGS,
    CorrectiveActionEditSerializer,
    CorrectiveActionSerializer,
    version,
)
from apps.postmortems.models import Progress
from apps.postmortems.services import actions


class DoneSerializer(serializers.Serializer):
    note = serializers.CharField(default="", allow_blank=True)


class DropSerializer(serializers.Serializer):
    note = serializers.CharField()


class VerificationSerializer(serializers.Serializer):
    evidence = serializers.CharField(help_text="From the action's own test.")
    passed = serializers.BooleanField(default=True, help_text="False opens the action again.")
    version = version(required=False)


class CorrectiveActionFilter(filters.FilterSet):
    cluster = filters.CharFilter("review__cluster__name")
    review = whole_number("review_id")
    cause = filters.CharFilter("review__cause")
    owner = filters.CharFilter("owner__username")
    team = filters.CharFilter("team__name")
    state = filters.ChoiceFilter(choices=Progress.choices)


@extend_schema(tags=TAGS, summary="Corrective actions, newest first")
class ActionList(generics.ListAPIView):
    queryset = selectors.actions()
    serializer_class = CorrectiveActionSerializer
    filterset_class = CorrectiveActionFilter
    ordering = "-pk"


class Add(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Add a corrective action",
        request=CorrectiveActionSerializer,
        responses={201: CorrectiveActionSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        review = get_object_or_404(selectors.reviews(), pk=pk)
        action = actions.add(review, **given(CorrectiveActionSerializer, request))
        return Response(CorrectiveActionSerializer(action).data, 201)


@extend_schema(tags=TAGS, summary="One corrective action")
class ActionDetail(generics.RetrieveAPIView):
    queryset = selectors.actions()
    serializer_class = CorrectiveActionSerializer

    @extend_schema(summary="Edit an open action", request=CorrectiveActionEditSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        action = self.get_object()
        actions.edit(action, **given(CorrectiveActionEditSerializer, request))
        return Response(CorrectiveActionSerializer(action).data)


def _step(do: Callable[..., None], summary: str, body: type[serializers.Serializer]) -> Callable[..., Any]:
    class Step(APIView):
        @extend_schema(tags=TAGS, summary=summary, request=body, responses=CorrectiveActionSerializer)
        def post(self, request: Request, pk: int) -> Response:
            action = get_object_or_404(selectors.actions(), pk=pk)
            do(action, **given(body, request))
            return Response(CorrectiveActionSerializer(action).data)

    return Step.as_view()


done = _step(
    actions.mark_done, "Say that a corrective action is done; 403 for anyone but its owner", DoneSerializer
)
verify = _step(
    actions.verify,
    "Record a corrective action's test; 403 for whoever said it was done",
    VerificationSerializer,
)
drop = _step(actions.drop, "Drop a corrective action, with a reason", DropSerializer)
