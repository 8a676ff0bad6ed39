from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import ChangedByAdmins, signed_in
from apps.collection.services import clusters
from apps.core.api import StrictSerializer, validated
from apps.inventory.models import Cluster
from apps.remediation import selectors
from apps.remediation.api.serializers import TAGS, ReasonSerializer
from apps.remediation.models import Breaker, Policy
from apps.remediation.services import breakers, policies


class BreakerSerializer(serializers.Serializer):
    tripped_at = serializers.DateTimeField()
    held_back = serializers.SerializerMethodField(help_text="The nodes that a reset would propose plans for.")

    def get_fields(self) -> dict[str, serializers.Field]:
        # A field cannot be declared under this name, which every serializer has for itself.
        return {"source": serializers.CharField(), **super().get_fields()}

    def get_held_back(self, breaker: Breaker) -> list[str]:
        return [node.name for node in breakers.held_back(breaker)]


class PolicyChangeSerializer(StrictSerializer):
    allow_actions = serializers.BooleanField(required=False)
    max_unavailable = serializers.CharField(required=False, help_text="Such as `4` or `10%`.")
    excluded_nodes = serializers.ListField(child=serializers.CharField(), required=False)
    preauthorised_causes = serializers.ListField(child=serializers.CharField(), required=False)


class PolicySerializer(PolicyChangeSerializer):
    allow_actions = serializers.BooleanField(source="cluster.allow_actions")
    max_unavailable = serializers.CharField(source="cluster.max_unavailable")
    stopped = serializers.CharField(help_text="Why the stop switch is on. Empty while it is off.")
    tripped_breakers = serializers.SerializerMethodField()

    @extend_schema_field(BreakerSerializer(many=True))
    def get_tripped_breakers(self, policy: Policy) -> Any:
        return BreakerSerializer(policy.cluster.breakers.exclude(tripped_at=None), many=True).data


def _cluster(name: str) -> Cluster:
    return get_object_or_404(Cluster, name=name)


def _shown(name: str) -> Response:
    return Response(PolicySerializer(selectors.policy_of(_cluster(name))).data)


@extend_schema(tags=TAGS, responses=PolicySerializer)
class ClusterPolicy(APIView):
    permission_classes = [ChangedByAdmins]

    @extend_schema(summary="A cluster's limits on actions")
    def get(self, request: Request, cluster: str) -> Response:
        return _shown(cluster)

    @extend_schema(
        summary="Change a cluster's limits on actions. Needs an admin", request=PolicyChangeSerializer
    )
    def patch(self, request: Request, cluster: str) -> Response:
        found, given = _cluster(cluster), validated(PolicyChangeSerializer, request)
        limits: dict[str, Any] = {
            name: given.pop(name) for name in ("allow_actions", "max_unavailable") if name in given
        }
        with transaction.atomic():
            if limits:
                clusters.change(cluster, limits, actor=signed_in(request))
            if given:
                policies.change(found, actor=signed_in(request), **given)
        return _shown(cluster)


@extend_schema(
    tags=TAGS, summary="Throw the stop switch", request=ReasonSerializer, responses=PolicySerializer
)
class Stop(APIView):
    def post(self, request: Request, cluster: str) -> Response:
        policies.stop(_cluster(cluster), actor=signed_in(request), **validated(ReasonSerializer, request))
        return _shown(cluster)


@extend_schema(tags=TAGS, summary="Release the stop switch", request=None, responses=PolicySerializer)
class Start(APIView):
    def post(self, request: Request, cluster: str) -> Response:
        policies.start(_cluster(cluster), actor=signed_in(request))
        return _shown(cluster)


@extend_schema(tags=TAGS, summary="Reset a tripped breaker", request=None, responses=PolicySerializer)
class Reset(APIView):
    def post(self, request: Request, cluster: str, source: str) -> Response:
        breakers.reset(
            get_object_or_404(Breaker, cluster__name=cluster, source=source), actor=signed_in(request)
        )
        return _shown(cluster)
