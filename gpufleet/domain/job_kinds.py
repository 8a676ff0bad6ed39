"""Signals about how jobs and services are getting on, rather than about their machines."""

from enum import StrEnum

# The detail that ties together the signals of one hang, one straggler, one comparison or one service.
MATTER = "matter"


class JobKind(StrEnum):
    # heard (whether its ranks still report)
    NO_PROGRESS = "no_progress"
    # What a comparison of the ranks found. who, call, proven, in_host_code
    RANK_LATE = "rank_late"
    CALLS_DIFFER = "calls_differ"
    RECORD_MISSING = "record_missing"
    CALL_STALLED = "call_stalled"
    RANKS_UNCLEAR = "ranks_unclear"
    RANKS_AGREE = "ranks_agree"
    # who, phase
    STRAGGLER = "straggler"
    SLOW_TRANSFERS = "slow_transfers"
    # blames (`hardware`, `job` or nothing)
    SWAP_TRIED = "swap_tried"
    RESULT_OUTLIER = "result_outlier"
    RESULTS_DIFFER = "results_differ"
    # slo, pages
    BUDGET_BURNING = "budget_burning"
    # service
    SLOW_REPLICA = "slow_replica"
    SLOW_STAGE = "slow_stage"
