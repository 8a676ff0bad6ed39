"""Where each rank of a distributed job stands, and what comparing them shows."""

from collections.abc import Sequence
from enum import StrEnum

import msgspec

from gpufleet.domain.job_kinds import JobKind


class Call(msgspec.Struct, frozen=True, array_like=True):
    """One entry of a flight recorder."""

    group: str
    number: int
    operation: str
    done: bool
    # Whether the GPU was seen to begin it. False proves nothing unless other ranks have it true.
    started: bool = False
    elements: int = 0
    dtype: str = ""
    # Seconds since the epoch, by its node's clock.
    at: float = 0
    # For a send or a receive: the other end, counted within the group.
    peer: int | None = None


class Members(msgspec.Struct, frozen=True, array_like=True):
    """A group's ranks. Nearly all groups are evenly spaced, and need no list."""

    first: int
    end: int
    stride: int
    listed: list[int] = []

    @classmethod
    def of(cls, ranks: list[int]) -> "Members":
        stride = max(ranks[1] - ranks[0], 1) if ranks[1:] else 1
        even = range(ranks[0], ranks[-1] + 1, stride)
        is_even = len(even) == len(ranks) and list(even) == ranks
        return cls(even.start, even.stop, stride) if is_even else cls(0, 0, 1, ranks)

    @property
    def ranks(self) -> Sequence[int]:
        return self.listed or range(self.first, self.end, self.stride)


class Trace(msgspec.Struct, frozen=True):
    """Of a flight recorder, the calls around the oldest unfinished call, and each group's ends."""

    calls: list[Call]
    groups: dict[str, Members] = {}
    # The group that every rank is in.
    default_group: str = ""
    world_size: int = 0
    # Whether older calls have been overwritten.
    wrapped: bool = False


class Frame(msgspec.Struct, frozen=True, array_like=True):
    name: str
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.file}{f':{self.line}' if self.line else ''})"


class Whereabouts(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that is known of one rank. The stack's innermost frame comes first."""

    trace: Trace | None = None
    stack: list[Frame] = []
    phase: str = ""
    # True where the rank itself sent it, so that it is surely this job's.
    reported: bool = False


class Sort(StrEnum):
    """The most telling first."""

    MISMATCH = "mismatch"
    LATE = "late_arrival"
    MISSING = "missing_record"
    STALLED = "stalled_execution"
    UNCLEAR = "unclear"
    NONE = "none"

    @property
    def label(self) -> str:
        return _SORTS[self][0]

    @property
    def kind(self) -> JobKind:
        return _SORTS[self][1]


_SORTS = {
    Sort.MISMATCH: ("Mismatched collectives", JobKind.CALLS_DIFFER),
    Sort.LATE: ("Late arrival", JobKind.RANK_LATE),
    Sort.MISSING: ("A missing record", JobKind.RECORD_MISSING),
    Sort.STALLED: ("Stalled execution", JobKind.CALL_STALLED),
    Sort.UNCLEAR: ("Unclear", JobKind.RANKS_UNCLEAR),
    Sort.NONE: ("No rank waits", JobKind.RANKS_AGREE),
}


class Position(msgspec.Struct, frozen=True):
    """Ranks that are in one place."""

    where: str
    ranks: str
    count: int


class Verdict(msgspec.Struct, frozen=True):
    sort: Sort
    summary: str
    # Those to look at first. Empty if nothing sets any apart.
    ranks: list[int] = []
    who: str = ""
    # True where flight recorders show it, and false where it is read from stacks.
    proven: bool = False
    # The first of those ranks' stack, and whether it is busy with something other than its GPU.
    stack: list[Frame] = []
    in_host_code: bool = False
    positions: list[Position] = []

    @property
    def details(self) -> dict[str, object]:
        return {"who": self.who, "proven": self.proven, "in_host_code": self.in_host_code}
