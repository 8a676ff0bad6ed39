"""A full GPU: the job's real need, gaps in its own memory, or a neighbour."""

from collections import Counter
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.causes.quoting import LOOK_IT_UP
from gpufleet.diagnosis.causes.workload import model_size
from gpufleet.diagnosis.causes.workload.gpu_memory import NEIGHBOUR_SHARE, Shortage, shortage, size
from gpufleet.diagnosis.causes.workload.shared import CORDONING, LIST_PROCESSES, extended, in_pod
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import listed

GPU_OOM = log_pattern(
    "gpu_oom",
    "The job ran out of GPU memory",
    r"CUresult\W{1,3}(?:error\W{1,3})?(?:result\W{1,3})?2\b",
    r"\bcuda (?:runtime )?error(?: code)?\W{1,4}2\b(?![.:]\d)",
    r"CUDA out of memory",
    r"(?:cuda|\bcuMem|\bGPU|ggml|nccl).{0,120}(?:[:()'\"=-]|error) {0,2}out of memory",
    r"(?:torch|cupy)\.[\w.]{0,20}OutOfMemoryError",
    r"CUDA_ERROR_OUT_OF_MEMORY",
    r"cudaErrorMemoryAllocation",
    r"\bCU[A-Z]{2,8}_(?:STATUS_)?ALLOC_FAILED",
    r"_DEVICE_ALLOCATION_FAILED",
    r"Failed to CUDA (?:c|m)?alloc(?: async)? \d+ bytes",
    r"Allocation on device \d+ would exceed allowed memory",
    r"CUDA (?:ran|is|has run) out of memory",
    *(f"out of {which} memory" for which in ("GPU", "CUDA", "device")),
    # TensorFlow, JAX and XLA
    r"OOM when allocating tensor",
    r"Allocator \(GPU_\d+_bfc\) ran out of memory",
    r"RESOURCE[_ ]EXHAUSTED: (?:\w+: )?(?:Out of memory|Failed to allocate)",
    r"ResourceExhaustedError.{0,200}(?:OOM|failed to allocate memory)",
    r"Out of memory (?:while trying to allocate|allocating) \d",
    r"Dst tensor is not initialized",
    # vLLM, SGLang and text-generation-inference
    r"on startup is less than desired GPU memory",
    r"(?:Prefill|Decode) out of memory\. Try",
    r"The memory capacity is unbalanced",
    r"Not enough memory to handle \d+ prefill tokens",
    # TensorRT, ONNX Runtime, llama.cpp, RAPIDS and Paddle
    r"Error Code 2: OutOfMemory",
    r"Failed to allocate memory for requested buffer of size",
    r"Available memory of \d+ is smaller than requested bytes",
    r"(?:unable|failed) to allocate CUDA\d+ buffer",
    r"std::bad_alloc: out_of_memory",
    r"Out of memory error on GPU \d",
    r"Device \d+ OOM \d+ / \d",
    unless=(
        r"NVRM|cudaGetDeviceCount|using CUDA API|not a"
        r" failure|pinned|cudaHostAlloc|cudaMallocHost|device:CPU|allocator (?:\w+_)?(?:cpu|host)"
        rf"|{LOOK_IT_UP}"
        r"|garbage collection|\b(?:avoid|prevent|in case of|may (?:cause|lead|result)|if you|if"
        r" it)\b"
        r".{0,80}out of (?:\w+ )?memory"
    ),
)
RAISING_THE_LIMIT = FalseFix(
    "Raise the pod's memory limit.", "That is host memory. Kubernetes neither limits nor extends a GPU's."
)
_SHARED = {"time-slicing": "time-sliced", "mps": "shared through MPS"}


def _sizes(short: Shortage) -> str:
    if short.wanted is None:
        return ""
    free = "" if short.free is None else f" with {size(short.free)} free"
    capacity = "" if short.capacity is None else f" on a GPU of {size(short.capacity)}"
    return f"It asked for {size(short.wanted)}{free}{capacity}."


