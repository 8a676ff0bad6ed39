import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.analysis.resources import (
    MAX_AMOUNT,
    QuantityError,
    amounts,
    effective_request,
    format_amount,
    is_gpu_resource,
)
from gpufleet.domain import kube
from tests.analysis.builders import GIB, GPU


@pytest.mark.parametrize(
    ("name", "quantity", "expected"),
    [
        ("cpu", "2", 2000),
        ("cpu", "250m", 250),
        ("cpu", 0.1, 100),
        ("cpu", ".5", 500),
        ("cpu", "+1.", 1000),
        ("cpu", "100u", 1),
        ("cpu", "1500001n", 2),
        ("memory", "1.5Gi", 3 * GIB // 2),
        ("memory", "1G", 10**9),
        ("memory", "2k", 2000),
        ("memory", "129e6", 129 * 10**6),
        ("memory", "1E", 10**18),
        ("memory", "1E3", 1000),
        ("memory", "1Ei", 2**60),
        ("memory", "1500m", 2),
        ("memory", "9007199254740993", 2**53 + 1),
        ("memory", "1e99999999999999", MAX_AMOUNT),
        ("memory", "1e-99999999999999", 1),
        ("memory", "0e99999999999999", 0),
        (GPU, 8, 8),
    ],
)
def test_quantities_round_up_to_their_unit(name, quantity, expected):
    assert amounts({name: quantity}) == {name: expected}


@pytest.mark.parametrize("bad", ["", "Gi", "16GB", "1K", "1 Gi", "1e", "1e1.5", "-1", "٣", "nan", "1" * 101])
def test_a_bad_quantity_is_named(bad):
    with pytest.raises(QuantityError, match=f"memory: '{bad[:100]}'"):
        amounts({"memory": bad})


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**12))
def test_spellings_of_one_amount_agree(millis):
    spellings = [f"{millis}m", f"{millis}e-3", f"{millis}000u", f"{millis // 1000}.{millis % 1000:03}"]
    assert {amounts({"cpu": text})["cpu"] for text in spellings} == {millis}


def request_of(**spec):
    return effective_request(msgspec.convert(spec, kube.PodSpec))


def container(gpus, **fields):
    return {"resources": {"limits": {GPU: gpus}}, **fields}


def sidecar(gpus):
    return container(gpus, restartPolicy="Always")


@pytest.mark.parametrize(
    ("init", "apps", "expected"),
    [
        ([container(4)], [2], 4),
        ([container(1)], [2, 2], 4),
        ([container(3), container(4)], [1], 4),
        ([sidecar(1)], [2], 3),
        ([sidecar(1), container(4)], [2], 5),
        ([container(4), sidecar(1)], [2], 4),
    ],
)
def test_the_request_is_the_peak_over_the_pods_life(init, apps, expected):
    assert request_of(initContainers=init, containers=list(map(container, apps))) == {
        GPU: expected,
        "pods": 1,
    }


def test_a_limit_stands_in_only_for_a_missing_request():
    resources = {"requests": {"cpu": "1", "memory": "0"}, "limits": {"cpu": "4", "memory": "1Gi", GPU: 1}}
    assert request_of(containers=[{"resources": resources}]) == {"cpu": 1000, GPU: 1, "pods": 1}


@pytest.mark.parametrize(
    ("pod_level", "expected"),
    [
        ({"requests": {"cpu": "4"}}, {"cpu": 4250}),
        ({"limits": {"cpu": "4", "memory": "1Gi"}}, {"cpu": 1250, "memory": GIB}),
    ],
)
def test_pod_level_resources_and_overhead(pod_level, expected):
    containers = [{"resources": {"requests": {"cpu": "1"}}}]
    request = request_of(containers=containers, resources=pod_level, overhead={"cpu": "250m"})
    assert request == expected | {"pods": 1}


@pytest.mark.parametrize(
    "name",
    ["gpu", "gpu.shared", "mig-1g.10gb", "mig-1g.10gb.me", "a100", "h100-80gb.shared", "tesla-t4", "l40s"],
)
def test_gpu_resources_are_recognised(name):
    assert is_gpu_resource(f"nvidia.com/{name}")
    assert not is_gpu_resource(f"example.com/{name}")


@pytest.mark.parametrize(
    "name",
    ["hostdev", "rdma_shared_device_a", "mlnxnics", "sriov_rdma", "gpumem", "GH100_H100_NVSWITCH", "ib0"],
)
def test_other_nvidia_resources_are_not_gpus(name):
    assert not is_gpu_resource(f"nvidia.com/{name}")


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("cpu", 1500, "1.5"),
        ("cpu", 100_000, "100"),
        ("cpu", 0, "0"),
        ("memory", 100 * GIB, "100 GiB"),
        ("ephemeral-storage", 1536, "1.5 KiB"),
        ("hugepages-2Mi", 0, "0 B"),
        (GPU, 16384, "16,384"),
    ],
)
def test_amounts_are_written_for_people(name, value, text):
    assert format_amount(name, value) == text
