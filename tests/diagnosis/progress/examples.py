from datetime import UTC, datetime

from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import GpuRef, NodeRef, Origin, PodRef, Signal

AT = datetime(2026, 3, 1, tzinfo=UTC)
ABOUT = {"who": "rank 3", "phase": "compute", "slo": "Chat: request success", "service": "Chat"}


def said(kind, **details):
    place = {"node": NodeRef("1", "a"), "gpu": GpuRef("GPU-1", 3), "pod": PodRef.named("train-0", "research")}
    return Signal(kind, kind, Origin.PROGRESS, "It is so.", AT, AT, details=ABOUT | details, **place)


HUNG, SLOW = said(JobKind.NO_PROGRESS), said(JobKind.STRAGGLER)
EXAMPLES = [
    ("job_hung", False, [HUNG]),
    ("rank_busy_elsewhere", False, [HUNG, said(JobKind.RANK_LATE, in_host_code=True)]),
    ("rank_arrived_late", False, [HUNG, said(JobKind.RANK_LATE)]),
    ("recorded_calls_differ", False, [HUNG, said(JobKind.CALLS_DIFFER)]),
    ("rank_record_missing", False, [HUNG, said(JobKind.RECORD_MISSING)]),
    ("collective_stalled", False, [HUNG, said(JobKind.CALL_STALLED)]),
    ("slow_rank", False, [SLOW]),
    ("slow_rank", False, [SLOW, said(JobKind.SWAP_TRIED, blames="")]),
    ("slow_machine", False, [SLOW, said(JobKind.SWAP_TRIED, blames="hardware")]),
    ("uneven_work", False, [SLOW, said(JobKind.SWAP_TRIED, blames="job")]),
    ("slow_transfers", False, [said(JobKind.SLOW_TRANSFERS)]),
    ("silent_corruption", False, [said(JobKind.RESULT_OUTLIER)]),
    ("results_disagree", False, [said(JobKind.RESULTS_DIFFER)]),
    ("error_budget_burning", False, [said(JobKind.BUDGET_BURNING)]),
    ("slow_replica", False, [said(JobKind.BUDGET_BURNING), said(JobKind.SLOW_REPLICA)]),
]
