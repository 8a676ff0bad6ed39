from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from apps.accounts.models import Role
from apps.accounts.permissions import requires
from apps.activity import audit
from apps.activity.models import Event


class AuditEntrySerializer(serializers.ModelSerializer):
    actor = serializers.CharField(allow_null=True, help_text="Null for gpufleet itself and its command line.")

    class Meta:
        model = Event
        fields = ["id", "at", "kind", "actor", "summary", "data", "cluster_id", "node_id", "incident_id"]


@extend_schema(tags=["access"], summary="The audit log, newest first (admin)")
class AuditLog(generics.ListAPIView):
    permission_classes = [requires(Role.ADMIN)]
    queryset = audit.entries()
    serializer_class = AuditEntrySerializer
    filterset_class = audit.AuditFilter
    ordering = audit.ORDERING
