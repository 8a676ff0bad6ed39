"""What each rank has said, and what comparing the ranks has shown."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.inventory.models import Pod
from apps.workloads.models import Job, Run


class Seat(models.Model):
    """Where a rank ran, by its own word."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="%(class)ss")
    rank = models.IntegerField()
    run_key = models.CharField(max_length=253)
    pod = models.ForeignKey(Pod, models.SET_NULL, null=True, related_name="+")
    local_rank = models.IntegerField(null=True)
    gpu = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"rank {self.rank}"


class Rank(Seat):
    """Its latest process."""

    group = models.TextField(blank=True)
    heard_at = models.DateTimeField()
    stepped_at = models.DateTimeField(null=True)
    # `apps.training.samples` reads and writes it.
    samples = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "rank"], name="one_row_per_rank")]


class Dump(models.Model):
    """Where a rank was when it last stalled: a `domain.ranks.Whereabouts`."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="dumps")
    rank = models.IntegerField()
    at = models.DateTimeField()
    whereabouts = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "rank"], name="one_dump_per_rank")]

    def __str__(self) -> str:
        return f"dump of rank {self.rank}"


class Pacing(models.Model):
    """The latest comparison of a job's ranks' timings."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="pacing")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    # An `analysis.training.stragglers.Comparison`, and a `Place` for each rank of its heat map.
    comparison = models.JSONField()
    places = models.JSONField()
    best_transfer_seconds = models.FloatField(null=True)
    # The last straggler's `Place` and phase. They outlast its run, since a swap takes a restart.
    suspect = models.JSONField(null=True)
    phase = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"Timings of {self.job}"


class Swap(models.Model):
    """A controlled experiment on a straggler, and how it came out."""

    class Changed(models.TextChoices):
        MACHINE = "machine", "The rank ran on another machine, with the same data"
        DATA = "data", "The rank kept its machine, and swapped its data with another rank"

    class Outcome(models.TextChoices):
        MACHINE = "machine", "The slowness stayed with the machine"
        WORK = "work", "The slowness went with the data"
        NEITHER = "neither", "It has gone, or it is unclear"

    job = models.ForeignKey(Job, models.CASCADE, related_name="swaps")
    place = models.JSONField()
    changed = models.CharField(max_length=10, choices=Changed)
    outcome = models.CharField(max_length=10, choices=Outcome)
    note = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_changed_display()}. {self.get_outcome_display()}."


class Comparison(models.Model):
    """Results that had the same input."""

    # The cluster, and then the job's key or the namespace and the experiment.
    scope = models.CharField(max_length=300)
    name = models.CharField(max_length=200)
    step = models.BigIntegerField()
    at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=16, blank=True)
    # An `analysis.training.corruption.Verdict`, and a `Place` for each outlier.
    verdict = models.JSONField(null=True)
    places = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "name", "step"], name="one_comparison_each")]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="comparisons_due")]

    def __str__(self) -> str:
        return f"{self.name} at step {self.step:,}"


class Result(Seat):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="results")
    # A `domain.progress.Result`.
    given = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["comparison", "job", "run_key", "rank"], name="one_result_per_process"
            )
        ]
