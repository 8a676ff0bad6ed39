from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from apps.accounts import selectors
from apps.accounts.authentication import BearerAuthentication, ProgressAuthentication, SenderAuthentication
from apps.accounts.models import Ownership, Role, Team, User
from apps.accounts.permissions import signed_in


class BearerScheme(OpenApiAuthenticationExtension):
    target_class: type = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class SenderScheme(BearerScheme):
    target_class = SenderAuthentication
    name = "ingestToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An ingest token, or a responder's token."}


class ProgressScheme(BearerScheme):
    target_class = ProgressAuthentication
    name = "progressToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "A progress token, or one that may ingest.",
        }


class MeSerializer(serializers.Serializer):
    name = serializers.CharField(source="username")
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values))
    teams = serializers.ListField(child=serializers.CharField(), source="teams.all")


class OwnershipSerializer(serializers.ModelSerializer):
    class Meta:
        model = Ownership
        fields = ["kind", "name", "cluster"]
        read_only_fields = fields
        extra_kwargs = {"cluster": {"help_text": "Empty for every cluster."}}


class TeamSerializer(serializers.Serializer):
    name = serializers.CharField()
    members = serializers.ListField(child=serializers.CharField(), source="members.all")
    owns = OwnershipSerializer(many=True, source="ownerships")


class TeamFilter(filters.FilterSet):
    cluster = filters.CharFilter(method="owning_in", label="Only teams that own something in this cluster.")

    def owning_in(self, teams: QuerySet[Team], _field: str, cluster: str) -> QuerySet[Team]:
        return teams.filter(pk__in=Ownership.objects.filter(cluster__in=["", cluster]).values("team"))


@extend_schema(tags=["access"], summary="The caller's name, roles and teams")
class Me(generics.RetrieveAPIView):
    serializer_class = MeSerializer

    def get_object(self) -> User:
        return signed_in(self.request)


@extend_schema(tags=["access"], summary="Teams, their members and what they own")
class TeamList(generics.ListAPIView):
    queryset = selectors.teams()
    serializer_class = TeamSerializer
    filterset_class = TeamFilter
    ordering = "name"
