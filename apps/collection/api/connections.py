"""Connecting clusters, and their settings and ingest tokens."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.access.api.tokens import IssuedTokenSerializer, issued
from apps.access.services import tokens
from apps.accounts.permissions import ChangedByAdmins, IsAdmin, signed_in
from apps.collection.api import TAGS
from apps.collection.api import serializers as shapes
from apps.collection.models import Connection
from apps.collection.services import clusters, prometheus
from apps.core.api import validated
from apps.inventory.filters import InCluster

_CONNECTIONS = Connection.objects.select_related("cluster")


def _connection(cluster: str) -> Connection:
    return get_object_or_404(_CONNECTIONS, cluster__name=cluster)


class _Probing(APIView):
    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, clusters.LacksAccess):
            lacking = shapes.LackingAccessSerializer({"detail": str(exc), "kubernetes": exc.report})
            return Response(lacking.data, exc.http_status)
        return super().handle_exception(exc)


@extend_schema(tags=TAGS, summary="How each watched cluster is reached")
class ConnectionList(_Probing, generics.ListAPIView):
    permission_classes = [ChangedByAdmins]
    queryset = _CONNECTIONS
    serializer_class = shapes.ConnectionSerializer
    filterset_class = InCluster
    ordering = "cluster__name"

    @extend_schema(
        summary="Connect a cluster, read-only. Needs an admin",
        request=shapes.NewConnectionSerializer,
        responses={201: shapes.AccessReportSerializer, 409: shapes.LackingAccessSerializer},
    )
    def post(self, request: Request) -> Response:
        given = validated(shapes.NewConnectionSerializer, request)
        report = clusters.add(given["cluster"], given["kubeconfig"], {}, actor=signed_in(request))
        return Response(shapes.AccessReportSerializer(report).data, 201)


@extend_schema(tags=TAGS)
class ConnectionDetail(APIView):
    permission_classes = [ChangedByAdmins]

    @extend_schema(summary="How one cluster is reached", responses=shapes.ConnectionSerializer)
    def get(self, request: Request, cluster: str) -> Response:
        return Response(shapes.ConnectionSerializer(_connection(cluster)).data)

    @extend_schema(
        summary="Stop watching a cluster, whose history stays. Needs an admin", responses={204: None}
    )
    def delete(self, request: Request, cluster: str) -> Response:
        clusters.remove(_connection(cluster).cluster.name, actor=signed_in(request))
        return Response(status=204)


class Credentials(_Probing):
    permission_classes = [IsAdmin]

    @extend_schema(
        tags=TAGS,
        summary="Replace a cluster's credentials, if the new ones can read it. Needs an admin",
        request=shapes.NewCredentialsSerializer,
        responses={200: shapes.AccessReportSerializer, 409: shapes.LackingAccessSerializer},
    )
    def put(self, request: Request, cluster: str) -> Response:
        name, given = _connection(cluster).cluster.name, validated(shapes.NewCredentialsSerializer, request)
        report = clusters.reconnect(name, given.pop("kubeconfig"), given, actor=signed_in(request))
        return Response(shapes.AccessReportSerializer(report).data)


@extend_schema(
    tags=TAGS, request=shapes.ConnectionSettingsSerializer, responses=shapes.ConnectionSettingsSerializer
)
class Settings(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(summary="A cluster's exporter and Prometheus settings. Needs an admin")
    def get(self, request: Request, cluster: str) -> Response:
        return Response(shapes.ConnectionSettingsSerializer(_connection(cluster)).data)

    @extend_schema(summary="Change a cluster's exporter and Prometheus settings. Needs an admin")
    def patch(self, request: Request, cluster: str) -> Response:
        name = _connection(cluster).cluster.name
        if changes := validated(shapes.ConnectionSettingsSerializer, request):
            clusters.change(name, changes, actor=signed_in(request))
        return self.get(request, name)


class Check(_Probing):
    permission_classes = [IsAdmin]

    @extend_schema(
        tags=TAGS,
        summary="Check a cluster's connection, its rights and its Prometheus. Needs an admin",
        request=None,
        responses={200: shapes.ConnectionCheckSerializer, 409: shapes.LackingAccessSerializer},
    )
    def post(self, request: Request, cluster: str) -> Response:
        connection = _connection(cluster)
        found = {"kubernetes": clusters.check(cluster), "prometheus": prometheus.check(connection)}
        return Response(shapes.ConnectionCheckSerializer(found).data)


class IngestTokens(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(
        tags=TAGS,
        summary="Issue an ingest or progress token. Needs an admin",
        request=shapes.NewIngestTokenSerializer,
        responses={201: IssuedTokenSerializer},
    )
    def post(self, request: Request, cluster: str) -> Response:
        found, given = _connection(cluster).cluster, validated(shapes.NewIngestTokenSerializer, request)
        return issued(tokens.issue_ingest(found, actor=signed_in(request), **given))
