"""A new version that does worse than the one that it replaces."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from shlex import quote

from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.domain.diagnosis import Domain, FalseFix, Severity, Step
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.signals import Signal


def way_back(part: str, previous: str) -> Step:
    if part != "driver":
        return Step(f"Put {part} {previous} back with the tool that rolled it out, a few nodes at a time.")
    patch = json.dumps({"spec": {"driver": {"version": previous}}}, separators=(",", ":"))
    return Step(
        f"Go back to driver {previous}. The GPU Operator drains each node for that. If Helm or GitOps"
        " manages it, set driver.version there instead.",
        f"kubectl patch clusterpolicies.nvidia.com/cluster-policy --type merge -p {quote(patch)}",
    )


def _plan(claimed: Sequence[Signal], evidence: Evidence) -> Iterator[Step]:
    said = {"part": "driver", "previous": "<old version>", **(claimed[0].details if claimed else {})}
    if said["part"] == "driver":
        yield Step("Keep driver upgrades on hold, so that no more nodes get it. A hold stops no work.")
    else:
        yield Step(f"Pause whatever is rolling out the {said['part']}. The GPU Operator has no part in that.")
    yield way_back(said["part"], said["previous"])
    yield Step("Once the nodes are back, release any hold, and resolve this incident.")


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    supports = [*draft.claimed, *evidence.of(FleetKind.ON_NEW_VERSION)]
    return replace(
        draft, summary=f"{draft.claimed[0].text} {draft.summary}", supports=supports, severity=Severity.MEDIUM
    )


CAUSES = [
    Cause(
        id="rollout_regression",
        domain=Domain.DRIVER,
        name="A rollout has made things worse",
        explanation=(
            "Nodes with a new driver, kernel or firmware fail more often, or work more slowly, than like"
            " nodes with the old one, by more than chance explains."
        ),
        supported_by="More faults for the time that they worked, or longer steps in the same job.",
        contradicted_by="The upgraded nodes differ in another way too, or did as badly before.",
        kinds=[FleetKind.REGRESSION],
        reads=[FleetKind.ON_NEW_VERSION],
        blames=Blame.OTHER,
        title="The new {part} {version} does worse than {previous}",
        summary="Nodes that still have the old version are not affected.",
        checks=[
            Step(
                "See which nodes have it, and which are next.",
                "kubectl get nodes -o wide -L"
                " nvidia.com/cuda.driver-version.full,nvidia.com/gpu-driver-upgrade-state",
            ),
            Step("Put the old version back on one node, and see whether the trouble goes with it."),
        ],
        plan=[_plan],
        wont_help=[
            FalseFix(
                "Cordon the nodes that are still waiting", "The GPU Operator then upgrades them at once."
            )
        ],
        weigh=_weigh,
        rank=102,
    )
]
