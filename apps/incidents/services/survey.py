"""What a cluster's incidents should be, given its evidence. It only reads, and needs no lock.

Grouping starts afresh each time, from every signal still in play. Each group then gets the incident that
it had before, where it had one.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import OperationalError
from django.db.models import Q, QuerySet

from apps.evidence import selectors as evidence
from apps.evidence.models import Signal
from apps.incidents.models import Exhibit, Incident, Status
from apps.incidents.services import clearing, verdicts
from apps.inventory.models import Cluster
from apps.thresholds import selectors as site
from gpufleet.diagnosis import attached, of_groups, recurrence
from gpufleet.diagnosis.grouping import group
from gpufleet.diagnosis.groups import Group, Scope
from gpufleet.domain import signals as domain
from gpufleet.domain.diagnosis import Diagnosis, Domain
from gpufleet.domain.thresholds import Thresholds

logger = logging.getLogger(__name__)

# When more jobs than this die at once of nothing known, their cause is probably still on its way to us.
MANY_UNEXPLAINED = 10
AWAIT_EXPLANATION = timedelta(seconds=60)


@dataclass
class Finding:
    group: Group
    diagnosis: Diagnosis
    incident: Incident | None
    # Why its trouble is over, if it is.
    over: str
    # The incident that each of its signals is in, by the signal's key.
    homes: dict[int, int | None]
    # Incidents that have no group of their own left, and end in this one.
    absorbs: list[Incident] = field(default_factory=list)


@dataclass(frozen=True)
class Survey:
    groups: list[Group]
    findings: list[Finding]
    # Incidents whose evidence amounts to nothing now.
    baseless: list[Incident]


def take(cluster: Cluster, horizon: datetime, now: datetime) -> Survey:
    thresholds = site.current()
    rows = _in_play(cluster, horizon, thresholds)
    # Before the signals, so that an incident opened meanwhile is not seen without its evidence.
    homes = dict(Exhibit.objects.filter(signal__in=rows).values_list("signal", "incident"))
    before = cluster.incidents.select_related("diagnosis").in_bulk(set(homes.values()))
    job_names = dict(cluster.jobs.filter(key__in=rows.values("pod__job_key")).values_list("key", "name"))
    signals = evidence.snapshot(rows, job_names, now)
    groups = group(filter(attached.is_sorted, signals), thresholds)
    home_of = {evidence.signal_id(pk): incident for pk, incident in homes.items() if incident in before}

    findings, left = [], dict(before)
    precedents = verdicts.precedents(now) if signals else {}
    tally = Counter(precedents.values())
    for found, pk in attached.placed(groups, _match(groups, home_of, before), signals, home_of):
        try:
            others = tally - Counter([precedents[pk]]) if pk in precedents else tally
            diagnosis = of_groups.diagnose(found, thresholds, others)
            over = clearing.reason_to_close(cluster, found, now) if diagnosis else ""
        except OperationalError:
            raise
        except Exception:
            # One group's bad luck must not stop every other diagnosis in the cluster.
            logger.exception(
                "Could not diagnose the signals %s", [signal.id for signal in found.anchors[:10]]
            )
            left.pop(pk or 0, None)
            continue
        if diagnosis:
            left.pop(pk or 0, None)
            own = {key: homes.get(key) for key in map(evidence.signal_pk, found.signals)}
            findings.append(Finding(found, diagnosis, before.get(pk or 0), over, own))
    findings = _without_the_early(findings, now)
    # The last to take a signal from it, so that no incident is ever left open with no evidence.
    for finding in reversed(findings):
        taken_from = sorted(left.keys() & finding.homes.values())
        finding.absorbs += [left.pop(home) for home in taken_from]
    return Survey(groups, findings, list(left.values()))


def _without_the_early(findings: list[Finding], now: datetime) -> list[Finding]:
    def is_early(found: Finding) -> bool:
        return (
            found.group.scope is Scope.JOB
            and found.diagnosis.domain is Domain.UNDETERMINED
            and not any(found.homes.values())
            and now - min(signal.at for signal in found.group.anchors) < AWAIT_EXPLANATION
        )

    ripe = [found for found in findings if not is_early(found)]
    return ripe if len(findings) - len(ripe) > MANY_UNEXPLAINED else findings


def _in_play(cluster: Cluster, horizon: datetime, thresholds: Thresholds) -> QuerySet[Signal]:
    # An illegal access stays in play for longer, in case another job meets it on the same GPU.
    may_recur = Signal.objects.filter(kind=domain.Kind.XID, code__in=recurrence.JOB_XIDS, settled=False)
    may_recur = may_recur.filter(
        cluster=cluster, updated_at__gte=horizon - timedelta(hours=thresholds.recurring_hours)
    )
    lately = Q(closed_at__gte=horizon) | Q(
        pk__in=Exhibit.objects.filter(signal__in=may_recur).values("incident")
    )
    active = cluster.incidents.filter(Q(status=Status.OPEN) | (Q(status=Status.RESOLVED) & lately))
    filed = Q(pk__in=Exhibit.objects.filter(incident__in=active).values("signal"))
    stray = Q(exhibit=None) & (Q(ongoing=True) | Q(updated_at__gte=horizon))
    return cluster.signals.filter(filed | stray, settled=False)


def _match(groups: Sequence[Group], home_of: dict[str, int], known: dict[int, Incident]) -> list[int | None]:
    """By collected anchors first. A new fault then takes over the incident of a failure that it explains."""
    free = dict(known)

    def take(signals: Iterable[domain.Signal]) -> int | None:
        candidates = [free[pk] for pk in {home_of.get(signal.id, 0) for signal in signals} if pk in free]
        best = min(
            candidates, key=lambda incident: (incident.status != Status.OPEN, incident.pk), default=None
        )
        return free.pop(best.pk).pk if best else None

    taken = [take(signal for signal in found.anchors if not signal.file) for found in groups]
    return [pk or take(found.signals) for found, pk in zip(groups, taken, strict=True)]
