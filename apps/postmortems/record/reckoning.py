"""An incident's milestones, stages and lost GPU-hours, from the record and a review's corrections."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from apps.incidents import events as incident_events
from apps.incidents import losses
from apps.incidents.models import Incident
from apps.postmortems.facts import Mark, Share
from apps.postmortems.record import claims, outages, reading
from apps.postmortems.record.outages import Outage
from apps.postmortems.record.reading import Record
from apps.remediation.models import Attempt, State, Validation
from apps.workloads import progress
from gpufleet.analysis import milestones, stages
from gpufleet.analysis.milestones import Milestone
from gpufleet.analysis.stages import Loss, Span, Stage
from gpufleet.analysis.training.losses import Lost
from gpufleet.domain.actions import Kind, Status

Times = dict[Milestone, datetime | None]


@dataclass(frozen=True)
class Reckoning:
    record: Record
    lost: losses.Losses
    start: datetime
    end: datetime
    spans: list[Span]
    shares: list[Share]
    marks: list[Mark]
    resumed: dict[str, datetime]
    # By key, for the stopped jobs that report their steps.
    discarded: dict[str, Lost]

    @property
    def discarded_gpu_hours(self) -> float | None:
        return sum(each.gpu_hours for each in self.discarded.values()) if self.discarded else None

    @property
    def gpu_hours(self) -> float:
        return sum(share.gpu_hours for share in self.shares)

    @property
    def recovery_seconds(self) -> float:
        return sum(share.seconds for share in self.shares if share.stage is not Stage.THOUGHT_RESOLVED)


def reckon(
    incident: Incident, corrections: Mapping[str, Mapping[str, str]], resumed: Mapping[str, datetime]
) -> Reckoning:
    """An open incident is counted up to now."""
    record, lost = reading.read(incident), losses.of(incident)
    nodes, jobs = outages.of_nodes(record, lost), outages.of_jobs(record, lost, resumed)
    recorded = _recorded(record, lost, jobs.values())
    fixed = {Milestone(name): datetime.fromisoformat(c["at"]) for name, c in corrections.items() if c["at"]}
    times: Times = {**recorded, **fixed}
    # A node's clock may run ahead of ours, and date the evidence after its detection.
    start = min(times[Milestone.BEGAN] or record.began_at, times[Milestone.DETECTED] or record.opened_at)
    end = max(start, times[Milestone.RESOLVED] or timezone.now())

    def loss(outage: Outage, back_at: datetime | None) -> Loss:
        return Loss(outage.gpus, start if outage.start <= record.began_at else outage.start, back_at or end)

    node_losses = [loss(node, node.end) for node in nodes]
    job_losses = [
        loss(job, fixed.get(Milestone.JOBS_BACK, job.end or job.given_up_at)) for job in jobs.values()
    ]
    nodes_back_at = max((node.end for node in node_losses), default=start)
    spans = stages.split(
        start,
        end,
        [
            *_of_milestones(record, times, fixed, start),
            *claims.while_resolved(record),
            *claims.of_steps(record, end),
            *(Span(Stage.JOB_RECOVERY, max(job.start, nodes_back_at), job.end) for job in job_losses),
        ],
    )
    took, cost = stages.durations(spans), stages.gpu_hours(spans, [*node_losses, *job_losses])
    problems = milestones.problems(times, _expected(record, lost))
    marks = [
        Mark(m, times[m], recorded[m], problems.get(m, ""), corrections.get(m, {}).get("note", ""))
        for m in Milestone
        if times[m] or m in problems or m in corrections
    ]
    shares = [Share(stage, took[stage].total_seconds(), cost[stage]) for stage in Stage]
    back = {key: job.end for key, job in jobs.items() if job.end}
    discarded = progress.lost(incident.cluster_id, lost.jobs, timezone.now())
    return Reckoning(record, lost, start, end, spans, shares, marks, back, discarded)


def _of_milestones(
    record: Record, times: Times, fixed: Mapping[Milestone, datetime], start: datetime
) -> Iterator[Span]:
    detected_at = times[Milestone.DETECTED] or record.opened_at
    yield Span(Stage.DETECTION, start, detected_at)
    yield from claims.waits(record, detected_at, fixed.get(Milestone.ACKNOWLEDGED))
    # Work by hand has no step to show how long it took, so a person's word does.
    began_at, ended_at = times[Milestone.REPAIR_BEGAN], times[Milestone.REPAIR_ENDED]
    if began_at and ended_at and fixed.keys() & {Milestone.REPAIR_BEGAN, Milestone.REPAIR_ENDED}:
        yield Span(Stage.REPAIR, began_at, ended_at)
    if ended_at and Milestone.VALIDATED in fixed:
        yield Span(Stage.VALIDATION, ended_at, fixed[Milestone.VALIDATED])


def _recorded(record: Record, lost: losses.Losses, jobs: Collection[Outage]) -> Times:
    incident = record.incident
    repairs = [
        step for step in record.steps if claims.STAGE_OF[step.kind] is Stage.REPAIR and step.started_at
    ]
    repaired = [step.finished_at for step in repairs]
    passed = [s.finished_at for s in record.steps if s.kind == Kind.VALIDATE and s.state == State.SUCCEEDED]
    if lost.node_gpus:
        during = (record.began_at, incident.closed_at or timezone.now())
        by_hand = {"node__in": lost.node_gpus, "action": None}
        repaired += Attempt.objects.filter(at__range=during, **by_hand).values_list("at", flat=True)
        tests = Validation.objects.filter(started_at__range=during, status=Status.PASS, **by_hand)
        passed += tests.values_list("started_at", flat=True)
    back = [job.end for job in jobs]
    return {
        Milestone.BEGAN: record.began_at,
        Milestone.DETECTED: record.opened_at,
        Milestone.REPORTED: incident.reported_at,
        # A reopening clears the incident's own field.
        Milestone.ACKNOWLEDGED: min(record.times(incident_events.ACKNOWLEDGED.name), default=None)
        or incident.acknowledged_at,
        Milestone.MITIGATED: incident.mitigated_at,
        Milestone.REPAIR_BEGAN: min(filter(None, (step.started_at for step in repairs)), default=None),
        Milestone.REPAIR_ENDED: max(filter(None, repaired), default=None),
        Milestone.VALIDATED: max(filter(None, passed), default=None),
        Milestone.JOBS_BACK: max(filter(None, back)) if back and all(back) else None,
        Milestone.RESOLVED: incident.closed_at,
    }


def _expected(record: Record, lost: losses.Losses) -> set[Milestone]:
    expected = {Milestone.ACKNOWLEDGED, Milestone.RESOLVED}
    if lost.node_gpus and record.incident.blames_node:
        expected |= {Milestone.REPAIR_BEGAN, Milestone.REPAIR_ENDED, Milestone.VALIDATED}
    return expected | ({Milestone.JOBS_BACK} if lost.jobs else set())
