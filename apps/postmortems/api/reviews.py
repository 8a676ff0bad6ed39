from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.core.errors import Invalid
from apps.core.filters import whole_number
from apps.incidents.models import Incident
from apps.postmortems import export, selectors
from apps.postmortems.api import serializers as shapes
from apps.postmortems.api.common import given
from apps.postmortems.api.serializers import TAGS, ReviewSerializer
from apps.postmortems.models import Comment, Review, Revision, State
from apps.postmortems.services import calling, workflow, writing
from gpufleet.analysis.milestones import Milestone


class ReviewRequestSerializer(serializers.Serializer):
    incident = serializers.IntegerField(min_value=1, max_value=2**62)


class ReviewReasonSerializer(serializers.Serializer):
    comment = serializers.CharField()


class SignOffSerializer(serializers.Serializer):
    seen = serializers.CharField(help_text="The `seen` of the review as you read it.")
    comment = serializers.CharField(default="", allow_blank=True)


class MilestoneAmendmentSerializer(serializers.Serializer):
    version = shapes.version()
    note = serializers.CharField(allow_blank=True)
    at = serializers.DateTimeField(default=None, allow_null=True)


class ReviewFilter(filters.FilterSet):
    cluster = filters.CharFilter("cluster__name")
    incident = whole_number("incident_id")
    cause = filters.CharFilter()
    owner = filters.CharFilter("owner__username")
    state = filters.ChoiceFilter(choices=State.choices)


def _review(pk: int) -> Review:
    return get_object_or_404(selectors.reviews(), pk=pk)


def _shown(pk: int, status: int = 200) -> Response:
    return Response(ReviewSerializer(_review(pk)).data, status)


def _documented(summary: str, body: type[serializers.Serializer] | None) -> Callable[[Any], Any]:
    return extend_schema(tags=TAGS, summary=summary, request=body, responses=ReviewSerializer)


@extend_schema(tags=TAGS, summary="Reviews, newest first")
class ReviewList(generics.ListAPIView):
    queryset = selectors.listed()
    serializer_class = shapes.ReviewSummarySerializer
    filterset_class = ReviewFilter
    ordering = "-pk"

    @extend_schema(
        summary="Start a review", request=ReviewRequestSerializer, responses={201: ReviewSerializer}
    )
    def post(self, request: Request) -> Response:
        asked = given(ReviewRequestSerializer, request)
        if (incident := Incident.objects.filter(pk=asked["incident"]).first()) is None:
            raise Invalid(f"There is no incident {asked['incident']}.")
        return _shown(calling.start(incident, actor=asked["actor"]).pk, 201)


class ReviewDetail(APIView):
    @_documented("One review, with its facts and corrective actions", None)
    def get(self, request: Request, pk: int) -> Response:
        return _shown(pk)

    @_documented("Edit a review's text", shapes.ReviewEditSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        writing.edit(_review(pk), **given(shapes.ReviewEditSerializer, request))
        return _shown(pk)


class Amend(APIView):
    @_documented(f"Explain or correct a milestone: {', '.join(Milestone)}", MilestoneAmendmentSerializer)
    def put(self, request: Request, pk: int, name: str) -> Response:
        if name not in tuple(Milestone):
            raise Http404("There is no such milestone.")
        writing.correct(_review(pk), Milestone(name), **given(MilestoneAmendmentSerializer, request))
        return _shown(pk)


def _step(
    do: Callable[..., None], summary: str, body: type[serializers.Serializer] | None, role: Role
) -> Callable[..., Any]:
    class Step(APIView):
        @_documented(summary, body)
        def post(self, request: Request, pk: int) -> Response:
            do(_review(pk), **given(body or serializers.Serializer, request, role))
            return _shown(pk)

    return Step.as_view()


assign = _step(workflow.assign, "Give a review an owner", shapes.ReviewAssignmentSerializer, Role.RESPONDER)
submit = _step(workflow.submit, "Send a review for sign-off", None, Role.RESPONDER)
send_back = _step(workflow.send_back, "Send a review back to draft", ReviewReasonSerializer, Role.MANAGER)
sign_off = _step(
    workflow.sign_off,
    "Sign a review off; 403 for an author, 409 if it has changed",
    SignOffSerializer,
    Role.MANAGER,
)
withdraw = _step(workflow.withdraw, "Withdraw a review as not needed", ReviewReasonSerializer, Role.MANAGER)
reopen = _step(workflow.reopen, "Reopen a review as a draft", ReviewReasonSerializer, Role.MANAGER)


@extend_schema(tags=TAGS, summary="A review's comments and decisions, oldest first")
class Comments(generics.ListAPIView):
    queryset = Comment.objects.select_related("by")
    serializer_class = shapes.ReviewCommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        return super().get_queryset().filter(review=_review(self.kwargs["pk"]))

    @extend_schema(summary="Comment on a review", responses={201: shapes.ReviewCommentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        made = writing.comment(_review(pk), **given(self.serializer_class, request))
        return Response(self.serializer_class(made).data, 201)


@extend_schema(tags=TAGS, summary="Every version of a review's text, oldest first")
class Revisions(generics.ListAPIView):
    queryset = Revision.objects.select_related("by")
    serializer_class = shapes.ReviewRevisionSerializer

    def get_queryset(self) -> QuerySet[Revision]:
        return super().get_queryset().filter(review=_review(self.kwargs["pk"]))


class Markdown(APIView):
    @extend_schema(tags=TAGS, summary="The review in Markdown", responses={(200, "text/markdown"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        return export.download(f"review-{pk}", export.markdown(_review(pk)))
