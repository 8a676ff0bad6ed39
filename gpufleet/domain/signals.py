"""Evidence, as the diagnosis sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

# The detail that ties together the signals collected from one stuck Kubernetes object's messages.
ABOUT = "about"
# The detail of a pasted signal that, among the files it came with, showed a fault of its node.
REPORTED_FAULT = "reported_fault"
# The detail of a signal from a file that an action saved, rather than one that a person pasted.
SAVED_BY = "saved_by_action"
# The detail of a job's claim about its node that says why it is not believed.
DOUBT = "doubt"
# Files seldom name their boots, or even their node. Any other id in a file is an earlier boot.
LATEST_BOOT = "latest"


class Kind(StrEnum):
    """What collectors and readers observe, with the `details` of each. Log patterns add their own kinds."""

    # The kernel. Details are those of a `KernelEvent`.
    XID = "xid"
    SXID = "sxid"
    OFF_BUS = "off_bus"
    OOM_KILL = "oom_kill"

    # A GPU's state, by the exporter, nvidia-smi or DCGM.
    # A code found on the sticky gauge at first sight: no event, since it could be weeks old.
    XID_GAUGE = "xid_gauge"
    GPU_MISSING = "gpu_missing"
    # NVML cannot reach the GPU at all.
    GPU_LOST = "gpu_lost"
    # The GPU is listed, but its readings are errors.
    GPU_UNREADABLE = "gpu_unreadable"
    # Since the driver was loaded. A count for the card's whole life is `UNCORRECTABLE_PAST`.
    UNCORRECTABLE_COUNTED = "uncorrectable_counted"
    UNCORRECTABLE_PAST = "uncorrectable_past"
    CORRECTED_RISING = "corrected_rising"
    # On older cards, a pending page retirement.
    ROW_REMAP_PENDING = "row_remap_pending"
    ROW_REMAP_FAILED = "row_remap_failed"
    SRAM_THRESHOLD = "sram_threshold"
    PCIE_REPLAYS = "pcie_replays"
    # width, max_width
    PCIE_NARROW = "pcie_narrow"
    # hardware (whether the emergency slowdown is on, not only the driver's), celsius
    THERMAL_SLOWDOWN = "thermal_slowdown"
    POWER_BRAKE = "power_brake"
    # The emergency slowdown, where nothing says whether heat or power set it off.
    HARDWARE_SLOWDOWN = "hardware_slowdown"
    POWER_CAPPED = "power_capped"
    # recovery_action, numbered like Xid 154's
    RECOVERY_ACTION = "recovery_action"
    # test, message
    DIAGNOSTIC_FAILED = "diagnostic_failed"
    DIAGNOSTIC_PASSED = "diagnostic_passed"
    NVLINK_DOWN = "nvlink_down"
    NVLINK_ERRORS = "nvlink_errors"
    # The GPU has not joined its NVLink fabric. state, status
    FABRIC_NOT_READY = "fabric_not_ready"
    # A GPU that answers. model, driver, cuda, memory_bytes, used_bytes, utilization, mig, mig_devices
    GPU_SEEN = "gpu_seen"
    # pid, process, used_bytes
    GPU_PROCESS = "gpu_process"
    # busy, idle (lists of GPU indexes)
    SIBLINGS_IDLE = "siblings_idle"
    # by (`input` or `transfer`), utilization
    GPU_STARVED = "gpu_starved"
    TELEMETRY_LOST = "telemetry_lost"

    # Kubernetes.
    # none_left, capacity, allocatable
    ALLOCATABLE_SHORT = "allocatable_short"
    # A node that offers all its GPUs. capacity, assigned, product, sharing, replicas, mig_strategy
    GPUS_OFFERED = "gpus_offered"
    NODE_NOT_READY = "node_not_ready"
    # A condition that is true when the node is unwell, such as DiskPressure. condition, reason, message
    NODE_CONDITION = "node_condition"
    # container, exit_code, reason, verdict, memory_limit
    POD_FAILED = "pod_failed"
    # A container that cannot start. container, reason, message, image
    POD_WAITING = "pod_waiting"
    # scheduler (its message), and a placement where the cluster is known
    POD_UNSCHEDULED = "pod_unscheduled"
    # gpus (count by resource name), runtime_class, image, memory_limit, shm, priority, env
    POD_SPEC = "pod_spec"

    # Other monitors, where they name no fault that has a kind. monitor, name
    # A condition, or a critical alert, about a GPU.
    MONITOR_CONDITION = "monitor_condition"
    # Any other alert or event. It is only shown.
    MONITOR_NOTE = "monitor_note"


class Origin(StrEnum):
    """Who said it. A job can print anything, so its log counts for less than the node's own word."""

    KERNEL_LOG = "kernel_log"
    EXPORTER = "exporter"
    KUBERNETES = "kubernetes"
    POD_LOG = "pod_log"
    # nvidia-smi, dcgmi, ibstat and the like.
    NODE_TOOL = "node_tool"
    # The device plugin, container toolkit, kubelet, containerd, Fabric Manager or GPU Operator.
    NODE_SERVICE = "node_service"
    # An alert, or what NVSentinel or node-problem-detector put on the Node. It is second-hand.
    MONITOR = "monitor"
    # A job's reports of its steps and results, and its ranks' dumps.
    PROGRESS = "progress"
    # What is counted against a promise to users.
    SLO = "slo"
    # What comparing many nodes shows: a rollout's two versions, or a rack's temperatures.
    FLEET = "fleet"


