"""What a rank of a training job reports. Old clients outlive releases, so only add fields, with defaults.

Times are ages: seconds before the report was sent.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from gpufleet.domain.agent import Count, Name

MOST_RANKS = 200_000
# A year.
Seconds = Annotated[float, Meta(ge=0, le=3.2e7)]
Label = Annotated[str, Meta(max_length=200, pattern=r"\A[^\x00-\x1f]*\Z")]
Rank = Annotated[int, Meta(ge=0, lt=MOST_RANKS)]


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """A finished step. `seconds` leaves out checkpoints and pauses; the phases are this rank's own."""

    step: Count
    age: Seconds = 0
    seconds: Seconds | None = None
    input: Seconds | None = None
    compute: Seconds | None = None
    communication: Seconds | None = None


class Span(msgspec.Struct, frozen=True, omit_defaults=True):
    """It began at `age`, and blocked training for `seconds`. It may be sent again as more is known."""

    kind: Literal["checkpoint", "pause"]
    step: Count
    age: Seconds | None = None
    seconds: Seconds | None = None
    durable_age: Seconds | None = None


class Restore(msgspec.Struct, frozen=True, omit_defaults=True):
    """`step` is that of the checkpoint, once it is loaded."""

    age: Seconds = 0
    seconds: Seconds | None = None
    step: Count | None = None


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """Results with one name and step, in one job or experiment, had the same input."""

    name: Annotated[Label, Meta(min_length=1)]
    step: Count
    digest: Label = ""
    value: float | Literal["nan", "inf", "-inf"] | None = None
    dtype: Label = "float32"
    # Whether healthy reruns agree bit for bit.
    deterministic: bool = False
    # Whatever else must match for that: software, seed, the order of reduction.
    setup: Label = ""
    # Whether it was taken after an all-reduce.
    reduced: bool = False
    # Compares it with other jobs of the namespace that give the same name.
    experiment: Label = ""


class Stall(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a rank is that has stopped making steps. The stack's innermost frame comes first."""

    phase: Label = ""
    stack: Annotated[list[dict[str, Any]], Meta(max_length=200)] = []
    flight_recorder: dict[str, Any] | None = None


class Report(msgspec.Struct, frozen=True, omit_defaults=True):
    # Its name, or the host name that it sees.
    pod: Annotated[Name, Meta(min_length=1)]
    # Any text that is new each time the process starts.
    run: Annotated[Name, Meta(min_length=1)]
    # A progress token needs neither.
    cluster: Name = ""
    namespace: Name = ""
    rank: Rank = 0
    world_size: Annotated[int, Meta(ge=1, le=MOST_RANKS)] = 1
    local_rank: Rank | None = None
    gpu: Label = ""
    group: Label = ""
    # Of the process.
    age: Seconds = 0
    hang_seconds: Annotated[float, Meta(ge=1, le=604_800)] | None = None
    steps: Annotated[list[Step], Meta(max_length=1000)] = []
    spans: Annotated[list[Span], Meta(max_length=1000)] = []
    restore: Restore | None = None
    results: Annotated[list[Result], Meta(max_length=100)] = []
    stall: Stall | None = None
    finished: bool = False
