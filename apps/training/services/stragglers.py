"""Comparing the timings of a run's ranks, and recording the swaps that people try."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.core.editing import clean_text
from apps.core.errors import Refused
from apps.core.formats import brief
from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.training import places, samples
from apps.training.models import Pacing, Swap
from apps.training.places import Place
from apps.training.services import intervals
from apps.workloads.models import Job, Run
from gpufleet.analysis.training import stragglers
from gpufleet.analysis.training.ranks import named
from gpufleet.analysis.training.stragglers import Comparison
from gpufleet.domain.job_kinds import MATTER, JobKind
from gpufleet.domain.signals import Origin

SWAPPED = Kind("job.swap_recorded")
MAX_NOTE_CHARACTERS = 2000
_BLAMES: dict[str, str] = {Swap.Outcome.MACHINE: "hardware", Swap.Outcome.WORK: "job"}


def watch(run: Run, now: datetime) -> Pacing:
    """It compares afresh only once the ranks have had time to report again."""
    job = run.job
    pacing = Pacing.objects.filter(job=job).first() or Pacing(job=job)
    before = msgspec.convert(pacing.comparison, Comparison) if pacing.run_id == run.pk else None
    wait = intervals.current().rank * (0.25 if before and before.lacking else 1)
    if before and now - pacing.at < timedelta(seconds=wait):
        return pacing
    ranks = job.ranks.filter(heard_at__gte=run.began_at, rank__lt=run.world_size)
    timings = {
        r: samples.timings(group, bytes(data))
        for r, group, data in ranks.values_list("rank", "group", "samples")
    }
    found = stragglers.compare(
        timings, frozenset(each.rank for each in before.stragglers) if before else frozenset()
    )
    if found.lacking and before and before.stragglers:
        # Too few steps in common show nothing, so they clear nothing.
        return pacing
    seated = places.of(list(ranks.filter(rank__in=found.rows).defer("samples").order_by("rank")))
    best = pacing.best_transfer_seconds if before else None
    pacing.run, pacing.at = run, now
    pacing.comparison, pacing.places = msgspec.to_builtins(found), msgspec.to_builtins(seated)
    pacing.best_transfer_seconds = min(filter(None, (best, found.transfer_seconds)), default=None)
    if slowest := next(iter(found.stragglers), None):
        place = next(each for each in seated if each.rank == slowest.rank)
        pacing.suspect, pacing.phase = msgspec.to_builtins(place), slowest.phase
    pacing.save()
    return pacing


def summary(pacing: Pacing) -> str:
    """Empty if nothing is slow."""
    found = msgspec.convert(pacing.comparison, Comparison)
    if slowest := next(iter(found.stragglers), None):
        phase = stragglers.PHASES.index(slowest.phase)
        own, usual = (brief(each[phase] or 0) for each in (slowest.own_seconds, slowest.peer_seconds))
        said = f"Rank {slowest.rank} spends {own} a step on {slowest.phase}, where its peers spend {usual}."
        if others := found.straggler_count - 1:
            said += f" {others:,} more {'is' if others == 1 else 'are'} slow too."
        if found.step_seconds and found.step_seconds_without and slowest.phase != "communication":
            said += (
                f" Without that a step would take {brief(found.step_seconds_without)}, not"
                f" {brief(found.step_seconds)}."
            )
        return said
    if stragglers.has_slow_transfers(found, pacing.best_transfer_seconds):
        now, best = brief(found.transfer_seconds or 0), brief(pacing.best_transfer_seconds or 0)
        return (
            f"No rank is slower than its peers, but the collectives take {now} a step, where they took"
            f" {best}."
        )
    return ""


def signals_of(pacing: Pacing, now: datetime) -> Iterator[Signal]:
    if not (text := summary(pacing)):
        return
    found = msgspec.convert(pacing.comparison, Comparison).stragglers
    place = msgspec.convert(pacing.suspect, Place) if found else None
    beside = [each.rank for each in places.stored(pacing.places) if place and each.node == place.node]
    who = named(each.rank for each in found if each.rank in beside).capitalize()
    yield places.signal_at(
        place,
        pacing.job,
        kind=JobKind.STRAGGLER if place else JobKind.SLOW_TRANSFERS,
        source=Origin.PROGRESS,
        # By pod, since the slowest among one node's ranks may change at each comparison.
        subject=f"job {pacing.job_id}/slow {place and place.pod_id}",
        text=text,
        occurred_at=now,
        details={MATTER: f"slow {pacing.job_id}", "who": who, "phase": pacing.phase},
    )


@transaction.atomic
def record_swap(job: Job, *, changed: str, outcome: str, note: str, actor: User) -> Swap:
    require(actor, Role.RESPONDER, "Recording a swap")
    job.cluster.lock()
    pacing = Pacing.objects.filter(job=job, suspect__isnull=False).first()
    if pacing is None:
        raise Refused(f"No rank of {job} has been found slow, so there is no swap to record.")
    place, note = msgspec.convert(pacing.suspect, Place), clean_text(note, "A note", MAX_NOTE_CHARACTERS)
    swap = job.swaps.create(place=pacing.suspect, changed=changed, outcome=outcome, note=note, by=actor)
    text = f"A swap was tried on rank {place.rank}, at {place}. {swap} {note}".strip()
    SWAPPED.record(text, actor=actor, cluster_id=job.cluster_id, node_id=place.node_id)
    details = {MATTER: f"slow {job.pk}", "who": f"Rank {place.rank}", "blames": _BLAMES.get(outcome, "")}
    if job.pods.exists():
        about = {"kind": JobKind.SWAP_TRIED, "source": Origin.PROGRESS, "occurred_at": timezone.now()}
        signals.add(places.signal_at(place, job, text=text, details=details, **about))
    return swap
