"""Finding nodes, GPUs, pods and jobs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet
from django.utils import timezone

from apps.dashboard.panels import ENDED_PODS_SHOWN_FOR
from apps.dashboard.search.hits import Hit, Link, Matches, address, every_word, flagged
from apps.incidents.models import Incident
from apps.inventory import states
from apps.inventory.models import Device, Node, Pod
from apps.workloads.models import Job
from apps.workloads.selectors import jobs_of

# Any shorter part is in most UUIDs.
SHORTEST_PART = 4
_NOTHING = Q(pk=None)


def nodes(text: str) -> Matches:
    found = Node.objects.filter(every_word(text, "name", "rack") | Q(address=text))
    return nodes_among(found, (Q(name__iexact=text) | Q(address=text)) & Q(removed_at=None))


def nodes_among(found: QuerySet[Node], exact: Q = _NOTHING) -> Matches:
    def hit(node: Any) -> Hit:
        facts = list(filter(None, [f"cluster {node.cluster}", node.rack, node.model]))
        state = states.state_of(node)
        word, tone = ("removed", "neutral") if node.removed_at else (state.label, state.tone)
        shown = word if node.has_gpus or node.removed_at else ""
        return Hit(node.name, node.get_absolute_url(), facts, shown, exact=node.exact, tone=tone)

    found = states.with_state(found, timezone.now())
    rows = flagged(found, exact).select_related("cluster").defer("labels")
    rows = rows.order_by("-exact", F("removed_at").desc(nulls_first=True), "name", "pk")
    return Matches(rows, lambda shown: list(map(hit, shown)))


def gpus(text: str) -> Matches:
    def hit(card: Any) -> Hit:
        where = f"{card.label} {'of' if card.installed else 'when last in'} {card.node}"
        facts = list(filter(None, [where, card.model, card.serial and f"serial {card.serial}"]))
        state = "removed" if not card.installed else "missing" if card.missing_since else ""
        return Hit(card.uuid, card.get_absolute_url(), facts, state, exact=card.exact)

    exact = Q(uuid__iexact=text) | Q(uuid__iexact=f"GPU-{text}") | Q(serial__iexact=text)
    found = Device.objects.filter(of_a_card(text) | Q(serial__iexact=text))
    rows = flagged(found, exact).select_related("node").defer("node__labels")
    return Matches(rows.order_by("-exact", "node__name", "index", "pk"), lambda shown: list(map(hit, shown)))


def of_a_card(text: str, path: str = "") -> Q:
    if len(text.lower().removeprefix("gpu-")) < SHORTEST_PART:
        return _NOTHING
    return Q((f"{path}uuid__icontains", text)) | Q((f"{path}serial__icontains", text))


def named(text: str, path: str = "") -> Q:
    """By `namespace/name`, or by words from either."""
    namespace, slash, name = text.partition("/")
    if slash:
        return Q((f"{path}namespace__iexact", namespace), (f"{path}name__icontains", name))
    return every_word(text, f"{path}name", f"{path}namespace")


def pods(text: str) -> Matches:
    found = Pod.objects.filter(named(text) | Q(uid=text)).exclude(wants_gpus=False, node=None)
    return pods_among(found, Q(name__iexact=text.rpartition("/")[2]) | Q(uid=text))


def pods_among(found: QuerySet[Pod], exact: Q = _NOTHING) -> Matches:
    rows = flagged(found, exact).select_related("cluster", "node__cluster")
    rows = rows.defer("spec", "labels", "node__labels")
    order = ("-exact", "-wants_gpus", F("gone_at").desc(nulls_first=True), "namespace", "name", "pk")
    return Matches(rows.order_by(*order), _pod_hits)


def _pod_hits(shown: Sequence[Any]) -> list[Hit]:
    """A pod has no page. It leads to its latest incident, or else to its node or its job."""
    affected = Incident.pods.through.objects.filter(pod__in=shown, incident__merged_into=None)
    incidents, jobs = dict(affected.values_list("pod").annotate(Max("incident"))), jobs_of(shown)
    listed_since, hits = timezone.now() - ENDED_PODS_SHOWN_FOR, []
    for pod in shown:
        links, job = [], jobs.get(pod.pk)
        if pk := incidents.get(pod.pk):
            links.append(Link(f"incident #{pk}", f"{Incident(pk=pk).get_absolute_url()}#pod-{pod.pk}"))
        of_job = [Link(f"job {job.name}", job.get_absolute_url())] if job else []
        on_node = (
            [Link(f"node {pod.node}", f"{pod.node.get_absolute_url()}#pod-{pod.pk}")] if pod.node else []
        )
        over_at = pod.ended_at or pod.gone_at
        links += [*of_job, *on_node] if over_at and over_at < listed_since else [*on_node, *of_job]
        url = links[0].url if links else address("inventory:nodes", cluster=pod.cluster.name)
        facts = [f"cluster {pod.cluster}", *([pod.scheduler_message[:200]] if not pod.node_name else [])]
        state = "deleted" if pod.gone_at else pod.phase.lower()
        hits.append(Hit(str(pod), url, list(filter(None, facts)), state, pod.created_at, pod.exact, links))
    return hits


def jobs(text: str) -> Matches:
    rows = flagged(Job.objects.filter(named(text)), Q(name__iexact=text.rpartition("/")[2]))
    return Matches(rows.select_related("cluster").order_by("-exact", "-pk"), _job_hits)


def _job_hits(shown: Sequence[Any]) -> list[Hit]:
    live = Pod.objects.live().filter(
        cluster__in={job.cluster_id for job in shown}, job_key__in=[job.key for job in shown]
    )
    phases = defaultdict(list)
    for cluster, key, phase, count in live.values_list("cluster", "job_key", "phase").annotate(Count("pk")):
        phases[cluster, key].append(f"{count:,} {phase.lower() or 'unknown'}")
    return [
        Hit(
            str(job),
            job.get_absolute_url(),
            [job.kind, f"cluster {job.cluster}", *(phases[job.cluster_id, job.key] or ["no live pods"])],
            at=job.first_seen_at,
            exact=job.exact,
        )
        for job in shown
    ]
