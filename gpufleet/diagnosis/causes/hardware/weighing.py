"""Questions that the hardware causes ask of their evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Advice, Evidence, Finding
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Step
from gpufleet.domain.signals import Kind, Origin, Signal
from gpufleet.domain.words import sentence

CLEAN_UP = 45


def xid_of(signal: Signal) -> int | None:
    """The Xid that a signal testifies to, even where only the clean-up after it is left."""
    if signal.is_xid(CLEAN_UP):
        return signal.details.get("caused_by")
    return signal.code if signal.kind == Kind.XID else None


def tells_of(*codes: int) -> Callable[[Signal], bool]:
    return lambda signal: xid_of(signal) in codes


def is_first_hand(signal: Signal) -> bool:
    """A job can print anything. What a person hands in, they vouch for."""
    return signal.source != Origin.POD_LOG or bool(signal.file)


def may_share_a_gpu(one: Signal, other: Signal) -> bool:
    """False only where both name a GPU in the same way, and the names differ."""
    if not one.gpu or not other.gpu:
        return True
    names = ((one.gpu.uuid, other.gpu.uuid), (one.gpu.pci, other.gpu.pci), (one.gpu.index, other.gpu.index))
    return next((a == b for a, b in names if a not in ("", None) and b not in ("", None)), True)


def is_on_a_suspect(signal: Signal, finding: Finding) -> bool:
    return any(may_share_a_gpu(signal, suspect) for suspect in finding.suspects)


def first_report(claimed: Sequence[Signal]) -> str:
    """What the earliest signal says, as a sentence."""
    first = claimed[0]
    if code := xid_of(first):
        return f"The driver logged {say.xid_name(code)}."
    return f"{sentence(said)}." if (said := say.meaning(first)) else ""


def reported(claimed: Sequence[Signal], summary: str) -> str:
    return f"{first_report(claimed)} {summary}".strip()


def with_report(draft: Finding, evidence: Evidence) -> Finding:
    """The draft, opened by its first report, and accounting for the clean-ups on its GPU."""
    clean_ups = [s for s in evidence.on_node_of(draft.claimed[0]).xids(CLEAN_UP) if is_on_a_suspect(s, draft)]
    summary = reported(draft.claimed, draft.summary)
    return replace(draft, summary=summary, supports=[*draft.supports, *clean_ups])


def smi(text: str, arguments: str) -> Advice:
    """An nvidia-smi query for the suspect GPU, or for all where it is not one known GPU."""

    def check(claimed: Sequence[Signal], evidence: Evidence) -> list[Step]:
        which = " -i {gpu}" if len(say.gpus_of(claimed)) == 1 else ""
        return [Names(claimed).step(Step(text, f"nvidia-smi {arguments}{which}"))]

    return check