def _sharing(draft: Finding, evidence: Evidence) -> str:
    ways = [pod.sharing for pod in say.pods_of(draft.claimed)]
    ways += [str(node.details.get("sharing")) for node in evidence.of(Kind.GPUS_OFFERED)]
    return next((_SHARED[way] for way in ways if way in _SHARED), "")


def _holders(evidence: Evidence) -> list[Signal]:
    """The processes of the fullest GPU that nvidia-smi shows, if they hold much of it."""
    processes = evidence.of(Kind.GPU_PROCESS)
    held: Counter[int | None] = Counter()
    for process in processes:
        held[process.gpu.index if process.gpu else None] += process.details.get("used_bytes") or 0
    capacity = max((gpu.details.get("memory_bytes") or 0 for gpu in evidence.of(Kind.GPU_SEEN)), default=0)
    for index, used in held.most_common(1):
        if capacity and used >= NEIGHBOUR_SHARE * capacity:
            return [process for process in processes if (process.gpu.index if process.gpu else None) == index]
    return []


def _weigh_need(draft: Finding, evidence: Evidence) -> Finding:
    short, sharing = shortage(draft.claimed), _sharing(draft, evidence)
    if short.wanted and short.capacity and short.wanted > short.capacity:
        reading = "That one request is more than the whole GPU, so look for an oversized input or tensor."
    elif short.own and short.gaps is not None and not (short.is_crowded or short.is_fragmented):
        reading = f"It held {size(short.own)}, with only {size(short.gaps)} of that unused: the need is real."
    elif short.others is None and sharing:
        reading = f"Its GPU is {sharing}, so a neighbour may have taken the memory."
    elif short.others:
        reading = f"Other processes held {size(short.others)}."
    else:
        reading = "The GPU is working as it should."
    return extended(draft, _sizes(short), reading, str(model_size.estimate(evidence.signals) or ""))


def _weigh_gaps(draft: Finding, evidence: Evidence) -> Finding | None:
    short = shortage(draft.claimed)
    if not short.is_fragmented:
        return None
    gaps = f"It had {size(short.gaps or 0)} reserved and unused, in pieces too small for that."
    return extended(draft, _sizes(short), gaps)


def _weigh_neighbour(draft: Finding, evidence: Evidence) -> Finding | None:
    short, sharing, holders = shortage(draft.claimed), _sharing(draft, evidence), _holders(evidence)
    if not short.is_crowded and (short.others is not None or not (sharing or holders)):
        return None
    named = listed(
        f"{s.details.get('process') or 'a process'} (pid {s.details.get('pid')}) with "
        f"{size(s.details.get('used_bytes') or 0)}"
        for s in holders
    )
    # A listing may show the job itself, and sharing alone shows only that a neighbour is possible.
    is_firm = short.is_crowded or (sharing and holders)
    return replace(
        extended(
            draft,
            _sizes(short),
            f"By its own figures, {size(short.others)} was held by something else." if short.others else "",
            f"nvidia-smi lists {named}." if named else "",
            f"The GPU is {sharing}." if sharing else "",
            "Time-slicing does not keep one pod's memory from another's; MIG does.",
        ),
        confidence=Confidence.LIKELY if is_firm else Confidence.POSSIBLE,
        supports=[*draft.supports, *holders, *(evidence.of(Kind.GPUS_OFFERED) if sharing else ())],
    )


