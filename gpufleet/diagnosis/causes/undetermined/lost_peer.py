"""Workers that waited for another in vain. They are witnesses, so the task is to name the one they missed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.causes.undetermined.telling import LEAVE_IN_SERVICE, cited, told
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.lines.symptoms import PEER_LOST
from gpufleet.diagnosis.lines.unexplained import EXCEPTION
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.patterns import log_pattern
from gpufleet.domain.signals import Kind, Role, Signal
from gpufleet.domain.words import listed

# torchrun's closing report lists each failed worker, and under this heading the first that it saw.
FIRST_FAILURE = log_pattern(
    "launcher_first_failure",
    "The launcher names the first worker that it saw fail",
    r"Root Cause \(first observed failure\)",
    role=Role.UNEXPLAINED,
)
FAILED_RANK = log_pattern(
    "launcher_failed_rank",
    "A worker that failed",
    r"\brank +: (?P<rank>\d+) \(local_rank: ",
    role=Role.UNEXPLAINED,
)
FAILED_HOST = log_pattern(
    "launcher_failed_host",
    "The host of a worker that failed",
    r"^\s*host      : (?P<host>[\w.-]+)\s*$",
    role=Role.CONTEXT,
)
_LINES_OF_AN_ENTRY = 5


def _first_seen(evidence: Evidence) -> str:
    for heading in evidence.of(FIRST_FAILURE.kind):
        entry = {
            name: value
            for signal in evidence.of(FAILED_RANK.kind, FAILED_HOST.kind)
            if _same_log(signal, heading)
            and 0 < (signal.line or 0) - (heading.line or 0) <= _LINES_OF_AN_ENTRY
            for name, value in signal.details.items()
        }
        if "rank" in entry:
            host = f" on {entry['host']}" if "host" in entry else ""
            return (
                f"The launcher saw rank {entry['rank']}{host} exit first, which may only have given up first."
            )
    return ""


def _same_log(one: Signal, other: Signal) -> bool:
    return (one.file, one.failure) == (other.file, other.failure)


def _named(waits: Sequence[Signal]) -> str:
    for details in (signal.details for signal in waits):
        if absent := details.get("absent"):
            return f"The log names who did not arrive: rank {absent}. Start there."
        if details.get("joined"):
            return (
                f"Only {details['joined']} of {details['expected']} workers joined. Find those that did not."
            )
    peers = Counter(signal.details["peer"] for signal in waits if signal.details.get("peer"))
    return f"The peer that went away is {peers.most_common(1)[0][0]}. Start there." if peers else ""


def _silent_ranks(waits: Sequence[Signal]) -> str:
    """Only for files, since of a pod's log we keep one such line. Many gaps mean an excerpt."""
    ranks = {int(rank) for s in waits if s.file and len(rank := s.details.get("rank", "")) in range(1, 7)}
    if not ranks or not 0 < max(ranks) + 1 - len(ranks) <= len(ranks) // 3:
        return ""
    silent = listed(str(rank) for rank in range(max(ranks)) if rank not in ranks)
    return (
        f"Of ranks 0 to {max(ranks)}, no timeout is here from rank {silent}. The others probably waited"
        " for it."
    )


def _odd_pod_out(waits: Sequence[Signal], evidence: Evidence) -> Signal | None:
    waited = {signal.failure for signal in waits}
    failures = evidence.of(Kind.POD_FAILED)
    return next((s for s in failures if s.pod and s.failure and s.failure not in waited), None)


def _earlier_error(first: Signal, evidence: Evidence) -> str:
    errors = (s for s in evidence.of(EXCEPTION.kind) if _same_log(s, first))
    error = next((s for s in errors if (s.line or 0) < (first.line or 0)), None)
    return f"Another error came first. {cited(error)}" if error else ""


def weigh(draft: Finding, evidence: Evidence) -> Finding | None:
    waits = evidence.of(PEER_LOST.kind)
    if not any(signal.kind == PEER_LOST.kind for signal in draft.claimed):
        return None
    odd = _odd_pod_out(waits, evidence)
    clue = (
        _earlier_error(waits[0], evidence)
        or _named(waits)
        or _silent_ranks(waits)
        or (odd and f"The log of {odd.pod} shows no such wait, though it failed too. Start there.")
        or _first_seen(evidence)
        or "Nothing here says which worker it was."
    )
    checks = [*filled([steps.read_pod_log], [odd], Evidence([odd])), *draft.checks] if odd else draft.checks
    return told(
        replace(draft, claimed=waits, summary=f"{draft.summary} {clue}", checks=checks),
        evidence,
    )


CAUSES = [
    Cause(
        id="worker_lost",
        domain=Domain.UNDETERMINED,
        name="A worker stopped answering the others",
        explanation=(
            "The workers of a distributed job wait for each other at every step. When one is missing, all the"
            " others time out or lose their connection, and they are the ones that log it. The missing one"
            " may have crashed, hung on its GPU, been slow with data or a checkpoint, or lost its network."
        ),
        supported_by=(
            "An NCCL or Gloo timeout, or a connection closed by a peer, with no first failure in sight."
        ),
        contradicted_by="An earlier error on any rank, an Xid on any of the job's nodes, or a network error.",
        patterns=(FIRST_FAILURE, FAILED_RANK, FAILED_HOST),
        kinds=(PEER_LOST.kind,),
        title="{job:a job} lost one of its workers, cause undetermined",
        summary=(
            "Workers waited in vain for another. A crash, a hung GPU, a slow rank and a network fault all"
            " look like this from the other ranks."
        ),
        checks=(
            Step(
                "Find the worker that ended first, or logged no timeout, and add its log.",
                "kubectl get pods -n {namespace} -o wide --sort-by=.status.startTime",
            ),
            Step(
                "On that worker's node, read what the driver and the network adapter logged.",
                "sudo dmesg -T | grep -iE 'NVRM|Xid|mlx5|oom-kill'",
            ),
            Step(
                "If it happens again, have PyTorch record which rank missed which collective.",
                "TORCH_NCCL_TRACE_BUFFER_SIZE=2000 TORCH_NCCL_DUMP_ON_TIMEOUT=1 NCCL_DEBUG=INFO <the job's"
                " command>",
            ),
        ),
        plan=(
            Step("Save the logs of all workers, then restart {job} from its last checkpoint."),
            Step(
                "If it stops at the same step each time, look at the code. If with the same node, test that"
                " node."
            ),
            LEAVE_IN_SERVICE,
        ),
        wont_help=(
            FalseFix("Cordon the nodes that logged the timeout", "They were the ones still running."),
            FalseFix(
                "Raise the timeout",
                "It helps only a rank that is slow. For one that is dead or stuck, the job just idles"
                " longer.",
            ),
        ),
        confidence=Confidence.POSSIBLE,
        weigh=weigh,
        rank=70,
    )
]
