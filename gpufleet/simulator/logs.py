"""What containers print: steady progress, then the last words of each kind of failure."""

import math
from datetime import UTC, datetime

from gpufleet.simulator.workloads import Pod

LINE_EVERY_SECONDS = 20
KEPT_LINES = 300

LAUNCH_FAILURE = "torch.AcceleratorError: CUDA error: unspecified launch failure"
ECC_ERROR = "torch.AcceleratorError: CUDA error: uncorrectable ECC error encountered"
ILLEGAL_ACCESS = "torch.AcceleratorError: CUDA error: an illegal memory access was encountered"


def progress(pod: Pod, until: float) -> str:
    """The running container's log, of which rotation has kept only the end."""
    count = int((until - pod.started_at) / LINE_EVERY_SECONDS) + 1
    numbers = range(max(count - KEPT_LINES, 0), count)
    return "".join(
        f"{_clock(pod.started_at + n * LINE_EVERY_SECONDS)} INFO {_line(pod, n)}\n" for n in numbers
    )


def traceback(pod: Pod, gpu: int, error: str) -> str:
    """A Python process that dies of `error` on the host's GPU number `gpu`."""
    script, call = ("server.py", "engine.step()") if pod.program.serves else ("train.py", "loss.backward()")
    lines = [
        "Traceback (most recent call last):",
        f'  File "/workspace/{script}", line 212, in main',
        f"    {call}",
        error,
    ]
    rank = pod.index * pod.program.gpus + local_index(pod, gpu)
    prefix = "" if pod.program.serves else f"[rank{rank}]: "
    return "".join(f"{prefix}{line}\n" for line in lines)


def out_of_memory(pod: Pod, gpu: int) -> str:
    return (
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 9.50 GiB. "
        f"GPU {local_index(pod, gpu)} has a total capacity of 79.18 GiB of which 3.12 GiB is free. "
        "Of the allocated memory 73.41 GiB is allocated by PyTorch, "
        "and 1.02 GiB is reserved by PyTorch but unallocated."
    )


def collective_timeout(pod: Pod, now: float, timeout_seconds: int) -> str:
    """What a healthy member of a distributed job says when another stops answering."""
    rank = pod.index * pod.program.gpus
    prefix = (
        f"[rank{rank}]:[E{datetime.fromtimestamp(now, UTC):%m%d %H:%M:%S.%f}000 ProcessGroupNCCL.cpp:685]"
    )
    milliseconds = timeout_seconds * 1000
    return (
        f"{prefix} [Rank {rank}] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=48211, "
        f"OpType=ALLREDUCE, NumelIn=52428800, NumelOut=52428800, Timeout(ms)={milliseconds}) "
        f"ran for {milliseconds + 37} milliseconds before timing out.\n"
        "terminate called after throwing an instance of 'c10::DistBackendError'\n"
    )


def local_index(pod: Pod, gpu: int) -> int:
    """A container numbers the GPUs that it was given from zero."""
    return pod.devices.index(gpu)


def _line(pod: Pod, number: int) -> str:
    wobble = math.sin(number * 12.9898)
    if pod.program.serves:
        return f"requests/s {41 + 12 * wobble:.1f} | p95 latency {180 + 35 * wobble:.0f} ms"
    loss = 1.6 + 9 / math.sqrt(number + 1) + 0.02 * wobble
    return f"step {number * 10} | loss {loss:.4f} | {2 + 0.03 * wobble:.2f} s/step"


def _clock(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S")
