"""Comparing ranks by where their Python code is. It is weaker than comparing their recorded calls."""

import re
from collections import defaultdict
from collections.abc import Mapping

from gpufleet.analysis.training.ranks import named
from gpufleet.domain.ranks import Position, Sort, Verdict, Whereabouts

_COLLECTIVE_FILES = ("distributed_c10d.py", "_functional_collectives.py")
# These return only once the GPU has caught up, which an unfinished collective prevents.
_WAITS_FOR_GPU = re.compile(r"synchronize|_engine_run_backward|backward|wait_stream")
_HOST_WORK = re.compile(
    r"(?i)dataloader|dataset|_next_data|shard|checkpoint|serialization|filesystem|socket|ssl|http|fsspec|boto"
    r"|subprocess|_inductor|_dynamo"
)
_LIBRARIES = ("threading.py", "queue.py", "queues.py", "selectors.py", "connection.py", "c10d_logger.py")


def _collective(rank: Whereabouts) -> str:
    calls = [frame.name for frame in rank.stack[:6] if frame.file in _COLLECTIVE_FILES]
    return calls[-1] if calls else ""


def waits(rank: Whereabouts) -> bool:
    is_syncing = bool(rank.stack and _WAITS_FOR_GPU.fullmatch(rank.stack[0].name))
    return rank.phase == "communication" or bool(_collective(rank)) or is_syncing


def is_in_host_code(rank: Whereabouts) -> bool:
    innermost = " ".join(f"{frame.name} {frame.file}" for frame in rank.stack[:6])
    # Activation checkpointing is GPU work, whatever its name.
    is_model = any(frame.name in ("forward", "backward") for frame in rank.stack[:6])
    return rank.phase == "input" or (not waits(rank) and not is_model and bool(_HOST_WORK.search(innermost)))


def place(rank: Whereabouts) -> str:
    """As in `in all_reduce`. Empty if nothing says."""
    if call := _collective(rank):
        return f"in {call}"
    if frame := next((each for each in rank.stack if each.file not in _LIBRARIES), None):
        return f"in {frame}"
    return f"in its {rank.phase} phase" if rank.phase else ""


def compare(ranks: Mapping[int, Whereabouts], size: int, names: Mapping[int, str]) -> Verdict:
    places = defaultdict(list)
    for rank, each in sorted(ranks.items()):
        if where := place(each):
            places[where].append(rank)
    seen = [rank for there in places.values() for rank in there]
    # Ranks are numbered without gaps, though a process of unknown rank may fill one.
    size = size if names else max(size, max(ranks, default=-1) + 1)
    absent = sorted(set(range(size)).difference(seen))
    largest_first = sorted(places.items(), key=lambda pair: (-len(pair[1]), not waits(ranks[pair[1][0]])))
    rows = [*largest_first[:12], *([("no word", absent)] if absent else [])]
    positions = [Position(where, named(there, names), len(there)) for where, there in rows]

    def verdict(sort: Sort, summary: str, suspects: list[int]) -> Verdict:
        return Verdict(sort, summary, suspects, positions=positions)

    if not seen:
        return verdict(Sort.UNCLEAR, "No rank's stack or recorded calls are known.", [])
    usual, most = largest_first[0]
    waiting = [rank for rank in seen if waits(ranks[rank])]
    calls = {_collective(ranks[rank]) for rank in waiting} - {""}
    odd = [rank for rank in seen if not waits(ranks[rank]) and (waits(ranks[most[0]]) or rank not in most)]
    if odd and (waiting or 2 * len(most) > len(seen)):
        others = f"{len(seen) - len(odd):,} of {len(seen):,} wait {usual}"
        return verdict(
            Sort.LATE, f"{others}, but {named(odd, names)} {_is(odd)} {place(ranks[odd[0]])}.", odd
        )
    if len(calls) > 1:
        odd = [rank for rank in waiting if _collective(ranks[rank]) and rank not in most]
        summary = f"{len(most):,} of {len(seen):,} are {usual}, but {named(odd, names)} {_is(odd)}"
        return verdict(Sort.MISMATCH, f"{summary} {place(ranks[odd[0]])}.", odd)
    if absent and len(absent) <= len(seen):
        summary = f"{len(most):,} of {size:,} ranks are {usual}, and there is no record from {named(absent)}."
        return verdict(Sort.MISSING, summary, absent)
    if len(seen) < 2 or absent:
        summary = f"{named(most, names)} {_is(most)} {usual}. The other ranks are needed to compare it with."
        return verdict(Sort.UNCLEAR, summary[0].upper() + summary[1:], [])
    if len(waiting) == len(seen):
        return verdict(Sort.STALLED, f"All {len(seen):,} wait {usual}, so none of them is late.", [])
    return verdict(
        Sort.UNCLEAR, f"{len(most):,} of {len(seen):,} are {usual}, which is no collective call.", []
    )


def _is(ranks: list[int]) -> str:
    return "is" if len(ranks) == 1 else "are"
