"""Comparing the same collective call across the ranks that should take part in it.

A rank that is absent from one call may only be waiting in another. Such calls are passed over, until one is
left whose trouble is its own. If none is, the ranks wait for each other in a circle.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from gpufleet.analysis.training.ranks import named
from gpufleet.domain.ranks import Call, Position, Sort, Trace, Verdict

# Past any sane difference between two nodes' clocks.
LATE_SECONDS = 120
# Every rank gives these the same amount. Others, such as all_to_all and scatter, may rightly differ.
_SAME_SIZE = (
    *("all_reduce", "broadcast", "reduce", "_all_gather_base", "_reduce_scatter_base"),
    *("all_gather_into_tensor", "reduce_scatter_tensor"),
)


class _Job:
    def __init__(self, traces: Mapping[int, Trace], size: int) -> None:
        self.traces = traces
        self.size = max(size, max(traces) + 1, *(trace.world_size for trace in traces.values()))
        self.stuck = {rank: next((c for c in t.calls if not c.done), None) for rank, t in traces.items()}
        self.calls: dict[tuple[str, int], dict[int, Call]] = defaultdict(dict)
        # By group and rank: the number of its last call, and of its last finished one.
        self.last: dict[str, dict[int, int]] = defaultdict(dict)
        self.last_done: dict[str, dict[int, int]] = defaultdict(dict)
        for rank, trace in traces.items():
            for call in (call for call in trace.calls if call.peer is None):
                self.calls[call.group, call.number][rank] = call
                self.last[call.group][rank] = call.number
                if call.done:
                    self.last_done[call.group][rank] = call.number

    def members(self, group: str, witness: int) -> Sequence[int]:
        trace = self.traces[witness]
        if group in trace.groups:
            return trace.groups[group].ranks
        return range(self.size) if group == trace.default_group else sorted(self.last[group])

    def title(self, call: Call, witness: int) -> str:
        group = "" if call.group == self.traces[witness].default_group else f" of group {call.group}"
        return f"{call.operation} #{call.number}{group}"


def compare(traces: Mapping[int, Trace], size: int) -> Verdict:
    job = _Job(traces, size)
    waits: dict[object, tuple[int, Call]] = {}
    for rank, call in sorted(job.stuck.items()):
        if call:
            waits.setdefault((call.group, call.number) if call.peer is None else rank, (rank, call))
    judged = (_of_collective(job, *w) if w[1].peer is None else _of_pair(job, *w) for w in waits.values())
    found = [*_mismatches(job), *filter(None, judged)] or [_in_a_circle(job) if waits else _at_rest(job)]
    sort, summary, ranks, proven = min(found, key=lambda each: (list(Sort).index(each[0]), not each[2]))
    return Verdict(sort, summary[0].upper() + summary[1:], ranks, proven=proven, positions=_positions(job))


# What it is, in a sentence; the ranks to look at; and whether the records leave no doubt.
_Finding = tuple[Sort, str, list[int], bool]


def _shape(call: Call) -> str:
    is_sized = call.operation in _SAME_SIZE and call.elements
    return f"{call.operation} of {call.elements:,} {call.dtype} values" if is_sized else call.operation


def _mismatches(job: _Job) -> Iterator[_Finding]:
    for calls in sorted(job.calls.values(), key=lambda calls: min(call.at for call in calls.values())):
        # A batch is recorded under whichever of its parts came last.
        shapes = {rank: _shape(call) for rank, call in calls.items() if call.operation != "coalesced"}
        counts = Counter(shapes.values()).most_common()
        if len(counts) > 1:
            (usual, most), (other, fewer) = counts[:2]
            odd = [rank for rank, shape in sorted(shapes.items()) if shape != usual]
            alike = [rank for rank in odd if shapes[rank] == other]
            rest = [rank for rank, shape in shapes.items() if shape == usual]
            where = job.title(calls[odd[0]], odd[0]).partition(" ")[2]
            summary = f"at call {where}, {named(alike)} called {other}, and {named(rest)} called {usual}."
            is_tie = most == fewer
            tail = " No majority says which is right." * is_tie
            yield Sort.MISMATCH, summary + tail, sorted(shapes) if is_tie else odd, True
            return


def _of_collective(job: _Job, witness: int, call: Call) -> _Finding | None:
    members, title = job.members(call.group, witness), job.title(call, witness)
    last, last_done = job.last[call.group], job.last_done[call.group]
    inside, through, late, unknown, elsewhere = (list[int]() for _ in range(5))
    for rank in members:
        stuck = job.stuck.get(rank)
        if rank not in job.traces:
            unknown.append(rank)
        elif stuck and stuck.peer is None and (stuck.group, stuck.number) == (call.group, call.number):
            inside.append(rank)
        elif last_done.get(rank, -1) >= call.number:
            through.append(rank)
        elif stuck:
            elsewhere.append(rank)
        else:
            (unknown if rank not in last and job.traces[rank].wrapped else late).append(rank)
    waiting = f"{len(inside):,} of {len(members):,} ranks wait in {title}"
    if late:
        return Sort.LATE, f"{waiting}, which {named(late)} never entered.", late, True
    if elsewhere:
        return None
    if unknown:
        suspects = unknown if len(unknown) <= len(members) / 2 else []
        return (
            Sort.MISSING,
            f"{waiting}, and there is no record of it from {named(unknown)}.",
            suspects,
            False,
        )
    calls = {rank: stuck for rank in inside if (stuck := job.stuck[rank])}
    usual = median(each.at for each in calls.values()) if calls else 0
    if late := [rank for rank, each in calls.items() if each.at - usual > LATE_SECONDS]:
        seconds = calls[late[0]].at - usual
        return Sort.LATE, f"{named(late)} entered {title} {seconds:,.0f} s after the others.", late, False
    if through:
        return (
            Sort.STALLED,
            f"{title} finished on {named(through)}, but not on {named(inside)}.",
            inside,
            True,
        )
    if 0 < len(idle := [rank for rank, each in calls.items() if not each.started]) < len(calls):
        return Sort.STALLED, f"every rank queued {title}, but no GPU began it on {named(idle)}.", idle, True
    return Sort.STALLED, f"all {len(members):,} ranks entered {title} alike, and it never finished.", [], True


def _of_pair(job: _Job, rank: int, call: Call) -> _Finding | None:
    members = job.members(call.group, rank)
    if call.peer is None or not 0 <= call.peer < len(members):
        return Sort.UNCLEAR, f"rank {rank} waits in an exchange whose other end is not recorded.", [], False
    peer = members[call.peer]
    waiting = f"rank {rank} waits to {'send to' if call.operation == 'send' else 'receive from'} rank {peer}"
    if peer not in job.traces:
        return Sort.MISSING, f"{waiting}, of which there is no record.", [peer], False
    if (theirs := job.stuck[peer]) is None:
        return Sort.LATE, f"{waiting}, which has not made its side of the call.", [peer], True
    is_mutual = theirs.group == call.group and theirs.peer is not None and rank in members[theirs.peer :][:1]
    if is_mutual and theirs.operation != call.operation:
        return (
            Sort.STALLED,
            f"{waiting}, which is ready for it, and nothing moves.",
            sorted((rank, peer)),
            True,
        )
    return None


def _in_a_circle(job: _Job) -> _Finding:
    places = _places(job)
    (first, some), (second, others) = [*places, *places][:2]
    summary = f"{named(some)}: {first}. {named(others).capitalize()}: {second}."
    return (
        Sort.MISMATCH,
        f"the ranks wait for each other, in calls made in different orders. {summary.capitalize()}",
        others,
        True,
    )


def _at_rest(job: _Job) -> _Finding:
    """A call that ended in a timeout can be marked as finished, so a rank that is behind still tells."""
    for group, last in job.last.items():
        (number, most), furthest = Counter(last.values()).most_common(1)[0], max(last.values())
        behind = sorted(rank for rank, own in last.items() if own < number)
        if behind and number == furthest and most > len(behind):
            witness, call = next(iter(job.calls[group, number].items()))
            summary = (
                f"{most:,} ranks got as far as {job.title(call, witness)}, which {named(behind)} never"
                " entered."
            )
            return Sort.LATE, summary, behind, False
    if absent := sorted(set(range(job.size)).difference(job.traces)):
        return (
            Sort.UNCLEAR,
            f"no recorded call is unfinished, but there is no record from {named(absent)}.",
            [],
            False,
        )
    return Sort.NONE, f"all {len(job.traces):,} ranks have finished every call that they made.", [], True


def _places(job: _Job) -> list[tuple[str, list[int]]]:
    places = defaultdict(list)
    for rank in range(job.size):
        if rank not in job.traces:
            places["no record"].append(rank)
        elif call := job.stuck[rank]:
            places[f"waiting in {job.title(call, rank)}"].append(rank)
        else:
            places[f"idle after {job.title(job.traces[rank].calls[-1], rank)}"].append(rank)
    return sorted(places.items(), key=lambda pair: -len(pair[1]))


def _positions(job: _Job) -> list[Position]:
    places = _places(job)
    # The rarest places are the telling ones.
    shown = places if len(places) <= 12 else [*places[:6], *places[-6:]]
    return [Position(where, named(ranks), len(ranks)) for where, ranks in shown]
