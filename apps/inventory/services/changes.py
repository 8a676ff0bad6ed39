"""Recording what changed about a node."""

from datetime import datetime

from apps.inventory import events
from apps.inventory.models import Node


def record(node: Node, what: str, summary: str, before: object = None, after: object = None) -> None:
    events.NODE_CHANGED.record(
        summary, cluster_id=node.cluster_id, node_id=node.pk, what=what, before=before, after=after
    )


def set_fact(node: Node, name: str, value: str, now: datetime) -> None:
    """Set a field whose past values fleet statistics need, such as the driver or the rack."""
    before = getattr(node, name)
    if value == before:
        return
    setattr(node, name, value)
    Node.objects.filter(pk=node.pk).update(**{name: value})
    if before:
        node.facts.filter(name=name, ended_at=None).update(ended_at=now)
        record(node, name, f"{name.capitalize()} changed from {before} to {value or 'none'}", before, value)
    if value:
        node.facts.create(name=name, value=value, started_at=now)
