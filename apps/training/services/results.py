"""Gathering results that should be equal, and comparing them once the ranks have had time to report."""

from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.inventory.models import Pod
from apps.training import places
from apps.training.models import Comparison, Result
from apps.training.places import Place
from apps.workloads.models import Job
from gpufleet.analysis.training import corruption
from gpufleet.analysis.training.corruption import Outcome, Vote
from gpufleet.domain import progress
from gpufleet.domain.job_kinds import MATTER, JobKind
from gpufleet.domain.signals import Origin

ALARMING = (Outcome.OUTLIER, Outcome.DISAGREEMENT)
# Of those that raised nothing, in each job or experiment.
KEPT, KEPT_FOR_RERUNS, MOST_NAMED = 200, 20_000, 8


def take(job: Job, pod: Pod, report: progress.Report, due_at: datetime) -> None:
    seat = {"job": job, "rank": report.rank, "run_key": report.run, "pod": pod, "gpu": report.gpu}
    # In one order, or two ranks could each hold a row that the other wants.
    for given in sorted(report.results, key=lambda each: (each.experiment, each.name, each.step)):
        scope = f"{job.namespace}/{given.experiment}" if given.experiment else f"job {job.pk}"
        key = {"scope": f"{job.cluster_id}/{scope}", "name": given.name, "step": given.step}
        comparison = Comparison.objects.get_or_create(**key, defaults={"at": timezone.now()})[0]
        result = Result(
            comparison=comparison, local_rank=report.local_rank, given=msgspec.to_builtins(given), **seat
        )
        Result.objects.bulk_create([result], ignore_conflicts=True)
        Comparison.objects.filter(pk=comparison.pk, due_at=None).update(due_at=due_at)


def due(now: datetime) -> QuerySet[Comparison]:
    return Comparison.objects.filter(due_at__lte=now)


def compare(comparison: Comparison) -> None:
    # First, so that a result which comes meanwhile brings another comparison.
    Comparison.objects.filter(pk=comparison.pk).update(due_at=None)
    results = list(comparison.results.select_related("job").order_by("pk"))
    seated = dict(zip((result.pk for result in results), places.of(results), strict=True))
    verdict = corruption.compare([_vote(result, seated[result.pk]) for result in results])
    known = {(place.rank, place.pod_id) for place in places.stored(comparison.places)}
    odd = [result for result in results if result.pk in verdict.outliers[:MOST_NAMED]]
    is_news = verdict.outcome != comparison.outcome
    comparison.outcome, comparison.verdict = verdict.outcome, msgspec.to_builtins(verdict)
    comparison.places = msgspec.to_builtins([seated[result.pk] for result in odd])
    with transaction.atomic():
        if verdict.outcome in ALARMING:
            results[-1].job.cluster.lock()
        comparison.save(update_fields=["outcome", "verdict", "places"])
        for result in (each for each in odd if (each.rank, each.pod_id) not in known):
            place = seated[result.pk]
            text = f"Rank {place.rank}, on {place}, gave another result for {comparison}. {verdict.summary}"
            _raise(result.job, place, JobKind.RESULT_OUTLIER, text)
        if is_news and verdict.outcome is Outcome.DISAGREEMENT:
            _raise(results[-1].job, None, JobKind.RESULTS_DIFFER, f"For {comparison}: {verdict.summary}")
    quiet = Comparison.objects.filter(scope=comparison.scope, due_at=None).exclude(outcome__in=ALARMING)
    most = KEPT_FOR_RERUNS if msgspec.convert(results[0].given, progress.Result).experiment else KEPT
    Comparison.objects.filter(
        pk__in=list(quiet.order_by("-pk").values_list("pk", flat=True)[most : most + 5])
    ).delete()


def _vote(result: Result, place: Place) -> Vote:
    given = msgspec.convert(result.given, progress.Result)
    return Vote(
        id=result.pk,
        voter=place.uuid
        or f"{place.node or result.run_key}/{result.gpu or result.local_rank or result.rank}",
        digest=given.digest,
        value=None if given.value is None else float(given.value),
        dtype=given.dtype,
        deterministic=given.deterministic,
        setup=f"{place.model}/{given.setup}",
        reduced=given.reduced,
    )


def _raise(job: Job, place: Place | None, kind: JobKind, text: str) -> None:
    """A GPU that is wrong again adds to its signal."""
    matter, now = f"results {place.uuid or place.pod if place else job.pk}", timezone.now()
    alike = Signal.objects.filter(cluster=job.cluster_id, kind=kind, settled=False, details__matter=matter)
    recent = alike.filter(updated_at__gte=now - timedelta(days=7))
    if (
        not recent.update(count=F("count") + 1, text=text, last_seen_at=now, updated_at=now)
        and job.pods.exists()
    ):
        about = {"kind": kind, "source": Origin.PROGRESS, "occurred_at": now, "details": {MATTER: matter}}
        signals.add(places.signal_at(place, job, text=text, **about))
