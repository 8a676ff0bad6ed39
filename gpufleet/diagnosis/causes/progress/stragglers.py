"""Ranks that slow their whole job, and results that should agree and do not.

All of it is a job's own word, so none of it puts a node in doubt.
"""

from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Signal
from gpufleet.domain.words import counted

_CLOCKS = Step(
    "On {node}, compare the GPUs' clocks and heat.",
    "nvidia-smi --query-gpu=index,clocks.sm,temperature.gpu,clocks_event_reasons.active --format=csv",
)
_SWAP = Step(
    "Swap one thing at a time, the rank's node or its share of the data. The job's page takes the result."
)
_STEP_TIMES = FalseFix(
    "Compare whole steps or utilisation.", "Every rank waits for the slowest, so all look alike."
)


def _swapped(signal: Signal, blames: str) -> bool:
    return signal.kind == JobKind.SWAP_TRIED and signal.details.get("blames") == blames


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    told = evidence.of(JobKind.STRAGGLER, JobKind.SLOW_TRANSFERS)
    said = [*told[-1:], *evidence.of(JobKind.SWAP_TRIED)[-1:]]
    return replace(
        draft,
        summary=" ".join((*(signal.text for signal in said), draft.summary)),
        supports=list({signal.id: signal for signal in (*draft.supports, *told)}.values()),
        suspects=draft.suspects if any(_swapped(signal, "hardware") for signal in draft.claimed) else (),
        severity=Severity.LOW,
    )


def _weigh_results(draft: Finding, evidence: Evidence) -> Finding:
    named = [signal for signal in draft.claimed if signal.kind == JobKind.RESULT_OUTLIER]
    repeats = sum(signal.count for signal in named)
    again = f"It has been the odd one out {counted(repeats, 'time')}." if repeats > 1 else ""
    return replace(
        draft,
        summary=" ".join(filter(None, (draft.claimed[-1].text, again, draft.summary))),
        suspects=named,
        confidence=Confidence.LIKELY if repeats > 1 else Confidence.POSSIBLE,
        severity=Severity.HIGH if named else Severity.MEDIUM,
    )


