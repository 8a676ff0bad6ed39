from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    VIEWER = "viewer"
    RESPONDER = "responder"
    APPROVER = "approver"
    MANAGER = "manager"
    ADMIN = "admin"


_INCLUDES: dict[str, set[str]] = {
    Role.VIEWER: {Role.VIEWER},
    Role.RESPONDER: {Role.VIEWER, Role.RESPONDER},
    Role.APPROVER: {Role.VIEWER, Role.RESPONDER, Role.APPROVER},
    Role.MANAGER: {Role.VIEWER, Role.RESPONDER, Role.MANAGER},
    Role.ADMIN: set(Role.values),
}


class User(AbstractUser):
    roles = models.JSONField(default=list)

    def acts_as(self, role: str) -> bool:
        return self.is_active and any(role in _INCLUDES[held] for held in self.roles)


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(User, related_name="teams", blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
