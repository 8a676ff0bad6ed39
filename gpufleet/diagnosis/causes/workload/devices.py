"""A job that looks for GPUs that it was not given."""

from collections.abc import Mapping
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.quoting import LOOK_IT_UP
from gpufleet.diagnosis.causes.workload.shared import (
    CORDONING,
    clue,
    extended,
    in_pod,
    is_infrastructure,
    narrowed,
    of_pod,
    said,
)
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Kind, Origin, Role, Signal
from gpufleet.domain.words import counted

INVALID_DEVICE = log_pattern(
    "invalid_device",
    "The job asked for a GPU that it does not have",
    r"invalid device ordinal",
    r"CUDA_ERROR_INVALID_DEVICE\b",
    r"cudaErrorInvalidDevice\b",
    r"Error: Invalid device id\b",
    r"Invalid device argument \d",
    r"device >= 0 && device < num_gpus",
    r"Attempting to deserialize object on CUDA device \d+ but",
    r"You requested gpu: \[[\d, ]{1,80}\]",
    r"Invalid CUDA .{1,60} requested\. Use",
    r"listed an invalid (?:GPU|Device) id",
    r"is out of range for (?:the )?\d+ (?:visible |available )?(?:GPU|device)",
    r"local rank \d+ is out of bounds",
    r"The number of required GPUs exceeds the total number of available",
    r"is larger than the number of available GPUs",
    r"specifies invalid or unsupported gpu id",
    r"invalid literal for int\(\) with base 10: .(?:GPU|MIG)-",
    r"Duplicate (?:\w+ ){1,3}CUDA_VISIBLE_DEVICES",
    # While CUDA starts up, this comes from a GPU that the driver could not open.
    unless=LOOK_IT_UP + r"|cudaGetDeviceCount|cuInit",
)
GPUS_HIDDEN = log_pattern(
    "gpus_hidden",
    "CUDA_VISIBLE_DEVICES hides every GPU",
    r"CUDA_VISIBLE_DEVICES\\?['\"]? ?[=:] {0,40}(?:\\?['\"]?(?:-1|NoDevFiles)\b|\\?\"\\?\"|'')",
    r"CUDA_VISIBLE_DEVICES=$",
    r"CUDA_VISIBLE_DEVICES is set to (?:-1|an empty string|empty string)",
    role=Role.CONTEXT,
)
_SEES_NO_GPU = (
    r"no CUDA.capable device|No CUDA GPUs|NO_DEVICE|NoDevice|no NVIDIA driver|no GPUs? (?:found|available)"
    r"|libcuda\.so|Driver was not detected|driver version is insufficient|nvidia-smi.{0,20}not found"
    r"|Failed to infer device type|is_available\(\) is False|set to (?:an )?empty string"
)

COUNT_GPUS = in_pod("list the GPUs that it has.", "nvidia-smi -L")
READ_REQUEST = of_pod("See how many GPUs the pod asks for.", ".spec.containers[*].resources.limits")


def _setting(signal: Signal, name: str) -> str | None:
    env = signal.details.get("env")
    return env.get(name) if isinstance(env, Mapping) else None


def _blindness(evidence: Evidence) -> list[Signal]:
    return said(_SEES_NO_GPU, evidence.where(lambda s: s.role.is_trouble and s.source != Origin.KERNEL_LOG))


def _weigh_ordinal(draft: Finding, evidence: Evidence) -> Finding:
    held = max((len(pod.gpus) for pod in say.pods_of(draft.claimed)), default=0)
    gpus = held or len(say.gpus_of(evidence.of(Kind.GPU_SEEN)))
    figures = clue(
        draft.claimed,
        (r"on CUDA device (\d+) but", r"Its checkpoint was saved from GPU \1: load it with `map_location`."),
        (r"device=(\d+), num_gpus=(\d+)", r"It chose GPU \1, and has \2."),
        (r"int\(\) with base 10", "It cannot read the UUIDs in CUDA_VISIBLE_DEVICES, and expects numbers."),
    )
    return extended(draft, figures or (f"It has {counted(gpus, 'GPU')}, numbered from 0." if gpus else ""))


def _hides_gpus(signal: Signal) -> bool:
    """CUDA stops reading the list at the first number that is not one of the pod's GPUs."""
    listed = _setting(signal, "CUDA_VISIBLE_DEVICES") if signal.kind == Kind.POD_SPEC else None
    if listed is None:
        return False
    first, gpus = listed.partition(",")[0].strip(), sum(signal.details.get("gpus", {}).values())
    return first in ("", "-1") or (first.isdecimal() and len(first) < 5 and 0 < gpus <= int(first))


def _asks_for_no_gpu(signal: Signal) -> bool:
    if signal.kind != Kind.POD_SPEC or "gpus" not in signal.details or any(signal.details["gpus"].values()):
        return False
    # NVIDIA's own pods reach the GPUs without requesting any.
    return not is_infrastructure(str(signal.pod)) and not _setting(signal, "NVIDIA_VISIBLE_DEVICES")


