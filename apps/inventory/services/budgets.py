from collections.abc import Collection, Sequence

import msgspec

from apps.inventory.models import Cluster
from gpufleet.domain import kube


def apply(cluster: Cluster, items: Sequence[kube.Budget]) -> None:
    for item in items:
        fields = {
            "namespace": item.metadata.namespace,
            "name": item.metadata.name,
            "spec": msgspec.to_builtins(item.spec),
            "disruptions_allowed": item.status.disruptions_allowed,
        }
        cluster.budgets.update_or_create(uid=item.metadata.uid, defaults=fields)


def remove(cluster: Cluster, uids: Collection[str]) -> None:
    cluster.budgets.filter(uid__in=uids).delete()


def present_uids(cluster: Cluster) -> set[str]:
    return set(cluster.budgets.values_list("uid", flat=True))
