"""What the fleet's figures need, beyond what the other apps keep."""

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.evidence.models import Signal
from apps.incidents.models.incidents import person
from apps.inventory.models import Cluster
from apps.remediation.models import Plan
from apps.workloads.models import Run
from gpufleet.domain.history import Entry, Listed


class Import(models.Model):
    """One file of a cluster's past. It stays apart from incidents, so nothing can page or act on it."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="imports")
    name = models.TextField()
    # Of what was read, so that the same sheet saved in another way is the same import.
    digest = models.CharField(max_length=64)
    # The exposure: so many nodes were watched from then until then.
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField()
    nodes = models.IntegerField()
    gpus_per_node = models.IntegerField()
    outages = models.IntegerField()
    # Empty if the file has no place for them.
    replacements = models.IntegerField(null=True)
    # The JSON of each `Entry` and `Listed`.
    entries = models.JSONField()
    listed = models.JSONField()
    by = person()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "digest"], name="one_import_per_digest")]

    def __str__(self) -> str:
        return self.name

    @property
    def read_entries(self) -> list[Entry]:
        return msgspec.convert(self.entries, list[Entry])

    @property
    def read_listed(self) -> list[Listed]:
        return msgspec.convert(self.listed, list[Listed])


class Round(models.Model):
    """How far a cluster's periodic work has come."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, primary_key=True, related_name="round")
    due_at = models.DateTimeField(default=timezone.now)
    cooling_due_at = models.DateTimeField(default=timezone.now)
    tallied_until = models.DateTimeField(null=True)
    # Each network port's counters when they were last tallied, packed like a tally.
    ports = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"Round of {self.cluster}"


class Tally(models.Model):
    """A day's sums for the GPUs or ports of some nodes. `apps.reliability.tallies` has the format."""

    class Sort(models.TextChoices):
        GPU = "gpu"
        PORT = "port"

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="+")
    sort = models.CharField(max_length=4, choices=Sort)
    day = models.DateField()
    shard = models.IntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cluster", "sort", "day", "shard"], name="one_tally_a_day")
        ]

    def __str__(self) -> str:
        return f"{self.sort} tally of {self.day}"


class Measurement(models.Model):
    """How fast a run went at one power limit. It outlives the ranks' timings."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="measurements")
    # The lowest among its nodes. 0 if the exporter does not say.
    limit_watts = models.FloatField()
    at = models.DateTimeField()
    step_seconds = models.FloatField()
    # What a step would take if no rank were slower than the median one.
    median_rank_seconds = models.FloatField(null=True)
    # For each node: its id, its ranks' group, and their median compute time if they report it.
    nodes = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "limit_watts"], name="one_measurement_a_limit")]

    def __str__(self) -> str:
        return f"{self.run} at {self.limit_watts:g} W"


class Rollout(models.Model):
    """A version that was seen to spread."""

    class Part(models.TextChoices):
        DRIVER = "driver"
        KERNEL = "kernel"
        FIRMWARE = "firmware"

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="rollouts")
    part = models.CharField(max_length=10, choices=Part)
    version = models.TextField()
    previous = models.TextField()
    began_at = models.DateTimeField()
    # A regression stands, whatever is seen later.
    verdict = models.CharField(max_length=12, default="inconclusive")
    # The `comparing.Comparison` behind the verdict, and its time. After a regression neither changes.
    # It is MessagePack, since a ratio can be infinite.
    evidence = models.BinaryField(default=b"")
    judged_at = models.DateTimeField(null=True)
    signal = models.ForeignKey(Signal, models.SET_NULL, null=True, related_name="+")
    plan = models.ForeignKey(Plan, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cluster", "part", "version"], name="one_rollout_each")
        ]

    def __str__(self) -> str:
        return f"{self.part} {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("reliability:rollouts", query={"cluster": self.cluster.name, "rollout": self.pk})