def _if_blind(draft: Finding, evidence: Evidence) -> Finding | None:
    """Either is a fine way to run on the CPU, so it counts only where that pod then missed its GPU."""
    blind = _blindness(evidence)
    kept = [
        s for s in draft.claimed if any(not b.pod or not s.pod or b.pod.name == s.pod.name for b in blind)
    ]
    found = narrowed(draft, kept)
    return found and replace(found, blames=Blame.JOB, supports=[*found.supports, *blind])


def _weigh_request(draft: Finding, evidence: Evidence) -> Finding | None:
    found = _if_blind(draft, evidence)
    # A spec that shows no limits at all may have been cut short.
    if found and not any(signal.details.get("memory_limit") for signal in found.claimed):
        return replace(found, confidence=Confidence.POSSIBLE)
    return found


CAUSES = [
    Cause(
        id="invalid_device",
        domain=Domain.WORKLOAD,
        name="The job chose a GPU that it does not have",
        explanation=(
            "A container numbers the GPUs that it was given from 0, whatever their numbers on the node. "
            "A job fails if it starts more local ranks than it has GPUs, or names a GPU by a fixed number."
        ),
        supported_by='"Invalid device ordinal" at start-up, from the ranks whose number is too high.',
        contradicted_by="The pod sees fewer GPUs than it requested, which means that the node has lost one.",
        patterns=[INVALID_DEVICE],
        title="{job} chose a GPU that it does not have",
        summary="{job} asked for more GPUs than it can see, or for one by a number that it does not have.",
        checks=[READ_REQUEST, COUNT_GPUS],
        plan=[
            steps.TELL_OWNER,
            Step(
                "Start as many processes in each pod as it has GPUs (--nproc-per-node,"
                " --tensor-parallel-size)."
            ),
            Step("Choose the GPU by LOCAL_RANK, not by RANK or a fixed number."),
        ],
        wont_help=[
            FalseFix(
                "List more GPUs in CUDA_VISIBLE_DEVICES.", "It can only hide GPUs that the pod was given."
            ),
            CORDONING,
        ],
        weigh=_weigh_ordinal,
        rank=30,
    ),
    Cause(
        id="gpus_hidden",
        domain=Domain.WORKLOAD,
        name="CUDA_VISIBLE_DEVICES hides the GPUs",
        explanation=(
            "CUDA shows a process only the GPUs that this variable lists. Empty, or -1, it hides them all, as"
            " does a number from the node that the pod does not have. nvidia-smi ignores it, so the GPUs"
            " still seem to be there."
        ),
        supported_by="The job finds no GPU, and the variable is empty, -1 or too high.",
        contradicted_by="nvidia-smi finds no GPU in the pod either.",
        patterns=[GPUS_HIDDEN],
        also_claims=_hides_gpus,
        # The setting alone is no failure.
        blames=Blame.OTHER,
        title="{job} hid its own GPUs",
        summary="{job} found no GPU because its CUDA_VISIBLE_DEVICES lists none that it has.",
        checks=[in_pod("read the variable.", "printenv CUDA_VISIBLE_DEVICES"), COUNT_GPUS],
        plan=[
            steps.TELL_OWNER,
            Step(
                "Remove the variable from the pod's spec, image and scripts. In Ray, set num_gpus on the"
                " task."
            ),
        ],
        wont_help=[FalseFix("Reinstall the driver.", "The job was told not to look at it."), CORDONING],
        weigh=_if_blind,
        rank=25,
    ),
    Cause(
        id="no_gpu_requested",
        domain=Domain.WORKLOAD,
        name="The pod requests no GPU",
        explanation=(
            "Kubernetes gives a GPU, and the driver's libraries, only to a container that lists one "
            "under `resources.limits`. A pod without that starts anyway, perhaps on a node with no GPU."
        ),
        supported_by="The job finds no GPU or driver, and its spec has no GPU limit.",
        contradicted_by="The pod has a GPU limit or a resource claim, and still sees none.",
        also_claims=_asks_for_no_gpu,
        blames=Blame.OTHER,
        title="{job} requests no GPU",
        summary="{job} looked for a GPU, but its pod's spec asks for none.",
        checks=[READ_REQUEST],
        plan=[
            steps.TELL_OWNER,
            Step("Add `nvidia.com/gpu: 1` under `resources.limits` of the container that needs it."),
        ],
        wont_help=[
            FalseFix(
                "Add a node selector or toleration.", "That places the pod beside GPUs, and gives it none."
            ),
            FalseFix(
                "Set NVIDIA_VISIBLE_DEVICES=all.", "The pod would then use GPUs that belong to other pods."
            ),
        ],
        weigh=_weigh_request,
        rank=25,
    ),
]
