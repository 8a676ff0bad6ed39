"""What a diagnosis says. Its JSON form is public: fields may be added, never changed."""

from enum import StrEnum

import msgspec


class Domain(StrEnum):
    HARDWARE = "hardware"
    FABRIC = "fabric"
    DRIVER = "driver"
    RUNTIME = "runtime"
    WORKLOAD = "workload"
    SCHEDULING = "scheduling"
    NONE = "none"
    UNDETERMINED = "undetermined"

    @property
    def blames_node(self) -> bool:
        return self in (Domain.HARDWARE, Domain.FABRIC, Domain.DRIVER, Domain.RUNTIME)


class Confidence(StrEnum):
    CONFIRMED = "confirmed"
    LIKELY = "likely"
    POSSIBLE = "possible"


class Severity(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Step(msgspec.Struct, frozen=True):
    """Something for a person to do, with the command that does it where there is one."""

    text: str
    command: str = ""

    def __str__(self) -> str:
        return f"{self.text} Run: {self.command}" if self.command else self.text


class CitedSignal(msgspec.Struct, frozen=True):
    id: str
    kind: str
    code: int | None
    source: str
    line: int | None
    text: str


class Hypothesis(msgspec.Struct, frozen=True):
    cause: str
    domain: Domain
    name: str
    confidence: Confidence
    supports: list[str]
    against: list[str]
    missing: list[str]


class Diagnosis(msgspec.Struct, frozen=True):
    domain: Domain
    cause: str
    confidence: Confidence
    isolate: bool
    summary: str
    title: str
    explanation: str
    severity: Severity
    # UUIDs of the suspect GPUs.
    devices: list[str]
    signals: list[CitedSignal]
    # The leading one first.
    hypotheses: list[Hypothesis]
    # `checks` as sentences.
    next_checks: list[str]
    checks: list[Step]
    steps: list[Step]
