"""Keeping the GPU Operator from upgrading any more nodes, and letting it go on."""

from django.db.models import Q

from apps.inventory.models import Node
from apps.remediation import selectors
from apps.remediation.performers.run import Progress, Run, succeeded, waiting
from gpufleet.domain import kube
from gpufleet.domain.actions import EXCLUDE_LABEL, UPGRADE_SKIP_LABEL, UPGRADES_HELD_ANNOTATION, Kind
from gpufleet.domain.words import counted
from gpufleet.safety import quarantine

NODES_A_VISIT = 100


def visit(run: Run) -> Progress:
    """It goes through the nodes in order. One that is changed twice after a crash comes out the same."""
    action = run.action
    is_hold, nodes = (
        action.kind == Kind.HOLD_UPGRADES,
        Node.objects.with_gpus().filter(cluster=action.plan.cluster_id),
    )
    if is_hold:
        excluded = selectors.policy_of(action.plan.cluster).excluded_nodes
        nodes = nodes.exclude(Q(driver=action.asked.version) | Q(name__in=excluded))
    run.permit()
    for node in nodes.filter(pk__gt=run.memory.get("after", 0)).order_by("pk")[:NODES_A_VISIT]:
        live = run.controls.node(node.name)
        patch = live and (_to_hold(run, node, live) if is_hold else _to_release(run, node, live))
        if live and patch:
            run.permit()
            run.controls.patch_node(live, labels=patch.labels, annotations=patch.annotations)
        run.remember(after=node.pk, changed=run.memory.get("changed", 0) + bool(patch))
    done = counted(run.memory.get("changed", 0), "node")
    if nodes.filter(pk__gt=run.memory.get("after", 0)).exists():
        return waiting(f"{done} so far.")
    if not is_hold:
        return succeeded(f"The GPU Operator may upgrade {done} again.")
    return succeeded(f"The GPU Operator leaves {done} alone. One that joins later is not held.")


def _to_hold(run: Run, node: Node, live: kube.Node) -> quarantine.Patch:
    if live.metadata.labels.get(EXCLUDE_LABEL) == "true":
        return quarantine.Patch()
    hold = selectors.hold_on(node)
    is_ours = (
        bool(hold and UPGRADE_SKIP_LABEL in hold.marks)
        or UPGRADES_HELD_ANNOTATION in live.metadata.annotations
    )
    return quarantine.to_hold_upgrades(live, run.action.asked.version, label_is_ours=is_ours)


def _to_release(run: Run, node: Node, live: kube.Node) -> quarantine.Patch:
    patch = quarantine.to_release_upgrades(live)
    if patch and not patch.labels:
        with run.transaction():
            if hold := selectors.hold_on(node):
                hold.marks = sorted({*hold.marks, UPGRADE_SKIP_LABEL})
                hold.save(update_fields=["marks"])
    return patch
