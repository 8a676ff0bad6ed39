from django.db import models
from django.utils import timezone


class Cluster(models.Model):
    name = models.CharField(max_length=63, unique=True)
    allow_actions = models.BooleanField(default=False)
    max_unavailable = models.CharField(max_length=8, default="10%")
    added_at = models.DateTimeField(default=timezone.now)
    # When collection first began. What failed before then is history, and opens no incident.
    watched_since = models.DateTimeField(null=True)
    # Its stored nodes and pods were right as of then.
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def lock(self) -> None:
        """Be this cluster's only writer until the transaction ends.

        Nodes, pods and scrapes arrive on different workers, and counts depend on all three. An update
        holds the row on PostgreSQL; on SQLite the transaction already holds the whole database.
        """
        Cluster.objects.filter(pk=self.pk).update(added_at=models.F("added_at"))
