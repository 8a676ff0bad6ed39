"""Gathering what the gates need, running them, and comparing today with the preview."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from django.db.models import Q
from django.utils import timezone

from apps.collection.models import SILENT
from apps.core import deployment
from apps.incidents.services.lifecycle import faults_of
from apps.inventory.models import Cluster, Node, Telemetry
from apps.remediation import selectors
from apps.remediation.models import Action, Authority, State
from apps.remediation.models.actions import OPEN
from apps.remediation.services import breakers, previews, targets
from apps.remediation.services.sight import Sight
from apps.slos import selectors as slos
from apps.workloads import progress
from gpufleet.analysis.nodes import is_ready
from gpufleet.connectors.kubernetes import KubernetesError
from gpufleet.domain import kube
from gpufleet.domain.actions import FLEET_WIDE, ISOLATING, ON_HOST, REPAIRS, Kind, Status
from gpufleet.safety import gates, pods, preview
from gpufleet.safety.quarantine import cordon_mark, is_isolated
from gpufleet.safety.situation import Outages, Record, Situation, Tested

# Tidying that will not finish must not hold up the node for ever.
TIDYING_HOLDS_FOR = timedelta(minutes=15)


@dataclass(frozen=True)
class Assessment:
    preview: preview.Preview
    results: list[gates.Result]
    # What blocks it, with any emergency override allowed for.
    blocks: list[gates.Result]
    # How today differs from what was previewed. Either one lapses the action.
    other_machine: str
    new_victims: str
    delegated: bool

    @property
    def gates_json(self) -> list[dict[str, object]]:
        return msgspec.json.decode(msgspec.json.encode(self.results))

    @property
    def obstacle(self) -> str:
        return " ".join(result.detail for result in self.blocks)


def assess(action: Action, steps: Sequence[Action], sight: Sight, *, acting: bool = False) -> Assessment:
    """`steps` are its plan's. An action that is only being drafted has no preview yet."""
    node, kind, now = action.node, Kind(action.kind), timezone.now()
    cluster = Cluster.objects.get(pk=node.cluster_id)
    live, seen, holders, cordoned, impossible = _look(action, sight)
    coming = frozenset(Kind(step.kind) for step in steps if step.position < action.position and step.is_open)
    delegated = _is_delegated(action, live)
    policy = selectors.policy_of(cluster)
    is_way_out = supersedes(action, steps)
    occupant = _occupant(action, now, tidying_counts=not is_way_out)
    stopped = {victim.job_key for victim in seen.victims}
    # Once the replica is gone, the figures no longer say what they were asked.
    is_weighed = kind == Kind.EVICT_REPLICA and not action.begun_at
    spare, spare_summary = (
        slos.headroom(cluster, action.asked.pod, now) if is_weighed else (True, "It has begun.")
    )
    situation = Situation(
        kind=kind,
        options=action.asked,
        now=now,
        node_name=node.name,
        node=live,
        api_problem=sight.problem or "It has left the cluster.",
        preview=seen,
        gpu_holders=holders,
        budgets_unreadable=sight.budgets_unreadable,
        checkpoints=progress.checkpoints(cluster.pk, stopped) if stopped else {},
        spent_budgets=tuple(slos.spent_budgets(cluster, seen.victims)),
        spare=spare,
        spare_summary=spare_summary,
        automatic=action.plan.is_for_a_diagnosis,
        acting=acting,
        coming=frozenset() if acting else coming,
        only_if_idle=action.plan.sweep_id is not None,
        allows_actions=cluster.allow_actions,
        stopped=policy.stopped,
        excluded=node.name in policy.excluded_nodes,
        delegated=delegated,
        impossible=impossible or _impossible(action, live, delegated),
        busy_with=str(occupant or ""),
        # Another repair is not waiting but working, so it must be cancelled first.
        supersedes=is_way_out and bool(occupant and occupant.kind not in REPAIRS),
        # A repair that has begun is safer finished than left half-way.
        tripped=() if action.begun_at and kind in REPAIRS else breakers.tripped_for(node),
        outages=_outages(cluster, live, cordoned, now) if kind in ISOLATING else Outages(),
        record=_record(action, live, now),
    )
    results = gates.evaluate(situation)
    other_machine = new_victims = ""
    if action.preview and not sight.problem and kind not in FLEET_WIDE:
        other_machine = preview.other_machine(action.previewed, seen, _own_boots(steps, seen.boot_id))
        new_victims = preview.new_victims(action.previewed, seen)
    blocks = gates.blocking(results, overridden=action.authority == Authority.OVERRIDE)
    return Assessment(seen, results, blocks, other_machine, new_victims, delegated)


def supersedes(action: Action, steps: Sequence[Action]) -> bool:
    """A reboot is the way out of whatever waits, and so is the evidence collection just before one."""
    following = next((step for step in steps if step.position == action.position + 1), None)
    leads_to_one = following and (following.kind, following.state) == (Kind.REBOOT, State.APPROVED)
    return action.kind == Kind.REBOOT or (action.kind == Kind.COLLECT_EVIDENCE and bool(leads_to_one))


