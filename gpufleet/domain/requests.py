"""Where a request's time goes before its first token is on the screen."""

from dataclasses import dataclass
from enum import StrEnum


class Stage(StrEnum):
    POOL = "pool"
    CONNECT = "connect"
    GATEWAY = "gateway"
    INPUT = "input"
    QUEUE = "queue"
    PREFILL = "prefill"
    NETWORK = "network"
    BUFFERING = "buffering"
    RENDER = "render"
    UNATTRIBUTED = "unattributed"

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def check(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Stage.POOL: (
        "Connection pool",
        "Raise the client's limit on connections, or find the requests that hold them.",
    ),
    Stage.CONNECT: ("Connect", "Reuse connections. Look at DNS and the TLS handshake."),
    Stage.GATEWAY: ("Gateway", "Look at the gateway's authentication, rate limits and retries."),
    Stage.INPUT: ("Input", "Look at tokenising, and at the server's CPU limit."),
    Stage.QUEUE: ("Queue", "The replicas are full. Add some, or admit fewer long requests."),
    Stage.PREFILL: ("Prefill", "Look at the prompts' length, the prefix cache, and for a slow replica."),
    Stage.NETWORK: ("Network", "Look at the distance and the losses between the client and the gateway."),
    Stage.BUFFERING: ("Buffering", "Turn off response buffering and compression for streams, in each proxy."),
    Stage.RENDER: ("Render", "Show the first token as it comes, without waiting for a whole line or frame."),
    Stage.UNATTRIBUTED: (
        "Unattributed",
        "No span covers this time. Add spans for the stages that are missing.",
    ),
}


def exceeds(stages_ms: float, total_ms: float) -> bool:
    """By more than rounding and the clocks' jitter explain."""
    return stages_ms > 1.02 * total_ms + 5


@dataclass(frozen=True)
class Request:
    id: str
    # Only the stages that were seen. Empty for a request that never gave a token.
    milliseconds: dict[Stage, float]
    # Whether its stages add up to more than it took.
    overlaps: bool = False

    @property
    def total(self) -> float:
        return sum(self.milliseconds.values())
