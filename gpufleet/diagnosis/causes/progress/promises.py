"""Error budgets that are going too fast, and the slow replicas behind some of them."""

from dataclasses import replace

from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.job_kinds import JobKind


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    kinds = (JobKind.BUDGET_BURNING, JobKind.SLOW_REPLICA, JobKind.SLOW_STAGE)
    every = evidence.of(*kinds)
    present = [signal for signal in every if signal.ongoing] or every
    told = [signal for kind in kinds for signal in [s for s in present if s.kind == kind][:2]]
    pages = any(signal.details.get("pages") for signal in every)
    return replace(
        draft,
        summary=" ".join((*(signal.text for signal in told), draft.summary)),
        supports=every,
        severity=Severity.HIGH if pages else Severity.LOW,
    )


CAUSES = [
    Cause(
        id="slow_replica",
        domain=Domain.UNDETERMINED,
        name="One replica is slower than the rest",
        explanation=(
            "It serves the same model on like traffic, and takes much longer. Its image, its driver or the"
            " state of its GPU may differ from the others'."
        ),
        supported_by="Its tokens take half as long again as its peers', with no more or longer requests.",
        contradicted_by="It has just started, and its caches are cold.",
        kinds=[JobKind.SLOW_REPLICA],
        blames=Blame.OTHER,
        title="A slow replica{on} holds back {service}",
        summary="Timings alone do not say why it is slow.",
        checks=[
            Step(
                "See its GPU's clock, and why it is held down.",
                "kubectl exec -n {namespace} {pod} -- nvidia-smi -q -d PERFORMANCE,CLOCK",
            )
        ],
        plan=[
            Step("Compare its image, driver and GPU with the other replicas'."),
            Step("If the others can take its load, request its eviction. If not, add a replica first."),
        ],
        wont_help=[FalseFix("Restart every replica.", "The fast ones would lose their caches too.")],
        weigh=_weigh,
        rank=100,
    ),
    Cause(
        id="error_budget_burning",
        domain=Domain.UNDETERMINED,
        name="An error budget is burning",
        explanation=(
            "A promise to users is being missed far more often than its target allows, and has been for long"
            " enough to matter. That is a symptom, and says nothing yet of the cause."
        ),
        supported_by="Both a long and a short window are over their threshold, on enough traffic.",
        contradicted_by="The failures come from traffic that the promise should exclude.",
        kinds=[JobKind.BUDGET_BURNING],
        blames=Blame.OTHER,
        confidence=Confidence.POSSIBLE,
        title="The error budget of {slo} is burning",
        summary="Nothing yet shows why.",
        checks=[
            Step(
                "Look for a rollout, or for pods that are failing.", "kubectl get pods -n {namespace} -o wide"
            ),
            Step("See whether another open incident concerns the same namespace."),
        ],
        plan=[Step("If it began with a rollout, roll that back first and look for the cause afterwards.")],
        wont_help=[FalseFix("Lower the target.", "The users' requests fail all the same.")],
        weigh=_weigh,
        rank=101,
    ),
]
