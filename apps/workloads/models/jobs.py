import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.inventory.models import Cluster, Pod
from apps.inventory.models.pods import PodQuerySet
from gpufleet.analysis import jobs
from gpufleet.analysis.training import attempts


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    STOPPED = "stopped"


class Job(models.Model):
    """The GPU pods that share a `job_key`: a training job, a serving deployment, or one lone pod."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="jobs")
    key = models.CharField(max_length=250)
    kind = models.TextField()
    namespace = models.CharField(max_length=63)
    name = models.TextField()
    first_seen_at = models.DateTimeField(auto_now_add=True)

    # When its attempts, and these copies for lists, are next worked out.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    gpus = models.BigIntegerField(default=0)
    interruptions = models.IntegerField(default=0)
    gpu_hours = models.FloatField(default=0)
    goodput = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "key"], name="one_job_per_key")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="jobs_to_follow"),
            models.Index(fields=["state", "gpus"], name="jobs_by_state"),
        ]

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"

    def get_absolute_url(self) -> str:
        return reverse("training:job", args=[self.pk])

    @property
    def pods(self) -> PodQuerySet:
        return Pod.objects.filter(cluster=self.cluster_id, job_key=self.key)

    @property
    def serves(self) -> bool:
        return jobs.serves(self.key)


class Attempt(models.Model):
    """An `analysis.training.attempts.Attempt`. It outlives the pods that it was worked out from."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="attempts")
    number = models.IntegerField()
    began_at = models.DateTimeField(db_index=True)
    placed_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=10, blank=True)
    gpus = models.BigIntegerField()
    nodes = models.JSONField()
    holds = models.JSONField()

    class Meta:
        ordering = ["job", "number"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_attempt_per_number")]

    def __str__(self) -> str:
        return f"Attempt {self.number}"

    @property
    def value(self) -> attempts.Attempt:
        ending = attempts.Ending(self.ending) if self.ending else None
        holds = msgspec.convert(self.holds, list[attempts.Hold])
        return attempts.Attempt(
            self.began_at, self.placed_at, self.ended_at, ending, self.gpus, self.nodes, holds
        )
