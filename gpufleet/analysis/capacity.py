"""Counting a node's GPUs: by resource name in that resource's units, and overall in physical cards."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Literal

import msgspec

from gpufleet.analysis.resources import Amounts, is_gpu_resource
from gpufleet.domain.kube import ResourceClaim, ResourceSlice, SliceDevice

DRA_DRIVER = "gpu.nvidia.com"
# DRA devices have no resource name, so they are listed under the driver's device classes.
_DRA_CLASSES = {"gpu": DRA_DRIVER, "mig": "mig.nvidia.com"}
# Compute slices in a full card. The A30 has four, so an estimate from this errs low.
_MIG_SLICES = 7
_MIG_PROFILE = re.compile(r"mig-(?:([1-7])c\.)?([1-7])g\.", re.IGNORECASE)

Labels = Mapping[str, str]
Kind = Literal["whole", "mig", "shared", "dra"]


class ResourceCount(msgspec.Struct, frozen=True):
    name: str
    kind: Kind
    capacity: int
    allocatable: int
    assigned: int
    # Negative when allocatable fell under running pods.
    free: int


class GpuCount(msgspec.Struct, frozen=True):
    capacity: int = 0
    allocatable: int = 0
    assigned: int = 0
    free: int = 0
    # Untouched, unshared GPUs that a pod could get now.
    whole_free: int = 0


class DraDevice(msgspec.Struct, frozen=True):
    name: str
    uuid: str
    kind: Literal["gpu", "mig"]
    parent_uuid: str
    pci: str
    model: str
    driver_version: str
    allocated: bool


def dra_devices(slices: Iterable[ResourceSlice], allocated: Set[tuple[str, str]]) -> list[DraDevice]:
    """The devices in one node's slices. `allocated` holds the (pool, device) pairs in use."""
    specs = [found.spec for found in slices if found.spec.driver == DRA_DRIVER]
    newest = {spec.pool.name: spec.pool for spec in sorted(specs, key=lambda spec: spec.pool.generation)}
    devices: dict[str, DraDevice] = {}
    for spec in specs:
        if spec.pool != newest[spec.pool.name]:
            continue
        for listed in spec.devices or []:
            device = _dra_device(listed, (spec.pool.name, listed.name) in allocated)
            # A card that is also offered for passthrough is listed twice under one UUID.
            key = device.uuid or f"{spec.pool.name}/{device.name}"
            if key not in devices or device.allocated:
                devices[key] = device
    return list(devices.values())


def _dra_device(device: SliceDevice, allocated: bool) -> DraDevice:
    values = {
        name.removeprefix(f"{DRA_DRIVER}/"): value.string or value.version or ""
        for name, value in device.attributes.items()
    }
    return DraDevice(
        name=device.name,
        uuid=values.get("uuid", ""),
        kind="mig" if values.get("type", "").startswith("mig") else "gpu",
        parent_uuid=values.get("parentUUID", ""),
        pci=values.get("resource.kubernetes.io/pciBusID", ""),
        model=values.get("productName", ""),
        driver_version=values.get("driverVersion", ""),
        allocated=allocated,
    )


def allocated_devices(claim: ResourceClaim) -> list[tuple[str, str]]:
    """The (pool, device) pairs that a claim holds. Admin access watches a device without taking it."""
    results = claim.status.allocation.devices.results if claim.status.allocation else []
    return [
        (held.pool, held.device) for held in results if held.driver == DRA_DRIVER and not held.admin_access
    ]


def count_resources(
    labels: Labels, capacity: Amounts, allocatable: Amounts, used: Amounts, dra: Sequence[DraDevice]
) -> list[ResourceCount]:
    """One count for each GPU resource that the node offers or that its pods hold."""
    counts = []
    for name in sorted(filter(is_gpu_resource, {*capacity, *allocatable, *used})):
        offered, assigned = allocatable.get(name, 0), used.get(name, 0)
        total = capacity.get(name, offered)
        # Where DRA serves requests for this name, the pods' claims already count them.
        if total or (assigned and not dra):
            kind = resource_kind(name, labels, capacity)
            counts.append(ResourceCount(name, kind, total, offered, assigned, offered - assigned))
    for device_kind, name in _DRA_CLASSES.items():
        if taken := [device.allocated for device in dra if device.kind == device_kind]:
            counts.append(ResourceCount(name, "dra", len(taken), len(taken), sum(taken), taken.count(False)))
    return counts


def resource_kind(name: str, labels: Labels, capacity: Amounts) -> Kind:
    """What one unit of a GPU resource is on a node."""
    if name.startswith("nvidia.com/mig-") or "-MIG-" in labels.get("nvidia.com/gpu.product", ""):
        return "mig"
    # Once the shares have a name of their own, the plain name is left to the unshared cards.
    if name.endswith(".shared") or (_replicas(name, labels) > 1 and not capacity.get(f"{name}.shared")):
        return "shared"
    return "whole"


