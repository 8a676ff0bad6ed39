"""Following Node objects through their life."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from apps.inventory import events
from apps.inventory.models import Cluster, Node, Removal
from apps.inventory.services import changes, counts, devices, grace, health
from gpufleet.analysis import nodes as read
from gpufleet.analysis.resources import amounts, is_gpu_resource
from gpufleet.domain import kube
from gpufleet.parsers.redact import mask


def apply(cluster: Cluster, items: Sequence[kube.Node]) -> None:
    now = timezone.now()
    names = {item.metadata.name for item in items}
    uids = {item.metadata.uid for item in items}
    rows = list(cluster.nodes.filter(Q(uid__in=uids) | Q(name__in=names, removed_at=None)))
    by_name = {node.name: node for node in rows if node.removed_at is None}
    arrivals, changed = {}, set()
    for item in items:
        name, uid = item.metadata.name, item.metadata.uid
        if name in by_name and by_name[name].uid != uid:
            _remove(by_name.pop(name), Removal.REPLACED, now)
        if name not in by_name:
            arrivals[name] = item
        elif _update(by_name[name], item, now):
            changed.add(name)
    if arrivals:
        _join(cluster, list(arrivals.values()), {node.uid: node for node in rows}, now)
    counts.recount(cluster, changed | arrivals.keys())


def remove(cluster: Cluster, uids: Collection[str], removal: Removal | None = None) -> None:
    now = timezone.now()
    for node in cluster.nodes.filter(removed_at=None, uid__in=uids):
        _remove(node, removal or (Removal.SCALED_DOWN if node.scaling_down else Removal.DELETED), now)


def present_uids(cluster: Cluster) -> set[str]:
    return set(cluster.nodes.filter(removed_at=None).values_list("uid", flat=True))


def _join(cluster: Cluster, items: Sequence[kube.Node], known: Mapping[str, Node], now: datetime) -> None:
    """In bulk, since a first listing brings thousands. A known node is one whose cluster was unwatched."""
    joined, new = [], {}
    for item in items:
        meta = item.metadata
        node = known.get(meta.uid) or Node(cluster=cluster, uid=meta.uid, name=meta.name, first_seen_at=now)
        _describe_arrival(node, item, now)
        facts = _facts(node, item, {})
        if node.pk:
            node.save()
            changes.set_facts(node, facts, now)
        else:
            new[node.name] = (node, facts)
        joined.append(node)
    changes.create_with_facts(list(new.values()), now)
    health.begin([node for node, _ in new.values()])
    _adopt_pods(cluster, joined)
    # What the first listing finds was there before us.
    for node in joined if cluster.watched_since else ():
        events.NODE_JOINED.record(f"{node} joined the cluster", cluster_id=cluster.pk, node_id=node.pk)


def _describe_arrival(node: Node, item: kube.Node, now: datetime) -> None:
    node.created_at = min(item.metadata.creation_timestamp or now, now)
    node.removed_at, node.removal = None, ""
    for field, value in _observed(item).items():
        setattr(node, field, value)
    grace.begin(node, "joining", node.created_at)
    if read.is_upgrading(node.upgrade_state):
        grace.begin(node, "upgrading", now)


def _adopt_pods(cluster: Cluster, joined: Sequence[Node]) -> None:
    """A node's pods may have been reported before it, or be left from a namesake."""
    by_name = {node.name: node for node in joined}
    orphans = cluster.pods.filter(Q(node=None) | Q(ended_at=None), node_name__in=by_name, gone_at=None)
    for name in set(orphans.values_list("node_name", flat=True)):
        orphans.filter(node_name=name).update(node=by_name[name])


def _update(node: Node, item: kube.Node, now: datetime) -> bool:
    """Whether anything changed. Most updates are heartbeats, and write nothing."""
    changed = {field: value for field, value in _observed(item).items() if getattr(node, field) != value}
    before = {field: getattr(node, field) for field in changed}
    for field, value in changed.items():
        setattr(node, field, value)
    if changed:
        _record_changes(node, before, now)
        node.save(update_fields=[*changed, "grace_until", "grace_reason"])
    changes.set_facts(node, _facts(node, item, before.get("labels", node.labels)), now)
    return bool(changed)


