from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import signed_in
from apps.core.api import validated
from apps.core.errors import Invalid
from apps.core.structs import reply, schema
from apps.core.uploads import GivenFileSerializer
from apps.inventory.filters import InCluster
from apps.inventory.models import Cluster
from apps.slos import replicas
from apps.slos.models import INDICATORS, Slo, Standing, Study
from apps.slos.services import definitions, studies
from gpufleet.analysis.serving import first_token

TAGS = ["slos"]


@extend_schema_field(schema(Standing))
class StandingField(serializers.JSONField):
    def to_representation(self, value: Any) -> Any:
        return reply(value).data


@extend_schema_field(schema(first_token.Study))
class ResultField(serializers.JSONField):
    pass


class TermsSerializer(serializers.Serializer):
    service = serializers.CharField(help_text="The service class, or the class of jobs.")
    policy = serializers.CharField(help_text="What has been agreed for when the budget is spent.")
    target = serializers.FloatField(required=False, help_text="A share, such as 0.999.")
    threshold_seconds = serializers.FloatField(required=False, allow_null=True)
    period_days = serializers.IntegerField(required=False)
    fewest_events = serializers.IntegerField(required=False)
    namespaces = serializers.ListField(child=serializers.CharField(), required=False)
    match = serializers.CharField(required=False, allow_blank=True, help_text="Inference: label matchers.")
    least_gpus = serializers.IntegerField(required=False, help_text="Training: the smallest job that counts.")
    exclusions = serializers.CharField(
        required=False, allow_blank=True, help_text="Label matchers, or patterns of job names."
    )
    good_query = serializers.CharField(required=False, allow_blank=True, help_text="PromQL with `$window`.")
    total_query = serializers.CharField(required=False, allow_blank=True)


class NewSloSerializer(TermsSerializer):
    cluster = serializers.CharField(source="cluster.name")
    indicator = serializers.ChoiceField(INDICATORS)


class ChangedSloSerializer(TermsSerializer):
    version = serializers.IntegerField(min_value=0, max_value=2**30, help_text="The one that was read.")


class SloSerializer(NewSloSerializer):
    id = serializers.IntegerField()
    version = serializers.IntegerField()
    promise = serializers.CharField()
    agreed_by = serializers.CharField(allow_null=True)
    agreed_at = serializers.DateTimeField()
    standing = StandingField()


class SloList(generics.ListAPIView):
    queryset = Slo.objects.select_related("cluster", "agreed_by")
    serializer_class = SloSerializer
    filterset_class = InCluster

    @extend_schema(tags=TAGS, summary="SLOs, and how each stands")
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().get(request)

    @extend_schema(
        tags=TAGS, summary="Agree an SLO", request=NewSloSerializer, responses={201: SloSerializer}
    )
    def post(self, request: Request) -> Response:
        given = validated(NewSloSerializer, request)
        if (
            cluster := Cluster.objects.filter(name=given["cluster"]["name"]).exclude(connection=None).first()
        ) is None:
            raise Invalid("cluster: No cluster of that name is being watched.")
        return Response(
            SloSerializer(
                definitions.agree(cluster, given["indicator"], given, actor=signed_in(request))
            ).data,
            201,
        )


class SloDetail(APIView):
    @extend_schema(tags=TAGS, summary="One SLO", responses=SloSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(SloSerializer(get_object_or_404(Slo, pk=pk)).data)

    @extend_schema(tags=TAGS, summary="Change an SLO", request=ChangedSloSerializer, responses=SloSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        slo, given = get_object_or_404(Slo, pk=pk), validated(ChangedSloSerializer, request, partial=True)
        definitions.change(slo, given.get("version", slo.version), given, actor=signed_in(request))
        return Response(SloSerializer(slo).data)

    @extend_schema(tags=TAGS, summary="Drop an SLO, with its counts", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        definitions.drop(get_object_or_404(Slo, pk=pk), actor=signed_in(request))
        return Response(status=204)


class SloReplicas(APIView):
    @extend_schema(
        tags=TAGS,
        summary="The replicas of an SLO's service compared",
        responses={200: schema(replicas.Replicas)},
    )
    def get(self, request: Request, pk: int) -> Response:
        return reply(replicas.of(get_object_or_404(Slo, pk=pk), timezone.now()))


class StudySerializer(serializers.ModelSerializer):
    by = serializers.CharField()
    result = ResultField()

    class Meta:
        model = Study
        fields = ["id", "name", "slo", "budget_ms", "by", "at", "result"]


class NewStudySerializer(serializers.Serializer):
    slo = serializers.IntegerField(required=False, min_value=1, max_value=10**15)
    budget_ms = serializers.FloatField(required=False)
    files = serializers.ListField(child=GivenFileSerializer(), default=list, max_length=100)
    requests = serializers.ListField(
        child=serializers.DictField(), default=list, help_text="OTLP batches, or timings such as `queue_ms`."
    )


class StudyFilter(filters.FilterSet):
    cluster = filters.CharFilter("slo__cluster__name", label="The cluster of its SLO")


class StudyList(generics.ListAPIView):
    queryset = Study.objects.select_related("by")
    serializer_class = StudySerializer
    filterset_class = StudyFilter
    ordering = "-pk"
    default_limit = 20

    @extend_schema(tags=TAGS, summary="First-token studies, newest first")
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().get(request)

    @extend_schema(
        tags=TAGS,
        summary="Split the time to a first token",
        request=NewStudySerializer,
        responses={201: StudySerializer},
    )
    def post(self, request: Request) -> Response:
        given = validated(NewStudySerializer, request)
        slo = Slo.objects.filter(pk=given.get("slo", 0)).first()
        if "slo" in given and slo is None:
            raise Invalid(f"slo: There is no SLO {given['slo']}.")
        study = studies.make(
            given["files"],
            given["requests"],
            slo=slo,
            budget_ms=given.get("budget_ms"),
            actor=signed_in(request),
        )
        return Response(StudySerializer(study).data, 201)


@extend_schema(tags=TAGS, summary="One first-token study")
class StudyDetail(generics.RetrieveAPIView):
    queryset = Study.objects.all()
    serializer_class = StudySerializer
