"""Which stage breaks the budget for a first token. Percentiles do not add up, so it takes means."""

from collections.abc import Sequence
from statistics import fmean

import msgspec

from gpufleet.domain.requests import Request, Stage
from gpufleet.domain.words import counted

FEWEST_FAST, FEWEST_SLOW, MOST_LISTED = 3, 5, 20


class Share(msgspec.Struct, frozen=True):
    """Means, in milliseconds. None where no such request showed the stage."""

    stage: Stage
    slow_ms: float | None
    fast_ms: float | None


class Slow(msgspec.Struct, frozen=True):
    id: str
    total_ms: float
    stages_ms: dict[Stage, float]


class Study(msgspec.Struct, frozen=True, kw_only=True):
    requests: int
    slow: int
    without_token: int
    summary: str
    stage: Stage | None = None
    slow_ms: float | None = None
    fast_ms: float | None = None
    # If that stage took what it takes in fast requests, or nothing where there are none.
    slow_ms_without: float | None = None
    rescued: int = 0
    shares: list[Share] = []
    slowest: list[Slow] = []

    @property
    def is_tentative(self) -> bool:
        return (self.slow if self.stage else self.requests) < FEWEST_SLOW

    @property
    def headline(self) -> str:
        # More users got nothing than had to wait.
        if self.without_token > self.slow:
            return f"{self.without_token:,} of {counted(self.requests, 'request')} never gave a token"
        if self.is_tentative:
            return f"Too few {'slow ' * bool(self.stage)}requests to name a stage"
        return f"{self.stage.label if self.stage else 'No stage'} breaks the budget"


def study(requests: Sequence[Request], budget_ms: float) -> Study:
    found = _split(requests, budget_ms)
    failed, overlapping = found.without_token, sum(request.overlaps for request in requests)
    said = [found.summary]
    if 0 < failed < len(requests):
        said.insert(0, f"{failed:,} of {len(requests):,} requests never gave a token.")
    if found.is_tentative and failed < len(requests):
        said.append(f"That is only a hint: it takes {FEWEST_SLOW} slow requests to name a stage.")
    if overlapping:
        said.append(
            f"In {counted(overlapping, 'trace')} the stages add up to more than the request took, so they are"
            " overstated: spans overlap, or clocks disagree."
        )
    return msgspec.structs.replace(found, summary=" ".join(said))


def _split(requests: Sequence[Request], budget_ms: float) -> Study:
    served = [request for request in requests if request.milliseconds]
    slow = sorted((r for r in served if r.total > budget_ms), key=lambda request: -request.total)
    fast = [request for request in served if request.total <= budget_ms]
    shares = [Share(stage, _mean(slow, stage), _mean(fast, stage)) for stage in Stage]
    found = Study(
        requests=len(requests),
        slow=len(slow),
        without_token=len(requests) - len(served),
        summary=(
            f"All {len(served):,} requests with a token met the budget."
            if served
            else "No request gave a token."
        ),
        fast_ms=fmean(request.total for request in fast) if fast else None,
        shares=shares,
    )
    if not slow:
        return found
    usual = {share.stage: (share.fast_ms or 0) * (len(fast) >= FEWEST_FAST) for share in shares}
    stage = max(shares, key=lambda share: (share.slow_ms or 0) - usual[share.stage]).stage
    without = [r.total - max(r.milliseconds.get(stage, 0) - usual[stage], 0) for r in slow]
    rescued, took = sum(total <= budget_ms for total in without), _mean(slow, stage)
    against = f", against {usual[stage]:,.0f} ms in the others" if len(fast) >= FEWEST_FAST else ""
    summary = (
        f"{len(slow):,} of {len(served):,} {'requests' if len(served) == len(requests) else 'with a token'}"
        f" missed the budget of {budget_ms:,g} ms. In those, {stage.label.lower()} took {took:,.0f}"
        f" ms{against}. Without that{' excess' * bool(against)}, {rescued:,} of them would have met it."
    )
    return msgspec.structs.replace(
        found,
        summary=summary,
        stage=stage,
        slow_ms=fmean(request.total for request in slow),
        slow_ms_without=fmean(without),
        rescued=rescued,
        slowest=[Slow(r.id, r.total, r.milliseconds) for r in slow[:MOST_LISTED]],
    )


def _mean(requests: Sequence[Request], stage: Stage) -> float | None:
    values = [request.milliseconds.get(stage) for request in requests]
    return fmean(value or 0 for value in values) if any(value is not None for value in values) else None
