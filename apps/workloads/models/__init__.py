from apps.workloads.models.jobs import Attempt, Job, JobState
from apps.workloads.models.progress import Hang, Pace, Run, Span

__all__ = ["Attempt", "Hang", "Job", "JobState", "Pace", "Run", "Span"]
