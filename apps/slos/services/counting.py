"""Filling an SLO's buckets, and reading its windows."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from django.db.models import Exists, OuterRef, Prefetch, Q, Sum

from apps.slos.models import Bucket, Miss, Slo
from apps.slos.services import inference
from apps.workloads import accounts
from apps.workloads.models import Attempt, Run
from gpufleet.analysis.serving.burn import DAY, HOUR, RULES, WINDOWS, Counts
from gpufleet.analysis.training import promises
from gpufleet.connectors.prometheus import Server
from gpufleet.domain.slos import Indicator

STEP = 300
# The most that one query covers, and the most queries into the past at one visit.
CHUNK, CHUNKS = DAY, 4
# A rank's report, or a save's upload, can change what was counted this long before.
REVISED = 2 * HOUR
# Whichever rule fires, it has bad events within this time.
LATELY, MOST_NAMED = timedelta(seconds=max(rule.short_seconds for rule in RULES)), 5
_EVENTS = {
    Indicator.FIRST_WORK: promises.first_work,
    Indicator.RECOVERABLE_PROGRESS: promises.recoverable_progress,
    Indicator.RESTORATION: promises.restoration,
}

Windows = dict[int, Counts | None]


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def period_start(slo: Slo, now: datetime) -> int:
    return (int(now.timestamp()) - slo.period_days * DAY) // STEP * STEP


def of_inference(slo: Slo, server: Server, now: datetime) -> tuple[Windows, dict[int, Counts]]:
    """The windows up to an hour, and new buckets. It moves `counted_from` and `counted_until`, unsaved."""
    at, first = int(now.timestamp()), period_start(slo, now)
    windows: Windows = {
        each: inference.counts(server, slo, each, at, at).get(at) for each in WINDOWS if each <= HOUR
    }
    # A bucket is counted once Prometheus has had a minute to scrape its end.
    last = (at - 60) // STEP * STEP
    low, high = (
        max(int(each.timestamp()), first) if each else last for each in (slo.counted_from, slo.counted_until)
    )
    buckets: dict[int, Counts] = {}
    for _ in range(CHUNKS):
        if high < last:
            buckets |= inference.counts(server, slo, STEP, high + STEP, high := min(high + CHUNK, last))
        elif low > first:
            buckets |= inference.counts(server, slo, STEP, max(low - CHUNK, first) + STEP, low)
            low = max(low - CHUNK, first)
    slo.counted_from, slo.counted_until = _moment(low), _moment(high)
    return windows, buckets


def of_training(slo: Slo, now: datetime) -> tuple[dict[int, Counts], list[Miss]]:
    """Every bucket since the last visit, the unfinished one included, and the worst jobs of late."""
    first, until = period_start(slo, now), int(now.timestamp())
    watched = max(first, int((slo.cluster.watched_since or now).timestamp()) // STEP * STEP)
    start = (
        max(int(slo.counted_until.timestamp()) - REVISED, first) // STEP * STEP
        if slo.counted_until
        else first
    )
    since, limit = min(_moment(start), now - LATELY), timedelta(seconds=slo.threshold_seconds or 0)
    lately = Attempt.objects.filter(Q(ended_at=None) | Q(ended_at__gte=since - limit), job=OuterRef("pk"))
    jobs = slo.cluster.jobs.filter(Exists(lately), gpus__gte=slo.least_gpus)
    jobs = jobs.filter(namespace__in=slo.namespaces) if slo.namespaces else jobs
    jobs = (
        jobs
        if slo.indicator == Indicator.FIRST_WORK
        else jobs.filter(Exists(Run.objects.filter(job=OuterRef("pk"))))
    )
    runs = Prefetch("runs", Run.objects.prefetch_related("spans", "hangs"))
    tally: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    misses = Counter[tuple[int, str]]()
    for job in jobs.prefetch_related("attempts", runs).iterator(200):
        if slo.covers(job.namespace, job.name, job.gpus):
            record = (
                [a.value for a in job.attempts.all()],
                [accounts.value_of(run, now) for run in job.runs.all()],
            )
            for at, is_good in _EVENTS[Indicator(slo.indicator)](*record, limit, since, now):
                if _moment(start) < at <= now:
                    tally[-(-int(at.timestamp()) // STEP) * STEP][is_good] += 1
                if not is_good and now - LATELY < at <= now:
                    misses[job.pk, str(job)] += 1
    slo.counted_from, slo.counted_until = _moment(first), now
    ends = {*range(max(start, watched) + STEP, until + STEP, STEP), *tally}
    worst = [Miss(*job, bad) for job, bad in misses.most_common(MOST_NAMED)]
    return {end: Counts(tally[end][1], sum(tally[end])) for end in ends}, worst


def store(slo: Slo, buckets: Mapping[int, Counts], now: datetime) -> None:
    rows = (Bucket(slo=slo, at=_moment(at), good=each.good, total=each.total) for at, each in buckets.items())
    Bucket.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["slo", "at"], update_fields=["good", "total"]
    )
    slo.buckets.filter(at__lte=_moment(period_start(slo, now))).delete()


def stored(slo: Slo, seconds: int, now: datetime) -> Counts | None:
    sums = slo.buckets.filter(at__gt=now - timedelta(seconds=seconds)).aggregate(
        good=Sum("good"), total=Sum("total")
    )
    return None if sums["total"] is None else Counts(**sums)
