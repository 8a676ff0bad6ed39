import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.analysis.capacity import (
    DRA_DRIVER,
    GpuCount,
    ResourceCount,
    allocated_devices,
    count_gpus,
    count_resources,
    dra_devices,
    lost,
    placeable,
)
from gpufleet.domain import kube

MIG_PRODUCT = "H100-MIG-1g.10gb"


def counted(resources, labels=None, dra=(), physical=0):
    """`resources` gives (capacity, allocatable, assigned) by name; names and labels lack NVIDIA's prefix."""
    labels = {f"nvidia.com/gpu.{key}": str(value) for key, value in (labels or {}).items()}
    columns = [{f"nvidia.com/{name}": row[i] for name, row in resources.items()} for i in range(3)]
    counts = count_resources(labels, *columns, dra)
    return counts, count_gpus(labels, counts, dra, physical)


@pytest.mark.parametrize(
    ("resources", "labels", "physical", "kinds", "expected"),
    [
        ({}, {}, 0, [], (0, 0, 0, 0, 0)),
        ({"gpu": (8, 8, 3), "hostdev": (8, 8, 0)}, {}, 8, ["whole"], (8, 8, 3, 5, 5)),
        ({"gpu": (8, 7, 8)}, {}, 7, ["whole"], (8, 7, 8, -1, 0)),
        ({"gpu": (8, 8, 0)}, {"count": 8, "replicas": 1}, 4, ["whole"], (8, 8, 0, 8, 8)),
        ({"gpu": (0, 0, 2)}, {}, 8, ["whole"], (0, 0, 2, -2, 0)),
        ({"gpu": (32, 32, 5)}, {"replicas": 4}, 0, ["shared"], (8, 8, 2, 6, 0)),
        ({"gpu": (32, 31, 31)}, {"replicas": 4}, 8, ["shared"], (8, 7, 7, 0, 0)),
        ({"gpu": (32, 32, 0)}, {}, 8, ["whole"], (8, 8, 0, 8, 0)),
        ({"gpu": (0, 0, 0), "gpu.shared": (32, 32, 0)}, {}, 8, ["shared"], (8, 8, 0, 8, 0)),
        (
            {"gpu": (6, 6, 1), "gpu.shared": (8, 8, 1)},
            {"replicas": 4},
            8,
            ["whole", "shared"],
            (8, 8, 2, 6, 5),
        ),
        ({"gpu": (56, 56, 8)}, {"product": MIG_PRODUCT, "count": 56}, 0, ["mig"], (8, 8, 2, 6, 0)),
        ({"gpu": (112, 112, 0)}, {"product": MIG_PRODUCT, "replicas": 2}, 0, ["mig"], (8, 8, 0, 8, 0)),
        ({"gpu": (32, 32, 0)}, {"product": "H100-MIG-1g.20gb"}, 8, ["mig"], (8, 8, 0, 8, 0)),
        ({"gpu": (6, 6, 6), "mig-3g.40gb": (4, 4, 0)}, {"count": 8}, 0, ["whole", "mig"], (8, 8, 6, 2, 0)),
        ({"mig-3g.40gb": (16, 16, 0)}, {}, 0, ["mig"], (8, 8, 0, 8, 0)),
        ({"mig-1g.10gb": (32, 32, 0), "mig-3g.40gb": (8, 8, 0)}, {}, 0, ["mig", "mig"], (8, 8, 0, 8, 0)),
        ({"gpu": (8, 8, 0)}, {"replicas": "many", "count": "-1"}, 0, ["whole"], (8, 8, 0, 8, 8)),
    ],
)
def test_the_headline_is_in_physical_cards(resources, labels, physical, kinds, expected):
    counts, headline = counted(resources, labels, physical=physical)
    assert [count.kind for count in counts] == kinds
    assert headline == GpuCount(*expected)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 16), st.integers(2, 48), st.booleans(), st.data())
