"""The kinds of action, what each is for, and what a check of a node can say."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import msgspec

FIELD_MANAGER = "gpufleet"
QUARANTINE_TAINT = "gpufleet.io/quarantined"
EXCLUDE_LABEL = "gpufleet.io/exclude"
# On the Jobs that gpufleet makes, and their pods. Its value is the action's id.
ACTION_LABEL = "gpufleet.io/action"
UPGRADE_SKIP_LABEL = "nvidia.com/gpu-driver-upgrade.skip"
# Beside that label, where it is part of a hold on a rollout.
UPGRADES_HELD_ANNOTATION = "gpufleet.io/upgrades-held"
# Cluster Autoscaler and Karpenter remove an empty node, and its evidence with it.
KEEP_ANNOTATIONS = ("cluster-autoscaler.kubernetes.io/scale-down-disabled", "karpenter.sh/do-not-disrupt")
# The GPU Operator runs each of these on a node only while its label there is "true". All hold GPUs open.
OPERATOR_SERVICES = {
    "nvidia.com/gpu.deploy.device-plugin": "nvidia-device-plugin-daemonset",
    "nvidia.com/gpu.deploy.dcgm-exporter": "nvidia-dcgm-exporter",
    "nvidia.com/gpu.deploy.dcgm": "nvidia-dcgm",
    "nvidia.com/gpu.deploy.gpu-feature-discovery": "gpu-feature-discovery",
    "nvidia.com/gpu.deploy.mig-manager": "nvidia-mig-manager",
}
PAUSED = "paused-by-gpufleet"


class Kind(StrEnum):
    CORDON = "cordon"
    ADOPT_CORDON = "adopt_cordon"
    UNCORDON = "uncordon"
    DRAIN = "drain"
    COLLECT_EVIDENCE = "collect_evidence"
    DIAGNOSTICS = "diagnostics"
    GPU_RESET = "gpu_reset"
    DRIVER_RESTART = "driver_restart"
    REBOOT = "reboot"
    VALIDATE = "validate"
    PLUGIN_RESTART = "plugin_restart"
    RESTART_WORKLOAD = "restart_workload"
    REPLACE = "replace"
    MAKE_ROOM = "make_room"
    EVICT_REPLICA = "evict_replica"
    HOLD_UPGRADES = "hold_upgrades"
    RELEASE_UPGRADES = "release_upgrades"

    @property
    def about(self) -> "About":
        return _ABOUT[self]


class Objective(StrEnum):
    STOP_PLACEMENT = "stop placement"
    PROTECT_WORK = "protect work"
    PRESERVE_EVIDENCE = "preserve evidence"
    RESTORE = "restore"
    VERIFY = "verify"


@dataclass(frozen=True)
class About:
    name: str
    objective: Objective
    does: str
    destroys: str
    # How long it may run, unless the deployment's file says otherwise.
    minutes: int


_ABOUT = {
    Kind.CORDON: About(
        "Cordon",
        Objective.STOP_PLACEMENT,
        "Keeps new pods off the node, and the GPU Operator from upgrading and uncordoning it.",
        "Nothing. Its pods keep running.",
        5,
    ),
    Kind.ADOPT_CORDON: About(
        "Adopt the cordon",
        Objective.STOP_PLACEMENT,
        "Takes over a cordon that someone else set, so that gpufleet may lift it later.",
        "Nothing, but whoever set the cordon can no longer count on it staying.",
        5,
    ),
    Kind.UNCORDON: About(
        "Return to service",
        Objective.RESTORE,
        "Lifts gpufleet's own cordon, taint and label, so that the node takes work again.",
        "Nothing.",
        5,
    ),
    Kind.DRAIN: About(
        "Drain",
        Objective.PROTECT_WORK,
        "Cordons the node and asks its pods to leave, within their disruption budgets and grace periods.",
        "The pods on the node, and their work since its last checkpoint.",
        30,
    ),
    Kind.COLLECT_EVIDENCE: About(
        "Collect evidence",
        Objective.PRESERVE_EVIDENCE,
        "Saves the kernel log, the state of each GPU and NVIDIA's bug report, which a repair would erase.",
        "Nothing.",
        10,
    ),
    Kind.DIAGNOSTICS: About(
        "Run diagnostics",
        Objective.VERIFY,
        "Runs NVIDIA's own tests, dcgmi diag, on every GPU of the node.",
        "Nothing, but it needs the GPUs to itself.",
        60,
    ),
    Kind.GPU_RESET: About(
        "Reset the GPU",
        Objective.RESTORE,
        "Pauses the services that hold the GPU, resets it, and starts them again.",
        "Whatever is in the GPU's memory, and its error state.",
        15,
    ),
    Kind.DRIVER_RESTART: About(
        "Restart the driver",
        Objective.RESTORE,
        "Pauses the services that hold the GPUs, reloads NVIDIA's driver, and starts them again.",
        "Whatever is in any GPU's memory, and the driver's error counts.",
        25,
    ),
    Kind.REBOOT: About(
        "Reboot",
        Objective.RESTORE,
        "Restarts the machine, and waits until it is Ready with a new boot ID.",
        "Every pod still on the node, whatever its disruption budget, and the kernel's log in memory.",
        30,
    ),
    Kind.VALIDATE: About(
        "Validate",
        Objective.VERIFY,
        "Checks that every GPU is offered and shows no new fault, then runs diagnostics and a canary under"
        " load.",
        "Nothing, but it needs the GPUs to itself.",
        120,
    ),
    Kind.PLUGIN_RESTART: About(
        "Restart the device plugin",
        Objective.RESTORE,
        "Deletes the node's device plugin pod, and waits for the next one.",
        "The plugin's memory of which GPUs are unhealthy: it offers them again, repaired or not.",
        10,
    ),
    Kind.RESTART_WORKLOAD: About(
        "Restart the workload",
        Objective.RESTORE,
        "Evicts the job's pods, on every node, so that its controller starts them again.",
        "The job's work since its last checkpoint.",
        30,
    ),
    Kind.REPLACE: About(
        "Replace",
        Objective.RESTORE,
        "Prepares the vendor's evidence, and waits for a different card or node to appear and pass"
        " validation.",
        "Nothing.",
        14 * 24 * 60,
    ),
    Kind.MAKE_ROOM: About(
        "Make room",
        Objective.RESTORE,
        "Evicts the fewest pods of lower priority that let a pending pod be placed.",
        "The evicted pods' work since its last checkpoint.",
        15,
    ),
    Kind.EVICT_REPLICA: About(
        "Evict the replica",
        Objective.RESTORE,
        "Evicts one pod of a service, within its disruption budget, so that its controller starts another.",
        "The requests that it has not finished by the end of its grace period, and its caches.",
        15,
    ),
    Kind.HOLD_UPGRADES: About(
        "Hold driver upgrades",
        Objective.PROTECT_WORK,
        "Labels each GPU node that lacks the new driver, so that the GPU Operator leaves it alone. Nodes that"
        " have it, or are half-way, are not labelled, and so can go back.",
        "Nothing.",
        30,
    ),
    Kind.RELEASE_UPGRADES: About(
        "Release driver upgrades",
        Objective.RESTORE,
        "Takes the hold's labels off again.",
        "Nothing itself, but the GPU Operator then drains and upgrades each node whose driver is not the one"
        " that it is set to.",
        30,
    ),
}

REPAIRS = frozenset({Kind.GPU_RESET, Kind.DRIVER_RESTART, Kind.REBOOT})
TESTS = frozenset({Kind.DIAGNOSTICS, Kind.VALIDATE})
# Run as Kubernetes Jobs on the node, unless a webhook takes them.
ON_HOST = REPAIRS | TESTS | {Kind.COLLECT_EVIDENCE}
# These are asked for by naming a pod, and find their own node.
FOR_A_POD = (Kind.MAKE_ROOM, Kind.RESTART_WORKLOAD, Kind.EVICT_REPLICA)
# These act on every GPU node of the cluster. The node that they name is only where they are filed.
FLEET_WIDE = frozenset({Kind.HOLD_UPGRADES, Kind.RELEASE_UPGRADES})
EVICTING = frozenset({Kind.DRAIN, *FOR_A_POD})
# These leave the node in gpufleet's quarantine.
ISOLATING = frozenset({Kind.CORDON, Kind.ADOPT_CORDON, Kind.DRAIN})


class Options(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a request can say beyond its kind and node. None of it names an image or a command."""

    # gpu_reset and replace: UUIDs. A replacement that names none is of the whole node.
    gpus: list[str] = []
    # drain: kubectl's --force and --delete-emptydir-data, and deleting pods that are stuck terminating.
    evict_unmanaged: bool = False
    delete_local_data: bool = False
    force_delete: bool = False
    # diagnostics: dcgmi's run level.
    level: int = 3
    # restart_workload: any pod of the job. make_room: the pending pod. evict_replica: that pod.
    # As `namespace/name`.
    pod: str = ""
    # replace: the vendor's reference.
    ticket: str = ""
    # hold_upgrades: the driver that must spread no further.
    version: str = ""


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    # It did not run, or did not finish. That is no pass, and no evidence against the node either.
    SKIP = "skip"


class Check(msgspec.Struct, frozen=True):
    """One thing that was tried on a node."""

    name: str
    status: Status
    detail: str = ""
    # Higher is better in each, and each name ends in its unit.
    metrics: Mapping[str, float] = {}
