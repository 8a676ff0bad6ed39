"""A service's replicas beside each other, and whether the rest could do without one."""

from collections.abc import Sequence
from statistics import median

import msgspec

FEWEST_REQUESTS, FEWEST_PEERS = 30, 2
SLOWER, LEAST_EXTRA_SECONDS = 1.5, {"first_token_seconds": 0.05, "token_gap_seconds": 0.005}
# A balancer gives a slow replica less, so only more traffic, or longer prompts, excuse it.
MORE_REQUESTS, LONGER_PROMPTS = 1.5, 1.3
FULLEST_CACHE, MOST_WAITING = 0.85, 1.0


class Replica(msgspec.Struct, frozen=True, kw_only=True):
    """Means over one window. None is unknown."""

    pod: str
    model: str = ""
    requests: float = 0
    prompt_tokens: float | None = None
    first_token_seconds: float | None = None
    first_token_p95_seconds: float | None = None
    token_gap_seconds: float | None = None
    waiting: float | None = None
    cache_used: float | None = None


class Standing(msgspec.Struct, frozen=True):
    replica: Replica
    # `slow`, `normal`, `unlike` (slow, but on heavier traffic) or `unknown`.
    state: str
    summary: str
    # Whether the others can take its load. None if that cannot be told.
    spare: bool | None
    spare_summary: str


def compare(replicas: Sequence[Replica]) -> list[Standing]:
    found = []
    for each in replicas:
        others = [other for other in replicas if other is not each and other.model == each.model]
        found.append(Standing(each, *_judged(each, others), *_headroom(each, others)))
    return sorted(found, key=lambda standing: (standing.state != "slow", standing.replica.pod))


def _typical(peers: Sequence[Replica], name: str) -> float | None:
    values = [value for peer in peers if (value := getattr(peer, name)) is not None]
    return median(values) if len(values) >= FEWEST_PEERS else None


def _judged(own: Replica, others: Sequence[Replica]) -> tuple[str, str]:
    peers = [other for other in others if other.requests >= FEWEST_REQUESTS]
    if own.requests < FEWEST_REQUESTS or len(peers) < FEWEST_PEERS:
        return (
            "unknown",
            f"It takes {FEWEST_PEERS + 1} replicas of one model, with {FEWEST_REQUESTS} requests each.",
        )
    slow = [
        f"{what} {1000 * mine:,.0f} ms against {1000 * usual:,.0f} ms"
        for name, what in (("first_token_seconds", "first token"), ("token_gap_seconds", "between tokens"))
        if (mine := getattr(own, name)) and (usual := _typical(peers, name))
        if mine >= max(SLOWER * usual, usual + LEAST_EXTRA_SECONDS[name])
    ]
    if not slow:
        return "normal", "It is as fast as the others."
    figures, prompts = ", ".join(slow), _typical(peers, "prompt_tokens")
    if own.requests > MORE_REQUESTS * (_typical(peers, "requests") or 0):
        return "unlike", f"It is slower ({figures}), but gets far more requests. Look at the balancer."
    if not (own.prompt_tokens and prompts):
        return "unlike", f"It is slower ({figures}), but the length of its prompts is unknown."
    if own.prompt_tokens > LONGER_PROMPTS * prompts:
        return "unlike", f"It is slower ({figures}), but gets longer prompts."
    return "slow", f"On like traffic it is slower than {len(peers)} others: {figures}."


def _headroom(own: Replica, others: Sequence[Replica]) -> tuple[bool | None, str]:
    """Their caches are taken to fill in step with their requests."""
    serving = [other for other in others if other.requests > 0]
    if not serving:
        return False, "No other replica serves this model."
    used, waiting = [o.cache_used for o in serving], [o.waiting for o in serving]
    if None in used or None in waiting:
        return (
            None,
            "The others' queues or cache use are unknown, so it cannot be told whether they have room.",
        )
    if (queue := max(filter(None, waiting), default=0)) >= MOST_WAITING:
        return False, f"The others cannot take its load: one has {queue:,.1f} requests waiting already."
    growth = 1 + own.requests / sum(other.requests for other in serving)
    after = max(filter(None, used), default=0) * growth
    figures = f"each would get {growth - 1:.0%} more requests, and the fullest cache would reach {after:.0%}"
    return (
        after <= FULLEST_CACHE,
        f"The others {'can' if after <= FULLEST_CACHE else 'cannot'} take its load: {figures}.",
    )
