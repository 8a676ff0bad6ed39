"""Error budgets that are going too fast, and the slow replicas behind some of them."""

from dataclasses import replace

from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.slos import Indicator

_SLOW_TITLE = "A slow replica{on} holds back {service}"
_CLOCK = Step(
    "See its GPU's clock, and why it is held down.",
    "kubectl exec -n {namespace} {pod} -- nvidia-smi -q -d PERFORMANCE,CLOCK",
)
_EVICT = Step("If the others can take its load, request its eviction. If not, add a replica first.")
# The check and the step for each promise about training.
_OF_TRAINING: dict[str, tuple[Step, Step]] = {
    Indicator.FIRST_WORK: (
        Step("On the page of {jobs:each late job}, see whether the time went in the queue or in start-up."),
        Step("For the queue, free or add GPUs. For start-up, look at image pulls and at loading the data."),
    ),
    Indicator.RECOVERABLE_PROGRESS: (
        Step("On the page of {jobs:each job}, see when it last saved, and whether that became durable."),
        Step("Ask the owner to save more often. If saves never become durable, look at their storage."),
    ),
    Indicator.RESTORATION: (
        Step("On the page of {jobs:each job}, see how long it waited for nodes, and which step it restored."),
        Step("If it waited, keep spare nodes. If it went back too far, ask the owner to test its restore."),
    ),
}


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


def _weigh_burn(draft: Finding, evidence: Evidence) -> Finding:
    present = [signal for signal in draft.claimed if signal.ongoing] or draft.claimed
    latest = {str(signal.details.get("indicator")): signal for signal in present}
    advice = [filled(_OF_TRAINING[name], [latest[name]], evidence) for name in latest if name in _OF_TRAINING]
    if advice:
        checks, steps = zip(*advice, strict=True)
        draft = replace(draft, summary="The counts do not say why.", checks=checks, steps=steps)
    return _weigh(draft, evidence)


def _weigh_replica(draft: Finding, evidence: Evidence) -> Finding:
    if slow := [signal for signal in draft.claimed if signal.ongoing]:
        names = Names(slow, evidence.signals)
        draft = replace(draft, title=names.words(_SLOW_TITLE), checks=[names.step(_CLOCK)])
        if any(signal.details.get("differs") for signal in slow):
            draft = replace(draft, summary="That difference is the first thing to look at.", steps=[_EVICT])
        return _weigh(draft, evidence)
    names = Names(draft.claimed[-1:], evidence.signals)
    summary = names.words("The slow replica, {pod}, has since gone or caught up.")
    if any(signal.ongoing for signal in evidence.of(JobKind.BUDGET_BURNING)):
        summary += " The burn counts until its short window is clear of the slow requests."
    over = replace(
        draft,
        title=names.words("A slow replica{on} held back {service}"),
        summary=summary,
        checks=[
            Step("See that the replicas are alike now, and that the short window's burn rate is falling.")
        ],
        steps=[names.step(Step("If the next replica{on} is slow too, test its GPU."))],
    )
    return _weigh(over, evidence)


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
        title=_SLOW_TITLE,
        summary="Timings alone do not say why it is slow.",
        checks=[_CLOCK],
        plan=[
            Step("Compare its image, driver and GPU with the other replicas'."),
            _EVICT,
        ],
        wont_help=[FalseFix("Restart every replica.", "The fast ones would lose their caches too.")],
        weigh=_weigh_replica,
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
        wont_help=[FalseFix("Lower the target.", "Its users are let down all the same.")],
        weigh=_weigh_burn,
        rank=101,
    ),
]
