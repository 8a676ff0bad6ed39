import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.analysis.placement import ManifestError, explain, read_manifest
from tests.analysis.builders import GPU, affinity, node, rule


def manifest(resources=None, **spec):
    return {"kind": "Pod", "spec": {"containers": [{"resources": resources}]} | spec}


def test_yaml_with_nulls_dates_and_bare_numbers_is_read():
    text = """
    kind: Pod
    metadata: {name: train, labels: null, creationTimestamp: 2026-01-02T03:04:05Z}
    spec:
      tolerations:
      containers:
      - resources:
          requests:
          limits: {cpu: 0.5, nvidia.com/gpu: 2}
    status: {}
    """
    assert explain(read_manifest(yaml.safe_load(text)), [node()]).request == {"cpu": 500, GPU: 2, "pods": 1}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "one object"),
        ({"kind": "Job"}, "kind is Job, not Pod"),
        ({"kind": "Pod"}, "spec.containers must list"),
        ({"spec": {"containers": {}}}, "at `spec.containers`"),
        (manifest(nodeSelector={"ready": True}), "spec.nodeSelector"),
        (manifest({"limits": {"memory": "16GB"}}), "spec.containers[0].resources.limits.memory: '16GB'"),
        (manifest(overhead={"cpu": "-1"}), "spec.overhead.cpu: '-1' is negative"),
        (manifest({"limits": {GPU: 0.5}}), "nvidia.com/gpu must be a whole number, not 0.5"),
        (manifest({"requests": {GPU: 1}}), "limits: nvidia.com/gpu must be set"),
        (manifest({"requests": {GPU: 1}, "limits": {GPU: 2}}), "equal the request of 1"),
        (manifest({"requests": {"cpu": 2}, "limits": {"cpu": 1}}), "above its limit"),
        (manifest(initContainers=[{"resources": {"limits": {GPU: "500m"}}}]), "spec.initContainers[0]"),
        (manifest(affinity=affinity({"matchExpressions": [rule("a", "in", "b")]})), "must be one of In"),
        (manifest(affinity=affinity({"matchExpressions": [rule("a", "In")]})), "needs values"),
        (manifest(affinity=affinity({"matchFields": [rule("a", "In", "b")]})), "metadata.name"),
        (manifest(tolerations=[{"key": "a", "operator": "In"}]), "spec.tolerations[0].operator"),
        (manifest(tolerations=[{}]), "has no key"),
        (manifest(nodeSelector={str(i): "" for i in range(201)}), "more than 200"),
        (manifest(nodeName="n" * 400), "too long"),
        (manifest(nodeName="\ud800"), "not printable"),
        (manifest(nodeSelector={"\ud800": ""}), "not printable"),
        (manifest({"limits": {"cpu": "\ud800"}}), "is not a quantity"),
        (manifest(**{"\ud800": ""}), "not valid Unicode"),
        (manifest(priority=2**70), "64 bits"),
        (yaml.safe_load("spec: &loop {again: *loop}"), "more than 40 levels"),
        (manifest(volumes=[[[0] * 1000] * 1000] * 1000), "more than 100,000 values"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(data, message):
    with pytest.raises(ManifestError, match=re.escape(message)):
        read_manifest(data)


FIELDS = st.sampled_from(
    ["resources", "limits", "cpu", "overhead", "nodeSelector", "nodeName", "tolerations", "key", "volumes"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=2),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(FIELDS, VALUES, max_size=2))
def test_any_shape_is_either_explained_or_refused(fields):
    try:
        pod = read_manifest({"spec": {"containers": [fields]} | fields})
    except ManifestError as error:
        assert "spec" in str(error) or "manifest" in str(error)
    else:
        assert explain(pod, [node()]).summary.endswith(".")
