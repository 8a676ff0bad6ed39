from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response

from apps.collection.api import TAGS
from apps.collection.senders import IngestView
from apps.collection.services.ingest import ingest_kernel_log
from apps.core.api import validated


class LogText(serializers.CharField):
    """Takes the NULs and broken characters that real logs hold, which a plain field refuses."""

    def run_validation(self, data: Any = empty) -> str:
        return data if isinstance(data, str) else super().run_validation(data)


class KernelLogSerializer(serializers.Serializer):
    cluster = serializers.CharField(max_length=253, default="", help_text="Default: the ingest token's own.")
    node = serializers.CharField(max_length=253)
    boot_id = serializers.CharField(
        max_length=64,
        allow_blank=True,
        default="",
        help_text="Default: the boot that Kubernetes last reported.",
    )
    text = LogText(allow_blank=True, help_text="Kernel log lines. Sending them again changes nothing.")
    booted_at = serializers.DateTimeField(
        allow_null=True,
        default=None,
        help_text="When this boot began; it dates lines that have only an uptime.",
    )

    def validate_booted_at(self, booted_at: datetime | None) -> datetime | None:
        if booted_at and not 2000 <= booted_at.year <= timezone.now().year + 1:
            raise serializers.ValidationError("This cannot be when a running node booted. Check its clock.")
        return booted_at


class ReceiptSerializer(serializers.Serializer):
    lines = serializers.IntegerField()
    events = serializers.IntegerField(help_text="Lines that report a fault.")
    new_events = serializers.IntegerField(help_text="Those not sent before.")


class IngestLogs(IngestView):
    @extend_schema(
        tags=TAGS,
        summary="Send a node's kernel log lines",
        request=KernelLogSerializer,
        responses={status.HTTP_202_ACCEPTED: ReceiptSerializer},
    )
    def post(self, request: Request) -> Response:
        sent = validated(KernelLogSerializer, request)
        cluster = self.cluster_named(sent["cluster"]) if sent["cluster"] else self.cluster_in_address()
        receipt = ingest_kernel_log(cluster, sent["node"], sent["boot_id"], sent["text"], sent["booted_at"])
        return Response(ReceiptSerializer(receipt).data, status.HTTP_202_ACCEPTED)
