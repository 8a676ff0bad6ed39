"""A signal in a few words, for lists and charts."""

from apps.evidence.models import Signal
from gpufleet.diagnosis.catalog import log_patterns
from gpufleet.domain.signals import Kind, Origin
from gpufleet.domain.xid import xid

_HEADLINES: dict[str, str] = {
    Kind.OFF_BUS: "GPU fell off the bus",
    Kind.OOM_KILL: "A process was killed for lack of host memory",
    Kind.XID_GAUGE: "An earlier driver error, of unknown age",
    Kind.GPU_MISSING: "GPU missing from telemetry",
    Kind.UNCORRECTABLE_COUNTED: "Uncorrectable memory errors counted",
    Kind.ROW_REMAP_FAILED: "GPU could not repair its memory",
    Kind.ALLOCATABLE_SHORT: "Fewer GPUs offered than installed",
    Kind.NODE_NOT_READY: "Node not Ready",
    Kind.TELEMETRY_LOST: "Telemetry lost",
    Kind.POD_FAILED: "Pod failed",
}
_ORIGINS: dict[str, str] = {
    Origin.KERNEL_LOG: "Kernel log",
    Origin.EXPORTER: "dcgm-exporter",
    Origin.KUBERNETES: "Kubernetes",
    Origin.POD_LOG: "Pod log",
}


def headline(signal: Signal) -> str:
    if signal.kind == Kind.XID and signal.code is not None:
        entry = xid(signal.code)
        return f"Xid {signal.code}: {entry.title}" if entry else f"Xid {signal.code}"
    if signal.kind == Kind.SXID:
        return f"SXid {signal.code}: NVSwitch error"
    meanings = (pattern.meaning for pattern in log_patterns() if pattern.kind == signal.kind)
    words = _HEADLINES.get(signal.kind) or next(meanings, signal.kind.replace("_", " "))
    return words[:1].upper() + words[1:].rstrip(".")


def origin(signal: Signal) -> str:
    return _ORIGINS.get(signal.source, signal.source)
