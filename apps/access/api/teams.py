from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.access.api import TAGS
from apps.access.services import teams, users
from apps.accounts import selectors
from apps.accounts.models import Ownership, Team, User
from apps.accounts.permissions import ChangedByAdmins, signed_in
from apps.core.api import StrictSerializer, validated


class OwnershipSerializer(StrictSerializer):
    kind = serializers.ChoiceField(Ownership.Kind.choices)
    name = serializers.CharField()
    cluster = serializers.CharField(default="", allow_blank=True, help_text="Empty for every cluster.")


class TeamSerializer(serializers.Serializer):
    name = serializers.CharField()
    members = serializers.ListField(child=serializers.CharField(), source="members.all")
    owns = OwnershipSerializer(many=True, source="ownerships")


class TeamChangeSerializer(StrictSerializer):
    members = serializers.ListField(child=serializers.CharField(), required=False, help_text="All of them.")
    owns = OwnershipSerializer(many=True, required=False, help_text="All that it owns.")


class NewTeamSerializer(TeamChangeSerializer):
    name = serializers.CharField()


class TeamFilter(filters.FilterSet):
    cluster = filters.CharFilter(method="owning_in", label="Only teams that own something in this cluster.")

    def owning_in(self, found: QuerySet[Team], _field: str, cluster: str) -> QuerySet[Team]:
        return found.filter(pk__in=Ownership.objects.filter(cluster__in=["", cluster]).values("team"))


@extend_schema(tags=TAGS, summary="Teams, their members and what they own")
class TeamList(generics.ListAPIView):
    permission_classes = [ChangedByAdmins]
    queryset = selectors.teams()
    serializer_class = TeamSerializer
    filterset_class = TeamFilter
    ordering = "name"

    @extend_schema(
        summary="Add a team. Needs an admin", request=NewTeamSerializer, responses={201: TeamSerializer}
    )
    def post(self, request: Request) -> Response:
        given, actor = validated(NewTeamSerializer, request), signed_in(request)
        with transaction.atomic():
            team = teams.add(given["name"], actor=actor)
            _arrange(team, given, actor)
        return Response(TeamSerializer(team).data, 201)


@extend_schema(tags=TAGS, summary="One team")
class TeamDetail(generics.RetrieveAPIView):
    permission_classes = [ChangedByAdmins]
    queryset = Team.objects.all()
    serializer_class = TeamSerializer
    lookup_field = "name"

    @extend_schema(
        summary="Replace a team's members, or what it owns. Needs an admin", request=TeamChangeSerializer
    )
    def patch(self, request: Request, name: str) -> Response:
        team = self.get_object()
        _arrange(team, validated(TeamChangeSerializer, request), signed_in(request))
        return Response(TeamSerializer(team).data)

    @extend_schema(summary="Remove a team. Needs an admin", responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        teams.remove(self.get_object(), actor=signed_in(request))
        return Response(status=204)


def _arrange(team: Team, given: dict[str, Any], actor: User) -> None:
    """What is not given stays as it is."""
    members = map(users.named, given["members"]) if "members" in given else team.members.all()
    targets = {
        kind: [Ownership(**each).qualified_name for each in given["owns"] if each["kind"] == kind]
        for kind in Ownership.Kind
        if "owns" in given
    }
    teams.arrange(team, members, targets, actor=actor)
