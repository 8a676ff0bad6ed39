"""The promises that can be measured."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class About:
    name: str
    # What is counted, in the plural.
    events: str
    # Completes "99% of the events ...". `{}` stands for the threshold.
    promise: str
    counts: str
    # The usual threshold and target.
    seconds: float | None
    target: float
    fewest_events: int


class Indicator(StrEnum):
    REQUEST_SUCCESS = "request_success"
    FIRST_OUTPUT = "first_output"
    STREAMING = "streaming"
    FIRST_WORK = "first_work"
    RECOVERABLE_PROGRESS = "recoverable_progress"
    RESTORATION = "restoration"

    @property
    def about(self) -> About:
        return _ABOUT[self]

    @property
    def is_inference(self) -> bool:
        return self in (Indicator.REQUEST_SUCCESS, Indicator.FIRST_OUTPUT, Indicator.STREAMING)


_ABOUT = {
    Indicator.REQUEST_SUCCESS: About(
        "Request success",
        "requests",
        "succeed",
        "vLLM's errors and rejections count as bad, and aborted requests are left out. It cannot count what"
        " never reached it, so take the totals from your gateway where you can.",
        None,
        0.999,
        100,
    ),
    Indicator.FIRST_OUTPUT: About(
        "First-output latency",
        "requests",
        "give their first token within {}",
        "By vLLM's own clock, without the gateway or the network. Rejected requests count as bad.",
        1,
        0.99,
        100,
    ),
    Indicator.STREAMING: About(
        "Streaming continuity",
        "gaps between tokens",
        "are at most {}",
        "Every gap counts by itself, since a request's mean would hide a stall.",
        0.2,
        0.999,
        1000,
    ),
    Indicator.FIRST_WORK: About(
        "Time to first useful work",
        "jobs",
        "make their first step within {} of being submitted",
        "A job that still waits for nodes by then is bad. One that runs and never reports cannot be judged.",
        1800,
        0.95,
        5,
    ),
    Indicator.RECOVERABLE_PROGRESS: About(
        "Recoverable progress",
        "minutes of training",
        "have a durable checkpoint at most {} behind them",
        "Only jobs that report their steps count. A save counts from when it is durable.",
        3600,
        0.99,
        60,
    ),
    Indicator.RESTORATION: About(
        "Successful restoration",
        "interrupted jobs",
        "go on from their last durable checkpoint within {}",
        "Only jobs that had a checkpoint, and were tried again, count. Going back to an older one is bad.",
        1800,
        0.95,
        5,
    ),
}
