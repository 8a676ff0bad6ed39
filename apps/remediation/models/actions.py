import secrets

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from apps.incidents.models import Incident
from apps.incidents.models.incidents import person
from apps.inventory.models import Cluster, Node
from gpufleet.domain.actions import About, Kind, Options
from gpufleet.safety import commands
from gpufleet.safety.gates import Result
from gpufleet.safety.preview import Preview


class State(models.TextChoices):
    PROPOSED = "proposed"
    APPROVED = "approved"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    REJECTED = "rejected"
    EXPIRED = "expired"
    LAPSED = "lapsed"
    CANCELLED = "cancelled"


KINDS = [(kind.value, kind.about.name) for kind in Kind]
OPEN = (State.PROPOSED, State.APPROVED, State.RUNNING)


# In place of a recipe: gpufleet's plan to test hardware that has just arrived.
ACCEPTANCE = "acceptance"
# Likewise, a plan that acts on the whole cluster.
FLEET = "fleet"
# And one that evicts a replica. Its incident may be its service's, which blames no node.
REPLICA = "replica"


class Authority(models.TextChoices):
    APPROVER = "approver"
    POLICY = "policy"
    OVERRIDE = "override", "Emergency override"


class Outcome(models.TextChoices):
    """Of the command, of the node under load, or of the work that was stopped."""

    NOT_APPLICABLE = "not_applicable"
    PENDING = "pending"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Sweep(models.Model):
    """Diagnostics on nodes like one, each with a plan of its own."""

    like = models.ForeignKey(Node, models.PROTECT, related_name="+")
    at_a_time = models.IntegerField()
    requested_by = person()
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Sweep #{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("remediation:sweep", args=[self.pk])


class Plan(models.Model):
    """Steps on one node, in order. A single request is a plan of one step."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="plans")
    node = models.ForeignKey(Node, models.PROTECT, related_name="plans")
    incident = models.ForeignKey(Incident, models.PROTECT, null=True, related_name="plans")
    sweep = models.ForeignKey(Sweep, models.PROTECT, null=True, related_name="plans")
    title = models.TextField()
    # Empty unless it is one of the usual plans.
    recipe = models.CharField(max_length=20, blank=True)
    reason = models.TextField()
    # Nobody, where gpufleet proposed it.
    requested_by = person()
    created_at = models.DateTimeField(default=timezone.now)
    workload_outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.NOT_APPLICABLE)
    workload_detail = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["cluster", "workload_outcome"])]

    def __str__(self) -> str:
        return f"{self.title}: {self.subject}"

    def get_absolute_url(self) -> str:
        return reverse("remediation:plan", args=[self.pk])

    @property
    def is_fleet_wide(self) -> bool:
        return self.recipe == FLEET

    @cached_property
    def replica(self) -> str:
        """The pod that it evicts, as `namespace/name`. Empty for any other plan."""
        return self.steps.values_list("options__pod", flat=True)[0] if self.recipe == REPLICA else ""

    @property
    def subject(self) -> str:
        return f"cluster {self.cluster}" if self.is_fleet_wide else self.replica or str(self.node)

    @property
    def is_for_a_diagnosis(self) -> bool:
        return self.requested_by_id is None and self.recipe not in (ACCEPTANCE, FLEET)

    @property
    def home(self) -> Incident | None:
        """Its incident, or the one that took that in."""
        return self.incident and (self.incident.merged_into or self.incident)


def _token() -> str:
    return secrets.token_hex(4)


class Action(models.Model):
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="steps")
    # A step that is proposed afresh shares the position of the one that lapsed.
    position = models.IntegerField()
    node = models.ForeignKey(Node, models.PROTECT, related_name="actions")
    kind = models.CharField(max_length=20, choices=KINDS)
    # Part of the names of its Jobs and messages, so that none can be another installation's.
    token = models.CharField(max_length=8, default=_token)
    state = models.CharField(max_length=12, choices=State, default=State.PROPOSED)
    detail = models.TextField(blank=True)
    # The JSON of `Options`, `Preview` and each gate's latest `Result`. The preview never changes.
    options = models.JSONField(default=dict)
    preview = models.JSONField()
    gates = models.JSONField(default=list)
    gated_at = models.DateTimeField(default=timezone.now)

    created_at = models.DateTimeField(default=timezone.now)
    # Of the proposal, then of the approval.
    expires_at = models.DateTimeField()
    authority = models.CharField(max_length=12, choices=Authority, blank=True)
    approved_by = person()
    approved_at = models.DateTimeField(null=True)
    override_reason = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True)
    # When it was first about to change something.
    begun_at = models.DateTimeField(null=True)
    deadline_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Who rejected or cancelled it, or said how an unknown outcome went.
    ended_by = person()
    superseded_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="superseded")
    node_outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.NOT_APPLICABLE)
    # An emergency override is announced until someone else has reviewed it.
    reviewed_by = person()
    review_note = models.TextField(blank=True)

    # When a worker should next look at it. Empty if there is nothing to do.
    due_at = models.DateTimeField(null=True, db_index=True)
    # What its performer must remember across a crash.
    progress = models.JSONField(default=dict)
    # It may have left something behind, such as a Job or a paused service.
    needs_tidying = models.BooleanField(default=False)
    # What a webhook reported later, and the node that a person named as this one's replacement.
    report = models.JSONField(null=True)
    replacement = models.ForeignKey(Node, models.PROTECT, null=True, related_name="+")
    replacement_by = person()

    class Meta:
        ordering = ["plan", "position", "pk"]
        indexes = [models.Index(fields=["state", "expires_at"])]
        constraints = [
            # A replacement waits for weeks, and must not keep the vendor's tests from running.
            # What acts on the whole cluster does not occupy its node.
            models.UniqueConstraint(
                fields=["node"],
                condition=Q(state="running") & ~Q(kind__in=("replace", "hold_upgrades", "release_upgrades")),
                name="one_running_action_a_node",
            )
        ]

    def __str__(self) -> str:
        return f"{self.about.name} (action #{self.pk})"

    def get_absolute_url(self) -> str:
        return reverse("remediation:action", args=[self.pk])

    @property
    def about(self) -> About:
        return Kind(self.kind).about

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def asked(self) -> Options:
        return msgspec.convert(self.options, Options)

    @property
    def previewed(self) -> Preview:
        return msgspec.convert(self.preview, Preview)

    @property
    def verdicts(self) -> list[Result]:
        return msgspec.convert(self.gates, list[Result])

    @property
    def command(self) -> str:
        pods = [victim.pod for victim in self.previewed.victims]
        return commands.equivalent(Kind(self.kind), self.node.name, self.asked, pods)

    @property
    def command_outcome(self) -> Outcome:
        if self.is_open:
            return Outcome.PENDING
        if self.state in (State.SUCCEEDED, State.FAILED):
            return Outcome(self.state)
        return Outcome.UNKNOWN if self.begun_at else Outcome.NOT_APPLICABLE


class Artifact(models.Model):
    """A file that an action's Job or webhook gave. Text has its recognisable secrets masked."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="artifacts")
    name = models.CharField(max_length=150)
    size_bytes = models.IntegerField()
    compressed = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["action", "name"], name="one_artifact_per_name")]

    def __str__(self) -> str:
        return self.name
