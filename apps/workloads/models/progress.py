"""What a job has said of itself, through its rank 0."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from apps.inventory.models import Pod
from apps.workloads.models.jobs import Job


class Run(models.Model):
    """One life of a job's processes."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="runs")
    key = models.CharField(max_length=253)
    pod = models.ForeignKey(Pod, models.SET_NULL, null=True, related_name="+")
    world_size = models.IntegerField()
    hang_seconds = models.FloatField(null=True)
    began_at = models.DateTimeField()
    heard_at = models.DateTimeField()

    restore_began_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    restored_step = models.BigIntegerField(null=True)

    # When its first step began, and when its first and its last ended.
    working_at = models.DateTimeField(null=True)
    first_step_at = models.DateTimeField(null=True)
    stepped_at = models.DateTimeField(null=True)
    first_step = models.BigIntegerField(default=0)
    last_step = models.BigIntegerField(default=0)
    step_seconds = models.FloatField(null=True)
    finished = models.BooleanField(default=False)

    # When it is next looked at. Empty once it is over.
    due_at = models.DateTimeField(null=True)
    # Since when we have seen it overdue with no word from any rank.
    doubted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["began_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="one_run_per_key")]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="live_runs")]

    def __str__(self) -> str:
        return f"{self.job} from {self.began_at}"


class Span(models.Model):
    """A checkpoint or a pause. `ended_at` is when training went on."""

    class Kind(models.TextChoices):
        CHECKPOINT = "checkpoint"
        PAUSE = "pause"

    run = models.ForeignKey(Run, models.CASCADE, related_name="spans")
    kind = models.CharField(max_length=10, choices=Kind)
    step = models.BigIntegerField()
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    durable_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["began_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["run", "kind", "step"], name="one_span_per_step")]

    def __str__(self) -> str:
        return f"{self.kind} at step {self.step}"


class Pace(models.Model):
    """A point of the step-time chart."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="paces")
    at = models.DateTimeField(db_index=True)
    step = models.BigIntegerField()
    seconds = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["run", "at"])]

    def __str__(self) -> str:
        return f"step {self.step}"


class Hang(models.Model):
    """A time without steps. One with no run rests only on the dumps that a person gave."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="hangs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="hangs")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # Whether it ended with a step, and not with the job's end.
    resumed = models.BooleanField(default=False)
    # Whether its ranks said that they were stuck, and did not just fall silent.
    heard = models.BooleanField(default=True)
    summary = models.TextField(blank=True)
    # A `domain.ranks.Verdict`, a `Place` for each rank that it names, and which dumps it rests on.
    verdict = models.JSONField(null=True)
    places = models.JSONField(default=list)
    basis = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job"], condition=Q(ended_at=None), name="one_open_hang_a_job")
        ]

    def __str__(self) -> str:
        return f"Hang from {self.began_at}"
