"""A GPU, or some other card, that the host can no longer reach."""

from collections.abc import Sequence
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.blips import is_young
from gpufleet.diagnosis.catalog import claimants
from gpufleet.diagnosis.cause import Advice, Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.hardware import loss_reports as said
from gpufleet.diagnosis.causes.hardware import verdicts
from gpufleet.diagnosis.causes.hardware.pcie_reports import UNCORRECTED_KINDS
from gpufleet.diagnosis.causes.hardware.weighing import (
    is_first_hand,
    xid_of,
)
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.lines.symptoms import CUDA_FAILURE
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.signals import Kind, Origin, Signal
from gpufleet.domain.words import listed, sentence

FELL_OFF, RECOVERY_ASKED = 79, 154
# Only a lost GPU gives these.
_ON_THE_BUS = (said.BUS_SILENT.kind, said.LISTED_DEAD.kind, said.NO_HEADER.kind, said.REMOVED_IN_USE.kind)
# A GPU whose firmware has died, or that the driver could not start, gives these too.
_THROUGH_THE_DRIVER = (Kind.GPU_LOST, said.NO_HANDLE.kind, said.CALLS_LOST.kind)

_LIST_BUS = Step("On {node}, ask the bus itself. A lost GPU is absent or shows “rev ff”.", "lspci -d 10de:")
_PLAN = (
    *steps.TAKE_OUT_OF_SERVICE,
    Step(
        "Save the vendor's report, then reboot. If the GPU stays lost, power the node off and on.",
        "sudo nvidia-bug-report.sh",
    ),
    steps.VALIDATE,
    Step("If it happens again, have the card's power, cooling and seating checked, then the card replaced."),
)
_WHEN_BACK = (
    steps.CORDON,
    steps.VALIDATE,
    Step("If it passes, return the node to service."),
)
_WHEN_UNSURE = (Step("Run the check. If a GPU is missing, cordon and reboot the node."),)


def _weigh_loss(draft: Finding, evidence: Evidence) -> Finding | None:
    here = evidence.on_node_of(draft.claimed[0])
    claimed = [signal for signal in draft.claimed if _is_about_a_gpu(signal, here)]
    reported = [s for s in claimed if s.kind == Kind.OFF_BUS or xid_of(s)]
    on_bus = [s for s in claimed if s.kind in _ON_THE_BUS and is_first_hand(s)]
    unreachable = [s for s in claimed if s.kind in _THROUGH_THE_DRIVER and is_first_hand(s)]
    unreadable = [s for s in claimed if s.kind == Kind.GPU_UNREADABLE]
    vanished = here.of(Kind.GPU_MISSING)
    gauge = here.where(lambda signal: signal.kind == Kind.XID_GAUGE and signal.code == FELL_OFF)
    by_job = [*(s for s in claimed if not is_first_hand(s)), *here.of(CUDA_FAILURE.kind)]
    # Telemetry, Kubernetes and the job are independent witnesses. Any two of them are enough.
    witnesses = {
        "it vanished from telemetry": vanished,
        "Kubernetes offers fewer GPUs": here.of(Kind.ALLOCATABLE_SHORT),
        "the job's log shows a GPU failing": by_job,
    }
    proven = bool(reported or on_bus)
    agreed = sum(map(bool, witnesses.values())) > 1
    isolate = proven or agreed or bool(unreachable or unreadable)
    if not claimed or (not isolate and vanished and all(map(is_young, vanished))):
        return None

    rivals = [] if proven else _driver_faults(here, unreachable)
    likely = proven or (not rivals and (agreed or bool(unreachable)))
    accounts = {
        "the driver reported it" + (" (Xid 79)" if any(map(xid_of, reported)) else ""): reported,
        "it does not answer on the bus": on_bus,
        "NVIDIA's software cannot reach it": unreachable,
        "its readings are errors": unreadable,
        **witnesses,
    }
    suspects = [*reported, *vanished] or claimed
    place = sentence(say.place_of(suspects))
    verdict = "fell" if proven else "probably fell" if likely else "may have fallen"
    seen = listed((words for words, signals in accounts.items() if signals), 4)
    back = _is_back(reported, vanished)
    plan: Sequence[Advice] = _WHEN_UNSURE if not isolate else _WHEN_BACK if back else _PLAN
    silent = (
        [] if reported else [f"A kernel line: {say.node_of(claimed)} has not reported the loss (Xid 79)."]
    )
    finding = replace(
        draft,
        claimed=claimed,
        confidence=Confidence.LIKELY if likely else Confidence.POSSIBLE,
        isolate=isolate,
        title=f"{place} {verdict} off the bus",
        summary=f"{place} {verdict} off the PCIe bus: {seen}.{say.casualties(evidence.signals)}"
        + (" No GPU is missing there now, which does not prove a repair." if back else ""),
        supports=[*(s for signals in accounts.values() for s in signals), *gauge, *draft.supports],
        suspects=suspects,
        against=[*rivals, *(vanished if back and not likely else [])],
        missing=[*(draft.missing or silent), *say.unread_logs(here.signals)],
        steps=filled(plan, claimed, evidence),
    )
    return verdicts.confirmed(finding, evidence, verdicts.ANY_TEST) if proven else finding


