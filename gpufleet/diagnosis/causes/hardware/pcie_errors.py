"""PCIe errors by severity, and by whether the device is a GPU at all."""

from collections.abc import Sequence
from dataclasses import replace

from gpufleet.diagnosis import steps
from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Blame, Cause, Evidence, Finding
from gpufleet.diagnosis.causes.hardware import pcie_reports as reports
from gpufleet.diagnosis.causes.hardware import verdicts
from gpufleet.diagnosis.causes.hardware.pcie_reports import Device
from gpufleet.diagnosis.causes.hardware.weighing import is_on_a_suspect, tells_of
from gpufleet.diagnosis.drafting import filled
from gpufleet.diagnosis.lines import hardware as lines
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import sentence

_FATAL_XIDS, _CORRECTED_XIDS = (167, 182), (176,)
_SOON_SECONDS, _SOON_LINES = 10, 20

_SHOW_TREE = Step("On {node}, see which card sits at or behind the address in the report.", "lspci -tv")
_HIDING = FalseFix("Boot with pci=noaer", "That stops the reports. The errors go on.")
_WHEN_UNSURE = (Step("Run the checks. If a GPU is missing or fails, cordon and reboot the node."),)


def _named(draft: Finding, claimed: Sequence[Signal], related: Sequence[Signal], device: Device) -> Finding:
    """The draft for those reports alone, with its `LINK` filled in."""
    on_gpu = [signal for signal in related if signal.gpu]
    other = next((s for s in related if s.details.get("driver") not in (None, "pcieport")), None)
    names = Names([other, *claimed] if other and device is Device.OTHER else claimed)
    if device is Device.GPU:
        link = f"the PCIe link to {say.place_of(on_gpu or claimed)}"
    elif device is Device.OTHER:
        link = names.words("the PCIe link to another device ({driver:no GPU}){on}")
    else:
        link = names.words("a PCIe link{on}" + (" (at {address})" if names.words("{address:}") else ""))
    title, summary = (sentence(text.replace("A PCIe link", link, 1)) for text in (draft.title, draft.summary))
    return replace(draft, claimed=claimed, suspects=on_gpu, title=title, summary=summary)


def _uncorrected(claimed: Sequence[Signal], evidence: Evidence) -> tuple[list[Signal], Device]:
    here = evidence.on_node_of(claimed[0])
    related = [*claimed, *here.of(*reports.UNCORRECTED_KINDS, lines.PCIE_NEIGHBOUR.kind)]
    return related, reports.device(related, here)


def _weigh_fatal(draft: Finding, evidence: Evidence) -> Finding | None:
    if not (claimed := reports.of_the_bus(draft.claimed, evidence)):
        return None
    related, device = _uncorrected(claimed, evidence)
    finding = _named(draft, claimed, related, device)
    if all(reports.is_from_last_boot(signal, evidence) for signal in claimed):
        return _watched(finding, evidence, "That was before the last boot.")
    if device is Device.GPU:
        return verdicts.confirmed(finding, evidence, "pcie")
    if device is Device.OTHER:
        return _watched(finding, evidence, "The GPUs are not affected.")
    if draft.against:
        return _watched(finding, evidence, "The kernel brought the link back, and no GPU complained.")
    # A GPU behind the port would have spoken up in the whole log. An excerpt may have cut that off.
    if any(signal.file and signal.kind != reports.CONTAINED.kind for signal in claimed):
        unsure = f"{finding.summary} The excerpt does not say which card is behind it."
        return replace(finding, confidence=Confidence.POSSIBLE, summary=unsure)
    return _watched(finding, evidence, "No GPU has complained, so it may lead to another card.")


def _watched(finding: Finding, evidence: Evidence, why: str) -> Finding:
    return replace(
        finding,
        blames=Blame.WATCH,
        confidence=Confidence.POSSIBLE,
        isolate=False,
        summary=f"{finding.summary} {why}",
        supports=[signal for signal in finding.supports if signal.kind != Kind.POD_FAILED],
        steps=filled(_WHEN_UNSURE, finding.claimed, evidence),
    )


