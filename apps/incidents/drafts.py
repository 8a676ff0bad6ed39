"""Gathering, for one customer, the part of an incident's record that is theirs to hear."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from apps.activity.models import Event
from apps.evidence.models import Signal
from apps.incidents import customers, losses, selectors
from apps.incidents.customers import Audience
from apps.incidents.models import FALSE_ALARM, Incident, Verdict
from apps.incidents.resumption import Resumption, job_states
from apps.inventory.models import Pod
from apps.workloads import progress
from gpufleet.analysis.jobs import is_replicated
from gpufleet.analysis.updates import Fate, Job, Record, Sign, Step
from gpufleet.diagnosis import catalog
from gpufleet.domain.actions import EVICTING
from gpufleet.domain.actions import Kind as ActionKind
from gpufleet.domain.diagnosis import Confidence, Domain
from gpufleet.domain.job_kinds import JobKind
from gpufleet.domain.signals import Kind, Origin, Role

_BY_KIND: dict[str, Sign] = {
    Kind.NODE_NOT_READY: Sign.NODE_DOWN,
    Kind.ALLOCATABLE_SHORT: Sign.FEWER_GPUS,
    Kind.POD_FAILED: Sign.OWN_PODS,
    Kind.POD_UNSCHEDULED: Sign.UNPLACED,
    JobKind.NO_PROGRESS: Sign.NO_STEPS,
}
_BY_SOURCE: dict[str, Sign] = {
    Origin.KERNEL_LOG: Sign.KERNEL_ERRORS,
    Origin.NODE_SERVICE: Sign.KERNEL_ERRORS,
    Origin.EXPORTER: Sign.READINGS,
    Origin.NODE_TOOL: Sign.TOOL_OUTPUT,
}
_STEPS = [f"action.{state}" for state in ("running", "succeeded", "failed", "unknown", "cancelled", "lapsed")]


def record_for(incident: Incident, audience: Audience) -> Record:
    family = selectors.family(incident)
    theirs = customers.concerned_pods(incident).filter(namespace__in=audience.namespaces)
    members = [
        each
        for each in (incident, *incident.parts.all())
        if not audience.namespaces
        or customers.concerned_pods(each, with_parts=False).filter(pk__in=theirs).exists()
    ]
    ids = [
        *(each.pk for each in members),
        *Incident.objects.filter(merged_into__in=members).values_list("pk", flat=True),
    ]
    steps = Event.objects.filter(incident_id__in=ids, kind__in=_STEPS).order_by("pk")
    actions: dict[tuple[int, str], str] = {}
    evicted_from: dict[int, datetime] = {}
    for node, kind, at, data in steps.values_list("node_id", "kind", "at", "data"):
        key, state = (node or 0, data.get("action_kind", "")), kind.removeprefix("action.")
        # A step that was called off before it began is no news.
        if state in ("running", "succeeded") or actions.get(key) == "running":
            actions[key] = state
        if state == "running" and key[1] in {*EVICTING, ActionKind.REBOOT}:
            evicted_from.setdefault(key[0], at.replace(microsecond=0))
    causes = {_confirmed_cause(each, audience) for each in members}
    return Record(
        began_at=incident.began_at,
        jobs=sorted(_jobs(incident, theirs, evicted_from), key=lambda job: job.fate.value),
        signs=_signs(incident, ids or family, audience),
        actions=[Step(node, kind, state) for (node, kind), state in actions.items()],
        confirmed_cause=causes.pop() if len(causes) == 1 else "",
        acknowledged=incident.acknowledged_at is not None,
        mitigated=incident.mitigated_at is not None,
        resolved_at=incident.closed_at,
    )


def _jobs(incident: Incident, theirs: QuerySet[Pod], evicted_from: dict[int, datetime]) -> Iterator[Job]:
    harmed = set(theirs.filter(incidents__in=selectors.family(incident)).values_list("job_key", flat=True))
    failed = losses.of(incident).jobs
    members: dict[str, list[Pod]] = defaultdict(list)
    for pod in theirs.defer("spec", "labels"):
        members[pod.job_key].append(pod)
    for state in job_states(
        incident.cluster, Q(pk__in=theirs.values("pk")), incident.began_at, timezone.now()
    ):
        pods, since = members[state.key], incident.began_at
        ends = [
            (pod.ended_at, evicted_from.get(pod.node_id or 0)) for pod in pods if pod.phase != "Succeeded"
        ]
        evicted_at = min((end for end, start in ends if end and start and end >= start), default=None)
        if state.key in failed:
            fate, since = Fate.FAILED, failed[state.key]
        elif evicted_at:
            fate, since = Fate.STOPPED, evicted_at
        elif state.key in harmed:
            fate = Fate.WAITING if incident.domain == Domain.SCHEDULING else Fate.AFFECTED
        elif incident.is_open and any(pod.ended_at is None for pod in pods):
            fate = Fate.AT_RISK
        else:
            continue
        is_stopped = fate in (Fate.FAILED, Fate.STOPPED)
        lost = progress.lost(incident.cluster_id, {state.key: since}, timezone.now()) if is_stopped else {}
        is_back = state.outcome is Resumption.BACK
        yield Job(state.name, fate, since, is_back, not is_replicated(state.key), lost.get(state.key))


def _signs(incident: Incident, family: list[int], audience: Audience) -> list[tuple[datetime, Sign]]:
    about_pods = Q(kind__in=(Kind.POD_FAILED, Kind.POD_UNSCHEDULED, JobKind.NO_PROGRESS))
    signals = Signal.objects.filter(
        ~about_pods | Q(pod__namespace__in=audience.namespaces),
        exhibit__incident__in=family,
        role=Role.FAILURE,
        age_known=True,
    )
    firsts = {Sign.REPORT: incident.reported_at} if incident.reported_at else {}
    for kind, source, at in signals.values_list("kind", "source").annotate(Min("occurred_at")):
        if sign := _BY_KIND.get(kind) or _BY_SOURCE.get(source):
            firsts[sign] = min(at, firsts.get(sign, at))
    return [(at, sign) for sign, at in firsts.items()]


def _confirmed_cause(incident: Incident, audience: Audience) -> str:
    """A person's word comes first. Its note stays ours, since it may name anyone."""
    verdict = Verdict.objects.filter(incident=incident).first()
    if verdict and verdict.cause == FALSE_ALARM:
        return "Nothing was wrong on our side"
    is_proven = incident.diagnosis and incident.diagnosis.body["confidence"] == Confidence.CONFIRMED
    is_standing = is_proven and not incident.exclusions.filter(cause=incident.cause).exists()
    cause = catalog.cause(verdict.cause if verdict else incident.cause if is_standing else "")
    # A job's own bug is nobody else's business.
    is_private = (
        cause
        and cause.domain is Domain.WORKLOAD
        and not incident.pods.filter(namespace__in=audience.namespaces)
    )
    return cause.name if cause and cause.explains and not is_private else ""
