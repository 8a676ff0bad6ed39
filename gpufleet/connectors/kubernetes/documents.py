"""Reading the files that credentials come in. No message quotes their contents."""

import codecs
import json
from pathlib import Path
from typing import Any

import yaml

from gpufleet.connectors.kubernetes.errors import KubeconfigError

MAX_FILE_MEGABYTES = 4
MAX_DEPTH = 32
MAX_VALUES = 100_000


def read_bytes(path: Path, what: str) -> bytes:
    limit = MAX_FILE_MEGABYTES * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise KubeconfigError(f"Cannot read the {what} {path}: {error.strerror}.") from None
    except ValueError:
        raise KubeconfigError(f"The path of the {what} is not a valid path.") from None
    if len(content) > limit:
        raise KubeconfigError(f"The {what} {path} is too big: the limit is {MAX_FILE_MEGABYTES} MB.")
    if not content.strip():
        raise KubeconfigError(f"The {what} {path} is empty.")
    return content


def read_text(path: Path, what: str) -> str:
    content = read_bytes(path, what)
    # Windows PowerShell's `>` writes UTF-16.
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise KubeconfigError(f"The {what} {path} is not UTF-8 or UTF-16 text.") from None


def parse(text: str) -> Any:
    """A kubeconfig's JSON or YAML, without the fields that are null."""
    try:
        try:
            # JSON indented with tabs is not YAML.
            document = json.loads(text)
        except json.JSONDecodeError:
            _check_expanded_size(text)
            document = yaml.safe_load(text)
        return _without_nulls(document, MAX_DEPTH)
    except RecursionError:
        raise KubeconfigError(f"The kubeconfig is nested more than {MAX_DEPTH} levels deep.") from None
    # PyYAML lets the last three escape from a value that does not suit its tag.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f": see line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise KubeconfigError(f"The kubeconfig is not valid YAML{where}.") from None


def _check_expanded_size(text: str) -> None:
    """A few lines of aliases can stand for billions of values, so count before building any."""
    count = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, count_before = opened.pop()
            sizes[anchor] = count - count_before
        if len(opened) > MAX_DEPTH:
            raise RecursionError
        if count > MAX_VALUES:
            raise KubeconfigError(f"The kubeconfig is too big: it holds more than {MAX_VALUES:,} values.")


def _without_nulls(value: Any, depth_left: int) -> Any:
    if depth_left < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {
            str(key): _without_nulls(item, depth_left - 1) for key, item in value.items() if item is not None
        }
    if isinstance(value, list):
        return [_without_nulls(item, depth_left - 1) for item in value]
    return value
