from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.inventory.models.clusters import Cluster
from apps.inventory.models.nodes import Node


class Device(models.Model):
    """A physical GPU. Node, index and PCI address are where it sits today, or last sat."""

    uuid = models.CharField(max_length=64, unique=True)
    model = models.TextField(blank=True)
    serial = models.TextField(blank=True)
    first_seen_at = models.DateTimeField(default=timezone.now)
    node = models.ForeignKey(Node, models.PROTECT, related_name="devices")
    index = models.IntegerField(null=True)
    pci = models.CharField(max_length=20, blank=True)
    mig_profiles = models.JSONField(default=list)
    # False once the card has been swapped out, or its node has left.
    installed = models.BooleanField(default=True)
    # Since when the node's exporter has answered without it.
    missing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.uuid

    def get_absolute_url(self) -> str:
        return reverse("inventory:device", args=[self.uuid])

    @property
    def label(self) -> str:
        return f"GPU {self.index}" if self.index is not None else f"GPU at {self.pci or 'an unknown slot'}"


class Slot(models.Model):
    """Where a card sat between two dates. Never expires."""

    device = models.ForeignKey(Device, models.PROTECT, related_name="slots")
    node = models.ForeignKey(Node, models.PROTECT, related_name="slots")
    index = models.IntegerField(null=True)
    pci = models.CharField(max_length=20, blank=True)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["device"], condition=Q(ended_at=None), name="one_current_slot")
        ]

    def __str__(self) -> str:
        return f"{self.node} {self.pci}"


class DeviceSlice(models.Model):
    """A ResourceSlice of NVIDIA's DRA driver."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="+")
    uid = models.CharField(max_length=64)
    node_name = models.CharField(max_length=253, db_index=True)
    pool = models.CharField(max_length=253)
    spec = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "uid"], name="one_slice_per_uid")]

    def __str__(self) -> str:
        return self.pool


class ClaimedDevice(models.Model):
    """One device allocated to a ResourceClaim."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="+")
    uid = models.CharField(max_length=64, db_index=True)
    pool = models.CharField(max_length=253, db_index=True)
    device = models.CharField(max_length=253)
    pod_uids = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.pool}/{self.device}"
