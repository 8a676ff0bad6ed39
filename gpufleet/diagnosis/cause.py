"""What a cause is made of. Each module in `causes/` defines one, as `CAUSE`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gpufleet.domain.diagnosis import Confidence, Domain, Severity, Step
from gpufleet.domain.signals import LogPattern, Signal


@dataclass(frozen=True)
class Evidence:
    """The signals of one incident, earliest first."""

    signals: Sequence[Signal]

    def where(self, test: Callable[[Signal], bool]) -> list[Signal]:
        return [signal for signal in self.signals if test(signal)]

    def on_node_of(self, signal: Signal) -> "Evidence":
        """Without what the job's other workers, on healthy nodes, had to say."""
        return Evidence(self.where(lambda other: other.node == signal.node))

    def of(self, *kinds: str) -> list[Signal]:
        return self.where(lambda signal: signal.kind in kinds)

    def xids(self, *codes: int) -> list[Signal]:
        return self.where(lambda signal: signal.is_xid(*codes))


@dataclass(frozen=True)
class Finding:
    """How one cause fits the evidence. A cause that blames a node suspects the GPUs in `suspects`."""

    confidence: Confidence
    title: str
    summary: str
    supports: Sequence[Signal]
    steps: Sequence[Step]
    checks: Sequence[Step]
    isolate: bool = False
    suspects: Sequence[Signal] = ()
    against: Sequence[Signal] = ()
    missing: Sequence[str] = ()
    # True for what other faults bring about. It is then a hypothesis only while no other fault is.
    follows_faults: bool = False
    # Leave it out to let the domain and the impact decide.
    severity: Severity | None = None


@dataclass(frozen=True)
class Cause:
    id: str
    domain: Domain
    name: str
    explanation: str
    # Whether a signal points at this cause by itself. If the domain blames a node, it starts a fault.
    claims: Callable[[Signal], bool]
    # Given the claimed signals (never none) and all the evidence. None: not enough to say so yet.
    assess: Callable[[list[Signal], Evidence], Finding | None]
    log_patterns: Sequence[LogPattern] = ()
    # Among equally confident causes the lowest leads: the specific before the general.
    rank: int = 50
