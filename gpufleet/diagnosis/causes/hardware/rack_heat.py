"""A whole rack that gets hotter with no more work."""

from dataclasses import replace

from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.domain.diagnosis import Domain, FalseFix, Severity, Step
from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.signals import Kind
from gpufleet.domain.words import listed


def _weigh(draft: Finding, evidence: Evidence) -> Finding:
    racks = evidence.of(FleetKind.RACK_HEATING)
    present = [signal for signal in racks if signal.ongoing] or racks[-1:]
    names = listed(signal.details["rack"] for signal in present)
    return replace(
        draft,
        title=f"Cooling is failing in {names}" if names else draft.title,
        summary=" ".join((*(signal.text for signal in present[:2]), draft.summary)),
        supports=[*racks, *evidence.of(FleetKind.NODE_HEATING, Kind.THERMAL_SLOWDOWN)],
        severity=Severity.CRITICAL,
    )


CAUSES = [
    Cause(
        id="rack_cooling_lost",
        domain=Domain.HARDWARE,
        name="A rack is heating up",
        explanation=(
            "Most GPUs of a rack have become much hotter, and draw no more power than before. So less heat"
            " is being taken away: a pump, a fan wall, a valve or the room's supply. At their limit the GPUs"
            " slow down, and a few degrees above it they switch off."
        ),
        supported_by=(
            "Most GPUs on half or more of a rack's nodes rose by 8 °C within minutes, at the same power."
        ),
        contradicted_by="The facility raised the supply temperature on purpose.",
        kinds=[FleetKind.RACK_HEATING, FleetKind.NODE_HEATING],
        blames=Blame.OTHER,
        title="A rack is heating up",
        summary="Do not wait for gpufleet: the protection of the hardware must be automatic.",
        checks=[
            Step(
                "Read the inlet temperature, the fans and the coolant's sensors on {node}.",
                "sudo ipmitool sdr list",
            )
        ],
        plan=[
            Step("Call the facility's on-call now. Have them check the rack's coolant flow or airflow."),
            Step("Tell the jobs' owners to save a checkpoint."),
            Step(
                "If it goes on rising, lower the power limit on each node, or stop the work.",
                "sudo nvidia-smi -pl <watts>",
            ),
        ],
        wont_help=[FalseFix("Reset or replace GPUs", "The cards are sound. What they share is not.")],
        weigh=_weigh,
        cannot_wait=True,
        rank=1,
    )
]