def _look(
    action: Action, sight: Sight
) -> tuple[kube.Node | None, preview.Preview, tuple[str, ...], set[str] | None, str]:
    node = action.node
    if not sight.problem:
        try:
            if (live := sight.node) is None:
                return None, preview.Preview("", ""), (), None, ""
            stopped, impossible = targets.of(action, sight)
            victims = previews.victims(node.cluster, stopped, sight.budgets_for(stopped))
            seen = preview.Preview(
                live.metadata.uid, live.status.node_info.boot_id, victims, previews.capacity(node, victims)
            )
            if action.kind == Kind.ADOPT_CORDON:
                seen = msgspec.structs.replace(seen, cordoned_by=cordon_mark(live))
            holders = tuple(pods.name_of(pod) for pod in sight.tenants if pods.gpus_of(pod))
            takes_it_out = action.kind in ISOLATING and not is_isolated(live)
            return live, seen, holders, sight.cordoned if takes_it_out else None, impossible
        except KubernetesError as error:
            sight.problem = str(error)
    return None, preview.Preview(node.uid, node.boot_id), (), None, ""


def _is_delegated(action: Action, live: kube.Node | None) -> bool:
    if action.started_at or action.kind in FLEET_WIDE:
        return bool(action.progress.get("delegated"))
    ready = is_ready(live) if live else action.node.ready
    return deployment.config().webhook(Kind(action.kind), node_ready=ready) is not None


def _impossible(action: Action, live: kube.Node | None, delegated: bool) -> str:
    if live is None:
        return ""
    if live.metadata.uid != action.node.uid:
        return "Another node has taken this one's name."
    if action.kind == Kind.ADOPT_CORDON and not live.spec.unschedulable:
        return "The node has no cordon to adopt."
    hold = selectors.hold_on(action.node)
    if action.kind == Kind.ADOPT_CORDON and hold and hold.placed_at and hold.cordon == cordon_mark(live):
        return "Its cordon is gpufleet's already."
    if action.kind in ON_HOST and not delegated:
        return deployment.config().problem(Kind(action.kind), live.metadata.labels)
    return ""


def _own_boots(steps: Sequence[Action], boot_id: str) -> set[str]:
    """A plan's own reboot never lapses its other steps, nor does the one that superseded them."""
    involved = [*steps, *(step.superseded_by for step in steps if step.superseded_by)]
    reboots = (step for step in involved if step.kind == Kind.REBOOT and step.begun_at)
    return {boot_id if step.state == State.RUNNING else step.progress.get("boot_id", "") for step in reboots}


def _occupant(action: Action, now: datetime, *, tidying_counts: bool) -> Action | None:
    occupying = Q(state=State.RUNNING)
    if tidying_counts:
        occupying |= Q(needs_tidying=True, finished_at__gte=now - TIDYING_HOLDS_FOR)
    others = (
        action.node.actions.filter(occupying)
        .exclude(pk=action.pk or 0)
        .exclude(kind__in=(Kind.REPLACE, *FLEET_WIDE))
    )
    return others.first() if action.state != State.RUNNING else None


def _outages(cluster: Cluster, live: kube.Node | None, cordoned: set[str] | None, now: datetime) -> Outages:
    nodes = Node.objects.with_gpus().filter(cluster=cluster)
    out = nodes.filter(
        (Q(cordoned=True) if cordoned is None else Q(name__in=cordoned))
        | Q(ready=False)
        | Q(pk__in=selectors.open_holds().values("node"))
    )
    names = set(out.values_list("name", flat=True))
    # Its own reservation, or a stored state, must not excuse the node that is about to be taken out.
    if live:
        names.discard(live.metadata.name)
        names |= {live.metadata.name} if is_isolated(live) or not is_ready(live) else set()
    is_current = cluster.read_at is not None and cluster.read_at >= now - SILENT
    return Outages(nodes.count(), frozenset(names), cluster.max_unavailable, is_current)


def _record(action: Action, live: kube.Node | None, now: datetime) -> Record:
    node = action.node
    hold, repair, tested = selectors.hold_on(node), selectors.last_repair(node), selectors.last_verdict(node)
    has_fault, attempt = faults_of(node).exists(), selectors.last_attempt(node)
    # A pass from before this stay in quarantine says nothing of why it is there now.
    if tested and hold and tested.status == Status.PASS and tested.started_at < hold.opened_at:
        tested = None
    return Record(
        is_held=hold is not None,
        cordon=hold.cordon if hold else "",
        was_faulted=has_fault or bool(hold and hold.for_fault),
        has_open_fault=selectors.isolating_faults(node).exists(),
        attempted_at=attempt.at if attempt else None,
        recent_attempts=selectors.recent_attempts(node, now).exclude(action=action.pk or 0).count(),
        repaired_at=repair.at if repair else None,
        tested=(
            Tested(Status(tested.status), tested.started_at, tested.boot_id, tested.summary)
            if tested
            else None
        ),
        faults_since_test=tuple(selectors.faults_since(node, tested.started_at)) if tested else (),
        evidence=evidence_tried(
            node, live.status.node_info.boot_id if live else node.boot_id, action.plan_id
        ),
        has_telemetry=node.telemetry == Telemetry.FRESH,
    )


def evidence_tried(node: Node, boot_id: str, plan_id: int | None = None) -> str:
    """How collection went in this boot, in this plan or stay in quarantine. Empty if nobody asked."""
    hold = selectors.hold_on(node)
    tries = node.actions.filter(kind=Kind.COLLECT_EVIDENCE, preview__boot_id=boot_id).exclude(state__in=OPEN)
    relevant = Q(plan=plan_id or 0) | (Q(finished_at__gte=hold.opened_at) if hold else Q())
    states = list(tries.filter(relevant).values_list("state", flat=True))
    return State.SUCCEEDED.value if State.SUCCEEDED in states else next(reversed(states), "")
