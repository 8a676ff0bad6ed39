from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Cause, Evidence, Finding
from gpufleet.diagnosis.symptoms import CUDA_FAILURE
from gpufleet.domain.diagnosis import Confidence, Domain, Step
from gpufleet.domain.signals import Kind, Signal, log_pattern

GPU_LOST = log_pattern(
    "gpu_lost",
    "The job's log says that a GPU is lost",
    r"\bGPU is lost\b|NVML_ERROR_GPU_IS_LOST|NVMLError_GpuIsLost",
    r"GPU has fallen off the bus",
    r"Unable to determine the device handle for GPU",
)
# One scrape can miss a GPU; a second one, or any other source, settles it.
SETTLE_SECONDS = 20


def claims(signal: Signal) -> bool:
    return signal.is_xid(79) or signal.kind in (Kind.OFF_BUS, Kind.GPU_MISSING, GPU_LOST.kind)


def assess(claimed: list[Signal], evidence: Evidence) -> Finding | None:
    node = say.node_of(claimed)
    here = Evidence(evidence.where(lambda signal: signal.node == claimed[0].node))
    reported = [signal for signal in claimed if signal.kind in (Kind.XID, Kind.OFF_BUS)]
    vanished, logged = here.of(Kind.GPU_MISSING), here.of(GPU_LOST.kind)
    withheld, crashed = here.of(Kind.ALLOCATABLE_SHORT), here.of(CUDA_FAILURE.kind)
    gauge = here.where(lambda signal: signal.kind == Kind.XID_GAUGE and signal.code == 79)
    witnesses = sum(map(bool, (vanished or gauge, withheld, logged or crashed)))
    likely = bool(reported) or witnesses > 1
    if not (likely or logged or any(signal.lasted_seconds >= SETTLE_SECONDS for signal in vanished)):
        return None

    suspects = [*reported, *vanished] or claimed
    place = say.sentence(say.place_of(suspects))
    seen = [
        words
        for signals, words in (
            (reported, "the driver reported it" + (" (Xid 79)" if here.xids(79) else "")),
            (vanished, "it vanished from telemetry"),
            (withheld, "Kubernetes offers fewer GPUs"),
            (logged or crashed, "the job's log shows a GPU failing"),
        )
        if signals
    ]
    verdict = "dropped off" if reported else "has probably dropped off" if likely else "may have dropped off"
    missing = say.unwatched(claimed)
    if not reported and not missing:
        missing.append(f"A kernel line: {node} has not reported the loss (Xid 79).")
    # A plugin restart or a reboot can hide the fault, so a return is no repair; but it weakens a mere guess.
    returned = [signal for signal in vanished if not signal.ongoing and not reported]
    repair = [
        say.cordon(node),
        *say.resume(evidence.signals),
        say.drain(node),
        Step(
            "Save the vendor's report, then reboot. A GPU reset cannot reach a lost GPU.",
            "sudo nvidia-bug-report.sh",
        ),
        say.validate(),
    ]
    return Finding(
        confidence=Confidence.LIKELY if likely else Confidence.POSSIBLE,
        isolate=likely,
        title=f"{place} fell off the bus" if likely else f"{place} may have fallen off the bus",
        summary=f"{place} {verdict} the PCIe bus: {say.listed(seen, 4)}.{say.casualties(evidence.signals)}",
        supports=[*claimed, *gauge, *withheld, *crashed, *here.of(Kind.POD_FAILED)],
        suspects=suspects,
        against=returned,
        missing=[*missing, *say.unread_logs(here.signals)],
        steps=(
            repair
            if likely
            else [Step("Run the check below. If a GPU is missing, cordon and reboot the node.")]
        ),
        checks=[
            Step(f"On {node}, list the GPUs. A lost one is absent or shows an error.", "nvidia-smi -L"),
            *([] if reported else [say.read_kernel_log(node)]),
        ],
    )


CAUSE = Cause(
    id="gpu_off_bus",
    domain=Domain.HARDWARE,
    name="GPU fell off the bus",
    explanation=(
        "The host can no longer reach the GPU over PCIe, as if it had been unplugged. The usual reasons are"
        " power, heat, seating or a failing board. A job cannot cause it, and only a reboot brings the GPU"
        " back."
    ),
    claims=claims,
    assess=assess,
    log_patterns=[GPU_LOST],
    rank=10,
)
