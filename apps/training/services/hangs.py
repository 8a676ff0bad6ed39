"""Noticing that a job has stopped making steps, and saying why."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

import msgspec
from django.conf import settings
from django.db.models import Count, Max

from apps.evidence.models import Signal
from apps.inventory.models import Telemetry
from apps.telemetry import readouts
from apps.telemetry import selectors as telemetry
from apps.thresholds import selectors as thresholds
from apps.training import places
from apps.training.services import intervals
from apps.workloads.models import Hang, Run, Span
from gpufleet.analysis.training import hangs
from gpufleet.domain.job_kinds import MATTER, JobKind
from gpufleet.domain.ranks import Sort, Verdict, Whereabouts
from gpufleet.domain.signals import Origin
from gpufleet.parsers.redact import mask

STEPS, SAVES = 10, 3
UNTIMED, LONGEST_PAUSE = timedelta(minutes=30), timedelta(hours=12)
# After an outage of ours, every client has tried again within this time.
BENEFIT_OF_DOUBT = timedelta(seconds=90)
# In a job of more ranks than report in a second, this long with no new dump means that all have come.
RANKS_A_SECOND, STILL_ARRIVING = 100, timedelta(seconds=5)
SAMPLED_PODS, MOST_PLACED = 8, 8


def watch(run: Run, now: datetime) -> tuple[Hang | None, datetime | None]:
    """The hang that holds, if any, and the time at which one could begin."""
    if run.stepped_at is None:
        return _at_start(run, now), None
    ranks = run.job.ranks.filter(heard_at__gte=run.began_at).aggregate(
        step=Max("stepped_at"), heard=Max("heard_at")
    )
    moved_at, limit = _last_move(run, max(run.stepped_at, ranks["step"] or run.stepped_at))
    hang = run.hangs.filter(ended_at=None).first()
    if hang and (moved_at - hang.began_at > _limit(run) / 2 or now - moved_at < limit):
        step = run.paces.filter(at__gt=hang.began_at + _limit(run) / 2).order_by("at").first()
        hang.ended_at, hang.resumed = step.at if step else max(moved_at, hang.began_at), True
        hang.save(update_fields=["ended_at", "resumed"])
        hang = None
    is_heard = max(run.heard_at, ranks["heard"] or run.heard_at) - moved_at >= min(
        limit / 2, timedelta(minutes=5)
    )
    is_overdue = now - moved_at >= limit
    run.doubted_at = (run.doubted_at or now) if is_overdue and not is_heard else None
    if hang is None and is_overdue:
        hang = _opened(run, moved_at, is_heard, now)
    if hang:
        compare(hang, now)
    return hang, moved_at + limit


def is_stepping(run: Run, now: datetime) -> bool:
    """Whether it still runs, and its last step is too recent for a hang."""
    return bool(run.due_at and run.stepped_at and now - run.stepped_at < _limit(run))


def _at_start(run: Run, now: datetime) -> Hang | None:
    """Only for a job that has made steps before, which says how long its start takes."""
    if hang := run.hangs.filter(ended_at=None).first():
        compare(hang, now)
        return hang
    since = run.restored_at or run.began_at
    if now - since < UNTIMED or now - run.heard_at > UNTIMED or run.spans.filter(ended_at=None).exists():
        return None
    earlier = run.job.runs.exclude(first_step_at=None).last()
    if not (earlier and earlier.first_step_at) or now - since < SAVES * (
        earlier.first_step_at - earlier.began_at
    ):
        return None
    busy, seen = _busy_gpus(run)
    summary = f"It has made no step since it began again, and {busy} of the {seen} GPUs looked at are busy."
    return (
        Hang.objects.create(job=run.job, run=run, began_at=since, summary=summary)
        if 2 * busy > seen
        else None
    )


def _limit(run: Run) -> timedelta:
    if not run.hang_seconds and run.step_seconds is None:
        return UNTIMED
    return timedelta(seconds=run.hang_seconds or max(settings.HANG_SECONDS, STEPS * (run.step_seconds or 0)))


def _last_move(run: Run, stepped_at: datetime) -> tuple[datetime, timedelta]:
    lasting = run.spans.filter(ended_at=None, step__gte=run.last_step)
    span, limit = lasting.last() or run.spans.last(), _limit(run)
    if span is None or (span.ended_at or span.began_at) < stepped_at - timedelta(seconds=1):
        return stepped_at, limit
    if span.ended_at:
        return max(span.ended_at, stepped_at), limit
    if span.kind == Span.Kind.PAUSE:
        return span.began_at, max(limit, LONGEST_PAUSE)
    saves = Span.objects.filter(run__job=run.job_id, kind=span.kind).order_by("-pk")[:20]
    took = [save.ended_at - save.began_at for save in saves if save.ended_at]
    return span.began_at, max(limit, SAVES * max(took) if took else UNTIMED)


def _opened(run: Run, moved_at: datetime, is_heard: bool, now: datetime) -> Hang | None:
    """Silence could be ours or the network's, so it counts only on busy GPUs, and while others are heard."""
    if run.doubted_at and (now - run.doubted_at < BENEFIT_OF_DOUBT or _many_are_silent(now)):
        return None
    busy, seen = _busy_gpus(run)
    if not is_heard and 2 * busy <= seen:
        return None
    use = f"{busy} of the {seen} GPUs looked at are busy" if seen else "its GPUs' use is unknown"
    word = "It" if is_heard else "Its reports have stopped, and it"
    summary = f"{word} has made no step since step {run.last_step:,}, and {use}."
    return Hang.objects.create(job=run.job, run=run, began_at=moved_at, heard=is_heard, summary=summary)