def test_sharing_never_changes_the_number_of_cards(cards, replicas, seen, data):
    offered = data.draw(st.integers(0, cards * replicas))
    held = data.draw(st.integers(0, offered))
    _, count = counted(
        {"gpu": (cards * replicas, offered, held)}, {"replicas": replicas}, physical=cards * seen
    )
    assert (count.capacity, count.whole_free) == (cards, 0)
    assert 0 <= count.assigned <= count.allocatable <= cards
    assert (count.allocatable < cards) == (offered < cards * replicas)


def device(name, kind="gpu", **attributes):
    values = {"type": kind, "uuid": f"GPU-{name}"} | attributes
    return {"name": name, "attributes": {key: {"string": value} for key, value in values.items()}}


def resource_slice(devices, generation=1, driver=DRA_DRIVER):
    spec = {"driver": driver, "pool": {"name": "a", "generation": generation}, "devices": devices}
    return msgspec.convert({"metadata": {}, "spec": spec}, kube.ResourceSlice)


def test_only_the_newest_slices_of_our_driver_count():
    slices = [
        resource_slice([device("0", productName="H100")], generation=2),
        resource_slice([device("old")]),
        resource_slice([device("1")], generation=2),
        resource_slice(None, generation=2),
        resource_slice([device("nic")], generation=3, driver="net.example.com"),
    ]
    found = dra_devices(slices, {("a", "1"), ("b", "0")})
    assert [(d.uuid, d.model, d.allocated) for d in found] == [("GPU-0", "H100", False), ("GPU-1", "", True)]


def test_a_card_also_offered_for_passthrough_counts_once():
    listed = resource_slice([device("0"), device("vfio-0", "vfio", uuid="GPU-0")])
    assert [found.allocated for found in dra_devices([listed], {("a", "vfio-0")})] == [True]


def test_a_claim_holds_only_our_devices_without_admin_access():
    results = [
        {"driver": DRA_DRIVER, "pool": "a", "device": "0"},
        {"driver": DRA_DRIVER, "pool": "a", "device": "1", "adminAccess": True},
        {"driver": "net.example.com", "pool": "a", "device": "2"},
    ]
    claim = {"metadata": {}, "status": {"allocation": {"devices": {"results": results}}}}
    assert allocated_devices(msgspec.convert(claim, kube.ResourceClaim)) == [("a", "0")]
    assert allocated_devices(kube.ResourceClaim(kube.Meta())) == []


def test_a_dra_card_with_a_mig_instance_in_use_is_not_whole():
    instances = [device(f"mig-{i}", "mig", parentUUID="GPU-0") for i in range(3)]
    dra = dra_devices([resource_slice([device("0"), device("1"), *instances])], {("a", "mig-0")})
    counts, headline = counted({}, dra=dra)
    assert [(count.capacity, count.assigned) for count in counts] == [(2, 0), (3, 1)]
    assert headline == GpuCount(2, 2, 1, 1, 1)


@pytest.mark.parametrize(
    ("plugin", "physical", "expected"),
    [
        ((4, 4, 2), 4, (4, 4, 3, 1, 1)),
        ((4, 3, 0), 0, (4, 3, 1, 2, 2)),
        ((4, 4, 2), 8, (8, 8, 3, 5, 5)),
        ((0, 0, 1), 4, (4, 4, 1, 3, 3)),
    ],
)
def test_cards_offered_by_dra_and_the_plugin_count_once(plugin, physical, expected):
    dra = dra_devices([resource_slice([device(str(i)) for i in range(4)])], {("a", "0")})
    assert counted({"gpu": plugin}, dra=dra, physical=physical)[1] == GpuCount(*expected)


def test_losses_are_in_each_resources_own_units():
    counts, _ = counted({"gpu": (6, 6, 0), "mig-1g.10gb": (14, 12, 13)})
    assert counts[1] == ResourceCount("nvidia.com/mig-1g.10gb", "mig", 14, 12, 13, -1)
    assert lost(counts) == {"nvidia.com/mig-1g.10gb": 2}


def test_a_pod_cannot_span_nodes():
    assert [placeable([1, 1, 7, 8, 0], size) for size in (1, 2, 4, 8)] == [17, 7, 3, 1]
