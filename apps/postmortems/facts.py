"""What a review says on the record's word, apart from what people write."""

from datetime import datetime

import msgspec

from gpufleet.analysis.milestones import Milestone
from gpufleet.analysis.stages import Span, Stage


class Share(msgspec.Struct, frozen=True):
    stage: Stage
    seconds: float
    gpu_hours: float


class Mark(msgspec.Struct, frozen=True):
    milestone: Milestone
    at: datetime | None
    # What the record said, which differs where a person corrected it.
    recorded_at: datetime | None
    problem: str
    note: str

    @property
    def is_corrected(self) -> bool:
        return self.at != self.recorded_at

    @property
    def needs_a_word(self) -> bool:
        return bool(self.problem and not self.note)


class Line(msgspec.Struct, frozen=True):
    at: datetime
    lane: str
    text: str
    notes: list[str]


class Facts(msgspec.Struct, frozen=True):
    """The review of an override without an incident has only a timeline and a draft."""

    timeline: list[Line]
    # By section, what gpufleet would write.
    drafted: dict[str, str]
    cause: str = ""
    cause_name: str = ""
    certainty: str = ""
    severity: str = ""
    resolved_at: datetime | None = None
    recovery_seconds: float | None = None
    jobs_stopped: int = 0
    gpus_lost: int = 0
    # By the reports of `jobs_measured` of the stopped jobs.
    discarded_gpu_hours: float | None = None
    jobs_measured: int = 0
    spans: list[Span] = []
    stages: list[Share] = []
    milestones: list[Mark] = []
    cost_per_gpu_hour: float | None = None
    currency: str = ""

    @property
    def seconds(self) -> float:
        return sum(share.seconds for share in self.stages)

    @property
    def gpu_hours(self) -> float:
        return sum(share.gpu_hours for share in self.stages)

    @property
    def cost(self) -> float | None:
        return None if self.cost_per_gpu_hour is None else self.gpu_hours * self.cost_per_gpu_hour