def _many_are_silent(now: datetime) -> bool:
    live = Run.objects.filter(due_at__isnull=False)
    since = now - BENEFIT_OF_DOUBT - timedelta(seconds=intervals.current().leader)
    silent = live.filter(heard_at__lt=since).count()
    return silent >= 3 and 2 * silent > live.count()


def _busy_gpus(run: Run) -> tuple[int, int]:
    pods = (
        run.job.pods.live().exclude(node=None).select_related("node").defer("spec", "labels", "node__labels")
    )
    percents = []
    for pod in pods.order_by("pk")[:SAMPLED_PODS]:
        if pod.node and pod.node.telemetry == Telemetry.FRESH and (scrape := telemetry.latest(pod.node.pk)):
            held = set(pod.holdings.values_list("device", flat=True))
            is_whole = not held and pod.gpus >= len(scrape[1])
            percents += [
                readouts.vitals(v).percent for card, v in scrape[1].items() if card in held or is_whole
            ]
    known = [percent for percent in percents if percent is not None]
    least = thresholds.current().busy_percent
    return sum(percent >= least for percent in known), len(known)


def whereabouts(hang: Hang) -> dict[int, Whereabouts]:
    rows = hang.job.dumps.filter(at__gt=hang.began_at).values_list("rank", "whereabouts")
    return {rank: msgspec.convert(each, Whereabouts) for rank, each in rows}


def compare(hang: Hang, now: datetime) -> None:
    """Only if a dump has come since the last time."""
    found = hang.job.dumps.filter(at__gt=hang.began_at).aggregate(count=Count("pk"), last=Max("at"))
    if not (found["count"] and hang.run):
        return
    # A large job's ranks take turns, and one whose turn is still to come is not missing.
    size = hang.run.world_size
    is_arriving = size > max(found["count"], RANKS_A_SECOND) and now - found["last"] < STILL_ARRIVING
    if not is_arriving and hang.basis != (basis := f"{found['count']} {found['last']}"):
        hang.basis = basis
        judge(hang, whereabouts(hang), size, {})


def judge(hang: Hang, ranks: Mapping[int, Whereabouts], size: int, names: Mapping[int, str]) -> Verdict:
    verdict = hangs.compare(ranks, size, names)
    verdict = msgspec.structs.replace(verdict, summary=mask(verdict.summary), ranks=verdict.ranks[:1000])
    hang.verdict = msgspec.to_builtins(verdict)
    hang.places = msgspec.to_builtins(places.of_ranks(hang.job, verdict.ranks[:MOST_PLACED], hang.began_at))
    hang.save()
    return verdict


def signals_of(hang: Hang) -> Iterator[Signal]:
    yield places.signal_at(
        None,
        hang.job,
        kind=JobKind.NO_PROGRESS,
        source=Origin.PROGRESS,
        subject=f"job {hang.job_id}/hang {hang.pk}",
        text=hang.summary,
        occurred_at=hang.began_at,
        details={
            MATTER: f"hang {hang.job_id}",
            "heard": hang.heard,
            "meaning": "The job has stopped making steps",
        },
    )
    if hang.verdict and (verdict := msgspec.convert(hang.verdict, Verdict)).sort is not Sort.NONE:
        yield verdict_signal(hang, verdict)


def verdict_signal(hang: Hang, verdict: Verdict) -> Signal:
    named = places.stored(hang.places)
    place = named[0] if named and len({each.node for each in named}) == 1 else None
    # Several ranks of one node say nothing of any one of its GPUs.
    place = msgspec.structs.replace(place, device_id=None) if place and named[1:] else place
    return places.signal_at(
        place,
        hang.job,
        kind=verdict.sort.kind,
        source=Origin.PROGRESS,
        subject=f"job {hang.job_id}/hang {hang.pk}/{place.rank if place else ''}",
        text=verdict.summary,
        occurred_at=hang.began_at,
        details={
            MATTER: f"hang {hang.job_id}",
            **verdict.details,
            "meaning": f"The ranks compared: {verdict.sort.label.lower()}",
        },
    )
