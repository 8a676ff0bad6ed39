"""Working out how each SLO stands, and keeping its signals true."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.activity import leases
from apps.collection.models import SILENT, Connection
from apps.collection.services.prometheus import server_of
from apps.core.errors import Refused
from apps.core.formats import duration
from apps.evidence.models import Signal
from apps.evidence.services import signals
from apps.slos import replicas as replica_rows
from apps.slos import selectors
from apps.slos.models import Miss, Slo, Standing, Window
from apps.slos.services import counting, inference
from apps.slos.services.counting import STEP, Windows
from gpufleet.analysis.serving import burn, replicas
from gpufleet.analysis.serving.burn import DAY, RULES, WINDOWS, Counts
from gpufleet.connectors.prometheus import PrometheusError
from gpufleet.domain.job_kinds import MATTER, JobKind
from gpufleet.domain.signals import Origin
from gpufleet.domain.words import listed

EVERY, WHILE_FILLING = timedelta(seconds=60), timedelta(seconds=5)
STUDY_COUNTS_FOR = timedelta(hours=6)
MOST_SLOW = 5


def due(now: datetime) -> QuerySet[Slo]:
    return Slo.objects.filter(due_at__lte=now)


def own_signals(slo: Slo) -> QuerySet[Signal]:
    return Signal.objects.filter(cluster=slo.cluster_id, ongoing=True, subject__startswith=f"slo {slo.pk}/")


def evaluate(slo_id: int) -> None:
    with leases.claim(f"slo:{slo_id}", seconds=60) as lease:
        slo = Slo.objects.filter(pk=slo_id).select_related("cluster").first()
        if lease is None or slo is None:
            return
        now, problem = timezone.now(), ""
        windows, buckets, compared, misses = None, dict[int, Counts](), None, list[Miss]()
        with lease.kept():
            try:
                windows, buckets, compared, misses = _measure(slo, now)
            except (PrometheusError, Refused) as error:
                problem = str(error)
        with transaction.atomic():
            slo.cluster.lock()
            # Counts made under a definition that has since been changed are void.
            if not Slo.objects.filter(pk=slo.pk, version=slo.version).exists():
                return
            counting.store(slo, buckets, now)
            slo.found = msgspec.to_builtins(_standing(slo, windows, misses, problem, now))
            slo.compared = msgspec.to_builtins(compared or [])
            is_filling = slo.counted_from and slo.counted_from.timestamp() > counting.period_start(slo, now)
            slo.due_at = now + (WHILE_FILLING if is_filling and not problem else EVERY)
            slo.save(update_fields=["found", "compared", "due_at", "counted_from", "counted_until"])
            # With no figures, a replica that was slow is not known to be fast.
            judged = [each.replica.pod for each in slo.replicas if each.state != "unknown"]
            unjudged = slo.cluster.pods.live().exclude(name__in=judged)
            ours = own_signals(slo).exclude(kind=JobKind.SLOW_REPLICA, pod__in=unjudged)
            is_watched = Connection.objects.filter(cluster=slo.cluster_id).exists()
            signals.hold_only(
                ours if is_watched else own_signals(slo), _signals(slo, now) if is_watched else (), now
            )


def _measure(
    slo: Slo, now: datetime
) -> tuple[Windows, dict[int, Counts], list[replicas.Standing], list[Miss]]:
    connection = Connection.objects.filter(cluster=slo.cluster_id).first()
    if not slo.is_inference:
        if not (connection and slo.cluster.read_at and now - slo.cluster.read_at <= SILENT):
            raise Refused(f"Cluster {slo.cluster} is not being read, so its jobs' state is unknown.")
        buckets, misses = counting.of_training(slo, now)
        return {}, buckets, [], misses
    if not (connection and connection.prometheus_url):
        raise Refused(f"Cluster {slo.cluster} has no Prometheus. An admin can set one on the cluster's page.")
    server = server_of(connection)
    found = inference.replicas(server, slo, int(now.timestamp())) if selectors.comparer(slo) == slo else []
    return *counting.of_inference(slo, server, now), replicas.compare(found), []


def _standing(slo: Slo, fresh: Windows | None, misses: list[Miss], problem: str, now: datetime) -> Standing:
    windows = {} if fresh is None else {each: counting.stored(slo, each, now) for each in WINDOWS} | fresh
    if fresh and fresh[WINDOWS[0]] is None:
        # Stored counts must not go on speaking for a service that has fallen silent.
        windows, problem = {}, "Prometheus has no current series for it. Check the namespace and the labels."
    fired, whole = (
        {each.rule for each in slo.standing.windows if each.firing},
        counting.stored(slo, slo.period_days * DAY, now),
    )
    pairs = []
    for rule in RULES:
        state = burn.judge(rule, windows, slo.target, slo.period_days, slo.fewest_events)
        long, short = (windows.get(seconds) for seconds in (rule.long_seconds, rule.short_seconds))
        burns = [each.burn(slo.target) if each else None for each in (long, short)]
        about = rule.name, rule.pages, rule.long_seconds, rule.short_seconds, rule.threshold(slo.period_days)
        pairs.append(Window(*about, burns[0], burns[1], state, burn.fires(state, rule.name in fired)))
    whole = whole or Counts(0, 0)
    return Standing(
        at=now,
        problem=problem,
        good=whole.good,
        total=whole.total,
        ratio=whole.ratio,
        budget_spent=whole.burn(slo.target) if whole.total >= slo.fewest_events else None,
        coverage=min(slo.buckets.count() * STEP / (slo.period_days * DAY), 1),
        windows=pairs,
        missed_by=misses,
    )


def _signals(slo: Slo, now: datetime) -> Iterator[Signal]:
    def signal(kind: JobKind, subject: str, text: str, **details: object) -> Signal:
        about = {MATTER: f"service {slo.service}", "slo": str(slo), "slo_id": slo.pk, "service": slo.service}
        if len(slo.namespaces) == 1:
            about["namespace"] = slo.namespaces[0]
        return Signal(
            cluster_id=slo.cluster_id,
            kind=kind,
            source=Origin.SLO,
            subject=f"slo {slo.pk}/{subject}"[:200],
            text=text,
            occurred_at=now,
            details=about | details,
        )

    if window := slo.standing.firing:
        pace = (
            f"is going {window.long_burn:,.0f} times as fast as it may, over the last"
            f" {duration(window.long_seconds)}"
            if window.state is burn.State.FIRING and window.long_burn and window.long_burn >= 2
            else (
                "is going faster than it may"
                if window.state is burn.State.FIRING
                else "was burning, and there is too little data since to say that it has stopped"
            )
        )
        text = f"The error budget of “{slo}” {pace}. The promise: {slo.promise}"
        if jobs := listed(miss.name for miss in slo.standing.missed_by):
            text += f" It was missed most by {jobs}."
        subject = "pages" if window.pages else "ticket"
        yield signal(
            JobKind.BUDGET_BURNING, subject, text, pages=window.pages, indicator=slo.indicator, jobs=jobs
        )
        study = slo.studies.filter(at__gte=now - STUDY_COUNTS_FOR).order_by("pk").last()
        if study and study.found.stage and not study.found.is_tentative:
            yield signal(JobKind.SLOW_STAGE, f"study {study.pk}", f"By its traces: {study.found.summary}")
    pods = slo.cluster.pods.live().filter(namespace__in=slo.namespaces, wants_gpus=True)
    rows = replica_rows.of(slo, now).replicas if any(each.state == "slow" for each in slo.replicas) else []
    for row in [each for each in rows if each.standing.state == "slow"][:MOST_SLOW]:
        if pod := pods.filter(name=row.standing.replica.pod).first():
            text = f"{pod} is slow. {row.standing.summary} {row.differences}".strip()
            slow = signal(JobKind.SLOW_REPLICA, f"pod {pod.pk}", text, differs=bool(row.differences))
            slow.pod, slow.node_id = pod, pod.node_id
            yield slow
