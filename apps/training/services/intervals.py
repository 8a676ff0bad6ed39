"""How often ranks should report. They are told in each reply, so a larger fleet just speaks more slowly."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Sum

from apps.workloads.models import Run

LEADER_SECONDS, RANK_SECONDS, LONGEST_SECONDS = 10, 30, 3600


@dataclass(frozen=True)
class Intervals:
    # Rank 0's, and every other rank's.
    leader: float
    rank: float


def current() -> Intervals:
    live = Run.objects.filter(due_at__isnull=False).aggregate(
        runs=Count("pk"), ranks=Sum("world_size", default=0)
    )
    rate = settings.PROGRESS_REPORTS_PER_SECOND
    return Intervals(
        min(max(LEADER_SECONDS, live["runs"] / rate), LONGEST_SECONDS),
        min(max(RANK_SECONDS, live["ranks"] / rate), LONGEST_SECONDS),
    )
