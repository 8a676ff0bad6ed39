"""Every API error is `{"detail": "one readable message"}`."""

from collections.abc import Iterator
from typing import Any

from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from apps.core.errors import ServiceError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ServiceError):
        return Response({"detail": str(error)}, error.http_status)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = {"detail": " ".join(_sentences(error.detail)), "errors": error.detail}
    elif isinstance(error, exceptions.NotAuthenticated):
        response.data = {"detail": "Send 'Authorization: Bearer TOKEN'. `gpufleet token add USER` makes one."}
    elif isinstance(error, exceptions.UnsupportedMediaType):
        response.data = {"detail": "Send the body as JSON, with 'Content-Type: application/json'."}
    return response


def describe_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A drf-spectacular hook, which gives every operation this shape for its refusals."""
    result["components"]["schemas"]["Error"] = {
        "type": "object",
        "required": ["detail"],
        "properties": {
            "detail": {"type": "string"},
            "errors": {"description": "For bad input, what is wrong with each field."},
        },
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {
                "description": "Refused. `detail` says why.",
                "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
            }
    return result


def _sentences(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, value in detail.items():
            yield from _sentences(value, field if key == "non_field_errors" else f"{field}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for value in detail:
            yield from _sentences(value, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
