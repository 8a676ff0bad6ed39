"""GPU memory errors that lost data."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Advice, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.hardware import verdicts
from gpufleet.diagnosis.causes.hardware.weighing import (
    is_first_hand,
    may_share_a_gpu,
    smi,
    tells_of,
    xid_of,
)
from gpufleet.diagnosis.causes.quoting import LOOK_IT_UP, quotable
from gpufleet.diagnosis.drafting import filled
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Kind, Origin, Signal
from gpufleet.domain.words import listed, sentence

CONTAINED, REMAP_RECORDED = 94, 63
# 57 and 58 are older cards' codes for a memory interface that failed.
UNCONTAINED = (48, 57, 58, 95, 140, 171, 172, 175)
_WHERE = {171: " in its main memory", 172: " in its on-chip memory"}
_BY_NUMBER = r"(?:\bCUDA[ _]?(?:runtime |driver |API )?(?:error|failure|status)(?: code)?[ :=]{0,3})"
_PEER_ACCESS_REFUSED = 137
_ASKS_FOR_RESET = re.compile(r"RST: Yes")

ECC_ERROR = quotable(
    "ecc_error",
    "The job's log reports an uncorrectable GPU memory error",
    r"uncorrectable ECC error (?:was )?(?:encountered|detected)",
    r"(?:CUDA|cuBLAS|cuDNN).{0,40}uncorrectable ECC\b",
    r"ERROR_ECC_UNCORRECTABLE",
    r"ECCUncorrectable",
    *(rf"{_BY_NUMBER}{before}214\b(?![.:,]\d)" for before in (" ", r"\(", "=")),
    r"driver library failed to get device (?:context|memory) 214(?!\d)",
    r"Check failed: .{0,40}cudaSuccess.{0,20} \((?:214 vs\. 0|0 vs\. 214)\)",
    unless=(
        LOOK_IT_UP + r"|\bcase \w|#define|enumeration value|TABLE += ?\d|NVRM|\bXid"
        r" ?\(|err_msg=|\b(?:no|0)"
        r" uncorrectable|\b(?:nand|mtd|ubi\d?|edac|dimm\w*|nvme\d*|sd[a-z]|mlx5\w*)\b"
    ),
)
ECC_WITHOUT_XID = log_pattern(
    "ecc_error_in_kernel",
    "The driver reports an uncorrectable GPU memory error",
    r"uncorrectable double bit error.{0,8} has been detected on GPU",
    r"uncorrectable ECC error detected \(possible firmware handling failure",
    r"NVRM: .{0,80}\buncorrectable ECC error",
    origin=Origin.KERNEL_LOG,
    unless=r"\bXid ?\(",
)

_PLAN = (*steps.TAKE_OUT_OF_SERVICE, steps.reset, steps.VALIDATE)
_WHEN_CONTAINED = (
    Step("Restart the job that was using the GPU, from its last checkpoint."),
    Step("Other work on {node} can go on. Plan a reset for when the GPU is idle."),
)
_ON_A_JOBS_WORD = (
    steps.CORDON,
    Step("A job can print anything, so run the check before you drain or reset."),
)


def _just_before(peer: Signal, signal: Signal) -> bool:
    return 0 <= (signal.at - peer.at).total_seconds() <= 1 and (peer.line or 0) <= (signal.line or 0)


def _weigh(draft: Finding, evidence: Evidence) -> Finding | None:
    claimed = draft.claimed
    from_node = [s for s in claimed if s.kind != ECC_ERROR.kind and is_first_hand(s)]
    coded = [signal for signal in from_node if xid_of(signal)]
    contained = [s for s in coded if xid_of(s) == CONTAINED and not _ASKS_FOR_RESET.search(s.text)]
    # A count or a job's message is the same event as the contained error on its GPU. Another Xid is not.
    loose = [
        signal
        for signal in claimed
        if signal not in contained
        and (signal in coded or not any(may_share_a_gpu(signal, s) for s in contained))
    ]
    # An illegal access to a peer comes back to its GPU as a contained error, with no memory at fault.
    peers = evidence.xids(_PEER_ACCESS_REFUSED)
    if not loose and all(any(_just_before(peer, signal) for peer in peers) for signal in contained):
        return None
    plan: Sequence[Advice]
    if not loose:
        outlook, plan = "and contained it: only the job using that memory is harmed", _WHEN_CONTAINED
    elif from_node:
        outlook, plan = "and cannot be trusted until it is reset", _PLAN
    else:
        outlook, plan = "going by the job's log alone", _ON_A_JOBS_WORD
    codes = list(dict.fromkeys(map(xid_of, coded)))
    where = next((words for code, words in _WHERE.items() if code in codes), "")
    cited = f" (Xid {listed(map(str, codes), 4)})" if codes else ""
    here = evidence.on_node_of(claimed[0])
    finding = replace(
        draft,
        # Asked about a pasted log, nothing that a job's code does can raise this error.
        confidence=(Confidence.LIKELY if any(map(is_first_hand, claimed)) else Confidence.POSSIBLE),
        isolate=bool(loose),
        summary=(
            f"{sentence(say.place_of(claimed))} had an error{where or ' in its memory'} that it could not"
            f" correct{cited}, {outlook}.{say.casualties(evidence.signals)}"
        ),
        supports=[*draft.supports, *here.xids(REMAP_RECORDED)],
        steps=filled(plan, claimed, evidence),
    )
    return verdicts.confirmed(finding, evidence, verdicts.MEMORY) if finding.isolate else finding


CAUSES = [
    Cause(
        id="uncorrectable_memory",
        of_one_card=True,
        domain=Domain.HARDWARE,
        name="Uncorrectable GPU memory error",
        explanation=(
            "GPU memory repairs single flipped bits by itself. When more flip at once the data is lost, and"
            " the driver stops whatever was using it. If it can contain the damage to one job, the rest go"
            " on. Otherwise the GPU needs a reset, after which it avoids that part of its memory."
        ),
        supported_by=(
            "Xid 94 (contained) or Xid 48, 95, 140, 171 or 172 (not contained), a volatile uncorrectable"
            " count above zero, or “uncorrectable ECC error” in a job's log."
        ),
        contradicted_by=(
            "A volatile count of zero with no reboot since. A count for the card's whole life is history, not"
            " a fault."
        ),
        wont_help=[
            FalseFix("Turn ECC off", "The errors go on unseen, and corrupt results."),
            FalseFix("Debug the job or lower its batch size", "A job's code cannot cause this error."),
            FalseFix("Clear the ECC counters", "That erases the evidence and repairs nothing."),
        ],
        patterns=[ECC_ERROR, ECC_WITHOUT_XID],
        kinds=[Kind.UNCORRECTABLE_COUNTED],
        xids=[CONTAINED, *UNCONTAINED],
        also_claims=tells_of(CONTAINED, *UNCONTAINED),
        backed_by=[Kind.ALLOCATABLE_SHORT, Kind.ROW_REMAP_PENDING],
        title="Uncorrectable memory error in {place}",
        summary="{place} had a memory error that it could not correct.{casualties}",
        checks=[
            smi(
                "On {node}, see whether the bad memory is set aside. Pending needs a reset; a failure needs a"
                " new card.",
                "-q -d ECC,ROW_REMAPPER",
            ),
            steps.READ_KERNEL_LOG,
        ],
        plan=_PLAN,
        isolate=True,
        weigh=_weigh,
        rank=14,
    )
]