def _weigh_non_fatal(draft: Finding, evidence: Evidence) -> Finding | None:
    if not (claimed := reports.of_the_bus(draft.claimed, evidence)):
        return None
    finding = _named(draft, claimed, *_uncorrected(claimed, evidence))
    later = [
        s
        for s in evidence.of(Kind.XID)
        if s.file and is_on_a_suspect(s, finding) and _follows(s, claimed[-1])
    ]
    if not later:
        return finding
    unrecovered = bool(evidence.of(reports.UNHANDLED.kind))
    return replace(
        finding,
        blames=Blame.NODE,
        confidence=Confidence.POSSIBLE,
        summary=f"{finding.summary} The GPU faulted straight afterwards (Xid {later[0].code}).",
        isolate=unrecovered,
        supports=[*finding.supports, *later],
        steps=filled([*([steps.CORDON] if unrecovered else []), *_WHEN_UNSURE], claimed, evidence),
    )


def _follows(signal: Signal, report: Signal) -> bool:
    if signal.age_known and report.age_known:
        return 0 <= (signal.at - report.last_at).total_seconds() <= _SOON_SECONDS
    return signal.file == report.file and 0 < (signal.line or 0) - (report.line or 0) <= _SOON_LINES


def _weigh_corrected(draft: Finding, evidence: Evidence) -> Finding | None:
    claimed = reports.of_the_bus(draft.claimed, evidence)
    return _named(draft, claimed, claimed, reports.device(claimed, evidence)) if claimed else None


def _weigh_elsewhere(draft: Finding, evidence: Evidence) -> Finding | None:
    claimed = reports.of_the_bus(draft.claimed, evidence)
    if reports.device(claimed, evidence) is not Device.OTHER:
        return None
    supports = [signal for signal in draft.supports if signal in claimed or signal not in draft.claimed]
    return _named(replace(draft, supports=supports), claimed, claimed, Device.OTHER)


