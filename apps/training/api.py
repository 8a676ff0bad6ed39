import msgspec
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.access.authentication import ProgressAuthentication
from apps.access.models import Token
from apps.accounts.permissions import signed_in
from apps.collection.senders import IngestView, RawJSON
from apps.core.api import validated
from apps.core.errors import Forbidden, Invalid
from apps.core.structs import reply, schema
from apps.core.uploads import GivenFileSerializer
from apps.training.models import Swap
from apps.training.reading import findings, listing, overview
from apps.training.services import dumps, reports, stragglers
from apps.workloads.models import Job
from gpufleet.domain.progress import Report

TAGS = ["jobs"]


class Taken(msgspec.Struct):
    next_seconds: float


class Hangs(msgspec.Struct):
    """The latest twenty, newest first."""

    hangs: list[findings.Hang]


class IngestProgress(IngestView):
    authentication_classes = [ProgressAuthentication, SessionAuthentication]
    parser_classes = [RawJSON]

    @extend_schema(
        tags=TAGS,
        summary="Where a training job's ranks report",
        request={"application/json": schema(Report)},
        responses={202: schema(Taken)},
    )
    def post(self, request: Request) -> Response:
        try:
            report = msgspec.json.decode(self.body(), type=Report)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Invalid(f"This is not a report of progress: {error}") from None
        token = request.auth if isinstance(request.auth, Token) else Token()
        if token.namespace and report.namespace not in ("", token.namespace):
            raise Forbidden(f"This token can report only for the namespace {token.namespace}.")
        cluster = self.cluster_named(report.cluster or (token.cluster and token.cluster.name))
        if not (namespace := token.namespace or report.namespace):
            raise Invalid("namespace: Give the pod's namespace, or use a progress token.")
        return reply(Taken(reports.take(cluster, namespace, report)), 202)


class JobSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="cluster.name")
    hung = serializers.BooleanField()
    step = serializers.IntegerField(allow_null=True)
    step_seconds = serializers.FloatField(allow_null=True)
    checkpoint_at = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Job
        fields = [
            *("id", "cluster", "key", "kind", "namespace", "name", "first_seen_at", "state", "hung", "gpus"),
            *("interruptions", "gpu_hours", "goodput", "step", "step_seconds", "checkpoint_at"),
        ]


@extend_schema(tags=TAGS, summary="Jobs, newest first")
class JobList(generics.ListAPIView):
    queryset = listing.jobs()
    serializer_class = JobSerializer
    filterset_class = listing.JobFilter
    ordering = "-pk"


@extend_schema(tags=TAGS, summary="One job")
class JobDetail(generics.RetrieveAPIView):
    queryset = listing.jobs()
    serializer_class = JobSerializer


class JobOverview(APIView):
    @extend_schema(
        tags=TAGS,
        summary="A job's attempts, goodput and checkpoint advice",
        responses={200: schema(overview.Overview)},
    )
    def get(self, request: Request, pk: int) -> Response:
        return reply(overview.of(get_object_or_404(Job, pk=pk), timezone.now()))


class DumpsSerializer(serializers.Serializer):
    files = serializers.ListField(child=GivenFileSerializer(), max_length=20_000)


class JobHangs(APIView):
    @extend_schema(
        tags=TAGS,
        summary="A job's hangs, and what comparing the ranks showed",
        responses={200: schema(Hangs)},
    )
    def get(self, request: Request, pk: int) -> Response:
        return reply(Hangs(findings.hangs(get_object_or_404(Job, pk=pk))))

    @extend_schema(
        tags=TAGS,
        summary="Compare flight-recorder and py-spy dumps",
        request=DumpsSerializer,
        responses={201: schema(findings.Hang)},
    )
    def post(self, request: Request, pk: int) -> Response:
        job, files = get_object_or_404(Job, pk=pk), validated(DumpsSerializer, request)["files"]
        return reply(findings.hang(dumps.add(job, files, actor=signed_in(request))), 201)


class JobStragglers(APIView):
    @extend_schema(
        tags=TAGS, summary="A job's ranks' timings compared", responses={200: schema(findings.Stragglers)}
    )
    def get(self, request: Request, pk: int) -> Response:
        return reply(findings.straggling(get_object_or_404(Job, pk=pk), timezone.now()))


class SwapSerializer(serializers.Serializer):
    changed = serializers.ChoiceField(Swap.Changed.choices)
    outcome = serializers.ChoiceField(Swap.Outcome.choices)
    note = serializers.CharField(default="", allow_blank=True)


class JobSwaps(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Record how a controlled swap came out",
        request=SwapSerializer,
        responses={201: schema(findings.Swap)},
    )
    def post(self, request: Request, pk: int) -> Response:
        job, given = get_object_or_404(Job, pk=pk), validated(SwapSerializer, request)
        return reply(findings.swap(stragglers.record_swap(job, actor=signed_in(request), **given)), 201)


class JobResults(APIView):
    @extend_schema(
        tags=TAGS, summary="A job's results compared across GPUs", responses={200: schema(findings.Results)}
    )
    def get(self, request: Request, pk: int) -> Response:
        return reply(findings.compared(get_object_or_404(Job, pk=pk)))
