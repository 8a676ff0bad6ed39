"""Opening an incident, owning it, and moving it along. Each call answers with the incident."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role, User
from apps.accounts.permissions import require, requires, signed_in
from apps.core.api import validated
from apps.incidents import selectors
from apps.incidents.models import Incident
from apps.incidents.serializers import IncidentSerializer
from apps.incidents.services import lifecycle, opening, response, weighing
from apps.inventory.models import Cluster
from gpufleet.domain.diagnosis import Severity

TAGS = ["incidents"]
LEVELS = [response.FOLLOW_IMPACT, *(level.value for level in Severity)]
RULINGS = [ruling.value for ruling in weighing.Ruling]


def given(shape: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    """A viewer is refused before their input is judged."""
    require(signed_in(request), Role.RESPONDER, "This")
    return validated(shape, request)


def _seen(what: str) -> serializers.CharField:
    return serializers.CharField(
        default=None, allow_blank=True, help_text=f"The {what} that you last saw: 409 if it has changed."
    )


def _shown(incident: Incident, status: int = 200) -> Response:
    return Response(IncidentSerializer(selectors.incidents().get(pk=incident.pk)).data, status)


class OpeningSerializer(serializers.Serializer):
    cluster = serializers.SlugRelatedField(slug_field="name", queryset=Cluster.objects.all())
    title = serializers.CharField()
    description = serializers.CharField(default="", allow_blank=True)
    nodes = serializers.ListField(child=serializers.CharField(), default=list)
    jobs = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="That have stopped, as namespace/name."
    )
    severity = serializers.ChoiceField(LEVELS, source="level", default=response.FOLLOW_IMPACT)
    began_at = serializers.DateTimeField(default=None)
    reported_at = serializers.DateTimeField(default=None)


class OpenByHand(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Open an incident by hand",
        request=OpeningSerializer,
        responses={201: IncidentSerializer},
    )
    def post(self, request: Request) -> Response:
        return _shown(
            opening.open_by_hand(actor=signed_in(request), **given(OpeningSerializer, request)), 201
        )


class TakingSerializer(serializers.Serializer):
    seen = _seen("owner")


class IncidentHandOverSerializer(TakingSerializer):
    user = serializers.SlugRelatedField(slug_field="username", queryset=User.objects.all(), source="to")
    note = serializers.CharField()


class SeveritySettingSerializer(serializers.Serializer):
    severity = serializers.ChoiceField(LEVELS, source="level", help_text="`auto` follows the impact again.")
    reason = serializers.CharField(default="", allow_blank=True)
    seen = _seen("severity")


class BudgetMarkSerializer(serializers.Serializer):
    burning = serializers.BooleanField()


class ResolutionSerializer(serializers.Serializer):
    note = serializers.CharField(help_text="What was done, and how it was checked.")


class CustomerReportSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    note = serializers.CharField(default="", allow_blank=True)


class MergingSerializer(serializers.Serializer):
    into = serializers.PrimaryKeyRelatedField(
        queryset=Incident.objects.all(), pk_field=serializers.IntegerField(max_value=2**62)
    )


class ReopeningSerializer(serializers.Serializer):
    reason = serializers.CharField()


class RulingSerializer(serializers.Serializer):
    cause = serializers.CharField()
    ruling = serializers.ChoiceField(RULINGS, help_text="`open` takes back a ruling out.")
    reason = serializers.CharField(default="", allow_blank=True)

    def validate_ruling(self, word: str) -> weighing.Ruling:
        return weighing.Ruling(word)


def _call(
    service: Callable[..., object], shape: type[serializers.Serializer] | None, summary: str
) -> Callable[..., Any]:
    class Call(APIView):
        permission_classes = [requires(Role.RESPONDER)]

        @extend_schema(tags=TAGS, summary=summary, request=shape, responses=IncidentSerializer)
        def post(self, request: Request, pk: int) -> Response:
            incident = get_object_or_404(Incident, pk=pk)
            service(incident, actor=signed_in(request), **(given(shape, request) if shape else {}))
            return _shown(incident)

    return Call.as_view()


CALLS = {
    "acknowledge": _call(response.acknowledge, None, "Acknowledge an incident, which stops its paging"),
    "take": _call(response.take, TakingSerializer, "Become an incident's owner"),
    "hand-over": _call(response.hand_over, IncidentHandOverSerializer, "Hand an incident over, with a note"),
    "severity": _call(response.set_severity, SeveritySettingSerializer, "Set an incident's severity"),
    "budget": _call(response.mark_budget, BudgetMarkSerializer, "Say whether an error budget is burning"),
    "mitigate": _call(response.mitigate, ResolutionSerializer, "Say that the harm has stopped"),
    "report": _call(response.record_report, CustomerReportSerializer, "Record when a customer reported it"),
    "merge": _call(response.join, MergingSerializer, "Merge an incident into another"),
    "separate": _call(response.separate, None, "Undo a person's merge"),
    "resolve": _call(
        lifecycle.resolve,
        ResolutionSerializer,
        "Resolve an incident; 409 while one of its conditions still holds",
    ),
    "reopen": _call(lifecycle.reopen_by_hand, ReopeningSerializer, "Reopen a resolved incident"),
    "rule": _call(weighing.rule, RulingSerializer, "Rule a hypothesis in or out"),
}
