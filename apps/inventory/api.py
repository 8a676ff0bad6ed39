import msgspec
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.core.errors import Invalid
from apps.inventory import placement, serializers
from apps.inventory.filters import ClusterFilter, DeviceFilter, NodeFilter, PodFilter
from apps.inventory.models import Cluster, Device, HealthPeriod, Holding, Node, Pod, Slot
from apps.inventory.services import devices
from gpufleet.analysis.placement import ManifestError, read_manifest

TAGS = ["inventory"]


@extend_schema(tags=TAGS, summary="Clusters")
class ClusterList(generics.ListAPIView):
    queryset = Cluster.objects.all()
    serializer_class = serializers.ClusterSerializer
    filterset_class = ClusterFilter
    ordering = "name"


@extend_schema(tags=TAGS, summary="GPU nodes that are in a cluster now")
class NodeList(generics.ListAPIView):
    queryset = Node.objects.with_gpus().select_related("cluster").defer("labels")
    serializer_class = serializers.NodeSerializer
    filterset_class = NodeFilter
    ordering = "name"


@extend_schema(tags=TAGS, summary="One node, with its health history")
class NodeDetail(generics.RetrieveAPIView):
    serializer_class = serializers.NodeDetailSerializer

    def get_object(self) -> Node:
        history = Prefetch("health_periods", HealthPeriod.objects.select_related("actor").order_by("pk"))
        nodes = Node.objects.present().prefetch_related(history)
        return get_object_or_404(nodes, cluster__name=self.kwargs["cluster"], name=self.kwargs["name"])


@extend_schema(tags=TAGS, summary="GPUs that are in a node now, answering or not")
class DeviceList(generics.ListAPIView):
    queryset = Device.objects.filter(installed=True).select_related("node__cluster").defer("node__labels")
    serializer_class = serializers.DeviceSerializer
    filterset_class = DeviceFilter


@extend_schema(tags=TAGS, summary="One GPU, installed or not, with the slots it has sat in")
class DeviceDetail(generics.RetrieveAPIView):
    queryset = Device.objects.prefetch_related(
        Prefetch("slots", Slot.objects.select_related("node__cluster").order_by("started_at"))
    )
    serializer_class = serializers.DeviceDetailSerializer
    lookup_field = "uuid"


class TakeOut(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(
        tags=TAGS,
        summary="Record that a missing card was taken out of its node; 409 while it answers",
        request=None,
        responses=serializers.DeviceSerializer,
    )
    def post(self, request: Request, uuid: str) -> Response:
        device = get_object_or_404(Device, uuid=uuid)
        devices.take_out(device, actor=signed_in(request))
        device.refresh_from_db()
        return Response(serializers.DeviceSerializer(device).data)


@extend_schema(tags=TAGS, summary="GPU pods that exist now")
class PodList(generics.ListAPIView):
    queryset = (
        Pod.objects.filter(wants_gpus=True, gone_at=None)
        .select_related("cluster")
        .defer("spec", "labels")
        .prefetch_related(Prefetch("holdings", Holding.objects.select_related("device")))
    )
    serializer_class = serializers.PodSerializer
    filterset_class = PodFilter


class Placement(APIView):
    @extend_schema(
        tags=TAGS,
        summary="Where a pod would fit, and why not elsewhere",
        request=serializers.PlacementQuestionSerializer,
        responses=serializers.PlacementSerializer,
    )
    def post(self, request: Request) -> Response:
        question = serializers.PlacementQuestionSerializer(data=request.data)
        question.is_valid(raise_exception=True)
        try:
            manifest = read_manifest(question.validated_data["pod"])
        except ManifestError as error:
            raise Invalid(str(error)) from None
        return Response(msgspec.to_builtins(placement.place(question.validated_data["cluster"], manifest)))
