from django.contrib.auth import update_session_auth_hash
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.access.api import TAGS
from apps.access.services import users
from apps.accounts import selectors
from apps.accounts.models import Role, User
from apps.accounts.permissions import ChangedByAdmins, require_session, signed_in
from apps.core.api import StrictSerializer, validated


def _roles(*, required: bool = True) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(Role.choices), required=required)


def _password() -> serializers.CharField:
    return serializers.CharField(
        required=False, trim_whitespace=False, max_length=1000, help_text="Needs a session: 403 with a token."
    )


class MeSerializer(serializers.Serializer):
    name = serializers.CharField(source="username")
    roles = _roles()
    teams = serializers.ListField(child=serializers.CharField(), source="teams.all")


class UserSerializer(MeSerializer):
    enabled = serializers.BooleanField(source="is_active")
    access = serializers.CharField(help_text="`password`, `single sign-on`, `tokens only` or `disabled`.")
    last_signed_in_at = serializers.DateTimeField(source="last_login", allow_null=True)


class NewUserSerializer(StrictSerializer):
    name = serializers.CharField()
    roles = _roles()
    password = _password()


class UserChangeSerializer(StrictSerializer):
    roles = _roles(required=False)
    password = _password()
    enabled = serializers.BooleanField(required=False, help_text="False also revokes their tokens.")


@extend_schema(tags=TAGS, summary="The caller's name, roles and teams")
class Me(generics.RetrieveAPIView):
    serializer_class = MeSerializer

    def get_object(self) -> User:
        return signed_in(self.request)


@extend_schema(tags=TAGS, summary="Users, disabled ones too")
class UserList(generics.ListAPIView):
    permission_classes = [ChangedByAdmins]
    queryset = selectors.people()
    serializer_class = UserSerializer
    ordering = "username"

    @extend_schema(
        summary="Add a user. Needs an admin", request=NewUserSerializer, responses={201: UserSerializer}
    )
    def post(self, request: Request) -> Response:
        given = validated(NewUserSerializer, request)
        if "password" in given:
            require_session(request, "Setting a password")
        return Response(UserSerializer(users.add(actor=signed_in(request), **given)).data, 201)


@extend_schema(tags=TAGS, summary="One user")
class UserDetail(generics.RetrieveAPIView):
    permission_classes = [ChangedByAdmins]
    serializer_class = UserSerializer

    def get_object(self) -> User:
        return get_object_or_404(User, username__iexact=self.kwargs["name"])

    @extend_schema(summary="Change, disable or enable a user. Needs an admin", request=UserChangeSerializer)
    def patch(self, request: Request, name: str) -> Response:
        user, given = self.get_object(), validated(UserChangeSerializer, request)
        if "password" in given:
            require_session(request, "Setting a password")
        users.change(user, actor=signed_in(request), **given)
        if "password" in given and user == request.user:
            update_session_auth_hash(request, user)
        return Response(UserSerializer(user).data)
