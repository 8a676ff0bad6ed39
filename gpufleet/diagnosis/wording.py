"""Phrases and commands that causes share, with the real names filled in."""

from collections.abc import Iterable, Sequence

from gpufleet.domain.signals import GpuRef, Kind, PodRef, Signal
from gpufleet.domain.words import counted, listed
from gpufleet.domain.xid import xid


def xid_name(code: int | None) -> str:
    entry = xid(code) if code is not None else None
    return f"Xid {code} ({entry.title})" if entry else f"Xid {code}"


def gpus_of(signals: Iterable[Signal]) -> list[GpuRef]:
    return list({signal.gpu.key: signal.gpu for signal in signals if signal.gpu}.values())


def pods_of(signals: Iterable[Signal]) -> list[PodRef]:
    return list({signal.pod.uid: signal.pod for signal in signals if signal.pod}.values())


def node_of(signals: Iterable[Signal]) -> str:
    return next((signal.node.name for signal in signals if signal.node), "the node")


def job_of(signals: Iterable[Signal]) -> str:
    return next((pod.job for pod in pods_of(signals)), "a job")


def place_of(signals: Sequence[Signal]) -> str:
    """ "GPU 5 on gpu-node-3", or "a GPU on gpu-node-3" where nothing says which."""
    gpus = gpus_of(signals)
    which = counted(len(gpus), "GPU") if len(gpus) > 2 else listed(gpu.label for gpu in gpus)
    node = next((f" on {signal.node.name}" for signal in signals if signal.node), "")
    return f"{which or 'a GPU'}{node}"


def selector(gpu: GpuRef) -> str:
    """What `nvidia-smi -i` takes."""
    return gpu.uuid or (f"{gpu.pci}.0" if gpu.pci else str(gpu.index))


def meaning(signal: Signal) -> str:
    return xid_name(signal.code) if signal.kind == Kind.XID else str(signal.details.get("meaning", ""))


def failed_pods(signals: Sequence[Signal]) -> list[PodRef]:
    """Those that a GPU's own evidence names come first."""
    on_the_gpu = {signal.pod.uid for signal in signals if signal.pod and signal.gpu}
    pods = pods_of(signal for signal in signals if signal.kind == Kind.POD_FAILED)
    return sorted(pods, key=lambda pod: pod.uid not in on_the_gpu)


def casualties(signals: Sequence[Signal]) -> str:
    """A sentence, with its leading space, on the pods that failed; nothing if none did."""
    pods = failed_pods(signals)
    if len(pods) > 1:
        return f" Pod {pods[0]} failed, and {counted(len(pods) - 1, 'other pod')} with it."
    return f" Pod {pods[0]} failed." if pods else ""


def unwatched(signals: Sequence[Signal]) -> list[str]:
    """The sources that could have spoken, had they been connected."""
    node = next((signal.node for signal in signals if signal.node), None)
    if node is None or node.removed or all(signal.file for signal in signals):
        return []
    missing = []
    if not node.has_kernel_log:
        missing.append(
            f"Kernel log: {node.name} sends none, so the driver's own account (its Xid) is unseen."
        )
    if not node.has_telemetry:
        missing.append(f"GPU telemetry: the exporter on {node.name} is not answering.")
    return missing


def unread_logs(signals: Iterable[Signal]) -> list[str]:
    problems = (s for s in signals if s.kind == Kind.POD_FAILED and s.details.get("log_problem"))
    return [f"The log of {signal.pod}: {signal.details['log_problem']}" for signal in problems][:3]
