"""The commands by which a person would do what each action does."""

import json
from collections.abc import Sequence
from shlex import quote

from gpufleet.domain.actions import OPERATOR_SERVICES, QUARANTINE_TAINT, UPGRADE_SKIP_LABEL, Kind, Options

_ON_THE_NODE = {
    Kind.COLLECT_EVIDENCE: "sudo nvidia-bug-report.sh",
    Kind.DRIVER_RESTART: (
        "sudo modprobe -r nvidia_uvm nvidia_drm nvidia_modeset nvidia && sudo modprobe nvidia\n"
        "# If the GPU Operator installs the driver, delete this node's nvidia-driver-daemonset pod instead."
    ),
    Kind.REBOOT: "sudo systemctl reboot",
    Kind.VALIDATE: "dcgmi diag -r 3\nall_reduce_perf -b 1G -e 8G -f 2 -c 1 -g $(nvidia-smi -L | wc -l)",
    Kind.REPLACE: "sudo nvidia-bug-report.sh  # the vendor will ask for its file",
}


def equivalent(kind: Kind, node_name: str, options: Options, pods: Sequence[str] = ()) -> str:
    """`pods` are those that it stops, as `namespace/name`."""
    node = quote(node_name)
    match kind:
        case Kind.CORDON | Kind.ADOPT_CORDON:
            return f"kubectl label node {node} {UPGRADE_SKIP_LABEL}=true --overwrite\nkubectl cordon {node}"
        case Kind.UNCORDON:
            return (
                f"kubectl uncordon {node}\n"
                f"kubectl taint node {node} {QUARANTINE_TAINT}- 2>/dev/null  # if gpufleet set it\n"
                f"kubectl label node {node} {UPGRADE_SKIP_LABEL}-"
            )
        case Kind.HOLD_UPGRADES:
            others = f"nvidia.com/gpu.present=true,nvidia.com/cuda.driver-version.full!={options.version}"
            return f"kubectl label nodes -l {quote(others)} {UPGRADE_SKIP_LABEL}=true --overwrite"
        case Kind.RELEASE_UPGRADES:
            return (
                "# Leave out any node that is in quarantine.\n"
                f"kubectl label nodes -l {UPGRADE_SKIP_LABEL}=true {UPGRADE_SKIP_LABEL}-"
            )
        case Kind.DRAIN:
            flags = (
                " --delete-emptydir-data" * options.delete_local_data + " --force" * options.evict_unmanaged
            )
            return f"kubectl drain {node} --ignore-daemonsets{flags}"
        case Kind.RESTART_WORKLOAD | Kind.MAKE_ROOM | Kind.EVICT_REPLICA:
            return "\n".join(_evict(pod) for pod in pods)
        case Kind.PLUGIN_RESTART:
            return (
                "kubectl delete pod -A -l app=nvidia-device-plugin-daemonset"
                f" --field-selector {quote(f'spec.nodeName={node_name}')}"
            )
        case Kind.GPU_RESET:
            command = (
                "sudo nvidia-smi --gpu-reset -i"
                f" {quote(','.join(options.gpus)) if options.gpus else '<uuid>'}"
            )
        case Kind.DIAGNOSTICS:
            command = f"dcgmi diag -r {options.level}"
        case _:
            command = _ON_THE_NODE[kind]
    if kind not in (Kind.GPU_RESET, Kind.DRIVER_RESTART):
        return f"# On {node}:\n{command}"
    services = ",".join(key.rpartition(".")[2] for key in OPERATOR_SERVICES if "mig" not in key)
    label = f"kubectl label node {node} --overwrite nvidia.com/gpu.deploy.{{{services}}}"
    return (
        f"# With the GPU Operator, first pause its services, and wait for their pods to go:\n{label}=false\n"
        f"# On {node}:\n{command}\n# Then start them again:\n{label}=true"
    )


def _evict(pod: str) -> str:
    """`kubectl delete pod` would ignore its disruption budget."""
    namespace, _, name = pod.partition("/")
    eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}})
    path = f"/api/v1/namespaces/{namespace}/pods/{name}/eviction"
    return f"echo {quote(eviction)} | kubectl create --raw {quote(path)} -f -"
