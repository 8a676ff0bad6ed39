"""Signals in plain words."""

from apps.evidence.models import Signal
from gpufleet.domain.signals import SAVED_BY, Kind, Origin
from gpufleet.domain.xid import sxid, xid

_SOURCES: dict[str, str] = {
    Origin.KERNEL_LOG: "Kernel log",
    Origin.EXPORTER: "GPU telemetry",
    Origin.KUBERNETES: "Kubernetes",
    Origin.POD_LOG: "Pod log",
    Origin.NODE_TOOL: "Command output",
    Origin.NODE_SERVICE: "Service log",
    Origin.MONITOR: "Another monitor",
    Origin.PROGRESS: "The job's ranks",
    Origin.SLO: "SLO",
    Origin.FLEET: "Nodes compared",
}
_PLAIN: dict[str, str] = {
    Kind.OFF_BUS: "The driver can no longer reach the GPU",
    Kind.OOM_KILL: "Linux killed a process for lack of host memory",
    Kind.GPU_MISSING: "The GPU vanished from telemetry",
    Kind.UNCORRECTABLE_COUNTED: "The count of uncorrectable memory errors rose",
    Kind.ROW_REMAP_FAILED: "The GPU could not set its bad memory aside",
    Kind.ALLOCATABLE_SHORT: "Kubernetes offers fewer GPUs than the node has",
    Kind.NODE_NOT_READY: "The node is not Ready",
    Kind.POD_WAITING: "A container cannot start",
    Kind.TELEMETRY_LOST: "GPU telemetry stopped",
    Kind.POD_UNSCHEDULED: "Waiting for a node",
}


def sentence(signal: Signal) -> str:
    """It names no node, GPU or pod, so that it holds for every signal that is folded with this one."""
    if signal.code is not None and signal.kind in (Kind.XID, Kind.SXID, Kind.XID_GAUGE):
        return _coded(signal.kind, signal.code)
    if signal.kind == Kind.POD_FAILED:
        return _failed(signal.details.get("exit_code"), signal.details.get("reason", ""))
    return _PLAIN.get(signal.kind) or signal.details.get("meaning") or signal.text


def source(signal: Signal) -> str:
    if signal.source == Origin.MONITOR and "monitor" in signal.details:
        return str(signal.details["monitor"])
    if signal.source == Origin.NODE_TOOL and not signal.file:
        return "The node's agent"
    how = ", saved by an action" if SAVED_BY in signal.details else ", pasted" if signal.file else ""
    return _SOURCES.get(signal.source, signal.source) + how


def _coded(kind: str, code: int) -> str:
    if kind == Kind.SXID:
        switch = sxid(code)
        return f"SXid {code}: NVSwitch error" + (f" ({switch.name})" if switch else "")
    entry = xid(code)
    name = f"Xid {code}: {entry.title if entry else 'a driver error that is not in the catalog'}"
    return f"The GPU's last recorded error was {name}" if kind == Kind.XID_GAUGE else name


def _failed(exit_code: int | None, reason: str) -> str:
    how = "The node failed the pod" if exit_code is None else f"The container exited with code {exit_code}"
    return how if reason in ("", "Error") else f"{how} ({reason})"
