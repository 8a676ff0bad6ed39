"""Why a job hangs, from all that is known of its ranks."""

from collections.abc import Mapping

from msgspec.structs import replace

from gpufleet.analysis.training import collectives, stacks
from gpufleet.analysis.training.ranks import named
from gpufleet.domain.ranks import Sort, Verdict, Whereabouts


def compare(
    ranks: Mapping[int, Whereabouts], size: int = 0, names: Mapping[int, str] | None = None
) -> Verdict:
    """`size` is how many ranks the job has, where that is known. `names` are for those below zero."""
    traces = {rank: each.trace for rank, each in ranks.items() if each.trace and each.trace.calls}
    verdict = collectives.compare(traces, size) if traces else None
    if verdict is None or (verdict.sort is Sort.NONE and any(r.stack or r.phase for r in ranks.values())):
        verdict = stacks.compare(ranks, size, names or {})
    if not verdict.ranks:
        return verdict
    first = ranks.get(verdict.ranks[0], Whereabouts())
    summary = verdict.summary
    if traces and (place := stacks.place(first)) and not stacks.waits(first):
        summary += f" Rank {verdict.ranks[0]} is {place}."
    return replace(
        verdict,
        summary=summary,
        who=named(verdict.ranks, names),
        stack=first.stack,
        in_host_code=stacks.is_in_host_code(first),
    )
