from collections.abc import Callable
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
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
from apps.reliability import studies
from apps.reliability.forms import ImportForm
from apps.reliability.models import Import, Rollout
from apps.reliability.services import imports, rollouts
from apps.reliability.studies.base import Study
from gpufleet.domain.actions import Kind

TAGS = ["reliability"]
# A FloatField is a kind of IntegerField, so it comes first.
_TYPES = {forms.FloatField: float, forms.IntegerField: int, forms.BooleanField: bool, forms.Field: str}


def _parameter(name: str, field: forms.Field) -> OpenApiParameter:
    kind = next(kind for sort, kind in _TYPES.items() if isinstance(field, sort))
    choices = [value for value, _ in getattr(field, "choices", ()) if value]
    said = f"{field.label}." + (f" One of: {', '.join(choices)}." if choices else "")
    return OpenApiParameter(name, kind, description=said, default=field.initial)


def study_view(study: Study[Any]) -> Callable[..., Any]:
    class StudyView(APIView):
        @extend_schema(
            tags=TAGS,
            summary=study.title,
            description=(
                f"{study.measures} {study.leaves_out} An interval's end is null where it is infinite."
            ),
            parameters=[
                OpenApiParameter("cluster", required=True),
                *(_parameter(name, field) for name, field in study.controls.base_fields.items()),
            ],
            responses={200: schema(study.result)},
        )
        def get(self, request: Request) -> Response:
            return reply(studies.answer(study, request.query_params))

    return StudyView.as_view()


class ImportSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField()
    by = serializers.CharField(allow_null=True)

    class Meta:
        model = Import
        fields = [
            "id",
            "cluster",
            "name",
            "began_at",
            "ended_at",
            "nodes",
            "gpus_per_node",
            "outages",
            "replacements",
            "by",
            "at",
        ]


class NewImportSerializer(serializers.Serializer):
    file = GivenFileSerializer()
    cluster = serializers.CharField()
    nodes = serializers.IntegerField(required=False, help_text="With those that never failed.")
    start = serializers.CharField(required=False, help_text="The record's first day, such as 2025-03-14.")
    days = serializers.IntegerField(required=False)
    gpus_per_node = serializers.IntegerField(required=False)
    date_order = serializers.CharField(required=False, help_text="dmy, mdy or ymd.")
    time_zone = serializers.CharField(required=False)
    dry_run = serializers.BooleanField(default=False)


class ImportList(generics.ListAPIView):
    queryset = Import.objects.defer("entries", "listed").select_related("cluster", "by")
    serializer_class = ImportSerializer
    filterset_class = InCluster

    @extend_schema(tags=TAGS, summary="Imported history")
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().get(request)

    @extend_schema(
        tags=TAGS,
        summary="Import history, or preview that",
        request=NewImportSerializer,
        responses={200: schema(imports.Preview)},
    )
    def post(self, request: Request) -> Response:
        given, actor = validated(NewImportSerializer, request), signed_in(request)
        (name, stream), options = given["file"], ImportForm(given).options()
        try:
            if given["dry_run"]:
                return reply(imports.preview(stream.read(), options, actor=actor))
            return reply(imports.store(name, stream.read(), options, actor=actor))
        except imports.Question as question:
            raise Invalid(f"{question} Give `{question.option}`.") from None


class ImportDetail(APIView):
    @extend_schema(tags=TAGS, summary="Remove an import", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        imports.remove(get_object_or_404(Import, pk=pk), actor=signed_in(request))
        return Response(status=204)


class HoldSerializer(serializers.Serializer):
    reason = serializers.CharField(write_only=True)
    plan = serializers.IntegerField(source="pk", read_only=True)


class RolloutHold(APIView):
    kind = Kind.HOLD_UPGRADES

    @extend_schema(
        tags=TAGS,
        summary="Ask to hold driver upgrades, or to release them",
        request=HoldSerializer,
        responses={201: HoldSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        rollout, reason = get_object_or_404(Rollout, pk=pk), validated(HoldSerializer, request)["reason"]
        return Response(
            HoldSerializer(rollouts.request(rollout, self.kind, reason, actor=signed_in(request))).data, 201
        )