CAUSES = [
    Cause(
        id="slow_rank",
        domain=Domain.UNDETERMINED,
        name="One rank slows the whole job",
        explanation=(
            "Each step takes as long as the slowest rank does. That rank may have a slow GPU or host, or just"
            " more work than the others."
        ),
        supported_by="In most steps, its own work takes clearly longer than its peers'.",
        contradicted_by="It is meant to do more, as the first or last stage of a pipeline often is.",
        kinds=[JobKind.STRAGGLER],
        blames=Blame.WATCH,
        title="{who}{on} slows {job} in its {phase} phase",
        summary="Only a swap tells its machine from its work.",
        checks=[_CLOCKS],
        plan=[steps.TELL_OWNER, _SWAP],
        wont_help=[_STEP_TIMES, FalseFix("Replace the GPU now.", "The slowness may go with the data.")],
        weigh=_weigh,
        rank=120,
    ),
    Cause(
        id="slow_transfers",
        domain=Domain.UNDETERMINED,
        name="A job's collectives have slowed",
        explanation=(
            "Even the last rank to arrive now spends longer in the collective, so the transfer itself is"
            " slow. One bad link or a congested switch holds up every rank alike."
        ),
        supported_by="The shortest collective time among the ranks is well above what it was in this run.",
        contradicted_by="The job now sends more in each step.",
        kinds=[JobKind.SLOW_TRANSFERS],
        blames=Blame.WATCH,
        title="The collectives of {job} have slowed",
        summary="Timings cannot name the link.",
        checks=[
            Step("On each of its nodes, look for a slow or failing link.", "nvidia-smi nvlink -e; ibstat")
        ],
        plan=[Step("Run it on half of its nodes at a time, and see which half is slow.")],
        wont_help=[FalseFix("Blame the rank with the longest wait.", "That one arrived first.")],
        weigh=_weigh,
        rank=121,
    ),
    Cause(
        id="slow_machine",
        domain=Domain.HARDWARE,
        name="A machine that is slow whatever it runs",
        explanation=(
            "In a controlled swap the slowness stayed with the machine, and did not go with the work."
        ),
        supported_by="Another rank was slow in its place, or the rank was fast elsewhere.",
        contradicted_by="More than one thing was changed.",
        also_claims=lambda signal: _swapped(signal, "hardware"),
        blames=Blame.WATCH,
        title="{place} slows {job}",
        summary="Test the machine before it gets another large job.",
        checks=[_CLOCKS],
        plan=[
            Step("At the job's next checkpoint, empty {node} and run diagnostics on it.", "dcgmi diag -r 3")
        ],
        wont_help=[FalseFix("Rebalance the data.", "Any rank is slow there.")],
        weigh=_weigh,
        rank=90,
    ),
    Cause(
        id="uneven_work",
        domain=Domain.WORKLOAD,
        name="A rank with more work than its peers",
        explanation="In a controlled swap the slowness went with the rank's work, and left the machine.",
        supported_by="It was slow on another node, or another rank became slow with its data.",
        contradicted_by="More than one thing was changed.",
        also_claims=lambda signal: _swapped(signal, "job"),
        blames=Blame.WATCH,
        title="{who} of {job} has more work than its peers",
        summary="The machine is not to blame.",
        checks=[Step("In its pod, see what it spends the time on.", "py-spy top --pid <pid>")],
        plan=[steps.TELL_OWNER, Step("Even out the shards, or pack sequences to a like length.")],
        wont_help=[FalseFix("Move it to another node.", "The work goes with it.")],
        weigh=_weigh,
        rank=90,
    ),
    Cause(
        id="silent_corruption",
        domain=Domain.HARDWARE,
        name="A GPU that gives wrong results",
        explanation=(
            "A faulty GPU can compute wrongly and report no error. Given the same input as others, this one"
            " gave another answer, by more than rounding explains."
        ),
        supported_by="Three or more GPUs computed the same thing, and most of them agree against it.",
        contradicted_by="Its input, seed or software was not the same after all.",
        kinds=[JobKind.RESULT_OUTLIER],
        blames=Blame.OTHER,
        title="{place} gave {job} a wrong result",
        summary="Only the job says so, so the node is not isolated for it.",
        checks=[
            Step("Run the same input on that GPU again, many times. A rare fault passes most runs."),
            Step("Empty {node}, and run the longest diagnostics.", "dcgmi diag -r 4"),
        ],
        plan=[
            Step(
                "Tell the owner of {job}: checkpoints since the last result that agreed may hold the error."
            ),
            Step("If it is wrong again, request that {node} be isolated and the card replaced."),
        ],
        wont_help=[
            FalseFix(
                "Trust a clean kernel log or one passed test.",
                "This fault raises no Xid, and comes and goes.",
            )
        ],
        weigh=_weigh_results,
        rank=60,
    ),
    Cause(
        id="results_disagree",
        domain=Domain.UNDETERMINED,
        name="Results that should agree and do not",
        explanation=(
            "The same input gave different results, and no majority says which GPU is wrong, if any is."
        ),
        supported_by="Digests of deterministic work differ, or values differ by more than rounding.",
        contradicted_by="The work is not deterministic, or the inputs differed.",
        kinds=[JobKind.RESULTS_DIFFER],
        title="Results of {job} disagree",
        summary="No GPU can be named.",
        checks=[
            Step(
                "Compute it on three or more GPUs, with deterministic kernels.",
                "export CUBLAS_WORKSPACE_CONFIG=:4096:8  # and torch.use_deterministic_algorithms(True)",
            )
        ],
        plan=[steps.TELL_OWNER],
        wont_help=[FalseFix("Replace one of the GPUs.", "It is as likely to be the sound one.")],
        weigh=_weigh_results,
        rank=100,
    ),
]
