"""The demo's SLOs, agreed as a manager would."""

from random import Random

from apps.accounts.models import User
from apps.inventory.models import Cluster
from apps.slos.services import definitions, studies
from gpufleet.domain.slos import Indicator
from gpufleet.simulator.serving import SERVICE

_CHAT = {
    "service": "Interactive chat",
    "namespaces": ["serving"],
    "match": f"model_name={SERVICE}",
    "policy": "No rollouts or planned drains on its nodes until a tenth of the budget is back.",
}
_TRAINING = {
    "service": "Large training",
    "least_gpus": 16,
    "exclusions": "debug-* smoke-test-*",
    "policy": "Planned drains wait for a checkpoint, and the platform team puts reliability work first.",
}
_USUAL_MS = {"pool": 4, "connect": 12, "gateway": 18, "input": 15, "queue": 40, "prefill": 210, "render": 16}


def agree(cluster: Cluster, manager: User, *, inference: bool) -> None:
    for indicator in (each for each in Indicator if each.is_inference == inference):
        terms = _CHAT if inference else _TRAINING
        target = {"target": 0.995} if indicator is Indicator.FIRST_OUTPUT else {}
        definitions.agree(cluster, indicator, terms | target, actor=manager)
    if inference:
        studies.make([], _timings(), slo=None, budget_ms=500, actor=manager)


def _timings() -> list[dict[str, float]]:
    """One request in six passes a proxy that holds the stream back."""
    random = Random(5)
    return [
        {f"{stage}_ms": round(usual * random.lognormvariate(0, 0.2), 1) for stage, usual in _USUAL_MS.items()}
        | {"buffering_ms": round(random.uniform(220, 420) if number % 6 == 0 else random.uniform(1, 5), 1)}
        for number in range(600)
    ]
