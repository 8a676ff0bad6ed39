"""What programs can rely on: the API and the command line.

`python -m tests.promises.surface` records today's, unless that would break what is recorded.
"""

import json
import os
import sys
from pathlib import Path

import click
import django
import yaml

SCHEMA = Path(__file__).parents[2] / "docs" / "openapi.yaml"
COMMANDS = Path(__file__).with_name("commands.txt")


def schema():
    from drf_spectacular.generators import SchemaGenerator
    from drf_spectacular.renderers import OpenApiJsonRenderer

    return json.loads(
        OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})
    )


def recorded_schema():
    return yaml.load(SCHEMA.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def commands(command=None, name="gpufleet"):
    from gpufleet.cli import main

    command = command or main
    yield name
    for each in command.params:
        flags = [*each.opts, *each.secondary_opts] if isinstance(each, click.Option) else []
        yield from (f"{name} {flag}" for flag in flags)
    for word, below in sorted(getattr(command, "commands", {}).items()):
        yield from commands(below, f"{name} {word}")


def breaks(old, new):
    for path, methods in old["paths"].items():
        for method, before in methods.items():
            where, after = f"{method.upper()} {path}", new["paths"].get(path, {}).get(method)
            if after is None:
                yield f"{where} is gone"
                continue
            compare = _Comparison(old, new)
            yield from compare(f"{where} parameter", _parameters(before), _parameters(after), is_sent=True)
            yield from compare(
                f"{where} body",
                _json(before.get("requestBody")),
                _json(after.get("requestBody")),
                is_sent=True,
            )
            for status, reply in before["responses"].items():
                if status not in after["responses"]:
                    yield f"{where} no longer answers {status}"
                else:
                    yield from compare(
                        f"{where} reply", _json(reply), _json(after["responses"][status]), is_sent=False
                    )


def _parameters(operation):
    given = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in given},
        "required": [each["name"] for each in given if each.get("required")],
    }


def _json(part):
    return (part or {}).get("content", {}).get("application/json", {}).get("schema", {})


class _Comparison:
    """What is sent may only be accepted more widely, and what is answered may only gain fields."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def __call__(self, where, before, after, *, is_sent):
        before, after = _resolved(before, self.old), _resolved(after, self.new)
        if "type" in before and before["type"] != after.get("type"):
            yield f"{where} is no longer of type {before['type']}"
        narrow, wide = (before, after) if is_sent else (after, before)
        if narrow.get("nullable") and not wide.get("nullable") and "type" in wide:
            yield f"{where} {'can no longer' if is_sent else 'can now'} be null"
        if is_sent and "enum" in after and not set(after["enum"]) >= set(before.get("enum", [None])):
            yield f"{where} takes fewer values"
        for name in set(wide.get("required", ())) - set(narrow.get("required", ())):
            yield f"{where}.{name} is {'now required' if is_sent else 'no longer sure to be there'}"
        for name, field in before.get("properties", {}).items():
            if name not in after.get("properties", {}):
                yield f"{where}.{name} is gone"
            else:
                yield from self(f"{where}.{name}", field, after["properties"][name], is_sent=is_sent)
        for key in ("items", "additionalProperties"):
            if isinstance(before.get(key), dict):
                yield from self(f"{where}[]", before[key], after.get(key) or {}, is_sent=is_sent)


def _resolved(part, document):
    for each in part.get("allOf", ()):
        part = _resolved(each, document) | part
    return (
        document["components"]["schemas"][part["$ref"].rpartition("/")[2]] | part if "$ref" in part else part
    )


def every_break():
    gone = set(COMMANDS.read_text().splitlines()) - set(commands())
    return [*breaks(recorded_schema(), schema()), *(f"`{each}` is gone" for each in sorted(gone))]


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    if found := SCHEMA.exists() and every_break():
        sys.exit("\n".join(found))
    SCHEMA.write_text(
        yaml.safe_dump(schema(), sort_keys=False, default_flow_style=None, width=110, allow_unicode=True)
    )
    COMMANDS.write_text("".join(f"{line}\n" for line in commands()))
