"""The pods that an action would stop, and whether it has anything to act on."""

from collections import defaultdict

from apps.core import deployment
from apps.inventory import placement
from apps.inventory.models import Cluster, Pod
from apps.remediation import selectors
from apps.remediation.models import Action
from apps.remediation.services.previews import job_sizes
from apps.remediation.services.sight import Sight
from gpufleet.analysis.jobs import job_of, serves
from gpufleet.domain import kube
from gpufleet.domain.actions import EXCLUDE_LABEL, Kind
from gpufleet.safety import pods, room

# The pods, and why the action cannot be done; empty if it can.
Targets = tuple[list[kube.Pod], str]


def of(action: Action, sight: Sight) -> Targets:
    match action.kind:
        case Kind.DRAIN | Kind.REBOOT:
            return sight.tenants, ""
        case Kind.GPU_RESET | Kind.DRIVER_RESTART:
            return [pod for pod in sight.tenants if pods.gpus_of(pod)], ""
        case Kind.RESTART_WORKLOAD | Kind.MAKE_ROOM | Kind.EVICT_REPLICA if action.begun_at:
            return still_there(action, sight), ""
        case Kind.RESTART_WORKLOAD:
            return _job(action, sight)
        case Kind.EVICT_REPLICA:
            return _replica(action, sight)
        case Kind.MAKE_ROOM:
            return _in_the_way(action, sight)
        case Kind.PLUGIN_RESTART if not (action.begun_at or any(map(pods.is_device_plugin, sight.pods))):
            return [], "No pod of NVIDIA's device plugin is on this node."
    return [], ""


def still_there(action: Action, sight: Sight) -> list[kube.Pod]:
    """The previewed pods, and not the successors that their controllers make."""
    victims = action.previewed.victims
    uids, namespaces = (
        {victim.uid for victim in victims},
        {victim.pod.partition("/")[0] for victim in victims},
    )
    found = (pod for namespace in sorted(namespaces) for pod in sight.pods_in(namespace))
    return [pod for pod in found if pod.metadata.uid in uids and not pods.is_finished(pod)]


def room_for(cluster: Cluster, pending: kube.Pod, node_name: str = "") -> room.Room | None:
    """By stored inventory. Only GPU pods are ever chosen."""
    running = cluster.pods.live().filter(wants_gpus=True, from_daemon_set=False).exclude(node_name="")
    running = running.exclude(namespace=deployment.config().namespace)
    nodes = placement.node_states(cluster)
    if node_name:
        running, nodes = running.filter(node_name=node_name), [n for n in nodes if n.name == node_name]
    rows = list(running.values_list("node_name", "uid", "spec__priority", "request", "job_key", "gpus"))
    sizes = job_sizes(cluster, {row[4] for row in rows})
    occupants = defaultdict(list)
    for node, uid, priority, request, job_key, gpus in rows:
        size = sizes[job_key]
        key, cost = (uid, gpus) if size.independent else (job_key, size.gpus)
        occupants[node].append(room.Occupant(uid, priority or 0, request, key, cost))
    return room.smallest(pending, nodes, occupants)


def stored_pod(cluster: Cluster, name: str) -> Pod | None:
    namespace, _, name = name.partition("/")
    return cluster.pods.filter(namespace=namespace, name=name, wants_gpus=True).order_by("pk").last()


def _job(action: Action, sight: Sight) -> Targets:
    named = stored_pod(action.node.cluster, action.asked.pod)
    if named is None:
        return [], f"gpufleet no longer knows the pod {action.asked.pod}."
    running = pods.tenants(sight.pods_in(named.namespace), deployment.config().namespace)
    members = [pod for pod in running if job_of(pod.metadata).key == named.job_key]
    if not members:
        return [], "None of the job's pods is running. Its owner must submit it again."
    hosts = action.node.cluster.nodes.filter(
        name__in={pod.spec.node_name for pod in members}, removed_at=None
    )
    named_out = selectors.policy_of(action.node.cluster).excluded_nodes
    excluded = (host for host in hosts if host.name in named_out or host.labels.get(EXCLUDE_LABEL) == "true")
    if first := next(excluded, None):
        return members, f"The job has a pod on {first}, which is excluded from actions."
    if any(map(pods.is_unmanaged, members)):
        return members, "The job has a pod with no controller, which nothing would start again."
    return members, ""


def _replica(action: Action, sight: Sight) -> Targets:
    pod = next((each for each in sight.tenants if pods.name_of(each) == action.asked.pod), None)
    if pod is None:
        return [], f"{action.asked.pod} is not running on this node."
    if pods.is_unmanaged(pod) or not serves(job_of(pod.metadata).key):
        return [pod], f"{action.asked.pod} is no replica of a service. Restart its workload instead."
    return [pod], ""


def _in_the_way(action: Action, sight: Sight) -> Targets:
    pending = sight.pod(action.asked.pod)
    if pending is None or pending.spec.node_name:
        return [], f"{action.asked.pod} is no longer waiting for a node."
    found = room_for(action.node.cluster, pending, action.node.name)
    if found is None:
        return [], f"Evicting pods of lower priority would not place {action.asked.pod} on this node."
    uids = {occupant.uid for occupant in found.evict}
    chosen = [pod for pod in sight.tenants if pod.metadata.uid in uids]
    return chosen, "" if chosen else f"{action.asked.pod} fits here with no eviction."
