"""Asking where a pod fits, of the inventory as last seen."""

import msgspec

from apps.core.errors import Refused
from apps.inventory.models import Cluster, Pod
from gpufleet.analysis.placement import NodeState, Placement, explain
from gpufleet.domain import kube


def node_states(cluster: Cluster) -> list[NodeState]:
    fields = (
        "name",
        "labels",
        "taints",
        "cordoned",
        "ready",
        "capacity",
        "allocatable",
        "used",
        "has_dra",
        "repels",
    )
    states = []
    for row in cluster.nodes.filter(removed_at=None).order_by("name").values(*fields):
        taints = msgspec.convert(row["taints"], list[kube.Taint])
        repels = msgspec.convert(row["repels"], list[tuple[str, kube.PodAffinityTerm]])
        states.append(NodeState(**{**row, "taints": taints, "repels": repels}))
    return states


def manifest_of(pod: Pod) -> kube.Pod:
    meta = kube.Meta(name=pod.name, namespace=pod.namespace, uid=pod.uid, labels=pod.labels)
    return kube.Pod(meta, msgspec.convert(pod.spec, kube.PodSpec))


def place(cluster: Cluster, manifest: kube.Pod) -> Placement:
    if cluster.watched_since is None:
        raise Refused(f"Cluster {cluster} has not been read, so nothing is known of its nodes.")
    return explain(manifest, node_states(cluster))
