"""Faults that a job's bug would raise too, but that keep to one GPU."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.hardware import verdicts
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.names import Names
from gpufleet.diagnosis.recurrence import FOLLOWS_GPU, JOB_XIDS
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import counted, listed

# Fewer crashes than this make no pattern.
FEWEST_RUNS = 3
# The kernel names a thread, and one Python program has threads of many names.
_PYTHON = re.compile(r"i?python|pt_|torch|ray:|vllm|sglang|cuda|nccl|worker|thread", re.IGNORECASE)
# On a desktop, one bug in the graphics driver brings down every program that draws.
_DESKTOP = re.compile(
    r"xorg|wayland|gnome|kwin|plasma|hyprland|cosmic|chrom|firefox|electron|steam|discord|render|dxvk|vkd3d|\.exe",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\(GPC \d+, TPC \d+")
# A job with little work runs it all on the first unit, so its bug always shows there.
_FIRST_UNIT = "(GPC 0, TPC 0"

_TEST = Step("On {node}, test the GPUs under load. A failure confirms it.", "dcgmi diag -r 3")
_PLAN = (steps.CORDON, Step("Restart the failed jobs on other nodes."), steps.DRAIN, steps.SAVE_REPORT)
_NOT_THE_JOB = FalseFix(
    "Retry on the same GPU", "If the card is at fault, it can also give wrong results without crashing."
)


def _weigh_jobs(draft: Finding, evidence: Evidence) -> Finding:
    # The card may have moved to another node since its first fault.
    latest_first = draft.claimed[::-1]
    place, jobs = say.place_of(latest_first), listed(pod.job for pod in say.pods_of(draft.claimed))
    finding = replace(
        draft,
        title=f"Unrelated jobs keep failing on {place}",
        summary=(
            f"{jobs} each hit an illegal memory access on {place}, and on no other GPU. The fault follows the"
            " card, not a job."
        ),
        supports=[*draft.claimed, *evidence.of(Kind.POD_FAILED)],
        steps=filled(_PLAN, latest_first, evidence),
        checks=filled([_TEST], latest_first, evidence),
    )
    return verdicts.confirmed(finding, evidence, verdicts.ANY_TEST)


def _weigh_log(draft: Finding, evidence: Evidence) -> Finding | None:
    """A log names processes, not jobs, so it takes more to blame the card than it does live."""
    faults = _on_one_gpu(draft, evidence)
    runs = {signal.details["pid"] for signal in faults if "pid" in signal.details}
    programs = {_program(signal) for signal in faults} - {""}
    units = {found[0] for signal in faults if (found := _UNIT.search(signal.text))}
    one_unit = len(units) == 1 and _FIRST_UNIT not in units
    unrelated = len(programs) >= evidence.thresholds.recurring_jobs
    if len(runs) < FEWEST_RUNS or not (unrelated or one_unit) or any(map(_DESKTOP.search, programs)):
        return None
    where = f"{say.place_of(faults)}" + (f", always in one unit {min(units)})" if one_unit else "")
    who = f"{counted(len(runs), 'run')} of {listed(sorted(programs)) or 'unnamed programs'}"
    finding = replace(
        draft,
        claimed=faults,
        supports=faults,
        suspects=faults,
        title=Names(faults).words("Programs keep failing on {place}"),
        summary=(
            f"{who} faulted on {where}. A bug in their code or in a library that they share could do the"
            " same."
        ),
    )
    if not unrelated or not (one_unit or _has_sound_peers(faults[0], evidence)):
        return finding
    isolate = one_unit and _has_sound_peers(faults[0], evidence)
    plan = filled(_PLAN, faults, evidence) if isolate else finding.steps
    return replace(finding, blames=Blame.NODE, isolate=isolate, steps=plan)


def _on_one_gpu(draft: Finding, evidence: Evidence) -> list[Signal]:
    """The recent faults of the worst GPU, without those of programs that fault on other GPUs too."""
    struck = defaultdict(set)
    for signal in draft.claimed:
        struck[_program(signal)].add(signal.gpu)
    since = draft.claimed[-1].last_at - timedelta(hours=evidence.thresholds.recurring_hours)
    by_gpu = defaultdict(list)
    for signal in draft.claimed:
        if len(struck[_program(signal)]) == 1 and (signal.last_at >= since or not signal.age_known):
            by_gpu[signal.node, signal.gpu].append(signal)
    return max(by_gpu.values(), key=len, default=[])


def _program(signal: Signal) -> str:
    name = str(signal.details.get("process", ""))
    return "python" if _PYTHON.search(name) else name.rstrip("0123456789.-_")


def _has_sound_peers(fault: Signal, evidence: Evidence) -> bool:
    return len(say.gpus_of(evidence.on_node_of(fault).of(Kind.GPU_SEEN))) > 1


CAUSES = [
    Cause(
        id="recurring_gpu_fault",
        of_one_card=True,
        domain=Domain.HARDWARE,
        name="A fault that follows one GPU",
        explanation=(
            "An illegal access is nearly always a job's own bug. But different programs are unlikely to have"
            " bugs that show on the same single GPU, while a failing GPU breaks whatever runs on it."
        ),
        supported_by=(
            "Xid 13 or 31 on one GPU within a day, from jobs of different namespaces or images that fault on"
            " no other GPU."
        ),
        contradicted_by=(
            "One of those jobs fails the same way on another GPU, or they share a library that was just"
            " changed."
        ),
        wont_help=[_NOT_THE_JOB],
        also_claims=lambda signal: FOLLOWS_GPU in signal.details,
        title="Unrelated jobs keep failing on {place}",
        summary="Unrelated jobs hit illegal memory accesses on {place}, and on no other GPU.",
        checks=[_TEST],
        plan=_PLAN,
        missing=["A diagnostic run, which could confirm it."],
        isolate=True,
        weigh=_weigh_jobs,
        rank=26,
    ),
    Cause(
        id="repeated_faults_on_one_gpu",
        domain=Domain.HARDWARE,
        name="A log in which one GPU keeps faulting",
        explanation=(
            "An illegal access is nearly always a program's own bug. When a kernel log shows them again and"
            " again on one GPU, from different programs or in one unit of the chip (GPC and TPC), the card is"
            " worth testing."
        ),
        supported_by=(
            "Xid 13 or 31 from three or more runs on one GPU, by different programs or always in the same"
            " unit, while the node's other GPUs log none."
        ),
        contradicted_by="The same programs fault on other GPUs too, or the GPU drives a desktop.",
        wont_help=[_NOT_THE_JOB],
        also_claims=lambda signal: bool(signal.file and signal.gpu) and signal.is_xid(*JOB_XIDS),
        explained_by=["recurring_gpu_fault"],
        title="Programs keep failing on {place}",
        summary="Several runs faulted on {place}.",
        checks=[_TEST],
        plan=[
            Step(
                "Run one of the programs on another GPU. If it works there, cordon the node and test this"
                " one."
            )
        ],
        missing=["A diagnostic run, which could confirm it."],
        confidence=Confidence.POSSIBLE,
        blames=Blame.WATCH,
        weigh=_weigh_log,
        rank=28,
    ),
]
