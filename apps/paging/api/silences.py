from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import signed_in
from apps.core.api import validated
from apps.paging import filters, selectors
from apps.paging.api.serializers import TAGS, SilenceSerializer
from apps.paging.models import Silence
from apps.paging.services import silences


@extend_schema_view(get=extend_schema(tags=TAGS, summary="Silences and maintenance windows, newest first"))
class SilenceList(ListAPIView):
    queryset = selectors.silences()
    serializer_class = SilenceSerializer
    filterset_class = filters.SilenceFilter
    ordering = "-pk"

    @extend_schema(tags=TAGS, summary="Add a silence. Needs a responder", responses={201: SilenceSerializer})
    def post(self, request: Request) -> Response:
        silence = silences.add(actor=signed_in(request), **validated(SilenceSerializer, request))
        return Response(SilenceSerializer(silence).data, status=201)


@extend_schema(tags=TAGS, summary="End a silence now", request=None, responses=SilenceSerializer)
class End(APIView):
    def post(self, request: Request, pk: int) -> Response:
        silence = get_object_or_404(Silence, pk=pk)
        silences.end(silence, actor=signed_in(request))
        return Response(SilenceSerializer(silence).data)
