from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.symptoms import CUDA_FAILURE, PEER_LOST
from gpufleet.domain.diagnosis import Confidence, Domain, Severity, Step
from gpufleet.domain.signals import Kind, Signal


def assess(claimed: list[Signal], evidence: Evidence) -> Finding:
    first, job = claimed[0], say.job_of(claimed)
    crashed, waited = evidence.of(CUDA_FAILURE.kind), evidence.of(PEER_LOST.kind)
    if crashed:
        clue = "Its log shows a CUDA error that a bug and a failing GPU can both produce."
    elif waited:
        clue = "It timed out on another worker, so the first failure is probably elsewhere in the job."
    elif first.details.get("exit_code") == 137:
        clue = "It was killed from outside, and nothing says by what."
    else:
        clue = "Nothing in the evidence points at a GPU."
    node = say.node_of(crashed or claimed)
    return Finding(
        confidence=Confidence.POSSIBLE,
        severity=Severity.MEDIUM if crashed else Severity.LOW,
        title=f"{job} failed, cause undetermined",
        summary=f"{first.text} {clue}",
        supports=[*claimed, *crashed, *waited],
        missing=[*say.unread_logs(claimed), *say.unwatched(crashed or claimed)],
        steps=[
            Step(
                f"Leave {node} in service, and start with the check below. New evidence updates this"
                " diagnosis."
            )
        ],
        checks=[*([say.read_kernel_log(node)] if crashed else []), say.read_pod_log(first)],
    )


CAUSE = Cause(
    id="undetermined",
    domain=Domain.UNDETERMINED,
    name="Undetermined",
    explanation="A GPU pod failed, and the evidence at hand fits none of the causes that gpufleet knows.",
    claims=lambda signal: signal.kind == Kind.POD_FAILED,
    assess=assess,
)