class Role(StrEnum):
    # Something went wrong. If no cause explains it, the diagnosis is undetermined.
    FAILURE = "failure"
    # A failure known only by its form, such as a traceback. Any other reading of its line replaces it.
    UNEXPLAINED = "unexplained"
    # It looks alarming and is not. It replaces any failure read from its line.
    HARMLESS = "harmless"
    # A fact, or normal output.
    CONTEXT = "context"

    @property
    def is_trouble(self) -> bool:
        return self in (Role.FAILURE, Role.UNEXPLAINED)


@dataclass(frozen=True, slots=True)
class NodeRef:
    """A node, and which sources cover it: what is not watched cannot count as absent."""

    key: str
    name: str
    boot_id: str = ""
    has_kernel_log: bool = False
    has_telemetry: bool = False
    removed: bool = False
    rack: str = ""
    nvlink_domain: str = ""
    # The driver's version, if it replaced another within the past week.
    new_driver: str = ""


@dataclass(frozen=True, slots=True)
class GpuRef:
    """`uuid` is empty where a kernel line names a PCI address that no inventory matches."""

    uuid: str = ""
    index: int | None = None
    pci: str = ""

    @property
    def key(self) -> str:
        return self.uuid or self.pci or f"index {self.index}"

    @property
    def label(self) -> str:
        if self.index is not None:
            return f"GPU {self.index}"
        return f"the GPU at {self.pci}" if self.pci else self.uuid


@dataclass(frozen=True, slots=True)
class PodRef:
    uid: str
    namespace: str
    name: str
    job_key: str
    job_name: str
    # UUIDs of the GPUs it held; empty where no source said.
    gpus: frozenset[str] = frozenset()
    whole_node: bool = False
    image: str = ""
    # How its GPUs are shared with other pods: `time-slicing`, `mps`, `mig`, or not at all.
    sharing: str = ""

    @classmethod
    def named(cls, name: str, namespace: str = "", *, job: str = "", image: str = "") -> "PodRef":
        """A pod known only from text, which may leave out its namespace."""
        job = job or name
        return cls(f"{namespace}/{name}", namespace, name, f"{namespace}/{job}", job, image=image)

    @property
    def job(self) -> str:
        return f"{self.namespace}/{self.job_name}".removeprefix("/")

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}".removeprefix("/")


@dataclass(frozen=True, slots=True)
class Signal:
    """Something that happened from `at` to `last_at`, or a condition that held over that time."""

    id: str
    kind: str
    source: str
    text: str
    at: datetime
    last_at: datetime
    code: int | None = None
    count: int = 1
    line: int | None = None
    ongoing: bool = False
    # False where `at` is merely when we first looked.
    age_known: bool = True
    boot_id: str = ""
    node: NodeRef | None = None
    gpu: GpuRef | None = None
    pod: PodRef | None = None
    # Shared by a container's failure and the lines found in its log.
    failure: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    role: Role = Role.FAILURE
    # The name of the file that a person gave, in which `line` counts. Empty for what we collected.
    file: str = ""

    def is_xid(self, *codes: int) -> bool:
        return self.kind == Kind.XID and self.code in codes

    @property
    def from_another_boot(self) -> bool:
        if self.file and self.node is None:
            return self.boot_id not in ("", LATEST_BOOT)
        return bool(self.node and self.node.boot_id and self.boot_id not in ("", self.node.boot_id))

    @property
    def lasted_seconds(self) -> float:
        return (self.last_at - self.at).total_seconds()