def count_gpus(
    labels: Labels, resources: Sequence[ResourceCount], dra: Sequence[DraDevice], physical: int
) -> GpuCount:
    """A node's GPUs in physical cards. `physical` is how many telemetry has seen, or 0.

    Kubernetes does not say which card a share or MIG instance is on, so they are taken to fill one card
    after another, and a part of a card rounds against us: one lost share makes a card not allocatable,
    and one assigned share makes a card assigned. Rounding alone never makes `free` negative. Divided
    cards are never `whole_free`.

    Where neither labels nor telemetry give the number of MIG cards, it is the fewest that could hold the
    instances. DRA and the device plugin are taken to offer the same cards, unless the node is known to
    have enough for both.
    """
    single_mig = "-MIG-" in labels.get("nvidia.com/gpu.product", "")
    labelled = 0 if single_mig else _label_number(labels, "nvidia.com/gpu.count")
    known = max(physical, labelled)
    plugin, claimed = _plugin_cards(labels, resources, known), _dra_cards(dra)
    if not plugin.capacity or not claimed.capacity or plugin.capacity + claimed.capacity <= known:
        return _total([plugin, claimed])
    capacity = max(plugin.capacity, claimed.capacity)
    allocatable = capacity - (plugin.capacity - plugin.allocatable)
    assigned = min(capacity, plugin.assigned + claimed.assigned)
    free = allocatable - assigned
    whole_free = max(0, min(free, max(plugin.whole_free, claimed.whole_free)))
    return GpuCount(capacity, allocatable, assigned, free, whole_free)


def _plugin_cards(labels: Labels, resources: Sequence[ResourceCount], known: int) -> GpuCount:
    whole, shared, mig = ([r for r in resources if r.kind == kind] for kind in ("whole", "shared", "mig"))
    cards = sum(count.capacity for count in whole)
    # Without feature discovery, only an exact multiple of the cards seen gives their division away.
    if "nvidia.com/gpu.replicas" not in labels and 0 < known < cards and cards % known == 0:
        return _divided(whole, known)
    parts = [GpuCount(r.capacity, r.allocatable, r.assigned, r.free, max(0, r.free)) for r in whole]
    if shared:
        replicas = _replicas(shared[0].name, labels)
        shares = sum(count.capacity for count in shared)
        left = min(known - cards, shares) if replicas == 1 and known > cards else math.ceil(shares / replicas)
        parts.append(_divided(shared, left))
        cards += left
    if mig:
        parts.append(_divided(mig, _mig_cards(mig, labels, known - cards)))
    return _total(parts)


def _mig_cards(resources: Sequence[ResourceCount], labels: Labels, unaccounted: int) -> int:
    # Instances by how many compute slices each takes.
    sizes: dict[int, int] = {}
    for count in resources:
        profile = _MIG_PROFILE.search(f"{count.name} {labels.get('nvidia.com/gpu.product', '')}")
        size = int(profile[1] or profile[2]) if profile else 1
        sizes[size] = sizes.get(size, 0) + math.ceil(count.capacity / _replicas(count.name, labels))
    if unaccounted > 0:
        return min(unaccounted, sum(sizes.values()))
    by_slices = math.ceil(sum(size * number for size, number in sizes.items()) / _MIG_SLICES)
    return max(by_slices, *(math.ceil(number / (_MIG_SLICES // size)) for size, number in sizes.items()))


def _divided(resources: Sequence[ResourceCount], cards: int) -> GpuCount:
    units = sum(count.capacity for count in resources)
    if not units:
        return GpuCount()
    offered = sum(count.allocatable for count in resources)
    held = sum(count.assigned for count in resources)
    allocatable = offered * cards // units
    assigned = min(math.ceil(held * cards / units), allocatable if held <= offered else cards)
    return GpuCount(cards, allocatable, assigned, allocatable - assigned)


def _dra_cards(devices: Sequence[DraDevice]) -> GpuCount:
    def card(device: DraDevice) -> str:
        return device.parent_uuid or device.uuid or device.name

    cards = len(set(map(card, devices)))
    taken = {card(device) for device in devices if device.allocated}
    untouched = {card(device) for device in devices if device.kind == "gpu"} - taken
    return GpuCount(cards, cards, len(taken), cards - len(taken), len(untouched))


def _total(parts: Sequence[GpuCount]) -> GpuCount:
    return GpuCount(*map(sum, zip(*map(msgspec.structs.astuple, parts), strict=True)))


def _replicas(name: str, labels: Labels) -> int:
    own = _label_number(labels, f"{name.removesuffix('.shared')}.replicas")
    inherited = 0 if name.startswith("nvidia.com/mig-") else _label_number(labels, "nvidia.com/gpu.replicas")
    return own or inherited or 1


def _label_number(labels: Labels, key: str) -> int:
    value = labels.get(key, "")
    return int(value) if value.isdecimal() and len(value) < 7 else 0


def lost(resources: Iterable[ResourceCount]) -> dict[str, int]:
    """How many units of each resource the node has but no longer offers."""
    return {r.name: r.capacity - r.allocatable for r in resources if r.capacity > r.allocatable}


def placeable(whole_free: Iterable[int], size: int) -> int:
    """How many pods of `size` GPUs fit on nodes that have these numbers of whole GPUs free."""
    return sum(free // size for free in whole_free if free > 0)
