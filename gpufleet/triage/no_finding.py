"""The two answers for files in which no failure was found."""

from gpufleet.diagnosis import steps, writing
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Confidence, Diagnosis, Domain, FalseFix, Severity, Step
from gpufleet.domain.signals import Origin, Role, Signal
from gpufleet.domain.words import counted, listed
from gpufleet.triage.dossier import Dossier

_MOST_EXCUSES = 3
# What to collect, by the source that would give it.
_SOURCES = {
    Origin.POD_LOG: Step(
        "Add the log of the pod that failed first, from its start.", "kubectl logs -n {namespace} {pod}"
    ),
    Origin.KERNEL_LOG: Step(
        "Add the kernel log of {node}, where the driver reports faults.", "sudo dmesg -T"
    ),
    Origin.NODE_TOOL: Step("Add the state of the GPUs on {node}.", "nvidia-smi -q"),
    Origin.KUBERNETES: Step(
        "Add what Kubernetes says about the pod.", "kubectl describe pod -n {namespace} {pod}"
    ),
}


def no_fault(dossier: Dossier) -> Diagnosis:
    sentences = [f"{_what_was_read(dossier)} and found no failure.", *_excuses(dossier)]
    return _diagnosis(
        dossier,
        Domain.NONE,
        "no_fault",
        Confidence.LIKELY,
        title="No fault in what was given",
        summary=" ".join([*sentences, "This says nothing about other times, nodes or logs."]),
        explanation=(
            "The input was understood, and none of it reports a failure. That does not prove that the node is"
            " healthy: some faults show only under load, or only in a source that is missing here."
        ),
        plan=[
            Step("Change nothing on this evidence. If something did fail, collect more and diagnose again.")
        ],
    )


def not_understood(dossier: Dossier) -> Diagnosis:
    gaps = dossier.unread or dossier.blank
    reasons = [f"{gap.source}: {gap.reason}" for gap in gaps[:2]] or ["No file was given."]
    more = [f"{counted(len(gaps) - 2, 'more problem')} of this sort."] if len(gaps) > 2 else []
    rest = "What was recognised shows no failure, but the rest might." if dossier.signals else ""
    return _diagnosis(
        dossier,
        Domain.UNDETERMINED,
        "not_understood",
        Confidence.POSSIBLE,
        title="Part of the input was not understood" if dossier.signals else "The input was not understood",
        summary=" ".join([*reasons, *more, rest or "So this neither shows a fault nor rules one out."]),
        explanation=(
            "gpufleet reads kernel logs, job logs, the logs of NVIDIA's services, GPU metrics, and the output"
            " of nvidia-smi, dcgmi, ibstat and kubectl. It never takes what it cannot read for health."
        ),
        plan=[Step("Collect the sources under the checks, and diagnose them together.")],
    )


def _diagnosis(
    dossier: Dossier,
    domain: Domain,
    cause: str,
    confidence: Confidence,
    *,
    title: str,
    summary: str,
    explanation: str,
    plan: list[Step],
) -> Diagnosis:
    seen, names = (
        {signal.source for signal in dossier.signals},
        Names(_about_one_node(dossier), dossier.signals),
    )
    wanted = [step for origin, step in _SOURCES.items() if origin not in seen]
    under_load = Step("If a GPU is still in doubt, test it while {node} is idle.", steps.VALIDATE.command)
    checks = [names.step(step) for step in (*wanted, under_load)]
    return Diagnosis(
        domain=domain,
        cause=cause,
        confidence=confidence,
        isolate=False,
        summary=summary,
        title=title,
        explanation=explanation,
        severity=Severity.LOW,
        devices=[],
        signals=writing.cited(dossier.signals, [], {}),
        hypotheses=[],
        next_checks=[str(check) for check in checks],
        checks=checks,
        steps=plan,
        wont_help=[FalseFix("Cordon or reboot the node to be safe", "Nothing here points at it.")],
    )


def _about_one_node(dossier: Dossier) -> list[Signal]:
    named = [signal for signal in dossier.signals if signal.node]
    return named if len({signal.node for signal in named}) == 1 else []


def _what_was_read(dossier: Dossier) -> str:
    lines = sum(file.lines or 0 for file in dossier.files)
    formats = listed((words for file in dossier.files for words in file.formats), most=6)
    if all(file.lines is None for file in dossier.files):
        return f"gpufleet read {counted(len(dossier.files), 'file')} ({formats})"
    files = f" in {len(dossier.files)} files" if len(dossier.files) > 1 else ""
    return f"gpufleet read {lines:,} line{'s' * (lines != 1)}{files} ({formats})"


def _excuses(dossier: Dossier) -> list[str]:
    firsts = {s.details["meaning"]: s for s in reversed(dossier.signals) if s.role is Role.HARMLESS}
    harmless = sorted(firsts.values(), key=dossier.signals.index)
    told = [
        f"Line {s.line} of {s.file} is harmless: {s.details['meaning']}." for s in harmless[:_MOST_EXCUSES]
    ]
    more = len(harmless) - _MOST_EXCUSES
    return [*told, f"The evidence explains {counted(more, 'other such line')}."] if more > 0 else told
