from django.conf import settings
from django.db import models
from django.utils import timezone

from apps.accounts.models import Team
from apps.incidents.models import Incident, cause_name
from apps.inventory.models import Cluster
from gpufleet.domain.words import listed


class Silence(models.Model):
    """Holds back the pages and tickets that fit every part of its scope."""

    maintenance = models.BooleanField(default=False)
    reason = models.TextField()
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(db_index=True)
    ended_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    incident = models.ForeignKey(Incident, models.CASCADE, null=True, related_name="+")
    # By name, so that a node which registers again during its maintenance stays covered.
    nodes = models.JSONField(default=list)
    pool = models.TextField(blank=True)
    rack = models.TextField(blank=True)
    cause = models.CharField(max_length=60, blank=True)
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{'Maintenance window' if self.maintenance else 'Silence'} #{self.pk}"

    @property
    def scope(self) -> str:
        parts = {
            "incident": self.incident_id and f"#{self.incident_id}",
            "cluster": self.cluster,
            "node" if len(self.nodes) == 1 else "nodes": listed(self.nodes, 5),
            "pool": self.pool,
            "rack": self.rack,
            "cause": self.cause and f"“{cause_name(self.cause)}”",
            "team": self.team,
        }
        return ", ".join(f"{name} {value}" for name, value in parts.items() if value)

    @property
    def phase(self) -> str:
        now = timezone.now()
        return "ended" if self.ends_at <= now else "scheduled" if self.starts_at > now else "active"
