import hashlib

from django.db import models
from django.utils import timezone

from apps.accounts.models import User
from apps.inventory.models import Cluster


class Token(models.Model):
    """It acts with its user's current roles, or only sends one cluster's evidence. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="tokens")
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    # With it, the token only reports the progress of that namespace's jobs.
    namespace = models.CharField(max_length=63, blank=True, default="")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    # The first characters, so that a token found in a config file can be matched to its row.
    prefix = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user__isnull=True, cluster__isnull=False)
                | models.Q(user__isnull=False, cluster__isnull=True),
                name="a_user_or_a_cluster",
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    @property
    def holder(self) -> str:
        if self.namespace:
            return f"namespace {self.cluster}/{self.namespace}"
        return str(self.user or f"cluster {self.cluster}")

    @staticmethod
    def digest_of(secret: str) -> str:
        # A fast hash is enough: a secret is 256 random bits, not a password.
        return hashlib.sha256(secret.encode()).hexdigest()
