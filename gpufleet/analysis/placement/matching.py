"""Kubernetes' rules for matching labels and tolerating taints."""

import re
from collections.abc import Callable, Iterable, Mapping

from gpufleet.domain import kube

_INTEGER = re.compile(r"[+-]?\d{1,19}", re.ASCII)

# Takes a label's value, or None where the label is absent.
ValueTest = Callable[[str | None], bool]


def value_test(requirement: kube.Requirement) -> ValueTest:
    """A test that is cheap to repeat, however many values the requirement lists."""
    values = frozenset(requirement.values)
    match requirement.operator, requirement.values:
        case "In", _:
            return lambda value: value in values
        case "NotIn", _:
            return lambda value: value not in values
        case "Exists", _:
            return lambda value: value is not None
        case "DoesNotExist", _:
            return lambda value: value is None
        case "Gt", [bound]:
            return lambda value: _less(bound, value)
        case "Lt", [bound]:
            return lambda value: _less(value, bound)
    return lambda _: False


def _less(low: str | None, high: str | None) -> bool:
    if not (low and high and _INTEGER.fullmatch(low) and _INTEGER.fullmatch(high)):
        return False
    return int(low) < int(high)


def selects(selector: kube.LabelSelector | None, labels: Mapping[str, str]) -> bool:
    """An empty selector takes everything and a missing one nothing."""
    return (
        selector is not None
        and all(labels.get(key) == value for key, value in selector.match_labels.items())
        and all(value_test(rule)(labels.get(rule.key)) for rule in selector.match_expressions)
    )


def tolerates(tolerations: Iterable[kube.Toleration], taint: kube.Taint) -> bool:
    return any(
        toleration.effect in ("", taint.effect)
        and toleration.key in ("", taint.key)
        and (toleration.operator == "Exists" or toleration.value == taint.value)
        for toleration in tolerations
    )


def required_terms(spec: kube.PodSpec) -> list[kube.NodeSelectorTerm] | None:
    """The alternatives of a pod's required node affinity, or None where it has none."""
    affinity = spec.affinity.node_affinity if spec.affinity else None
    if not affinity or not affinity.required:
        return None
    # An empty term matches no node.
    terms = affinity.required.node_selector_terms
    return [term for term in terms if term.match_expressions or term.match_fields]
