from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.access.api import TAGS
from apps.access.models import Token
from apps.access.selectors import tokens_seen_by
from apps.access.services import tokens, users
from apps.accounts.permissions import require_session, signed_in
from apps.core.api import StrictSerializer, validated


class TokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    prefix = serializers.CharField(help_text="The secret's first characters.")
    user = serializers.CharField(allow_null=True, help_text="Null for an ingest or progress token.")
    cluster = serializers.CharField(allow_null=True, help_text="Null for a user's token.")
    namespace = serializers.CharField(help_text="Empty, except for a progress token.")
    created_at = serializers.DateTimeField()
    last_used_at = serializers.DateTimeField(allow_null=True)
    revoked_at = serializers.DateTimeField(allow_null=True)


class IssuedTokenSerializer(TokenSerializer):
    secret = serializers.CharField(help_text="Shown only now.")


class NewTokenSerializer(StrictSerializer):
    name = serializers.CharField()
    user = serializers.CharField(required=False, help_text="For an admin: a user who cannot sign in.")


class TokenFilter(filters.FilterSet):
    user = filters.CharFilter("user__username", "iexact", label="The user's name")
    cluster = filters.CharFilter("cluster__name", label="The cluster's name")


def issued(secret: str) -> Response:
    token = Token.objects.get(digest=Token.digest_of(secret))
    return Response(
        {**TokenSerializer(token).data, "secret": secret}, 201, headers={"Cache-Control": "no-store"}
    )


@extend_schema(tags=TAGS, summary="The caller's tokens that are not revoked; for an admin, everyone's")
class TokenList(generics.ListAPIView):
    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    filterset_class = TokenFilter
    ordering = "-pk"

    def get_queryset(self) -> QuerySet[Token]:
        seen = tokens_seen_by(signed_in(self.request))
        return seen.filter(revoked_at=None).select_related("user", "cluster")

    @extend_schema(
        summary="Issue a user's token. Needs a session: 403 with a token",
        request=NewTokenSerializer,
        responses={201: IssuedTokenSerializer},
        auth=[{"cookieAuth": []}],  # type: ignore[list-item]
    )
    def post(self, request: Request) -> Response:
        require_session(request, "Issuing a user's token")
        given, actor = validated(NewTokenSerializer, request), signed_in(request)
        user = users.named(given["user"]) if "user" in given else actor
        return issued(tokens.issue(user, given["name"], actor=actor))


class Revoke(APIView):
    @extend_schema(
        tags=TAGS, summary="Revoke your own token; as an admin, any", request=None, responses=TokenSerializer
    )
    def post(self, request: Request, pk: int) -> Response:
        actor = signed_in(request)
        token = get_object_or_404(tokens_seen_by(actor), pk=pk)
        tokens.revoke(token, actor=actor)
        token.refresh_from_db()
        return Response(TokenSerializer(token).data)
