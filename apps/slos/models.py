from datetime import datetime
from fnmatch import fnmatchcase

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.core.formats import brief
from apps.inventory.models import Cluster
from gpufleet.analysis.serving import first_token, replicas
from gpufleet.analysis.serving.burn import State
from gpufleet.domain.slos import About, Indicator

INDICATORS = [(each.value, each.about.name) for each in Indicator]


class Window(msgspec.Struct, frozen=True):
    """One rule's pair. A burn of 1 spends the budget exactly by the period's end."""

    rule: str
    pages: bool
    long_seconds: int
    short_seconds: int
    threshold: float
    long_burn: float | None
    short_burn: float | None
    state: State
    # It stays so through low traffic and missing data.
    firing: bool


class Miss(msgspec.Struct, frozen=True):
    """A job, and its bad events."""

    id: int
    name: str
    bad: int


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """Over the period. Null is unknown."""

    at: datetime | None = None
    problem: str = ""
    good: float = 0
    total: float = 0
    ratio: float | None = None
    budget_spent: float | None = None
    # The share of the period for which there are counts.
    coverage: float = 0
    windows: list[Window] = []
    # For training: the worst jobs of the last six hours.
    missed_by: list[Miss] = []

    @property
    def firing(self) -> Window | None:
        return next((window for window in self.windows if window.firing), None)

    @property
    def is_spent(self) -> bool:
        return (self.budget_spent or 0) >= 1

    @property
    def budget_left(self) -> float | None:
        return None if self.budget_spent is None else max(1 - self.budget_spent, 0)


class Slo(models.Model):
    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="slos")
    indicator = models.CharField(max_length=24, choices=INDICATORS)
    # The service class, or the class of jobs. The SLOs of one service share an incident.
    service = models.CharField(max_length=100)
    threshold_seconds = models.FloatField(null=True)
    target = models.FloatField()
    period_days = models.IntegerField(default=30)
    fewest_events = models.IntegerField()

    # The population. Training may name no namespace, for all of them.
    namespaces = models.JSONField(default=list)
    match = models.TextField(blank=True)
    least_gpus = models.IntegerField(default=1)
    # Label matchers for inference, and patterns of job names for training.
    exclusions = models.TextField(blank=True)
    # In place of the preset for vLLM.
    good_query = models.TextField(blank=True)
    total_query = models.TextField(blank=True)

    policy = models.TextField()
    agreed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    agreed_at = models.DateTimeField(default=timezone.now)
    version = models.IntegerField(default=0)

    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Buckets have been filled in between these.
    counted_from = models.DateTimeField(null=True)
    counted_until = models.DateTimeField(null=True)
    # A `Standing`, and for one SLO of each service, the `replicas.Standing` of each of its pods.
    found = models.JSONField(default=dict)
    compared = models.JSONField(default=list)

    class Meta:
        ordering = ["service", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["cluster", "service", "indicator"], name="one_slo_each")
        ]

    def __str__(self) -> str:
        return f"{self.service}: {self.about.name.lower()}"

    def get_absolute_url(self) -> str:
        return reverse("slos:detail", args=[self.pk])

    @property
    def about(self) -> About:
        return Indicator(self.indicator).about

    @property
    def is_inference(self) -> bool:
        return Indicator(self.indicator).is_inference

    @property
    def promise(self) -> str:
        kept = self.about.promise.format(brief(self.threshold_seconds or 0))
        return f"{100 * self.target:.6g}% of {self.about.events} {kept}, over {self.period_days} days."

    @property
    def standing(self) -> Standing:
        return msgspec.convert(self.found, Standing)

    @property
    def replicas(self) -> list[replicas.Standing]:
        return msgspec.convert(self.compared, list[replicas.Standing])

    def covers(self, namespace: str, job: str, gpus: int) -> bool:
        """For training."""
        is_excluded = any(fnmatchcase(job, pattern) for pattern in self.exclusions.split())
        return (
            (not self.namespaces or namespace in self.namespaces)
            and gpus >= self.least_gpus
            and not is_excluded
        )


class Bucket(models.Model):
    """The five minutes up to `at`. Prometheus may forget them before the period ends."""

    slo = models.ForeignKey(Slo, models.CASCADE, related_name="buckets")
    at = models.DateTimeField()
    good = models.FloatField()
    total = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slo", "at"], name="one_bucket_each")]

    def __str__(self) -> str:
        return f"{self.good:g} of {self.total:g}"


class Study(models.Model):
    """Where some requests' time to their first token went. The traces themselves are not kept."""

    slo = models.ForeignKey(Slo, models.SET_NULL, null=True, related_name="studies")
    name = models.TextField()
    budget_ms = models.FloatField()
    result = models.JSONField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("slos:study", args=[self.pk])

    @property
    def found(self) -> first_token.Study:
        return msgspec.convert(self.result, first_token.Study)
