"""GPUs offered and claimed through dynamic resource allocation."""

from collections.abc import Collection, Sequence

import msgspec
from django.utils import timezone

from apps.inventory.models import ClaimedDevice, Cluster, DeviceSlice, Holding
from apps.inventory.services import counts, devices
from gpufleet.analysis.capacity import DRA_DRIVER, allocated_devices
from gpufleet.domain import kube
from gpufleet.domain.pci import pci_address


def apply_slices(cluster: Cluster, items: Sequence[kube.ResourceSlice]) -> None:
    ours = [item for item in items if item.spec.driver == DRA_DRIVER]
    for item in ours:
        spec = item.spec
        fields = {"node_name": spec.node_name, "pool": spec.pool.name, "spec": msgspec.to_builtins(spec)}
        DeviceSlice.objects.update_or_create(cluster=cluster, uid=item.metadata.uid, defaults=fields)
    _follow(cluster, {item.spec.node_name for item in ours})


def remove_slices(cluster: Cluster, uids: Collection[str]) -> None:
    gone = DeviceSlice.objects.filter(cluster=cluster, uid__in=uids)
    names = set(gone.values_list("node_name", flat=True))
    gone.delete()
    counts.recount(cluster, names)


def slice_uids(cluster: Cluster) -> set[str]:
    return set(DeviceSlice.objects.filter(cluster=cluster).values_list("uid", flat=True))


def apply_claims(cluster: Cluster, items: Sequence[kube.ResourceClaim]) -> None:
    latest = {item.metadata.uid: item for item in items}
    pools = _release(cluster, latest)
    claimed = ClaimedDevice.objects.bulk_create(
        ClaimedDevice(
            cluster=cluster,
            uid=uid,
            pool=pool,
            device=device,
            pod_uids=[pod.uid for pod in item.status.reserved_for],
        )
        for uid, item in latest.items()
        for pool, device in allocated_devices(item)
    )
    _follow(cluster, _nodes_of(cluster, pools | {row.pool for row in claimed}))


def remove_claims(cluster: Cluster, uids: Collection[str]) -> None:
    counts.recount(cluster, _nodes_of(cluster, _release(cluster, uids)))


def claim_uids(cluster: Cluster) -> set[str]:
    return set(ClaimedDevice.objects.filter(cluster=cluster).values_list("uid", flat=True))


def link_holders(cluster: Cluster, node_names: Collection[str]) -> None:
    """Join claims to slices to learn which pod holds which card. Any of the three may arrive last."""
    for name, offered in counts.dra_devices(cluster, node_names).items():
        uuids = {device.name: device.parent_uuid or device.uuid for device in offered}
        node = cluster.nodes.filter(removed_at=None, name=name).first()
        if node is None:
            continue
        cards = {card.uuid: card for card in node.devices.filter(installed=True)}
        pods = {pod.uid: pod for pod in node.pods.filter(wants_gpus=True, ended_at=None)}
        pools = DeviceSlice.objects.filter(cluster=cluster, node_name=name).values("pool")
        for claimed in ClaimedDevice.objects.filter(cluster=cluster, pool__in=pools):
            card = cards.get(uuids.get(claimed.device, ""))
            for pod in filter(None, map(pods.get, claimed.pod_uids)):
                if card and not pod.holdings.filter(device=card).exists():
                    Holding.objects.create(pod=pod, device=card)


def _follow(cluster: Cluster, node_names: set[str]) -> None:
    offered = counts.dra_devices(cluster, node_names)
    for node in cluster.nodes.filter(removed_at=None, name__in=offered):
        sightings = {
            uuid: devices.Sighting(uuid, pci=pci_address(device.pci), model=device.model[:100])
            for device in offered[node.name]
            if (uuid := (device.parent_uuid if device.kind == "mig" else device.uuid)[:64])
        }
        installed = list(node.devices.filter(installed=True))
        devices.observe(node, installed, list(sightings.values()), timezone.now(), complete=False)
    link_holders(cluster, node_names)
    counts.recount(cluster, node_names)


def _release(cluster: Cluster, uids: Collection[str]) -> set[str]:
    held = ClaimedDevice.objects.filter(cluster=cluster, uid__in=uids)
    pools = set(held.values_list("pool", flat=True))
    held.delete()
    return pools


def _nodes_of(cluster: Cluster, pools: Collection[str]) -> set[str]:
    return set(
        DeviceSlice.objects.filter(cluster=cluster, pool__in=pools).values_list("node_name", flat=True)
    )
