"""Amounts, lists and requirements in plain words."""

from collections.abc import Sequence
from functools import lru_cache

from gpufleet.analysis.capacity import resource_kind
from gpufleet.analysis.placement.types import NodeState, Shortage
from gpufleet.analysis.resources import format_amount, is_bytes, is_gpu_resource
from gpufleet.domain import kube

_UNITS = {"cpu": "CPU", "pods": "pod slot", "ephemeral-storage": "ephemeral storage"}
_GPU_UNITS = {"mig": "MIG instance", "shared": "GPU share"}
_OPERATORS = {"In": "to be", "NotIn": "not to be", "Gt": "to be above", "Lt": "to be below"}


def unit_of(resource: str, node: NodeState | None = None) -> str:
    """What one of a resource is called. A node's labels may show that its "GPUs" are parts of GPUs."""
    if not is_gpu_resource(resource):
        return _UNITS.get(resource, resource)
    labels, capacity = (node.labels, node.capacity) if node else ({}, {})
    return _gpu_unit(resource, resource_kind(resource, labels, capacity))


@lru_cache(maxsize=256)
def _gpu_unit(resource: str, kind: str) -> str:
    model = resource.removeprefix("nvidia.com/").removeprefix("mig-").removesuffix(".shared")
    unit = _GPU_UNITS.get(kind, "GPU")
    return unit if model == "gpu" else f"{model} {unit}"


def plural(resource: str, unit: str) -> str:
    return f"{unit}s" if resource in ("cpu", "pods") or is_gpu_resource(resource) else unit


def amount(resource: str, value: int, unit: str = "") -> str:
    """Such as "8 GPUs", "1 CPU" or "16 GiB of memory"."""
    number, unit = format_amount(resource, value), unit or unit_of(resource)
    if is_bytes(resource):
        return f"{number} of {unit}"
    return f"{number} {unit if number == '1' else plural(resource, unit)}"


def listing(items: Sequence[str], conjunction: str = "and", most: int = 3) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def taint_text(taint: kube.Taint) -> str:
    return f"{taint.key}={taint.value}:{taint.effect}" if taint.value else f"{taint.key}:{taint.effect}"


def requirement_text(subject: str, requirement: kube.Requirement) -> str:
    if requirement.operator in ("Exists", "DoesNotExist"):
        return f"{subject} to be {'set' if requirement.operator == 'Exists' else 'absent'}"
    values = listing([value or '""' for value in requirement.values], "or")
    return f"{subject} {_OPERATORS.get(requirement.operator, requirement.operator)} {values}"


def actual_text(value: str | None) -> str:
    return "it is absent here" if value is None else f"it is {value or 'empty'} here"


# Nodes of one fleet are much alike, so most of their shortages repeat.
@lru_cache(maxsize=1024)
def shortage_text(shortage: Shortage) -> str:
    resource = shortage.resource
    need = f"needs {amount(resource, shortage.need, shortage.unit)}"
    if not shortage.size:
        return f"{need}, the node has none"
    if shortage.need > shortage.size:
        return f"{need}, the node has only {format_amount(resource, shortage.size)}"
    free = format_amount(resource, shortage.free) if shortage.free else "none"
    verb = "is" if free in ("none", "1") or is_bytes(resource) else "are"
    rest = {"in use": shortage.used, "lost": shortage.lost}
    detail = ", ".join(f"{format_amount(resource, value)} {state}" for state, value in rest.items() if value)
    return f"{need}, {free} {verb} free ({detail})"
