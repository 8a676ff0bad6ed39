"""What an approver is shown, and what the approval is then bound to."""

from collections.abc import Collection

import msgspec

from gpufleet.domain.words import listed


class Victim(msgspec.Struct, frozen=True):
    """A pod that the action would stop."""

    uid: str
    # As `namespace/name`.
    pod: str
    gpus: int
    team: str
    job: str
    job_key: str
    # Of the whole job, on every node.
    job_pods: int
    job_gpus: int
    # Whether the job's other pods go on without it, as a Deployment's do.
    independent: bool = False
    unmanaged: bool = False
    local_data: bool = False
    terminating: bool = False
    budgets: list[str] = []
    # Those of its budgets that do not allow all that this action would evict.
    blocking_budgets: list[str] = []


class Capacity(msgspec.Struct, frozen=True):
    """Among nodes of the same GPU model that take pods."""

    node_gpus: int = 0
    # Other nodes with as many whole GPUs free as this one has.
    spare_nodes: int = 0
    free_gpus_after: int = 0
    # How many of the victims would fit elsewhere, by their GPUs alone.
    victims_placeable: int = 0


class Preview(msgspec.Struct, frozen=True):
    node_uid: str
    boot_id: str
    victims: list[Victim] = []
    capacity: Capacity = Capacity()
    # For an adoption: whose cordon it is.
    cordoned_by: str = ""


def other_machine(approved: Preview, now: Preview, own_boots: Collection[str] = ()) -> str:
    """How the node differs from the one that was previewed. Empty if it does not."""
    if now.node_uid != approved.node_uid:
        became = f"its UID is now {now.node_uid}" if now.node_uid else "it has left the cluster"
        return f"This is no longer the node that was previewed, {approved.node_uid}: {became}."
    if now.boot_id != approved.boot_id and now.boot_id not in own_boots:
        return f"The node has rebooted since the preview: boot ID {approved.boot_id} is now {now.boot_id}."
    if now.cordoned_by != approved.cordoned_by:
        return (
            f"The cordon has changed, from {approved.cordoned_by or 'none'} to {now.cordoned_by or 'none'}."
        )
    return ""


def new_victims(approved: Preview, now: Preview) -> str:
    known = {victim.uid for victim in approved.victims}
    new = [victim.pod for victim in now.victims if victim.uid not in known]
    return f"It would now also stop {listed(new)}, which the preview did not show." if new else ""
