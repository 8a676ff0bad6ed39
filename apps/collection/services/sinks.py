"""Where each kind of Kubernetes object is stored."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from apps.collection.services import exporters, node_monitors
from apps.evidence.services import cluster_events, failures
from apps.inventory.models import Cluster
from apps.inventory.services import budgets, dra, nodes, pods
from apps.workloads.services import jobs
from gpufleet.connectors import kubernetes
from gpufleet.domain import kube
from gpufleet.domain.actions import ACTION_LABEL


@dataclass(frozen=True)
class Sink:
    apply: Callable[[Cluster, Sequence[Any]], None]
    remove: Callable[[Cluster, Collection[str]], None]
    # The UIDs that a complete listing must name, or else they are gone.
    present: Callable[[Cluster], set[str]]


def _apply_nodes(cluster: Cluster, items: Sequence[kube.Node]) -> None:
    now = timezone.now()
    nodes.apply(cluster, items)
    node_monitors.follow_conditions(cluster, items)
    exporters.notice_nodes(cluster, {item.metadata.name for item in items})
    exporters.hurry(cluster.nodes.filter(short_since__gte=now).values_list("pk", flat=True))


def _remove_nodes(cluster: Cluster, uids: Collection[str]) -> None:
    nodes.remove(cluster, uids)
    exporters.look_again(cluster)


def _apply_slices(cluster: Cluster, items: Sequence[kube.ResourceSlice]) -> None:
    dra.apply_slices(cluster, items)
    exporters.notice_nodes(cluster, {item.spec.node_name for item in items})


def _apply_pods(cluster: Cluster, items: Sequence[kube.Pod]) -> None:
    now, rows = timezone.now(), pods.apply(cluster, items)
    exporters.notice_pods(cluster, rows.values())
    on_gpus = [(row, item) for item in items if (row := rows[item.metadata.uid]).wants_gpus]
    jobs.register(cluster, (item for _, item in on_gpus))
    dra.link_holders(cluster, {row.node_name for row, item in on_gpus if item.spec.resource_claims})
    struck = set()
    # Every version counts, not just the last: a container can fail twice within one batch.
    for row, item in on_gpus:
        # A claim may be for some other kind of device.
        related = row.gpus > 0 or (row.node is not None and row.node.has_gpus)
        # One of our own Jobs reports its failure through its action.
        if (
            related
            and ACTION_LABEL not in row.labels
            and failures.record(row, item, now, historical=cluster.watched_since is None)
        ):
            struck.add(row.node_id)
    exporters.hurry(pk for pk in struck if pk)


def _remove_pods(cluster: Cluster, uids: Collection[str]) -> None:
    pods.remove(cluster, uids)
    jobs.notice_removal(cluster, uids)


def _apply_events(cluster: Cluster, items: Sequence[kube.Event]) -> None:
    cluster_events.apply(cluster, items)
    node_monitors.follow_events(cluster, items)


SINKS = {
    kubernetes.NODES.name: Sink(_apply_nodes, _remove_nodes, nodes.present_uids),
    kubernetes.PODS.name: Sink(_apply_pods, _remove_pods, pods.present_uids),
    # Events outlive their deletion, until retention takes them.
    kubernetes.EVENTS.name: Sink(_apply_events, lambda cluster, uids: None, lambda cluster: set()),
    kubernetes.BUDGETS.name: Sink(budgets.apply, budgets.remove, budgets.present_uids),
    kubernetes.RESOURCE_SLICES.name: Sink(_apply_slices, dra.remove_slices, dra.slice_uids),
    kubernetes.RESOURCE_CLAIMS.name: Sink(dra.apply_claims, dra.remove_claims, dra.claim_uids),
}
