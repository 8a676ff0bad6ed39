"""Jobs that hold their GPUs and make no steps, and what comparing their ranks showed."""

from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.workload.collectives import COMPARE_CALLS, LONGER_TIMEOUT, SAME_PATH
from gpufleet.diagnosis.lines.symptoms import PEER_LOST
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Kind

_MACHINES = (Domain.HARDWARE, Domain.FABRIC, Domain.DRIVER)
_STACK = Step("In the pod of {who:each rank}{on}, see where its code is.", "py-spy dump --native --pid <pid>")
_KERNEL_LOG = Step(
    "On {node:its node}, read what the driver and the network adapter logged.",
    "sudo dmesg -T | grep -iE 'NVRM|Xid|mlx5|oom-kill'",
)
_RESTART = Step("Once the checks have saved what they need, restart {job} from its last checkpoint.")
_BLIND_RESTART = FalseFix("Restart it before looking.", "The stuck processes are the only evidence of why.")
_BUSY_IS_WELL = FalseFix("Trust the GPUs' utilisation.", "A GPU that waits in a collective reads 100% busy.")
_THE_WAITING = FalseFix("Cordon the nodes that wait.", "They did their part.")


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    said = [signal for signal in evidence.of(JobKind.NO_PROGRESS)[-1:] if signal not in draft.claimed]
    latest = draft.claimed[-1]
    events = [s for s in evidence.of(Kind.XID) if latest.node is None or s.node == latest.node]
    also = (
        f"{events[0].node.name} logged Xid {events[0].code} at the time." if events and events[0].node else ""
    )
    return replace(
        draft,
        summary=" ".join(filter(None, (*(signal.text for signal in said), latest.text, also, draft.summary))),
        supports=[*draft.supports, *said, *events, *evidence.of(PEER_LOST.kind)],
        confidence=Confidence.LIKELY if latest.details.get("proven") else Confidence.POSSIBLE,
        severity=Severity.MEDIUM,
    )


def _weigh_silence(draft: Finding, evidence: Evidence) -> Finding:
    is_silent = not draft.claimed[0].details.get("heard", True)
    missing = ["Its reports have stopped too, so it may only have lost its way to gpufleet."] * is_silent
    return replace(_weigh(draft, evidence), missing=missing or draft.missing)


