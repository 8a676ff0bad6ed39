from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.drafting import filled
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.signals import Kind
from gpufleet.domain.words import listed

_CHECKS = (
    Step(
        "Find the exporter's pod and read its log.",
        "kubectl get pods -A -o wide --field-selector spec.nodeName={node} | grep dcgm",
    ),
    steps.LIST_GPUS,
)


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    silent = [signal for signal in draft.claimed if signal.ongoing] or draft.claimed
    nodes = list(dict.fromkeys(signal.node.name for signal in silent if signal.node)) or ["the node"]
    if len(nodes) == 1:
        reading = "The exporter may have failed, or a failing GPU may have hung it."
    else:
        reading = "Several silent exporters point at monitoring or the network rather than at the GPUs."
    return replace(
        draft,
        severity=Severity.MEDIUM,
        title=f"No GPU telemetry from {nodes[0] if len(nodes) == 1 else f'{len(nodes)} nodes'}",
        summary=f"The state of the GPUs on {listed(nodes)} is unknown. {reading}",
        checks=filled(_CHECKS, silent, evidence),
    )


CAUSES = [
    Cause(
        id="telemetry_lost",
        domain=Domain.UNDETERMINED,
        name="Telemetry lost",
        explanation=(
            "While dcgm-exporter does not answer, a GPU that fails shows only in kernel lines and in"
            " Kubernetes."
        ),
        supported_by="Three scrapes in a row failed on a node that is Ready.",
        contradicted_by="The node is joining, rebooting or in a driver upgrade.",
        kinds=[Kind.TELEMETRY_LOST],
        title="No GPU telemetry from {node}",
        summary="The state of the GPUs on {node} is unknown.",
        missing=["The exporter's own log."],
        checks=_CHECKS,
        plan=[
            Step(
                "If nvidia-smi works on the node, repair the exporter or the route to it. If not, suspect a"
                " GPU."
            )
        ],
        wont_help=[
            FalseFix(
                "Draining the silent nodes",
                "Their jobs are usually well. It is the view of them that is lost.",
            )
        ],
        confidence=Confidence.POSSIBLE,
        weigh=_weigh,
    )
]
