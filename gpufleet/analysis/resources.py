"""Kubernetes quantities as whole numbers, and what a pod asks of its node."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from gpufleet.domain.kube import PodSpec, Quantity, Resources

# CPU in millicores, memory and storage in bytes, everything else a count.
Amounts = dict[str, int]

MAX_QUANTITY_LENGTH = 100
# Kubernetes documents that larger quantities are capped at this.
MAX_AMOUNT = 2**63 - 1

_BINARY = {f"{letter}i": 1024**power for power, letter in enumerate("KMGTPE", 1)}
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+))(?:[eE]([+-]?\d+)|([KMGTPE]i|[numkMGTPE])?)", re.ASCII)

# Network cards and switches share NVIDIA's prefix, so a renamed GPU is recognised by its model name.
_GPU = re.compile(
    r"nvidia\.com/(?!.*(?:switch|rdma|mem|cores))"
    r"(?:(?:.*[-_.])?[pv]?gpu(?:[-_.].*)?|mig-.+"
    r"|(?:nvidia[-_])?(?:tesla|rtx|geforce|quadro|grid|(?:g[abhpv]|ad|tu|[abhklptv])\d).*)",
    re.IGNORECASE,
)


class QuantityError(ValueError):
    pass


def amounts(quantities: Mapping[str, Quantity]) -> Amounts:
    """Round each quantity up to its unit, as the scheduler does."""
    return {name: _amount(name, str(quantity)) for name, quantity in quantities.items()}


def exact(name: str, quantity: Quantity) -> Fraction:
    """The unrounded value of a quantity. `name` is for the error."""
    text = str(quantity).strip()
    match = _QUANTITY.fullmatch(text) if len(text) <= MAX_QUANTITY_LENGTH else None
    if not match:
        raise QuantityError(
            f"{name}: {text[:MAX_QUANTITY_LENGTH]!r} is not a quantity such as 2, 500m or 16Gi."
        )
    number, exponent, suffix = match.groups("")
    value = Fraction(number)
    if value < 0:
        raise QuantityError(f"{name}: {text!r} is negative.")
    if suffix in _BINARY:
        return value * _BINARY[suffix]
    # Past this, any number short enough to be accepted is capped or rounds up to one unit anyway.
    bound = 2 * MAX_QUANTITY_LENGTH
    power = max(-bound, min(bound, int(exponent))) if exponent else _DECIMAL[suffix]
    return value * Fraction(10) ** power


@lru_cache(maxsize=4096)
def _amount(name: str, text: str) -> int:
    return min(math.ceil(exact(name, text) * (1000 if name == "cpu" else 1)), MAX_AMOUNT)


def effective_request(spec: PodSpec) -> Amounts:
    """What the scheduler reserves for a pod. Resources that it needs none of are left out."""
    request = _containers_request(spec)
    if spec.resources:
        # A pod-level limit stands in for a request only where no container has one, or for huge pages.
        for name, limit in amounts(spec.resources.limits).items():
            if name not in request or name.startswith("hugepages-"):
                request[name] = limit
        request.update(amounts(spec.resources.requests))
    total = Counter(request) + Counter(amounts(spec.overhead))
    return {**total, "pods": 1}


def _containers_request(spec: PodSpec) -> Amounts:
    """The peak over the pod's life: init containers run one by one, and sidecars stay once started."""
    running: Counter[str] = Counter()
    peak: Amounts = {}
    for container in spec.init_containers:
        moment = running.copy()
        moment.update(_requested(container.resources))
        peak.update({name: max(value, peak.get(name, 0)) for name, value in moment.items()})
        if container.restart_policy == "Always":
            running = moment
    for container in spec.containers:
        running.update(_requested(container.resources))
    return peak | {name: max(value, peak.get(name, 0)) for name, value in running.items()}


def _requested(resources: Resources) -> Amounts:
    return amounts(resources.limits | resources.requests)


@lru_cache(maxsize=1024)
def is_gpu_resource(name: str) -> bool:
    """Whether a resource counts GPUs, MIG instances or shares of a GPU."""
    return len(name) <= 253 and _GPU.fullmatch(name) is not None


def is_bytes(name: str) -> bool:
    return name in ("memory", "ephemeral-storage") or name.startswith("hugepages-")


def format_amount(name: str, value: int) -> str:
    """An amount for people: "1.5" for cpu, "16 GiB" for bytes, else the count."""
    if name == "cpu":
        return _trimmed(f"{value / 1000:,.3f}")
    if not is_bytes(name):
        return f"{value:,}"
    for suffix, size in reversed(_BINARY.items()):
        if abs(value) >= size:
            return f"{_trimmed(f'{value / size:.2f}')} {suffix}B"
    return f"{value} B"


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".")
