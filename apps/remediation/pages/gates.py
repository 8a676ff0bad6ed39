"""The gates of several steps as one list, in which each answer appears once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from apps.remediation.models import Action
from gpufleet.safety.gates import Verdict

_TITLES = {
    "actions_allowed": "Actions allowed",
    "kubernetes_api": "Kubernetes API",
    "not_excluded": "Exclusions",
    "possible": "Can be carried out",
    "one_at_a_time": "One action at a time",
    "budget": "Out-of-service budget",
    "fault_stands": "Fault still open",
    "attempt_cap": "Earlier attempts",
    "idle": "GPUs in use",
    "blast_radius": "Work that stops",
    "error_budget": "Error budgets",
    "spare_replicas": "The other replicas",
    "capacity": "Room elsewhere",
    "disruption_budget": "Disruption budgets",
    "drain_rules": "Pods that need care",
    "operator_upgrade": "GPU Operator",
    "quarantined": "Quarantine",
    "kubelet_alive": "Node is Ready",
    "gpus_free": "GPUs are free",
    "own_cordon": "Whose cordon",
    "validated": "Proof of repair",
    "not_until_green": "No retry until repaired",
}


@dataclass(frozen=True)
class Answer:
    title: str
    verdict: Verdict
    detail: str
    steps: list[str]


@dataclass(frozen=True)
class Gates:
    # Blocks, then warnings.
    concerns: list[Answer]
    passes: list[Answer]


def named(steps: Iterable[Action], name: str) -> Answer | None:
    results = (result for step in steps for result in step.verdicts if result.name == name)
    return next((Answer(_TITLES[name], each.verdict, each.detail, []) for each in results), None)


def of(steps: Iterable[Action]) -> Gates:
    given: dict[tuple[str, Verdict, str], list[str]] = defaultdict(list)
    for step in steps:
        for result in step.verdicts:
            given[result.name, result.verdict, result.detail].append(step.about.name)
    # A drain's answer may be a cordon's with a sentence more.
    for short in [key for key in given if key[1] is not Verdict.PASS]:
        longer = (
            key for key in given if key != short and key[:2] == short[:2] and key[2].startswith(short[2])
        )
        if fuller := next(longer, None):
            given[fuller][:0] = given.pop(short)
    answers = [
        Answer(_TITLES.get(name, name.replace("_", " ").capitalize()), verdict, detail, names)
        for (name, verdict, detail), names in given.items()
    ]
    blocks, warnings, passes = (
        [answer for answer in answers if answer.verdict is verdict]
        for verdict in (Verdict.BLOCK, Verdict.WARN, Verdict.PASS)
    )
    return Gates([*blocks, *warnings], passes)
