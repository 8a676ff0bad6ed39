"""Constraints that are not modelled. Each could keep a pod off a node that otherwise suits it."""

from collections.abc import Iterator, Sequence

from gpufleet.analysis.placement import matching
from gpufleet.analysis.placement.types import NodeState
from gpufleet.domain import kube

DRA = "GPUs offered through DRA"
NOT_READY = "a node that is not Ready"
REPELLED = "a running pod's anti-affinity"

_CLAIMS = {"persistentVolumeClaim", "ephemeral"}
# Disks that count towards a node's attachment limit, or that two pods on one node cannot share.
_DISKS = {"awsElasticBlockStore", "azureDisk", "cinder", "gcePersistentDisk", "iscsi", "rbd", "vsphereVolume"}
# The GPU Operator's runtime classes add no overhead and no selector.
_PLAIN_RUNTIMES = ("", "nvidia", "nvidia-cdi", "nvidia-legacy")


class Doubts:
    def __init__(self, pod: kube.Pod, nodes: Sequence[NodeState]) -> None:
        self._pin = pod.spec.node_name
        self._kubelet = list(_for_kubelet(pod))
        self._scheduler = list(_for_scheduler(pod.spec))
        self._repelled = _repelling_domains(pod.metadata, nodes)

    def on(self, node: NodeState) -> list[str]:
        found = self._kubelet.copy()
        if node.name != self._pin:
            found += self._scheduler
            if any(node.labels.get(key) in values for key, values in self._repelled.items()):
                found.append(REPELLED)
        if not node.ready:
            found.append(NOT_READY)
        return found


def _for_kubelet(pod: kube.Pod) -> Iterator[str]:
    """Those that hold even for a pod that skips the scheduler."""
    spec = pod.spec
    ports = [port for container in (*spec.containers, *spec.init_containers) for port in container.ports]
    if any(port.host_port or spec.host_network for port in ports):
        yield "host ports"
    if any(_CLAIMS & volume.keys() for volume in spec.volumes):
        yield "volume claims"
    if any(_DISKS & volume.keys() for volume in spec.volumes):
        yield "attached disks"
    if spec.resource_claims:
        yield "DRA resource claims"
    # The API server copies a runtime class's overhead and selector into the pod when it is created.
    if spec.runtime_class_name not in _PLAIN_RUNTIMES and not pod.metadata.uid:
        yield f"the runtime class {spec.runtime_class_name}"


def _for_scheduler(spec: kube.PodSpec) -> Iterator[str]:
    affinity = spec.affinity or kube.Affinity()
    if affinity.pod_affinity and affinity.pod_affinity.required:
        yield "pod affinity"
    if affinity.pod_anti_affinity and affinity.pod_anti_affinity.required:
        yield "pod anti-affinity"
    if any(rule.get("whenUnsatisfiable") != "ScheduleAnyway" for rule in spec.topology_spread_constraints):
        yield "topology spread constraints"
    if spec.scheduler_name not in ("", "default-scheduler"):
        yield f"the scheduler {spec.scheduler_name}"


def _repelling_domains(meta: kube.Meta, nodes: Sequence[NodeState]) -> dict[str, set[str]]:
    """By topology label, the values where a running pod may refuse this one as a neighbour."""
    domains: dict[str, set[str]] = {}
    for node in nodes:
        for namespace, term in node.repels:
            if term.topology_key in node.labels and _could_match(meta, namespace, term):
                domains.setdefault(term.topology_key, set()).add(node.labels[term.topology_key])
    return domains


def _could_match(meta: kube.Meta, namespace: str, term: kube.PodAffinityTerm) -> bool:
    # We know neither the labels of namespaces nor where a manifest without one would go.
    unknown = term.namespace_selector is not None or not meta.namespace
    in_scope = unknown or meta.namespace in (term.namespaces or [namespace])
    return in_scope and matching.selects(term.label_selector, meta.labels)
