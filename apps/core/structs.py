"""msgspec values in the API: their JSON, and their place in its schema."""

from typing import Any

import msgspec
from rest_framework.response import Response


def reply(value: object, status: int = 200) -> Response:
    # By way of JSON, which turns NaN and infinity into null.
    return Response(msgspec.json.decode(msgspec.json.encode(value)), status)


def schema(shape: Any) -> dict[str, Any]:
    """In OpenAPI 3.0's dialect, with nothing referred to."""
    [top], parts = msgspec.json.schema_components([shape], ref_template="{name}")
    return _inlined(top, parts)


def _inlined(part: dict[str, Any], parts: dict[str, Any]) -> dict[str, Any]:
    part = {**parts.get(part.get("$ref", ""), {}), **part}
    found = {key: value for key, value in part.items() if key not in ("$ref", "prefixItems", "propertyNames")}
    if "prefixItems" in part:
        found["items"] = {}
    for bound in ("Minimum", "Maximum"):
        if f"exclusive{bound}" in part:
            found |= {bound.lower(): part[f"exclusive{bound}"], f"exclusive{bound}": True}
    if "pattern" in part:
        found["pattern"] = part["pattern"].replace(r"\A", "^").replace(r"\Z", "$")
    for key in ("items", "additionalProperties"):
        if isinstance(part.get(key), dict):
            found[key] = _inlined(part[key], parts)
    if "properties" in part:
        found["properties"] = {name: _inlined(each, parts) for name, each in part["properties"].items()}
    if not found.get("required", True):
        del found["required"]
    if "enum" in part:
        # Without this, drf-spectacular would gather unrelated enumerations under their fields' names.
        found["description"] = f"One of: {', '.join(map(str, found.pop('enum')))}."
        found["type"] = "string"
    if options := found.pop("anyOf", None):
        some = [_inlined(each, parts) for each in options if each != {"type": "null"}]
        found |= (some[0] if len(some) == 1 else {"anyOf": some}) | {"nullable": len(some) < len(options)}
    return found