def _is_about_a_gpu(signal: Signal, here: Evidence) -> bool:
    if signal.kind == said.NO_HEADER.kind:
        return bool(here.of(said.LISTED_DEAD.kind)) or not here.of(said.OTHER_LISTED_DEAD.kind)
    # Unbinding the driver by hand prints the same line.
    return signal.kind != said.REMOVED_IN_USE.kind or bool(here.of(said.SLOT_DOWN.kind))


def _driver_faults(here: Evidence, unreachable: list[Signal]) -> list[Signal]:
    """What the kernel logged before the loss, and would explain it."""
    faults = []
    lines = {(s.file, s.line) for s in unreachable if s.source == Origin.KERNEL_LOG}
    for signal in here.where(lambda s: s.source == Origin.KERNEL_LOG and not s.is_xid(RECOVERY_ASKED)):
        if (signal.file, signal.line) in lines:
            break
        if any(c.domain is Domain.DRIVER and c.blame is Blame.NODE for c in claimants(signal)):
            faults.append(signal)
    return faults


def _is_back(reported: list[Signal], vanished: list[Signal]) -> bool:
    """Whether telemetry now shows the node with nothing missing, after having shown the loss or a reboot."""
    watched = all(s.node and s.node.has_telemetry and not s.node.removed for s in (*reported, *vanished))
    if vanished:
        return watched and not any(signal.ongoing for signal in vanished)
    return watched and bool(reported) and all(signal.from_another_boot for signal in reported)


CAUSES = [
    Cause(
        id="gpu_off_bus",
        domain=Domain.HARDWARE,
        name="GPU fell off the bus",
        explanation=(
            "The host can no longer reach the GPU over PCIe, as if it had been unplugged. The usual reasons"
            " are power, heat, seating or a failing board. A job cannot cause it, and only a reboot brings"
            " the GPU back."
        ),
        supported_by=(
            "Xid 79, “GPU is lost” from nvidia-smi or the device plugin, or “rev ff” in lspci. Without those,"
            " two of: a GPU gone from telemetry, fewer GPUs on offer, a GPU error in a job's log."
        ),
        contradicted_by=(
            "lspci still shows the card's revision, and a firmware timeout or a failed start came first. Then"
            " the driver has lost a GPU that is still on the bus."
        ),
        wont_help=[
            FalseFix("Reset the GPU", "The reset travels over the link that is down."),
            FalseFix("Restart the device plugin or reload the driver", "No software can reach the card."),
            FalseFix(
                "Retry the job on this node", "One lost GPU often stops CUDA starting on the others too."
            ),
        ],
        patterns=[
            said.NVML_LOST,
            said.UNADDRESSED,
            said.NO_HANDLE,
            said.CALLS_LOST,
            said.BUS_SILENT,
            said.LISTED_DEAD,
            said.NO_HEADER,
            said.REMOVED_IN_USE,
        ],
        kinds=[Kind.OFF_BUS, Kind.GPU_MISSING, Kind.GPU_UNREADABLE],
        xids=[FELL_OFF],
        also_claims=lambda signal: xid_of(signal) == FELL_OFF,
        backed_by=[*UNCORRECTED_KINDS, said.SLOT_DOWN.kind],
        title="{place} fell off the bus",
        summary="{place} fell off the PCIe bus.{casualties}",
        checks=[steps.LIST_GPUS, _LIST_BUS, steps.READ_KERNEL_LOG],
        plan=_PLAN,
        isolate=True,
        weigh=_weigh_loss,
        rank=10,
    ),
    Cause(
        id="pcie_card_gone",
        domain=Domain.HARDWARE,
        name="A PCIe card disappeared",
        explanation=(
            "A slot lost contact with its card. It may hold a GPU, a network adapter or a disk, and pulling a"
            " disk on purpose looks the same."
        ),
        supported_by=(
            "“Link Down” or “Card not present” from the kernel's hot-plug driver, or “rev ff” in lspci for a"
            " card that is not NVIDIA's."
        ),
        contradicted_by="Someone removed the card, or reset it for a virtual machine, at that time.",
        wont_help=[FalseFix("Turn off PCIe hot-plug", "That hides the message. The link still drops.")],
        patterns=[said.SLOT_DOWN, said.OTHER_LISTED_DEAD],
        backed_by=[said.NO_HEADER.kind],
        explained_by=["gpu_off_bus"],
        title="A PCIe card disappeared{on}",
        summary=(
            "{meaning}{on}, at {address:an address that the line does not give}. Nothing shows that it is a"
            " GPU."
        ),
        checks=[steps.LIST_GPUS, Step("See what sits behind that address.", "lspci -tv")],
        plan=[Step("If a GPU or a network adapter is missing, cordon the node and reboot it.")],
        confidence=Confidence.POSSIBLE,
        blames=Blame.WATCH,
        rank=21,
    ),
]
