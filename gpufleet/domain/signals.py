"""Evidence, as the diagnosis sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """What collectors observe. Each cause adds the kinds of its own log patterns."""

    XID = "xid"
    SXID = "sxid"
    OFF_BUS = "off_bus"
    OOM_KILL = "oom_kill"
    # A code found on the sticky gauge at first sight: no event, since it could be weeks old.
    XID_GAUGE = "xid_gauge"
    GPU_MISSING = "gpu_missing"
    UNCORRECTABLE_COUNTED = "uncorrectable_counted"
    ROW_REMAP_FAILED = "row_remap_failed"
    ALLOCATABLE_SHORT = "allocatable_short"
    NODE_NOT_READY = "node_not_ready"
    TELEMETRY_LOST = "telemetry_lost"
    POD_FAILED = "pod_failed"
    POD_UNSCHEDULED = "pod_unscheduled"


class Origin(StrEnum):
    KERNEL_LOG = "kernel_log"
    EXPORTER = "exporter"
    KUBERNETES = "kubernetes"
    POD_LOG = "pod_log"


@dataclass(frozen=True, slots=True)
class LogPattern:
    """A line in a job's log that matters, and what it means in plain words."""

    kind: str
    meaning: str
    regex: re.Pattern[str]


def log_pattern(kind: str, meaning: str, *alternatives: str) -> LogPattern:
    return LogPattern(kind, meaning, re.compile("|".join(alternatives), re.IGNORECASE))


@dataclass(frozen=True, slots=True)
class NodeRef:
    """A node, and which sources cover it: what is not watched cannot count as absent."""

    key: str
    name: str
    boot_id: str = ""
    has_kernel_log: bool = False
    has_telemetry: bool = False
    removed: bool = False


@dataclass(frozen=True, slots=True)
class GpuRef:
    """`uuid` is empty where a kernel line names a PCI address that no inventory matches."""

    uuid: str = ""
    index: int | None = None
    pci: str = ""

    @property
    def key(self) -> str:
        return self.uuid or self.pci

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

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"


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

    def is_xid(self, *codes: int) -> bool:
        return self.kind == Kind.XID and self.code in codes

    @property
    def from_another_boot(self) -> bool:
        return bool(self.node and self.node.boot_id and self.boot_id not in ("", self.node.boot_id))

    @property
    def lasted_seconds(self) -> float:
        return (self.last_at - self.at).total_seconds()
