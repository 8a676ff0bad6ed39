"""Faults that a job's own code raises on the GPU."""

from collections import defaultdict
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.causes.quoting import LOOK_IT_UP
from gpufleet.diagnosis.causes.workload.shared import CORDONING, clue, extended
from gpufleet.diagnosis.recurrence import JOB_XIDS
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import listed

STOPPED = 43
# Commands that arrive corrupted can fault like a bug, and may come from the bus or the driver.
CORRUPTED = (32, 80)

ILLEGAL_ACCESS = log_pattern(
    "illegal_access",
    "The job touched GPU memory that is not its own",
    r"an illegal (?:memory access|instruction) was",
    r"illegal memory access (?:was )?encountered",
    r"CUDA_ERROR_(?:ILLEGAL_(?:ADDRESS|INSTRUCTION)|MISALIGNED_ADDRESS|INVALID_(?:PC|ADDRESS_SPACE)|HARDWARE_STACK)",
    r"cudaError(?:Illegal(?:Address|Instruction)|MisalignedAddress|Invalid(?:Pc|AddressSpace)|HardwareStack)",
    r"(?:cuda|nccl|triton).{0,80}misaligned address",
    r"(?:cuda|nccl|triton).{0,80}invalid program counter",
    r"(?:cuda|nccl|triton).{0,80}hardware stack error",
    r"operation not supported on global/shared address space",
    r"Invalid __(?:global|shared|local)__ (?:read|write|atomic) of size",
    r"CUDA Exception: (?:Warp|Lane|Device) (?:Illegal|Out.of.range|Misaligned)",
    unless=LOOK_IT_UP,
)
DEVICE_ASSERT = log_pattern(
    "device_assert",
    "A check in the job's GPU code failed",
    r"device-side assert triggered",
    r"CUDA_ERROR_ASSERT\b",
    r"cudaErrorAssert\b",
    r"thread: \[\d+,\d+,\d+\] Assertion",
    unless=LOOK_IT_UP,
)
RERUN = Step(
    "Rerun on another GPU with this variable set. The same crash proves a bug, and shows its line.",
    "export CUDA_LAUNCH_BLOCKING=1",
)
RESETTING = FalseFix(
    "Reset or replace the GPU.", "The driver has already cleaned up, and the bug will follow the job."
)


def _spread(signals: list[Signal]) -> int:
    """The most GPUs that one program faulted on."""
    struck = defaultdict(set)
    for signal in signals:
        if signal.gpu:
            program = signal.pod.job_key if signal.pod else signal.details.get("process") or signal.gpu.key
            struck[program].add((signal.node and signal.node.key, signal.gpu.key))
    return max(map(len, struck.values()), default=0)


def _weigh_access(draft: Finding, evidence: Evidence) -> Finding | None:
    xids = evidence.xids(*JOB_XIDS)
    gpus, corrupted = _spread(xids), evidence.xids(*CORRUPTED)
    if corrupted and gpus < 2 and all(signal.file and signal.kind == Kind.XID for signal in draft.claimed):
        return None
    process = next((f" for {s.details['process']}" for s in xids if s.details.get("process")), "")
    logged = f"The driver logged {listed(f'Xid {s.code}' for s in xids)}{process}." if xids else ""
    if gpus > 1:
        scope = f"One program did so on {gpus} GPUs, so the fault follows the job."
    else:
        scope = "" if corrupted else "Nothing so far points at the hardware."
    died = evidence.of(Kind.POD_FAILED, ILLEGAL_ACCESS.kind) or gpus > 1
    return replace(
        extended(draft, logged, scope),
        confidence=Confidence.LIKELY if died and not corrupted else Confidence.POSSIBLE,
        supports=[*draft.supports, *evidence.xids(STOPPED)],
        against=corrupted,
        missing=[
            *say.unwatched(draft.claimed),
            *(["A rerun on another GPU, to rule this one out."] if gpus < 2 else []),
        ],
    )


def _weigh_assert(draft: Finding, evidence: Evidence) -> Finding:
    check = clue(draft.claimed, (r"Assertion `(.{1,120}?)[`'] failed", r"The check was: \1."))
    usual = clue(
        draft.claimed,
        (
            r"srcIndex < src|vectorized.gather",
            "That is most often a token or position past an embedding's end.",
        ),
        (r"n_classes", "A label is outside the model's number of classes."),
        (
            r"probability tensor|input_val|input\[0\] != 0",
            "The values are probably NaN, or not probabilities.",
        ),
        (r"out of bounds", "An index is outside its tensor."),
    )
    return replace(extended(draft, check, usual), supports=[*draft.supports, *evidence.xids(STOPPED)])


CAUSES = [
    Cause(
        id="illegal_access",
        domain=Domain.WORKLOAD,
        name="The job's own illegal access",
        explanation=(
            "This is the GPU's segmentation fault: the driver stops the job and the GPU carries on. "
            "Hardware is to blame only if unrelated jobs keep failing this way on one GPU."
        ),
        supported_by=(
            "Xid 13 or 31, often followed by 43, or the job's own error. One program that faults on "
            "several GPUs all but proves it."
        ),
        contradicted_by="Unrelated jobs fault on the same GPU, or a memory, link or bus error came first.",
        patterns=[ILLEGAL_ACCESS],
        xids=JOB_XIDS,
        title="{job} made an illegal GPU memory access",
        summary=(
            "{job} used GPU memory or an instruction in a way that it must not. That is nearly always a "
            "bug in its code or a library."
        ),
        checks=[
            RERUN,
            Step("Find the kernel and the address at fault.", "compute-sanitizer --tool memcheck <command>"),
            steps.READ_KERNEL_LOG,
        ],
        plan=[
            steps.TELL_OWNER,
            Step("Start with what changed last: a library, a custom kernel or an input's size."),
        ],
        wont_help=[
            RESETTING,
            FalseFix("Catch the error and carry on.", "Every later CUDA call in that process fails too."),
            CORDONING,
        ],
        weigh=_weigh_access,
    ),
    Cause(
        id="device_assert",
        domain=Domain.WORKLOAD,
        name="A failed check in GPU code",
        explanation=(
            "GPU code checks its inputs, and stops the job if one is impossible, such as an index past "
            "the end of a table. The error surfaces later, so the traceback often names the wrong line."
        ),
        supported_by='"Assertion ... failed" with a block and thread, or "device-side assert triggered".',
        contradicted_by="The same data passes on other GPUs, and this one reports memory errors.",
        patterns=[DEVICE_ASSERT],
        title="{job} failed a check in its GPU code",
        summary="{job} gave a GPU kernel input that the kernel refused.",
        checks=[RERUN, steps.read_pod_log],
        plan=[
            steps.TELL_OWNER,
            Step("Run the failing batch on the CPU, which names the bad value."),
            Step("Compare token ids, labels and lengths with the model's vocabulary, classes and context."),
        ],
        wont_help=[
            RESETTING,
            FalseFix("Resume from the last checkpoint.", "It will reach the same batch again."),
        ],
        weigh=_weigh_assert,
        rank=38,
    ),
]
