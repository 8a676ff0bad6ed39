"""What a cause is made of. Each module under `causes/` lists some, as `CAUSES`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Severity, Step
from gpufleet.domain.patterns import LogPattern
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.thresholds import Thresholds


class Blame(Enum):
    # The node is broken. It turns suspect, and this outranks whatever its jobs say. Only this can isolate.
    NODE = auto()
    # The job's code, image or spec. A pod with such a cause is nobody's victim.
    JOB = auto()
    # A flaw that work goes on beside. It explains no failure, so it leads only when nothing else failed.
    WATCH = auto()
    # The queue, a shared service, the network between nodes, or nobody yet.
    OTHER = auto()


@dataclass(frozen=True)
class Evidence:
    """The signals of one incident, earliest first."""

    signals: Sequence[Signal]
    thresholds: Thresholds = field(default_factory=Thresholds)

    def where(self, test: Callable[[Signal], bool]) -> list[Signal]:
        return [signal for signal in self.signals if test(signal)]

    def on_node_of(self, signal: Signal) -> "Evidence":
        """Without what the job's other workers, on healthy nodes, had to say. Files often name no node."""
        here = self.where(lambda other: not other.node or not signal.node or other.node == signal.node)
        return Evidence(here, self.thresholds)

    def of(self, *kinds: str) -> list[Signal]:
        return self.where(lambda signal: signal.kind in kinds)

    def xids(self, *codes: int) -> list[Signal]:
        return self.where(lambda signal: signal.is_xid(*codes))


@dataclass(frozen=True)
class Finding:
    """How one cause fits the evidence."""

    # The signals that point at the cause by themselves, earliest first. Never empty.
    claimed: Sequence[Signal]
    blames: Blame
    confidence: Confidence
    title: str
    summary: str
    supports: Sequence[Signal]
    steps: Sequence[Step]
    checks: Sequence[Step]
    isolate: bool = False
    # Their GPUs are the suspect ones.
    suspects: Sequence[Signal] = ()
    against: Sequence[Signal] = ()
    missing: Sequence[str] = ()
    # True for what other faults bring about. It is then a hypothesis only while no other fault is.
    follows_faults: bool = False
    # Leave it out to let the blame and the impact decide.
    severity: Severity | None = None
    # What past incidents say, where they moved or backed it.
    history: str = ""


# A step with names to fill in, or a function of the claimed signals and all the evidence.
Advice = Step | Callable[[Sequence[Signal], Evidence], Iterable[Step]]


@dataclass(frozen=True, kw_only=True)
class Cause:
    """A cause in the `none` domain is harmless: no other cause may claim what supports it."""

    id: str
    domain: Domain
    name: str
    # For someone who is no GPU expert.
    explanation: str
    supported_by: str
    contradicted_by: str
    wont_help: Sequence[FalseFix]

    # It claims the signals of its patterns, these kinds and Xids, and any that pass `also_claims`.
    patterns: Sequence[LogPattern] = ()
    kinds: Collection[str] = ()
    xids: Collection[int] = ()
    also_claims: Callable[[Signal], bool] | None = None
    # Kinds that count for it, or against it, once it has claimed something.
    backed_by: Collection[str] = ()
    doubted_by: Collection[str] = ()
    # Other kinds of normal line that `weigh` looks at. Live collection drops those that no cause names.
    reads: Collection[str] = ()
    # Causes, by id or by domain, that bring this one about. Beside any of them it is no hypothesis.
    explained_by: Collection[str] = ()

    # The draft of its finding. `names.py` lists what `{node}` and the like stand for.
    title: str
    summary: str
    checks: Sequence[Advice]
    plan: Sequence[Advice]
    missing: Sequence[str] = ()
    confidence: Confidence = Confidence.LIKELY
    isolate: bool = False
    # Leave it out to let the domain decide.
    blames: Blame | None = None
    # Revises the draft in the light of all the evidence. None: it does not apply, or not yet.
    weigh: Callable[[Finding, Evidence], Finding | None] | None = None
    # Each card has this by itself, so a few nodes that show it together share nothing.
    of_one_card: bool = False
    # It pages without the usual pause for related failures.
    cannot_wait: bool = False
    # It says so little that it counts only where the answer would otherwise be "undetermined".
    last_resort: bool = False
    # Among equally confident causes the lowest leads: the origin before its effects.
    rank: int = 50

    @cached_property
    def blame(self) -> Blame:
        if self.blames:
            return self.blames
        if self.domain.blames_node:
            return Blame.NODE
        return Blame.JOB if self.domain is Domain.WORKLOAD else Blame.OTHER

    @property
    def explains(self) -> bool:
        return not self.last_resort and self.domain is not Domain.UNDETERMINED

    @cached_property
    def claimed_kinds(self) -> frozenset[str]:
        return frozenset((*self.kinds, *(pattern.kind for pattern in self.patterns)))

    def claims(self, signal: Signal) -> bool:
        if signal.kind in self.claimed_kinds or (signal.kind == Kind.XID and signal.code in self.xids):
            return True
        return self.also_claims is not None and self.also_claims(signal)


# The causes that fit some evidence, the leading one first.
Found = list[tuple[Cause, Finding]]
