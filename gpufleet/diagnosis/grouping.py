"""Sorting a cluster's signals into incidents.

The result depends on the set of signals alone, so the order in which they arrived cannot matter.
Faults of nodes come first; each failed container then goes to the fault that explains it, or to its job.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from gpufleet.diagnosis import fleet_matters, hearsay, lasting, matters, recurrence, spread
from gpufleet.diagnosis.blips import is_blip
from gpufleet.diagnosis.catalog import claimants
from gpufleet.diagnosis.cause import Blame
from gpufleet.diagnosis.deaths import Death, blames_job, stands_alone
from gpufleet.diagnosis.engine import DEFAULTS, in_order
from gpufleet.diagnosis.groups import Group, Scope, by
from gpufleet.diagnosis.nearness import NOTICING, in_aftermath
from gpufleet.diagnosis.node_faults import on_one_node
from gpufleet.domain.diagnosis import Domain
from gpufleet.domain.job_kinds import MATTER
from gpufleet.domain.signals import Kind, Origin, PodRef, Signal
from gpufleet.domain.thresholds import Thresholds


def group(signals: Iterable[Signal], thresholds: Thresholds = DEFAULTS) -> list[Group]:
    """Faults first. Signals that amount to nothing are in no group."""
    ordered = recurrence.marked(in_order(signal for signal in signals if not is_blip(signal)), thresholds)
    of_fleet = [signal for signal in ordered if MATTER in signal.details and signal.source == Origin.FLEET]
    of_progress = [signal for signal in ordered if MATTER in signal.details and signal.source != Origin.FLEET]
    ordered = hearsay.marked([signal for signal in ordered if MATTER not in signal.details])
    faults: list[Group] = []
    deaths: list[Death] = []
    loose: list[Signal] = []
    for on_node in by(ordered, lambda signal: signal.node.key if signal.node else "").values():
        found, unexplained, rest = on_one_node(on_node, thresholds)
        faults += found
        deaths += unexplained
        loose += rest
    faults = _without_echoes(faults)
    down = lasting.not_ready(loose)
    deaths = _without_victims(deaths, [*faults, *down])
    evicted = [death for death in deaths if any(_evicted_by(signal, death) for signal in loose)]
    jobs = _job_groups([death for death in deaths if death not in evicted], loose)
    taken = {signal.id for job in jobs for signal in job.signals}
    states = lasting.groups([signal for signal in loose if signal.id not in taken], thresholds)
    for death in evicted:
        pressed = (state for state in states if any(_evicted_by(anchor, death) for anchor in state.anchors))
        if state := next(pressed, None):
            state.others += death.signals
        else:
            jobs += _job_groups([death], [])
    alone = matters.place(of_progress, _Blows([*faults, *down]).behind, jobs, [*faults, *states])
    return fleet_matters.placed(
        of_fleet, [*spread.joined([*faults, *jobs, *down, *states], thresholds), *alone]
    )


def _without_echoes(faults: list[Group]) -> list[Group]:
    """A log line gives way to the job's proven fault elsewhere, if that fault could have brought it about."""
    proven = [fault for fault in faults if not all(map(hearsay.is_a_jobs_word, fault.anchors))]
    blows = _Blows(proven)
    kept = []
    for fault in faults:
        first = fault.anchors[0]
        origin = blows.behind(first.pod, first.at) if first.pod and fault not in proven else None
        if origin and _echoes(fault, origin):
            origin.others += fault.signals
        else:
            kept.append(fault)
    return kept


def _echoes(fault: Group, origin: Group) -> bool:
    """Launchers repeat a worker's error, and a lost GPU takes its peers' links down."""
    known = {cause.id for signal in origin.signals for cause in claimants(signal)}
    return any(
        cause.id in known or cause.domain is Domain.FABRIC
        for anchor in fault.anchors
        for cause in claimants(anchor)
        if cause.blame is Blame.NODE
    )


def _without_victims(deaths: list[Death], faults: list[Group]) -> list[Death]:
    """One lost GPU takes down its whole job. Pods with no cause of their own join that fault."""
    blows = _Blows(faults)
    survivors = []
    for death in deaths:
        if (fault := blows.behind(death.pod, death.failure.at)) and not death.explains_itself:
            fault.others += death.signals
        else:
            survivors.append(death)
    return survivors


class _Blows:
    """When each fault struck each job."""

    def __init__(self, faults: list[Group]) -> None:
        self._by_job: dict[str, list[tuple[Signal, Group]]] = defaultdict(list)
        for fault in faults:
            for signal in fault.signals:
                if signal.pod and (signal.age_known or signal.file) and not signal.ongoing:
                    self._by_job[signal.pod.job_key].append((signal, fault))
                # A node that goes silent reports no failed pod. The blow is the moment that it went.
                for job_key in signal.details.get("jobs", ()):
                    self._by_job[job_key].append((replace(signal, last_at=signal.at), fault))

    def behind(self, pod: PodRef, at: datetime) -> Group | None:
        recent = [(blow, fault) for blow, fault in self._by_job[pod.job_key] if in_aftermath(at, blow)]
        # A fault that came after the pod died is only ever the second choice.
        return min(recent, key=lambda p: (at < p[0].at - NOTICING, abs(at - p[0].at)))[1] if recent else None


def _evicted_by(condition: Signal, death: Death) -> bool:
    """The node's condition and the pod's end have one cause, such as a full disk."""
    if condition.kind != Kind.NODE_CONDITION or condition.node != death.failure.node:
        return False
    causes = {cause.id for signal in death.signals for cause in claimants(signal)}
    own = {cause.id for cause in claimants(condition)}
    return in_aftermath(death.failure.at, condition) and not causes.isdisjoint(own)


def _job_groups(deaths: list[Death], loose: list[Signal]) -> list[Group]:
    jobs: dict[str, Group] = defaultdict(lambda: Group(Scope.JOB, []))
    for death in deaths:
        jobs[death.pod.job_key].anchors.append(death.failure)
        jobs[death.pod.job_key].others += death.lines
    for signal in sorted(loose, key=lambda signal: not blames_job(signal)):
        if signal.pod and blames_job(signal) and not stands_alone(signal):
            jobs[signal.pod.job_key].anchors.append(signal)
        elif signal.pod and signal.kind == Kind.XID and signal.pod.job_key in jobs:
            jobs[signal.pod.job_key].others.append(signal)
    return list(jobs.values())
