from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Team
from apps.inventory import kernel_logs
from apps.inventory.models.clusters import Cluster


class Health(models.TextChoices):
    HEALTHY = "healthy"
    SUSPECT = "suspect"
    QUARANTINED = "quarantined"
    DRAINING = "draining"
    REPAIRING = "repairing"
    VALIDATING = "validating"
    AWAITING_REPLACEMENT = "awaiting_replacement", "Awaiting replacement"
    RETIRED = "retired"


class Telemetry(models.TextChoices):
    FRESH = "fresh"
    STALE = "stale"
    MISSING = "missing"


class Removal(models.TextChoices):
    SCALED_DOWN = "scaled_down", "Scaled down"
    DELETED = "deleted", "Deleted from the cluster"
    REPLACED = "replaced", "Replaced by a node of the same name"
    UNWATCHED = "unwatched", "Its cluster is no longer watched"


def fresh_since(now: datetime) -> datetime:
    """Telemetry older than this has missed three scrapes; the third gets time to answer."""
    return now - timedelta(seconds=3 * settings.SCRAPE_INTERVAL_SECONDS + settings.SCRAPE_TIMEOUT_SECONDS)


class NodeQuerySet(models.QuerySet["Node"]):
    def present(self) -> "NodeQuerySet":
        return self.filter(removed_at=None)

    def revise(self) -> None:
        self.update(revision=models.F("revision") + 1)

    def with_gpus(self) -> "NodeQuerySet":
        return self.present().filter(has_gpus=True)


class Node(models.Model):
    """One Node object. The same name with a new UID is another row."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="nodes")
    uid = models.CharField(max_length=64)
    name = models.CharField(max_length=253)
    created_at = models.DateTimeField()
    first_seen_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True)
    removal = models.CharField(max_length=20, choices=Removal, blank=True)

    labels = models.JSONField(default=dict)
    taints = models.JSONField(default=list)
    address = models.TextField(blank=True)
    rack = models.TextField(blank=True)
    nvlink_domain = models.TextField(blank=True, default="")
    zone = models.TextField(blank=True)
    pool = models.TextField(blank=True)
    model = models.TextField(blank=True)
    driver = models.TextField(blank=True)
    kernel = models.TextField(blank=True)
    # Its GPUs' VBIOS, which the agent reads.
    firmware = models.TextField(blank=True, default="")
    # The site's own word for how it is maintained, such as when a card is replaced.
    policy = models.TextField(blank=True, default="")
    boot_id = models.TextField(blank=True)

    ready = models.BooleanField(default=False)
    ready_changed_at = models.DateTimeField(null=True)
    not_ready_reason = models.TextField(blank=True)
    # The other conditions that say it is unwell, such as DiskPressure.
    ailments = models.JSONField(default=list)
    cordoned = models.BooleanField(default=False)
    # A field manager, which the client names for itself: a hint, not an identity.
    cordoned_by = models.TextField(blank=True)
    scaling_down = models.BooleanField(default=False)
    upgrade_state = models.TextField(blank=True)
    # Until then, absent GPUs and telemetry are expected.
    grace_until = models.DateTimeField(null=True)
    grace_reason = models.CharField(max_length=20, blank=True)

    # By resource name, in the units of `gpufleet.analysis.resources`.
    capacity = models.JSONField(default=dict)
    allocatable = models.JSONField(default=dict)
    used = models.JSONField(default=dict)
    # Namespace and term of each required anti-affinity among its pods.
    repels = models.JSONField(default=list)
    has_gpus = models.BooleanField(default=False)
    has_dra = models.BooleanField(default=False)
    # A `ResourceCount` for each GPU resource name; the `gpus_` totals are in physical GPUs.
    resources = models.JSONField(default=list)
    gpus_capacity = models.IntegerField(default=0)
    gpus_allocatable = models.IntegerField(default=0)
    gpus_assigned = models.IntegerField(default=0)
    gpus_free = models.IntegerField(default=0)
    gpus_whole_free = models.IntegerField(default=0)
    # Since when Kubernetes has offered fewer GPUs than the node has.
    short_since = models.DateTimeField(null=True)

    health = models.CharField(max_length=24, choices=Health, default=Health.HEALTHY)
    # It rises whenever its pods or cards change, so that one look at this row can rule that out.
    revision = models.BigIntegerField(default=0)
    telemetry_at = models.DateTimeField(null=True)
    kernel_log_at = models.DateTimeField(null=True)
    # Only an agent promises to be heard again by a time, and can say that it cannot read or has lost lines.
    kernel_log_due_at = models.DateTimeField(null=True)
    kernel_log_problem = models.TextField(blank=True, default="")
    kernel_gap_at = models.DateTimeField(null=True)

    objects = NodeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["name"], name="nodes_by_name"),
            # Conditions are looked for every few seconds, and few nodes have any.
            models.Index(fields=["cluster"], condition=Q(short_since__isnull=False), name="short_nodes"),
            models.Index(fields=["cluster"], condition=Q(ready=False), name="unready_nodes"),
            models.Index(fields=["cluster"], condition=~Q(ailments=[]), name="ailing_nodes"),
            models.Index(fields=["cluster"], condition=Q(has_dra=True), name="dra_nodes"),
            models.Index(fields=["cluster"], condition=~Q(health="healthy"), name="unhealthy_nodes"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["cluster", "uid"], name="one_node_per_uid"),
            models.UniqueConstraint(
                fields=["cluster", "name"], condition=Q(removed_at=None), name="one_present_node_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        url = reverse("inventory:node", args=[self.cluster.name, self.name])
        return f"{url}?uid={self.uid}" if self.removed_at else url

    @property
    def telemetry(self) -> Telemetry:
        if self.telemetry_at is None:
            return Telemetry.MISSING
        return Telemetry.FRESH if self.telemetry_at >= fresh_since(timezone.now()) else Telemetry.STALE

    @property
    def kernel_log(self) -> kernel_logs.KernelLog:
        facts = self.kernel_log_at, self.kernel_log_due_at, self.kernel_log_problem, self.kernel_gap_at
        return kernel_logs.state(timezone.now(), *facts)

    @property
    def lacks_kernel_log(self) -> bool:
        return self.kernel_log in kernel_logs.BLIND

    def in_grace(self, now: datetime) -> bool:
        return self.grace_until is not None and now < self.grace_until


class NodeFact(models.Model):
    """What a node's driver, rack and the like were between two dates. Never expires."""

    node = models.ForeignKey(Node, models.PROTECT, related_name="facts")
    name = models.CharField(max_length=20)
    value = models.TextField()
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["node", "name"], condition=Q(ended_at=None), name="one_current_fact"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name}={self.value}"


class HealthPeriod(models.Model):
    """A stretch of time in one health state, and the transition that began it. Never expires."""

    node = models.ForeignKey(Node, models.PROTECT, related_name="health_periods")
    state = models.CharField(max_length=24, choices=Health)
    reason = models.TextField()
    # No actor means gpufleet itself; no owner means whoever is on call.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    owner = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="+")
    owner_name = models.CharField(max_length=150, blank=True)
    # The person who has taken it, in place of the team.
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    completion = models.TextField(blank=True)
    due_at = models.DateTimeField(null=True)
    incident_id = models.BigIntegerField(null=True)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["node"], condition=Q(ended_at=None), name="one_current_health")
        ]

    def __str__(self) -> str:
        return f"{self.state}: {self.reason}"

    @property
    def is_overdue(self) -> bool:
        return self.ended_at is None and self.due_at is not None and self.due_at <= timezone.now()
