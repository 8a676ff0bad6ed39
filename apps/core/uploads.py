"""Files that people give, through a form or the API."""

import base64
import binascii
import io
from typing import Any, BinaryIO, cast

from django.http import HttpRequest
from rest_framework import serializers

Files = list[tuple[str, BinaryIO]]


class _AnyText(serializers.CharField):
    """A log may hold NUL and other stray characters, and blank lines count."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, allow_blank=True, **options)
        self.validators = []


class GivenFileSerializer(serializers.Serializer):
    """It validates to a name and a stream."""

    name = serializers.CharField(default="", allow_blank=True)
    text = _AnyText(required=False)
    base64 = serializers.CharField(
        required=False, help_text="In place of `text`, for a file that is not text."
    )

    def validate(self, given: dict[str, str]) -> tuple[str, BinaryIO]:
        if ("text" in given) == ("base64" in given):
            raise serializers.ValidationError("Give each file either text or base64.")
        if "text" in given:
            return given["name"], io.BytesIO(given["text"].encode(errors="replace"))
        try:
            return given["name"], io.BytesIO(
                base64.b64decode("".join(given["base64"].split()), validate=True)
            )
        except (binascii.Error, ValueError):
            raise serializers.ValidationError("base64 is not valid Base64.") from None


def posted_files(request: HttpRequest, field: str = "files") -> Files:
    return [(upload.name or "", cast(BinaryIO, upload.file)) for upload in request.FILES.getlist(field)]
