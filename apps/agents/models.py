import msgspec
from django.db import models

from apps.inventory.models import Node
from gpufleet.domain.agent import Readings

# Further out, the node's own timestamps on pods and events mislead.
TOLERATED_SKEW_SECONDS = 60


class Agent(models.Model):
    """What a node's agent last reported."""

    node = models.OneToOneField(Node, models.CASCADE, primary_key=True, related_name="agent")
    version = models.TextField()
    seen_at = models.DateTimeField()
    clock_ahead_seconds = models.FloatField()
    spool_bytes = models.BigIntegerField()
    readings = models.JSONField(default=dict)
    # By port, its counters as of `seen_at`. `readings` is rewritten only when more than traffic has changed.
    ports = models.JSONField(default=dict)
    # The boot in which they were read, and a digest of them.
    boot_id = models.TextField(blank=True)
    digest = models.CharField(max_length=32, blank=True)
    # An `analysis.agent_readings.Memory`.
    memory = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"The agent on {self.node}"

    @property
    def read(self) -> Readings:
        return msgspec.convert(self.readings, Readings)

    @property
    def is_skewed(self) -> bool:
        return abs(self.clock_ahead_seconds) > TOLERATED_SKEW_SECONDS


class Cursor(models.Model):
    """The number of the last kernel line of a boot that is accounted for."""

    node = models.ForeignKey(Node, models.CASCADE, related_name="+")
    boot_id = models.CharField(max_length=64)
    last = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["node", "boot_id"], name="one_cursor_per_boot")]

    def __str__(self) -> str:
        return f"line {self.last} of {self.boot_id}"