CAUSES = [
    Cause(
        id="gpu_out_of_memory",
        domain=Domain.WORKLOAD,
        name="Out of GPU memory",
        explanation=(
            "Each GPU has a fixed amount of its own memory, which Kubernetes neither limits nor "
            "extends. A job that needs more fails in the same way on every GPU of that model."
        ),
        supported_by="An allocation error from CUDA or the framework, with the job holding most of the GPU.",
        contradicted_by=(
            "Memory that is mostly held by other processes, or reserved by the job and unused. "
            "An OOMKilled pod ran out of host memory instead."
        ),
        patterns=[GPU_OOM],
        title="{job} ran out of GPU memory",
        summary="{job} needed more GPU memory than was free.",
        checks=[LIST_PROCESSES, steps.read_pod_log],
        plan=[
            steps.TELL_OWNER,
            Step("Lower the batch size or sequence length, or turn on activation checkpointing."),
            Step("If that is not enough, shard the model over more GPUs or ask for larger ones."),
            Step("If it fails only after many steps, look for tensors that are kept from step to step."),
        ],
        wont_help=[
            RAISING_THE_LIMIT,
            FalseFix("Add data-parallel workers.", "Each holds a whole copy of the model and its own batch."),
            CORDONING,
        ],
        reads=model_size.KINDS,
        weigh=_weigh_need,
        explained_by=["dcgm_gpu_busy"],
        rank=45,
    ),
    Cause(
        id="gpu_memory_fragmented",
        domain=Domain.WORKLOAD,
        name="Fragmented GPU memory",
        explanation=(
            "PyTorch keeps GPU memory that it has used, to use it again. When tensor sizes vary, that "
            "memory breaks into pieces, and a request can fail although the pieces add up to enough."
        ),
        supported_by="A tenth of the GPU or more is reserved but unused, and the request is no larger.",
        contradicted_by=(
            "Little reserved memory is unused. PyTorch prints its advice on fragmentation either way."
        ),
        kinds=[GPU_OOM.kind],
        title="{job} ran out of GPU memory through fragmentation",
        summary="{job} had enough GPU memory, but not in one piece.",
        checks=[
            in_pod("see how the allocator is set.", "printenv PYTORCH_CUDA_ALLOC_CONF PYTORCH_ALLOC_CONF")
        ],
        plan=[
            steps.TELL_OWNER,
            Step(
                "Let the allocator grow its blocks.",
                "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True",
            ),
            Step("Pad or bucket the inputs, so that fewer sizes occur."),
        ],
        wont_help=[
            FalseFix("Call empty_cache().", "PyTorch already does that before it gives up."),
            RAISING_THE_LIMIT,
        ],
        weigh=_weigh_gaps,
        rank=44,
    ),
    Cause(
        id="gpu_memory_taken",
        domain=Domain.WORKLOAD,
        name="A neighbour took the GPU's memory",
        explanation=(
            "Pods that share a GPU by time-slicing take turns to compute, but have no memory "
            "isolation: any one can fill it, and whichever asks next fails. MIG gives each its own memory. A "
            "leftover process, or several ranks on one GPU, has the same effect."
        ),
        supported_by=(
            "The error's figures leave a third of the GPU or more to other processes. The GPU is "
            "shared, or nvidia-smi lists others on it."
        ),
        contradicted_by="The failing process held nearly all of the memory itself.",
        kinds=[GPU_OOM.kind],
        title="{job} lost its GPU's memory to another process",
        summary="{job} ran out of memory on a GPU that it did not have to itself.",
        checks=[
            LIST_PROCESSES,
            Step(
                "See how the node shares its GPUs.",
                "kubectl get node {node} -L nvidia.com/gpu.sharing-strategy",
            ),
        ],
        plan=[
            Step("On {node}, find the pod of the process that holds the memory.", "cat /proc/<pid>/cgroup"),
            Step("If it is left over from an earlier run, have its owner stop it."),
            Step("If it belongs to {job}, give each rank its own GPU and load only one framework in each."),
            Step("If the GPU is shared on purpose, cap each pod's memory in its framework, or move to MIG."),
        ],
        wont_help=[
            FalseFix("Request more time-sliced replicas.", "They bring no more memory, and reserve none."),
            FalseFix("Shrink the job that failed.", "The neighbour can grow into whatever it gives up."),
            RAISING_THE_LIMIT,
        ],
        weigh=_weigh_neighbour,
        rank=42,
    ),
]
