"""Short ways to write the nodes and pods of placement tests."""

from gpufleet.analysis.placement import NodeState, read_manifest
from gpufleet.domain import kube

GPU = "nvidia.com/gpu"
GIB = 2**30
TEAM_TAINT = kube.Taint("team", "vision", "NoSchedule")
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def node(name="a", *, gpus=8, busy=0, lost=0, resource=GPU, used=None, **fields):
    capacity = {"cpu": 64_000, "memory": 512 * GIB, "pods": 110, resource: gpus}
    state = {"labels": {}, "taints": [], "cordoned": False, "ready": True} | fields
    return NodeState(
        name=name,
        capacity=capacity,
        allocatable=capacity | {resource: gpus - lost},
        used={resource: busy} | (used or {}),
        **state,
    )


def pod(gpus=8, *, limits=None, metadata=None, **spec):
    container = {"name": "main", "resources": {"limits": {GPU: gpus} | (limits or {})}}
    return read_manifest({"kind": "Pod", "metadata": metadata, "spec": {"containers": [container]} | spec})


def rule(key, operator, *values):
    return {"key": key, "operator": operator, "values": list(values)}


def affinity(*terms):
    return {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": list(terms)}}}
