from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.evidence.models import Signal
from apps.inventory.models import Cluster, Node, Pod
from gpufleet.connectors.kubernetes import NODES, PODS
from gpufleet.parsers.monitors import Monitor

# Without these, nothing is known of a cluster.
ESSENTIAL = (NODES.name, PODS.name)
# A watch reports in at least every half minute, so a source silent for this long is not being read.
SILENT = timedelta(seconds=60)


class Route(models.TextChoices):
    AUTO = "auto", "Pod IP, else the API server's proxy"
    DIRECT = "direct", "Pod IP"
    PROXY = "proxy", "The API server's proxy"


class Connection(models.Model):
    """How to reach a cluster and its exporters. A cluster without one is not watched."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, related_name="connection")
    # Empty for the service account of the pod that gpufleet runs in.
    sealed_kubeconfig = models.TextField(blank=True)
    server = models.TextField()

    # Empty for the two standard labels.
    exporter_selector = models.JSONField(default=dict)
    exporter_namespace = models.TextField(blank=True)
    exporter_port = models.IntegerField(null=True)
    exporter_tls = models.BooleanField(default=False)
    exporter_verify_tls = models.BooleanField(default=True)
    exporter_ca = models.TextField(blank=True)
    exporter_server_name = models.TextField(blank=True)
    sealed_exporter_authorization = models.TextField(blank=True)
    # By node name; under "*", a template for all other nodes.
    exporter_urls = models.JSONField(default=dict)
    exporter_route = models.CharField(max_length=8, choices=Route, default=Route.AUTO)

    # SLOs are read from there. So is telemetry, in place of scraping, unless it is for SLOs only.
    prometheus_url = models.TextField(blank=True, default="")
    prometheus_slos_only = models.BooleanField(default=False)
    sealed_prometheus_authorization = models.TextField(blank=True, default="")
    prometheus_tenant = models.TextField(blank=True, default="")
    prometheus_ca = models.TextField(blank=True, default="")
    prometheus_match = models.TextField(blank=True, default="")
    # Empty to try the usual labels.
    prometheus_node_label = models.TextField(blank=True, default="")
    prometheus_max_age_seconds = models.IntegerField(null=True)

    # When each periodic job of this cluster is next due.
    targets_due_at = models.DateTimeField(default=timezone.now)
    conditions_due_at = models.DateTimeField(default=timezone.now)
    review_due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.server

    @property
    def via_prometheus(self) -> bool:
        return bool(self.prometheus_url) and not self.prometheus_slos_only


class SourceState(models.TextChoices):
    WAITING = "waiting", "Not read yet"
    OK = "ok", "Working"
    FAILING = "failing", "Failing"
    SILENT = "silent", "Not being read"
    FORBIDDEN = "forbidden", "Forbidden"
    ABSENT = "absent", "Not served"


class Source(models.Model):
    """One kind of Kubernetes object in one cluster, and how far it has been read."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="sources")
    resource = models.CharField(max_length=40)
    # The resourceVersion to resume from; empty when a full list is needed.
    cursor = models.TextField(blank=True)
    outcome = models.CharField(max_length=12, choices=SourceState, default=SourceState.WAITING)
    last_success_at = models.DateTimeField(null=True)
    last_error_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    failures = models.IntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cluster", "resource"], name="one_source_per_resource")
        ]

    def __str__(self) -> str:
        return f"{self.cluster} {self.resource}"

    @property
    def state(self) -> SourceState:
        if (
            self.outcome == SourceState.OK
            and self.last_success_at
            and self.last_success_at < timezone.now() - SILENT
        ):
            return SourceState.SILENT
        return SourceState(self.outcome)


class Exporter(models.Model):
    """Where a GPU node's telemetry comes from, and how the last scrape went."""

    node = models.OneToOneField(Node, models.CASCADE, related_name="exporter")
    # Empty while no exporter has been found for the node.
    url = models.TextField(blank=True)
    pod = models.ForeignKey(Pod, models.SET_NULL, null=True, related_name="+")
    port = models.IntegerField(null=True)
    via_proxy = models.BooleanField(default=False)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    last_attempt_at = models.DateTimeField(null=True)
    last_error_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    # Scrapes missed in a row. The last success is the node's `telemetry_at`.
    failures = models.IntegerField(default=0)
    lacks = models.JSONField(default=list)
    # What the last scrape of this boot read on the gauges and counters whose changes are evidence.
    memory = models.JSONField(default=dict)
    memory_boot_id = models.TextField(blank=True)
    # A digest of all that the last scrape depended on, if that scrape found nothing to record.
    at_rest = models.CharField(max_length=32, blank=True, default="")
    # With it: when the full way is next needed whatever happens, and the device id of each GPU in the reply.
    rests_until = models.DateTimeField(null=True)
    cards = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["failures"], condition=Q(failures__gt=0), name="failing_exporters")]

    def __str__(self) -> str:
        return self.url


MONITORS = [(monitor.value, monitor.label) for monitor in Monitor]


class Form(models.TextChoices):
    ALERT = "alert"
    CONDITION = "condition", "Node condition"
    EVENT = "event", "Node event"


class Use(models.TextChoices):
    EVIDENCE = "evidence", "Evidence"
    KNOWN = "known", "Already known"
    NOT_UNDERSTOOD = "not_understood", "Not understood"
    OLD = "old", "Old news"
    NO_NODE = "no_node", "No known node"
    OWN = "own", "About gpufleet"


class Notice(models.Model):
    """One thing that another monitor told us, and what became of it. Being told again adds no row."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="notices")
    key = models.CharField(max_length=32)
    # Shared by notices that say the same of the same GPU.
    topic = models.CharField(max_length=32)
    monitor = models.CharField(max_length=20, choices=MONITORS)
    form = models.CharField(max_length=12, choices=Form)
    name = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    labels = models.JSONField(default=dict)
    node = models.ForeignKey(Node, models.CASCADE, null=True, related_name="notices")
    use = models.CharField(max_length=16, choices=Use)
    signal = models.ForeignKey(Signal, models.SET_NULL, null=True, related_name="+")

    # By the monitor's clock.
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # An alert that fires, or a condition that is set. One that is neither this nor ended has gone quiet.
    standing = models.BooleanField(default=False)
    heard_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "key"], name="one_notice_per_key")]
        indexes = [
            models.Index(fields=["node", "topic"]),
            models.Index(fields=["cluster", "form"], condition=Q(standing=True), name="standing_notices"),
        ]

    def __str__(self) -> str:
        return self.name