CAUSES = [
    Cause(
        id="rank_busy_elsewhere",
        domain=Domain.WORKLOAD,
        name="A rank that is stuck outside the collective",
        explanation=(
            "A collective call goes on only when every rank has entered it. This one is still loading data,"
            " saving or compiling, so all the others wait, with their GPUs at full use."
        ),
        supported_by="It never entered the call, and its stack or phase shows work on the host.",
        contradicted_by="An Xid on its node, or a stack that waits for its GPU.",
        also_claims=lambda s: s.kind == JobKind.RANK_LATE and bool(s.details.get("in_host_code")),
        blames=Blame.OTHER,
        explained_by=_MACHINES,
        title="{job:A job} hangs: {who}{on} is stuck outside the collective",
        summary="Nothing points at its GPU.",
        checks=[
            _STACK,
            Step(
                "On {node:its node}, look for processes that wait on storage.",
                "ps -eo stat,pid,wchan,cmd | grep ^D",
            ),
        ],
        plan=[
            steps.TELL_OWNER,
            _RESTART,
            Step("If the same rank stops again, look at its share of the data."),
        ],
        wont_help=[LONGER_TIMEOUT, _THE_WAITING, _BUSY_IS_WELL],
        weigh=_weigh,
        rank=36,
    ),
    Cause(
        id="recorded_calls_differ",
        domain=Domain.WORKLOAD,
        name="Ranks that hang in different calls",
        explanation=(
            "Every rank must make the same collective calls, in one order and with the same sizes. Ranks that"
            " take different paths through the code wait for each other for ever."
        ),
        supported_by="Under one number, the ranks' records show different calls, sizes or types.",
        contradicted_by="The dumps are of different runs.",
        kinds=[JobKind.CALLS_DIFFER],
        title="{job:A job} hangs: {who}{on} made a different collective call",
        summary="That is a bug in the job.",
        checks=[COMPARE_CALLS],
        plan=[steps.TELL_OWNER, SAME_PATH, _RESTART],
        wont_help=[LONGER_TIMEOUT, FalseFix("Move it to other nodes.", "It will take the same paths there.")],
        weigh=_weigh,
        rank=36,
    ),
    Cause(
        id="rank_arrived_late",
        domain=Domain.UNDETERMINED,
        name="A rank that did not reach the collective",
        explanation=(
            "All the other ranks wait in a collective call for this one. Its code may be stuck, or may itself"
            " be waiting for a GPU that has stopped."
        ),
        supported_by="The others' records hold the call, and its own record ends before it.",
        contradicted_by="It is waiting in another group's call.",
        kinds=[JobKind.RANK_LATE],
        title="{job:A job} hangs: {who}{on} did not reach the collective",
        summary="Its stack will tell its own code from its GPU.",
        checks=[_STACK, _KERNEL_LOG],
        plan=[
            _RESTART,
            Step("If it is on the same node next time, test that node. If not, look at the code."),
        ],
        wont_help=[_THE_WAITING, _BLIND_RESTART, _BUSY_IS_WELL],
        weigh=_weigh,
        rank=20,
    ),
    Cause(
        id="rank_record_missing",
        domain=Domain.UNDETERMINED,
        name="A rank that left no record",
        explanation=(
            "The other ranks wait in a collective call, and nothing says where this one is. A process that is"
            " dead or frozen writes no dump, but a file may also just have been left behind."
        ),
        supported_by="Its dump is absent or empty, or no longer reaches back to the call.",
        contradicted_by="Its dump turns up.",
        kinds=[JobKind.RECORD_MISSING],
        title="{job:A job} hangs, with no record from {who:some ranks}{on}",
        summary="A missing record does not show that a rank was late.",
        checks=[
            Step(
                "On {node:its node}, see whether the process lives. T means stopped, and D stuck in a"
                " driver.",
                "ps -eo stat,pid,wchan,cmd | grep -i python",
            ),
            _KERNEL_LOG,
            Step("If it has written a dump, add that file."),
        ],
        plan=[_RESTART],
        wont_help=[_THE_WAITING, _BLIND_RESTART],
        weigh=_weigh,
        rank=21,
    ),
    Cause(
        id="collective_stalled",
        domain=Domain.UNDETERMINED,
        name="A collective that began and never finished",
        explanation=(
            "Every rank made the same call, so the job's code did its part. The transfer itself has stopped:"
            " on a GPU, an NVLink or the network."
        ),
        supported_by="All ranks have the same unfinished call.",
        contradicted_by="A rank that is absent from it, or has another call in its place.",
        kinds=[JobKind.CALL_STALLED],
        title="{job:A job} hangs inside a collective{on}",
        summary="That points at a GPU or a link, and not at the job's code.",
        checks=[
            Step(
                "On {node:each of its nodes}, look for a link that is down.", "nvidia-smi nvlink -s; ibstat"
            ),
            _KERNEL_LOG,
            Step("Once it has stopped, test its nodes in halves.", "all_reduce_perf -b 1G -e 8G -f 2 -c 1"),
        ],
        plan=[
            _RESTART,
            Step("If it stalls on the same nodes again, find the bad one by testing them in halves."),
        ],
        wont_help=[LONGER_TIMEOUT, _BLIND_RESTART, _BUSY_IS_WELL],
        weigh=_weigh,
        rank=22,
    ),
    Cause(
        id="job_hung",
        domain=Domain.UNDETERMINED,
        name="A job that has stopped making progress",
        explanation=(
            "A hung job logs no error, and its GPUs can look fully busy. Only comparing its ranks shows which"
            " one the others are waiting for."
        ),
        supported_by="It reported steps, and has made none for much longer than a step takes.",
        contradicted_by="It is evaluating or saving, and did not say so.",
        kinds=[JobKind.NO_PROGRESS, JobKind.RANKS_UNCLEAR],
        title="{job:A job} has stopped making progress",
        summary="Nothing yet says which rank is holding it up.",
        missing=["Each rank's flight recorder, or its stack."],
        checks=[
            Step("In each of its pods, see where the code is, and add the output.", "py-spy dump --pid <pid>")
        ],
        plan=[_RESTART, Step("If it was doing other work, put `with report.pause():` around that.")],
        wont_help=[_BLIND_RESTART, _BUSY_IS_WELL],
        weigh=_weigh_silence,
        rank=65,
    ),
]
