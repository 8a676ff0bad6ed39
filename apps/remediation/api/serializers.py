from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.core.errors import Invalid
from apps.inventory.models import Cluster
from apps.remediation import selectors
from apps.remediation.models import Action, Artifact, Outcome, Plan, Sweep
from gpufleet.domain.actions import Objective
from gpufleet.safety.gates import Verdict

TAGS = ["actions"]


def cluster_named(name: str) -> Cluster:
    cluster = Cluster.objects.filter(name=name).first()
    if cluster is None:
        raise Invalid(f"There is no cluster named {name!r}.")
    return cluster


def _name() -> serializers.StringRelatedField:
    return serializers.StringRelatedField(allow_null=True)


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField()


class OptionsSerializer(serializers.Serializer):
    gpus = serializers.ListField(
        child=serializers.CharField(max_length=64),
        required=False,
        max_length=128,
        help_text="gpu_reset, replace: UUIDs. Default: the node's suspect GPUs.",
    )
    evict_unmanaged = serializers.BooleanField(required=False, help_text="drain: kubectl's --force.")
    delete_local_data = serializers.BooleanField(required=False, help_text="drain: --delete-emptydir-data.")
    force_delete = serializers.BooleanField(required=False, help_text="drain: pods stuck terminating.")
    level = serializers.IntegerField(required=False, help_text="diagnostics: 1 to 4. Default 3.")
    pod = serializers.CharField(
        required=False, help_text="restart_workload, make_room, evict_replica: `namespace/name`."
    )
    version = serializers.CharField(
        required=False, help_text="hold_upgrades: the driver that must not spread."
    )
    ticket = serializers.CharField(required=False, help_text="replace: the vendor's reference.")

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt option must not quietly become a different action.
        if isinstance(data, dict) and (unknown := sorted(set(data) - set(self.fields))):
            raise serializers.ValidationError({unknown[0]: [f"The options are {', '.join(self.fields)}."]})
        return super().to_internal_value(data)


class GateSerializer(serializers.Serializer):
    name = serializers.CharField()
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    detail = serializers.CharField()


class OutcomesSerializer(serializers.Serializer):
    command = serializers.ChoiceField(Outcome.choices, source="command_outcome")
    node = serializers.ChoiceField(Outcome.choices, source="node_outcome")
    workload = serializers.ChoiceField(Outcome.choices, source="plan.workload_outcome")


class ArtifactSerializer(serializers.ModelSerializer):
    class Meta:
        model = Artifact
        fields = ["name", "size_bytes"]


class ActionSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="node.cluster.name")
    node = serializers.CharField(source="node.name")
    incident = serializers.IntegerField(source="plan.home.pk", allow_null=True, default=None)
    reason = serializers.CharField(source="plan.reason")
    requested_by = serializers.CharField(
        source="plan.requested_by", allow_null=True, help_text="Null: gpufleet."
    )
    approved_by, ended_by, reviewed_by = _name(), _name(), _name()
    objective = serializers.ChoiceField([each.value for each in Objective], source="about.objective")
    destroys = serializers.CharField(source="about.destroys")
    command = serializers.CharField(help_text="What a person would run instead.")
    options = OptionsSerializer()
    gates = GateSerializer(many=True)
    outcomes = OutcomesSerializer(source="*")
    files = ArtifactSerializer(many=True, source="artifacts")

    class Meta:
        model = Action
        fields = [
            *(
                "id",
                "cluster",
                "node",
                "kind",
                "state",
                "detail",
                "reason",
                "objective",
                "destroys",
                "command",
            ),
            *("options", "preview", "gates", "gated_at", "outcomes", "files", "plan", "position", "incident"),
            *("requested_by", "authority", "approved_by", "ended_by", "override_reason", "reviewed_by"),
            *("superseded_by", "created_at", "expires_at", "approved_at", "started_at", "deadline_at"),
            "finished_at",
        ]


class PlanSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="cluster.name")
    node = serializers.CharField(source="node.name")
    incident = serializers.IntegerField(source="home.pk", allow_null=True, default=None)
    requested_by = _name()
    steps = serializers.SerializerMethodField()

    class Meta:
        model = Plan
        fields = [
            *("id", "cluster", "node", "incident", "sweep", "title", "reason", "requested_by", "created_at"),
            *("workload_outcome", "workload_detail", "steps"),
        ]

    @extend_schema_field(ActionSerializer(many=True))
    def get_steps(self, plan: Plan) -> Any:
        return ActionSerializer(selectors.steps(plan), many=True).data


class SweepSerializer(serializers.ModelSerializer):
    cluster = serializers.CharField(source="like.cluster.name")
    like = serializers.CharField(source="like.name")
    requested_by = _name()

    class Meta:
        model = Sweep
        fields = ["id", "cluster", "like", "at_a_time", "reason", "requested_by", "created_at", "plans"]


class ApprovalSerializer(serializers.Serializer):
    approved = ActionSerializer(many=True)
    refusals = serializers.ListField(child=serializers.CharField(), help_text="Why each other step was not.")
