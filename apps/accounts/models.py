from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    VIEWER = "viewer"
    RESPONDER = "responder"
    APPROVER = "approver"
    MANAGER = "manager"
    ADMIN = "admin"


ROLE_MEANINGS: dict[str, str] = {
    Role.VIEWER.value: "Reads everything but the audit log.",
    Role.RESPONDER.value: "A viewer who also works incidents, sends evidence and requests actions.",
    Role.APPROVER.value: "A responder who also approves actions.",
    Role.MANAGER.value: "A responder who also signs off reviews.",
    Role.ADMIN.value: "Holds every role, configures gpufleet and reads the audit log.",
}

_INCLUDES: dict[str, set[str]] = {
    Role.VIEWER: {Role.VIEWER},
    Role.RESPONDER: {Role.VIEWER, Role.RESPONDER},
    Role.APPROVER: {Role.VIEWER, Role.RESPONDER, Role.APPROVER},
    Role.MANAGER: {Role.VIEWER, Role.RESPONDER, Role.MANAGER},
    Role.ADMIN: set(Role.values),
}


class User(AbstractUser):
    roles = models.JSONField(default=list)
    # When the identity provider last gave this person's roles. Null for a local user.
    vouched_at = models.DateTimeField(null=True, blank=True)

    def acts_as(self, role: str) -> bool:
        return self.is_active and any(role in _INCLUDES[held] for held in self.roles)

    @property
    def is_responder(self) -> bool:
        return self.acts_as(Role.RESPONDER)

    @property
    def is_admin(self) -> bool:
        return self.acts_as(Role.ADMIN)

    @property
    def from_provider(self) -> bool:
        return self.vouched_at is not None

    @property
    def lapsed(self) -> bool:
        """The provider never says that someone has left, so its word is good only for a time."""
        lasts = timedelta(days=settings.OIDC_TOKEN_DAYS)
        return self.vouched_at is not None and timezone.now() - self.vouched_at > lasts

    @property
    def access(self) -> str:
        if not self.is_active:
            return "disabled"
        if self.from_provider:
            return "single sign-on"
        return "password" if self.has_usable_password() else "tokens only"


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(User, related_name="teams", blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Ownership(models.Model):
    """A team's claim on a namespace or a node pool, which need not exist yet."""

    class Kind(models.TextChoices):
        NAMESPACE = "namespace", "namespace"
        POOL = "pool", "node pool"

    team = models.ForeignKey(Team, models.CASCADE, related_name="ownerships")
    kind = models.CharField(max_length=10, choices=Kind)
    # By name, since clusters belong to a higher layer. Blank means every cluster.
    cluster = models.CharField(max_length=253, blank=True)
    name = models.CharField(max_length=253)

    class Meta:
        ordering = ["kind", "name", "cluster"]
        constraints = [models.UniqueConstraint(fields=["kind", "cluster", "name"], name="one_owner_each")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.qualified_name}"

    @property
    def qualified_name(self) -> str:
        return f"{self.cluster}/{self.name}" if self.cluster else self.name