CAUSES = [
    Cause(
        id="pcie_fatal_error",
        domain=Domain.HARDWARE,
        name="Fatal PCIe error",
        explanation=(
            "The link between the host and a card broke down, and the kernel had to reset it. NVIDIA's driver"
            " cannot recover from that, so a GPU behind the link is unusable until a reboot. The fault can be"
            " in the card, the riser, the slot or the power supply."
        ),
        supported_by=(
            "“Uncorrected (Fatal)”, “Surprise Down” or a DPC containment event in the kernel log, a fatal"
            " PCIe report from the firmware, or Xid 167."
        ),
        contradicted_by=(
            "The report names a disk or another card, or the kernel says that recovery succeeded and no GPU"
            " complains."
        ),
        wont_help=[_HIDING, FalseFix("Reinstall the driver", "The error is in the link, below any driver.")],
        patterns=[reports.FATAL, reports.CONTAINED, reports.FIRMWARE_FATAL],
        xids=_FATAL_XIDS,
        also_claims=tells_of(*_FATAL_XIDS),
        backed_by=[reports.NON_FATAL.kind, reports.UNHANDLED.kind, *reports.PCIE_REPORT_KINDS],
        doubted_by=[lines.PCIE_RECOVERED.kind],
        title="A PCIe link had a fatal error",
        summary="A PCIe link went down after an error that it could not correct.",
        checks=[_SHOW_TREE, steps.LIST_GPUS],
        plan=[
            *steps.TAKE_OUT_OF_SERVICE,
            steps.SAVE_REPORT,
            steps.REBOOT,
            steps.VALIDATE,
            Step(
                "If it happens again, have the card reseated or moved. A fault that stays with the slot is"
                " the riser's or the board's."
            ),
        ],
        isolate=True,
        weigh=_weigh_fatal,
        rank=12,
    ),
    Cause(
        id="pcie_non_fatal_error",
        domain=Domain.HARDWARE,
        name="Non-fatal PCIe error",
        explanation=(
            "One transfer over PCIe failed, and the link stayed up. A marginal link does this. So does a"
            " transfer between two cards that the host's access control (ACS) or IOMMU refuses."
        ),
        supported_by=(
            "“Uncorrected (Non-Fatal)” in the kernel log, or a recoverable PCIe report from the firmware."
        ),
        contradicted_by="A fatal error or a lost GPU straight afterwards, which is then the fault to repair.",
        wont_help=[_HIDING],
        patterns=[reports.NON_FATAL, reports.UNHANDLED, reports.FIRMWARE_RECOVERABLE],
        backed_by=[*reports.PCIE_REPORT_KINDS, lines.PCIE_RECOVERED.kind],
        explained_by=["pcie_fatal_error", "gpu_off_bus"],
        title="A PCIe link had an error that it survived",
        summary="A PCIe link lost a transfer. Nothing shows that the link went down.",
        checks=[_SHOW_TREE, steps.LIST_GPUS],
        plan=[
            Step("Leave the node in service while its GPUs answer."),
            Step("If the report says ACSViol or UnsupReq, check the host's ACS and IOMMU settings."),
            Step("If it keeps coming, test the link when the node is idle.", "dcgmi diag -r pcie"),
        ],
        blames=Blame.WATCH,
        weigh=_weigh_non_fatal,
        rank=20,
    ),
    Cause(
        id="pcie_corrected_errors",
        domain=Domain.HARDWARE,
        name="Corrected PCIe errors",
        explanation=(
            "A PCIe link garbled some packets and sent them again, so no data was lost. A few are normal. A"
            " steady stream costs bandwidth, and comes from a loose card or riser, or from the link's power"
            " saving."
        ),
        supported_by=(
            "“Corrected” or “Correctable” PCIe errors in the kernel log, or a replay counter that rises"
            " quickly."
        ),
        contradicted_by="The errors come only at boot, or the counter stands still under load.",
        wont_help=[
            _HIDING,
            FalseFix("Cordon the node", "Corrected errors harm no job, and do not predict a failure."),
        ],
        patterns=[reports.CORRECTED, reports.FIRMWARE_CORRECTED],
        kinds=[Kind.PCIE_REPLAYS],
        xids=_CORRECTED_XIDS,
        backed_by=reports.PCIE_REPORT_KINDS,
        title="A PCIe link is correcting errors",
        summary="A PCIe link had errors and corrected them. No data was lost, and work can go on.",
        checks=[
            Step(
                "On {node}, watch each GPU's PCIe errors (the pci column) under load.",
                "nvidia-smi dmon -s e -c 30",
            ),
            _SHOW_TREE,
        ],
        plan=[
            Step("Leave the node in service."),
            Step("If the errors keep coming, have the card and its riser reseated at the next maintenance."),
        ],
        blames=Blame.WATCH,
        weigh=_weigh_corrected,
        rank=26,
    ),
    Cause(
        id="pcie_noise_elsewhere",
        domain=Domain.NONE,
        name="Corrected PCIe errors on another device",
        explanation=(
            "A disk or another card garbled some PCIe packets and sent them again. No data was lost, and no"
            " GPU is involved."
        ),
        supported_by="Corrected PCIe errors whose lines name the driver of a card that is no GPU.",
        contradicted_by="Any of the reports names NVIDIA's driver or a GPU's address.",
        wont_help=[FalseFix("Reset or replace a GPU", "The errors are on another card's link.")],
        kinds=[reports.CORRECTED.kind, reports.FIRMWARE_CORRECTED.kind],
        backed_by=reports.PCIE_REPORT_KINDS,
        title="A PCIe link corrected errors",
        summary="A PCIe link had errors and corrected them. The GPUs are not affected.",
        checks=[_SHOW_TREE],
        plan=[Step("Nothing needs doing for the GPUs.")],
        weigh=_weigh_elsewhere,
    ),
]
