from django.db import models

from apps.inventory.models import Cluster


class Job(models.Model):
    """The GPU pods that share a `job_key`: a training job, a serving deployment, or one lone pod."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="jobs")
    key = models.CharField(max_length=250)
    kind = models.TextField()
    namespace = models.CharField(max_length=63)
    name = models.TextField()
    first_seen_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "key"], name="one_job_per_key")]

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"