def _observed(item: kube.Node) -> dict[str, object]:
    ready = kube.condition(item.status.conditions, "Ready") or kube.Condition()
    addresses = (address.address for address in item.status.addresses if address.type == "InternalIP")
    return {
        "labels": item.metadata.labels,
        "taints": msgspec.to_builtins(item.spec.taints),
        "address": next(addresses, ""),
        "boot_id": item.status.node_info.boot_id,
        "ready": ready.status == "True",
        "ready_changed_at": ready.last_transition_time,
        "not_ready_reason": "" if ready.status == "True" else mask(ready.message or ready.reason)[:500],
        "ailments": [_ailment(found) for found in read.ailments(item)],
        "cordoned": item.spec.unschedulable,
        "cordoned_by": read.cordoned_by(item),
        "scaling_down": read.is_scaling_down(item),
        "upgrade_state": item.metadata.labels.get(read.UPGRADE_STATE_LABEL, ""),
        "capacity": amounts(item.status.capacity),
        "allocatable": amounts(item.status.allocatable),
    }


def _ailment(found: kube.Condition) -> dict[str, str]:
    since = found.last_transition_time.isoformat() if found.last_transition_time else ""
    return {
        "condition": found.type,
        "reason": mask(found.reason[:200]),
        "message": mask(found.message)[:500],
        "since": since,
    }


def _facts(node: Node, item: kube.Node, old_labels: dict[str, str]) -> dict[str, str]:
    labels = item.metadata.labels
    facts = {
        "rack": read.first_label(labels, settings.RACK_LABELS),
        "nvlink_domain": labels.get(read.NVLINK_DOMAIN_LABEL, ""),
        "zone": read.first_label(labels, settings.ZONE_LABELS),
        "pool": read.first_label(labels, settings.POOL_LABELS),
        "policy": read.first_label(labels, settings.POLICY_LABELS),
        "kernel": item.status.node_info.kernel_version or node.kernel,
        "model": node.model or read.gpu_model(labels),
    }
    # The exporter reports the driver too, and is the fresher source: a label counts only when it changes.
    if (driver := read.driver_version(labels)) and driver != read.driver_version(old_labels):
        facts["driver"] = driver
    return facts


def _record_changes(node: Node, before: dict[str, Any], now: datetime) -> None:
    if before.get("boot_id") and node.boot_id:
        grace.begin(node, "rebooting", now)
        changes.record(node, "reboot", "Rebooted", before["boot_id"], node.boot_id)
    if "upgrade_state" in before:
        if read.is_upgrading(node.upgrade_state):
            grace.begin(node, "upgrading", now)
        summary = f"Driver upgrade: {node.upgrade_state or 'no longer managed'}"
        changes.record(node, "upgrade", summary, before["upgrade_state"], node.upgrade_state)
    if "ready" in before:
        summary = (
            "Became Ready"
            if node.ready
            else f"Stopped being Ready: {node.not_ready_reason or 'no reason given'}"
        )
        changes.record(node, "ready", summary, before["ready"], node.ready)
    if "cordoned" in before:
        summary = f"Cordoned by {node.cordoned_by or 'an unknown client'}" if node.cordoned else "Uncordoned"
        changes.record(node, "cordon", summary, before.get("cordoned_by", ""), node.cordoned_by)
    offered = before.get("allocatable", node.allocatable)
    for name in sorted(filter(is_gpu_resource, {*offered, *node.allocatable})):
        was, now_is = offered.get(name, 0), node.allocatable.get(name, 0)
        if was != now_is:
            changes.record(
                node, "allocatable", f"Allocatable {name} went from {was} to {now_is}", was, now_is
            )


def _remove(node: Node, removal: Removal, now: datetime) -> None:
    node.removed_at, node.removal = now, removal
    node.save(update_fields=["removed_at", "removal"])
    devices.uninstall(list(node.devices.filter(installed=True)), now)
    summary = f"{node} left: {removal.label.lower()}"
    events.NODE_LEFT.record(summary, cluster_id=node.cluster_id, node_id=node.pk, removal=removal)
