"""GPUs that a running job holds and hardly uses."""

from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.workload.shared import LIST_PROCESSES, extended
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.signals import Kind
from gpufleet.domain.words import listed

_STARVED_BY = {
    "input": "It seems to be waiting for input from the CPU or storage.",
    "transfer": "It seems to spend the time copying to or from host memory.",
}


def _gpus(indexes: list[int]) -> str:
    names = listed(map(str, indexes), most=8)
    return f"GPU {names} is" if len(indexes) == 1 else f"GPUs {names} are"


def _job_matter(draft: Finding) -> Finding:
    return replace(draft, suspects=(), missing=(), severity=Severity.LOW)


def _weigh_idle(draft: Finding, evidence: Evidence) -> Finding:
    details = draft.claimed[-1].details
    busy, idle = details.get("busy"), details.get("idle")
    return _job_matter(
        extended(draft, f"{_gpus(busy)} busy, and {_gpus(idle)} idle." if busy and idle else "")
    )


def _weigh_starved(draft: Finding, evidence: Evidence) -> Finding:
    return _job_matter(extended(draft, _STARVED_BY.get(draft.claimed[-1].details.get("by", ""), "")))


CAUSES = [
    Cause(
        id="idle_gpus",
        domain=Domain.WORKLOAD,
        name="One GPU busy, its siblings idle",
        explanation=(
            "Requesting several GPUs does not spread a program over them. Without a distributed launcher "
            "it uses the first, and the rest are held for nothing."
        ),
        supported_by="For a long while, some of one pod's GPUs work and the others do not.",
        contradicted_by=(
            "The idle GPUs take their turn later, as in a pipeline or a separate evaluation phase."
        ),
        kinds=[Kind.SIBLINGS_IDLE],
        blames=Blame.WATCH,
        title="{job} leaves some of its GPUs idle",
        summary="{job} holds more GPUs{on} than it uses.",
        checks=[LIST_PROCESSES],
        plan=[
            steps.TELL_OWNER,
            Step("Start one process for each GPU, such as with torchrun --nproc-per-node, or request fewer."),
        ],
        wont_help=[FalseFix("Reset the idle GPUs.", "They are healthy. Nothing has given them work.")],
        weigh=_weigh_idle,
    ),
    Cause(
        id="starved_gpu",
        domain=Domain.WORKLOAD,
        name="A GPU that waits for data",
        explanation=(
            "A GPU works only as fast as it is fed. Too few CPUs, slow storage or constant copying to "
            "and from the host leave it waiting between short bursts."
        ),
        supported_by="Low use for a long while, with the job's data loaded and no throttling.",
        contradicted_by="The job is a server with few requests, or the GPU's clocks are held down.",
        kinds=[Kind.GPU_STARVED],
        blames=Blame.WATCH,
        confidence=Confidence.POSSIBLE,
        title="{job} keeps its GPU waiting for data",
        summary="{place} is held by {job}, but computes only a small part of the time.",
        checks=[
            Step(
                "See whether the pod is at its CPU limit.",
                "kubectl top pod -n {namespace} {pod} --containers",
            ),
            Step("On {node}, watch the GPU's use beside its PCIe traffic.", "nvidia-smi dmon -s ut -c 30"),
        ],
        plan=[
            steps.TELL_OWNER,
            Step(
                "If it waits for input, give it more CPUs and loader workers, and keep its data on a local"
                " disk."
            ),
            Step("If it is copying, keep tensors on the GPU, use pinned memory and send larger batches."),
        ],
        wont_help=[FalseFix("Give it more or faster GPUs.", "They would wait for the same data.")],
        weigh=_weigh_starved,
        rank=55,
    ),
]
