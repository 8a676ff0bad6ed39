from dataclasses import asdict
from typing import Any, TypedDict
from urllib.parse import urljoin

from django.conf import settings
from django.core.paginator import InvalidPage, Paginator
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.core.errors import Invalid
from apps.core.pagination import MAX_LIMIT
from apps.core.structs import schema
from apps.postmortems import selectors
from apps.postmortems.api.common import given
from apps.postmortems.api.serializers import TAGS, ReviewRulesSerializer
from apps.postmortems.report import figures, tables
from apps.postmortems.report.scope import DEFAULT_DAYS, Scope
from apps.postmortems.services import rules

_SCOPE = [
    OpenApiParameter("days", int, default=DEFAULT_DAYS),
    *(OpenApiParameter(name, str) for name in ("cluster", "cause", "stage", "team")),
]
_TABLE = [*_SCOPE, OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(tables.TABLES))]


class RowPage(TypedDict):
    """Each table has its own columns."""

    results: list[dict[str, Any]]
    next: str | None


class Report(APIView):
    @extend_schema(
        tags=TAGS,
        summary="The manager's figures",
        parameters=_SCOPE,
        responses={200: schema(figures.Figures)},
    )
    def get(self, request: Request) -> Response:
        return Response(asdict(figures.of(Scope.of(request.query_params))))


class Rows(APIView):
    @extend_schema(
        tags=TAGS,
        operation_id="review_report_rows_list",
        summary="The rows behind a figure",
        parameters=[*_TABLE, OpenApiParameter("page", int)],
        responses={200: schema(RowPage)},
    )
    def get(self, request: Request, name: str) -> Response:
        table = tables.named(name)
        pages = Paginator(table.rows(Scope.of(request.query_params)), MAX_LIMIT)
        try:
            page = pages.page(request.query_params.get("page", 1))
        except InvalidPage:
            raise Invalid(f"page must be a whole number from 1 to {pages.num_pages}.") from None
        url = urljoin(settings.PUBLIC_URL or request.build_absolute_uri("/"), request.get_full_path())
        following = replace_query_param(url, "page", page.number + 1) if page.has_next() else None
        return Response(RowPage(results=[table.sort.values(row) for row in page], next=following))


class Sheet(APIView):
    @extend_schema(
        tags=TAGS,
        summary="The rows behind a figure, as CSV",
        parameters=_TABLE,
        responses={(200, "text/csv"): str},
    )
    def get(self, request: Request, name: str) -> HttpResponse:
        return tables.download(name, Scope.of(request.query_params))


@extend_schema(tags=TAGS, request=ReviewRulesSerializer, responses=ReviewRulesSerializer)
class ReviewRules(APIView):
    @extend_schema(summary="What calls for a review, the cost of a GPU-hour, and teams' budgets")
    def get(self, request: Request) -> Response:
        return Response(ReviewRulesSerializer(selectors.rules()).data)

    @extend_schema(summary="Change the review rules. Needs a manager")
    def patch(self, request: Request) -> Response:
        changed = rules.change(**given(ReviewRulesSerializer, request, Role.MANAGER))
        return Response(ReviewRulesSerializer(changed).data)
