"""Ranks that do not make the same calls."""

import re
from collections import defaultdict
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.workload.shared import CORDONING, RETRYING, extended, narrowed, telling
from gpufleet.diagnosis.lines.symptoms import PEER_LOST
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Signal
from gpufleet.domain.words import listed

COLLECTIVE_MISMATCH = log_pattern(
    "collective_mismatch",
    "The job's ranks made different calls",
    r"Detected mismatch between collectives on ranks",
    r"Collectives differ in the following",
    r"DDP expects same model across all ranks",
    r"appears not to match (?:sizes|strides) of the same param",
    r"NCCL WARN.{0,80}Message truncated ?: rec",
    r"NCCL WARN.{0,120}collective mismatch error",
    r"op\.preamble\.length <= op\.nbytes",
    r"Mismatched (?:\w+ tensor shapes|collective operations|data types): One rank",
    r"Mismatched collective detected",
    r"Forward order differs across ranks",
    r"Detected a disagreement on list (?:length|contents) between rank",
    r"disagreement between rank0 and rank\d",
    r"Cannot apply desired operation due to shape mismatches",
    r"Error type: .{0,20}(?:SIZE_OR_SYNTAX|COLLECTIVE_(?:TYPE|DTYPE))_MISMATCH",
    unless=r"Warning",
)
UNUSED_PARAMETERS = log_pattern(
    "ddp_gradients_missing",
    "DistributedDataParallel did not get each gradient exactly once",
    r"Expected to have finished reduction in the prior iteration",
    r"Parameter indices which did not receive grad",
    r"Expected to mark a variable ready only once",
    r"has been marked as ready twice",
    r"has parameters that were not used in producing",
    r"Your training graph has changed in this iteration",
    unless=r"Warning",
)
_WORK = re.compile(r"SeqNum=(\d+), OpType=(\w+)(?:, NumelIn=(\d+))?")
# These rightly differ from rank to rank.
_PAIRWISE = ("SEND", "RECV", "RECVANYSOURCE", "COALESCED")

COMPARE_CALLS = Step(
    "Rerun with this set. PyTorch then compares the ranks at each call, and names the first that differs.",
    "export TORCH_DISTRIBUTED_DEBUG=DETAIL",
)
SAME_PATH = Step(
    "Look for a call that only some ranks reach: under `if rank == 0`, or after a skipped batch."
)
LONGER_TIMEOUT = FalseFix(
    "Raise the NCCL timeout.", "The ranks wait for different things, and would for ever."
)


def _weigh_timeouts(draft: Finding, evidence: Evidence) -> Finding | None:
    calls: dict[str, dict[str, Signal]] = defaultdict(dict)
    for signal in draft.claimed:
        work = _WORK.search(signal.text)
        if work and work[2] not in _PAIRWISE:
            elements = f" of {work[3]} elements" if work[3] and work[2] == "ALLREDUCE" else ""
            calls[work[1]].setdefault(work[2] + elements, signal)
    for number, differing in calls.items():
        if len(differing) > 1 and (found := narrowed(draft, list(differing.values()))):
            what = f"At call {number} they were in {listed(differing)}."
            caveat = "That is a bug in the job, unless these ranks were in different process groups."
            return replace(extended(found, what, caveat), blames=Blame.JOB)
    return None


CAUSES = [
    Cause(
        id="mismatched_collectives",
        domain=Domain.WORKLOAD,
        name="Mismatched collectives",
        explanation=(
            "Every rank of a job must make the same collective calls, in the same order and with the "
            "same sizes. If one takes another path or builds another model, they fail or wait for each other."
        ),
        supported_by="PyTorch, NCCL or Horovod reports calls, sizes or models that differ between ranks.",
        contradicted_by="One rank died or lost its GPU first.",
        patterns=[COLLECTIVE_MISMATCH],
        title="The ranks of {job} made different calls",
        summary="The ranks of {job} disagree about a collective call or about their model.",
        checks=[COMPARE_CALLS],
        plan=[
            steps.TELL_OWNER,
            SAME_PATH,
            Step("Give every rank the same image, settings and number of batches."),
        ],
        wont_help=[LONGER_TIMEOUT, CORDONING],
        weigh=telling(
            (r"OpType=(\w+).{1,600}OpType=(?!\1)(\w+)", r"One was in \1 while another was in \2."),
            (
                r"(Rank \d+) has (\d+) params, while (rank \d+) has inconsistent (\d+)",
                r"\1 has \2 parameters, and \3 has \4.",
            ),
            (r"(\d+) bytes instead of (\d+)", r"One sent \1 bytes where another expected \2."),
        ),
        rank=37,
    ),
    Cause(
        id="ranks_out_of_step",
        domain=Domain.WORKLOAD,
        name="Ranks that timed out in different calls",
        explanation=(
            "NCCL numbers a group's collective calls. When a GPU or link fails, all ranks time out in the"
            " same call. Ranks in different calls under one number have taken different paths through the"
            " code."
        ),
        supported_by="Timeouts with one SeqNum, and different operations or all-reduce sizes.",
        contradicted_by="The ranks were in different process groups, each with its own numbering.",
        kinds=[PEER_LOST.kind],
        # Most ranks that time out are victims.
        blames=Blame.OTHER,
        explained_by=[Domain.HARDWARE, Domain.FABRIC, Domain.DRIVER, "mismatched_collectives"],
        confidence=Confidence.POSSIBLE,
        title="The ranks of {job} timed out in different calls",
        summary="The ranks of {job} timed out while waiting for different things.",
        checks=[COMPARE_CALLS],
        plan=[steps.TELL_OWNER, SAME_PATH],
        wont_help=[LONGER_TIMEOUT, CORDONING],
        weigh=_weigh_timeouts,
        rank=70,
    ),
    Cause(
        id="ddp_unused_parameters",
        domain=Domain.WORKLOAD,
        name="Parameters without a gradient",
        explanation=(
            "DistributedDataParallel waits for one gradient for each parameter in each step. A layer that "
            "takes no part in the loss gives none, and one that is checkpointed twice gives two."
        ),
        supported_by="PyTorch says that a reduction did not finish, or that a variable was ready twice.",
        contradicted_by="An earlier error cut a backward pass short, and the job carried on.",
        patterns=[UNUSED_PARAMETERS],
        title="{job} has parameters that DDP cannot synchronise",
        summary="A step of {job} did not give each parameter exactly one gradient.",
        checks=[
            Step("Rerun with this set, to see the parameters' names.", "export TORCH_DISTRIBUTED_DEBUG=INFO")
        ],
        plan=[
            steps.TELL_OWNER,
            Step("Freeze the unused parameters, or pass find_unused_parameters=True."),
            Step("With activation checkpointing, pass use_reentrant=False."),
        ],
        wont_help=[RETRYING, FalseFix("Change NCCL's settings.", "No traffic failed.")],
        rank=46,
    ),
]
