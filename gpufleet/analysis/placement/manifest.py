"""Reading a pod that a person wrote, refusing what the API server would refuse to place."""

from collections.abc import Iterator
from itertools import count

import msgspec

from gpufleet.analysis.placement import matching
from gpufleet.analysis.resources import QuantityError, amounts, exact
from gpufleet.domain import kube

MAX_DEPTH = 40
MAX_VALUES = 100_000
# Resource names, selector labels, affinity requirements and gates together: each is a reason on every node.
MAX_CONSTRAINTS = 200
# The longest label key: a 253-character prefix, a slash and a name.
MAX_NAME_LENGTH = 317

_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")


class ManifestError(ValueError):
    pass


def read_manifest(data: object) -> kube.Pod:
    """The pod in a manifest decoded from JSON or YAML. A null counts as absent, and `kind` is optional."""
    if not isinstance(data, dict):
        raise ManifestError("The manifest must be one object with `kind: Pod` and a `spec`.")
    if (kind := data.get("kind")) not in (None, "Pod"):
        shown = kind[:60] if isinstance(kind, str) else "not text"
        raise ManifestError(f"kind is {shown}, not Pod. For a Job or Deployment, give its pod template.")
    try:
        pod = msgspec.convert(_without_nulls(data, 0, count()), kube.Pod)
    except msgspec.ValidationError as error:
        raise ManifestError(f"The manifest is not a valid pod: {str(error).replace('`$.', '`')}.") from None
    except UnicodeError:
        raise ManifestError("The manifest has a field name that is not valid Unicode.") from None
    if not pod.spec.containers:
        raise ManifestError("spec.containers must list at least one container.")
    _check_size(pod.spec)
    for path, resources in _resources(pod.spec):
        _check_resources(path, resources)
    _check_quantities("spec.overhead", pod.spec.overhead)
    _check_operators(pod.spec)
    return pod


def _without_nulls(value: object, depth: int, seen: Iterator[int]) -> object:
    # YAML aliases can make a short text endless or enormous.
    if depth > MAX_DEPTH:
        raise ManifestError(f"The manifest is nested more than {MAX_DEPTH} levels deep.")
    if next(seen) >= MAX_VALUES:
        raise ManifestError(f"The manifest has more than {MAX_VALUES:,} values.")
    if isinstance(value, dict):
        items = [(key, _without_nulls(item, depth + 1, seen)) for key, item in value.items()]
        return {key: item for key, item in items if item is not None}
    if isinstance(value, list):
        cleaned = [_without_nulls(item, depth + 1, seen) for item in value]
        return [item for item in cleaned if item is not None]
    if isinstance(value, int) and value.bit_length() > 64:
        raise ManifestError("The manifest has a number that does not fit in 64 bits.")
    return value


def _resources(spec: kube.PodSpec) -> Iterator[tuple[str, kube.Resources]]:
    for field, containers in (("containers", spec.containers), ("initContainers", spec.init_containers)):
        for index, container in enumerate(containers):
            yield f"spec.{field}[{index}].resources", container.resources
    if spec.resources:
        yield "spec.resources", spec.resources


def _requirements(spec: kube.PodSpec) -> list[kube.Requirement]:
    terms = matching.required_terms(spec) or []
    return [rule for term in terms for rule in (*term.match_expressions, *term.match_fields)]


def _check_size(spec: kube.PodSpec) -> None:
    resources = {name for _, found in _resources(spec) for name in found.requests | found.limits}
    rules = _requirements(spec)
    names = [*resources, *spec.overhead, *spec.node_selector, *(rule.key for rule in rules)]
    names += [gate.name for gate in spec.scheduling_gates]
    if len(names) > MAX_CONSTRAINTS:
        raise ManifestError(
            f"spec has more than {MAX_CONSTRAINTS} resources, selectors, affinities and gates."
        )
    names += [*spec.node_selector.values(), *(value for rule in rules for value in rule.values)]
    for name in (*names, spec.node_name, spec.scheduler_name, spec.runtime_class_name):
        if len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise ManifestError(f"spec has a name or label that is too long or not printable: {name[:60]!r}.")


def _check_quantities(path: str, quantities: dict[str, kube.Quantity]) -> None:
    try:
        amounts(quantities)
    except QuantityError as error:
        raise ManifestError(f"{path}.{error}") from None


def _check_resources(path: str, resources: kube.Resources) -> None:
    _check_quantities(f"{path}.requests", resources.requests)
    _check_quantities(f"{path}.limits", resources.limits)
    for name, quantity in (resources.limits | resources.requests).items():
        request = exact(name, quantity)
        limit = exact(name, resources.limits[name]) if name in resources.limits else None
        # GPUs and other extended resources are handed out whole and are never overcommitted.
        extended = "/" in name and "kubernetes.io/" not in name
        if extended and request.denominator != 1:
            raise ManifestError(f"{path}: {name} must be a whole number, not {quantity}.")
        if extended and request != limit:
            raise ManifestError(f"{path}.limits: {name} must be set and equal the request of {quantity}.")
        if limit is not None and request > limit:
            raise ManifestError(f"{path}.requests: {name} is {quantity}, which is above its limit.")


def _check_operators(spec: kube.PodSpec) -> None:
    for rule in _requirements(spec):
        if rule.operator not in _OPERATORS:
            raise ManifestError(
                f"spec.affinity: the operator for {rule.key} must be one of {', '.join(_OPERATORS)}."
            )
        if bool(rule.values) == (rule.operator in ("Exists", "DoesNotExist")):
            need = "takes no values" if rule.values else "needs values"
            raise ManifestError(f"spec.affinity: the operator {rule.operator} for {rule.key} {need}.")
    for term in matching.required_terms(spec) or []:
        if any(rule.key != "metadata.name" for rule in term.match_fields):
            raise ManifestError("spec.affinity: the only key allowed in matchFields is metadata.name.")
    for index, toleration in enumerate(spec.tolerations):
        if toleration.operator not in ("", "Equal", "Exists"):
            raise ManifestError(f"spec.tolerations[{index}].operator must be Equal or Exists.")
        if not toleration.key and toleration.operator != "Exists":
            raise ManifestError(f"spec.tolerations[{index}] has no key, so its operator must be Exists.")
