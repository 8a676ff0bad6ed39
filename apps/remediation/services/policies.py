"""The stop switch, excluded nodes, and the causes that may cordon without asking."""

from collections.abc import Sequence

from django.db import transaction

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.core.errors import Invalid, Refused
from apps.incidents.services.lifecycle import clean_note
from apps.inventory.models import Cluster
from apps.remediation import events
from apps.remediation.models import Policy
from apps.remediation.services import transitions
from gpufleet.diagnosis import catalog
from gpufleet.diagnosis.cause import Cause
from gpufleet.domain.words import listed

MOST_EXCLUDED = 5000


def isolating_causes() -> list[Cause]:
    return [cause for cause in catalog.causes() if cause.isolate]


@transaction.atomic
def stop(cluster: Cluster, *, reason: str, actor: User | None) -> None:
    """Anyone who works incidents can stop every change at once. No `actor` means the command line."""
    require(actor, Role.RESPONDER, "Throwing the stop switch")
    if not (reason := clean_note(reason)):
        raise Invalid("Say why, so that others know when it is safe to start again.")
    policy = _locked(cluster)
    policy.stopped = f"{reason} ({actor or 'command line'})"
    _save(policy, f"Stopped all actions in {cluster}: {reason}", actor)


@transaction.atomic
def start(cluster: Cluster, *, actor: User | None) -> None:
    require(actor, Role.APPROVER, "Releasing the stop switch")
    policy = _locked(cluster)
    if not policy.stopped:
        raise Refused(f"Actions in {cluster} are not stopped.")
    policy.stopped = ""
    _save(policy, f"Released the stop switch of {cluster}", actor)


@transaction.atomic
def change(
    cluster: Cluster,
    *,
    actor: User | None,
    excluded_nodes: Sequence[str] | None = None,
    preauthorised_causes: Sequence[str] | None = None,
) -> Policy:
    """What is left out stays as it was."""
    require(actor, Role.ADMIN, "Changing the policy")
    policy = _locked(cluster)
    if excluded_nodes is not None:
        if len(excluded_nodes) > MOST_EXCLUDED:
            raise Invalid(f"At most {MOST_EXCLUDED:,} nodes can be excluded by name. Label them instead.")
        known = set(cluster.nodes.values_list("name", flat=True))
        if unknown := sorted(set(excluded_nodes) - known):
            raise Invalid(f"Cluster {cluster} has never had a node named {listed(map(repr, unknown))}.")
        policy.excluded_nodes = sorted(set(excluded_nodes))
    if preauthorised_causes is not None:
        if unknown := sorted(set(preauthorised_causes) - {cause.id for cause in isolating_causes()}):
            raise Invalid(
                f"Only a cause that isolates a node can be pre-authorised, not {listed(map(repr, unknown))}."
            )
        policy.preauthorised_causes = sorted(set(preauthorised_causes))
    causes = ", ".join(policy.preauthorised_causes) or "no cause"
    excluded = listed(policy.excluded_nodes, 20) or "no node"
    _save(policy, f"The policy of {cluster} now excludes {excluded}, and cordons unasked for {causes}", actor)
    return policy


def _locked(cluster: Cluster) -> Policy:
    cluster.lock()
    return Policy.objects.get_or_create(cluster=cluster)[0]


def _save(policy: Policy, summary: str, actor: User | None) -> None:
    policy.save(update_fields=["stopped", "excluded_nodes", "preauthorised_causes"])
    transitions.wake(policy.cluster)
    events.POLICY_CHANGED.record(summary, actor=actor, cluster_id=policy.cluster_id)
