"""What the node and device pages show."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.activity.models import Event
from apps.inventory import events, states
from apps.inventory.models import Cluster, Device, Health, Holding, Node, Pod

# Nodes on which a new pod is both allowed and wise. Kubernetes itself would still use a suspect one.
TAKES_PODS = Q(ready=True, cordoned=False, scaling_down=False, health=Health.HEALTHY)
# Every pod that asks for a GPU tolerates this one, by hand or through an admission plugin.
_GPU_TAINT = "nvidia.com/gpu"


def barring_taints(taints: Iterable[Mapping[str, Any]]) -> list[str]:
    """The keys of the taints that keep an ordinary GPU pod off a node."""
    barring = (taint["key"] for taint in taints if taint.get("effect") in ("NoSchedule", "NoExecute"))
    return sorted(set(barring) - {_GPU_TAINT})


def clusters_with_nodes() -> QuerySet[Cluster]:
    return Cluster.objects.filter(pk__in=Node.objects.with_gpus().values("cluster"))


def namesakes(cluster_name: str, name: str) -> list[Node]:
    """Every node that has had this name, the present or latest one first."""
    nodes = Node.objects.filter(cluster__name=cluster_name, name=name).select_related("cluster")
    found = states.with_state(nodes.defer("labels"), timezone.now()).order_by("-first_seen_at", "-pk")
    return sorted(found, key=lambda node: node.removed_at is not None)


def changes(node: Node) -> QuerySet[Event]:
    """Newest first. Health has a history of its own."""
    kinds = Q(kind__startswith="node.") | Q(kind__startswith="device.")
    found = Event.objects.filter(kinds, node_id=node.pk).exclude(kind=events.HEALTH_CHANGED.name)
    return found.order_by("-at", "-pk")


def holders(devices: Sequence[Device]) -> dict[int, list[Pod]]:
    """The live pods on each card, by the card's id."""
    held = Holding.objects.filter(device__in=devices, pod__in=Pod.objects.live()).select_related("pod")
    pods: dict[int, list[Pod]] = defaultdict(list)
    for holding in held.defer("pod__spec", "pod__labels").order_by("pod__name"):
        if holding.pod not in pods[holding.device_id]:
            pods[holding.device_id].append(holding.pod)
    return dict(pods)
