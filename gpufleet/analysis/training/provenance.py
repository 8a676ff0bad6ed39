"""Signs that dumps are of another job or run. Each answer is a clause, and empty where nothing shows it."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta

from gpufleet.domain.ranks import Trace
from gpufleet.domain.words import listed

# Far past any working node's error.
CLOCK_SLACK = timedelta(hours=1)
# A rank cannot finish many calls of a group without the others.
MOST_CALLS_APART = 100


def wrong_size(traces: Mapping[int, Trace], ranks: Collection[int], sizes: Collection[int]) -> str:
    """`sizes` are the numbers of ranks that the job has run with, if it has said."""
    stated = sorted({trace.world_size for trace in traces.values() if _states_its_size(trace)})
    has = listed(f"{size:,}" for size in sorted(sizes))
    if stated[1:]:
        return f"some are of a job of {stated[0]:,} ranks, and some of one of {stated[1]:,}"
    if sizes and stated and stated[0] not in sizes:
        return f"they are of a job of {stated[0]:,} ranks, and this one has {has}"
    if sizes and max(ranks) >= max(sizes):
        return f"one is of rank {max(ranks):,}, and this job has {has} ranks"
    return ""


def too_early(traces: Mapping[int, Trace], began_at: datetime) -> str:
    for rank, trace in sorted(traces.items()):
        if 0 < (last := max(call.at for call in trace.calls)) < (began_at - CLOCK_SLACK).timestamp():
            made, began = datetime.fromtimestamp(last, UTC), began_at.astimezone(UTC)
            return (
                f"rank {rank} made its last call at {made:%Y-%m-%d %H:%M} UTC, and this began at"
                f" {began:%Y-%m-%d %H:%M}"
            )
    return ""


def other_calls(traces: Mapping[int, Trace], known: Mapping[int, Trace]) -> str:
    """`known` are of the same hang."""
    reached = {group: number for trace in known.values() for group, number in _reached(trace).items()}
    for rank, trace in sorted(traces.items()):
        for group, number in _reached(trace).items():
            if abs(number - reached.get(group, number)) > MOST_CALLS_APART:
                return f"rank {rank} is at call #{number}, and this job's ranks at #{reached[group]}"
        made = _times(known[rank]) if rank in known else {}
        for key, at in _times(trace).items():
            if abs(at - made.get(key, at)) > 1:
                return f"rank {rank} made its call #{key[1]} at another time than this job's rank {rank} did"
    return ""


def _states_its_size(trace: Trace) -> bool:
    """Gloo lists one group's ranks without its name, and of several that may be any."""
    is_everyone = trace.default_group in trace.groups or len({call.group for call in trace.calls}) == 1
    return is_everyone and trace.world_size > 0


def _reached(trace: Trace) -> dict[str, int]:
    return {call.group: call.number for call in trace.calls if call.done and call.peer is None}


def _times(trace: Trace) -> dict[tuple[str, int], float]:
    return {(call.group, call.number): call.at for call in trace.calls if call.at and call.peer is None}
