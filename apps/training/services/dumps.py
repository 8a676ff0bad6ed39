"""Where the ranks of a hung job are: by their own word, or by the dumps that a person gives."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import IO

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import Max, Min, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.core.errors import Invalid
from apps.evidence.services import signals
from apps.training.models import Dump
from apps.training.services import hangs
from apps.workloads.models import Hang, Job, Run
from gpufleet.analysis.training import provenance
from gpufleet.analysis.training.collectives import LATE_SECONDS
from gpufleet.domain.progress import Stall
from gpufleet.domain.ranks import Sort, Trace, Whereabouts
from gpufleet.parsers import dumps, flight_recorder, py_spy
from gpufleet.parsers.intake.unpacking import BadFile, Limits, Unpacker

ADDED = Kind("job.dumps_added")


def take_stall(job: Job, rank: int, stall: Stall, now: datetime) -> None:
    trace = None
    # The rest of the report is still good.
    with suppress(flight_recorder.NotADump):
        trace = flight_recorder.read(stall.flight_recorder)
    found = Whereabouts(trace, list(py_spy.frames(stall.stack)), stall.phase, reported=True)
    _store(job, {rank: found}, now)


def add(job: Job, files: Sequence[tuple[str, IO[bytes]]], *, actor: User) -> Hang:
    """They join the hang that lasts, or else make one of their own. Another job's are refused."""
    require(actor, Role.RESPONDER, "Adding dumps")
    ranks, now = _read(files), timezone.now()
    with transaction.atomic():
        job.cluster.lock()
        ADDED.record(
            f"Added the dumps of {len(ranks.found):,} ranks of {job}.", actor=actor, cluster_id=job.cluster_id
        )
        hang = job.hangs.filter(ended_at=None).first()
        _refuse_foreign(job, hang, ranks.found)
        if hang and not ranks.names:
            _join(hang, ranks.found, now)
            return hang
        own = Hang(job=job, began_at=_stuck_since(job, ranks.found, now), ended_at=now, by=actor)
        if hang is None and (run := _went_on(job, own.began_at, now)):
            own.resumed = True
            own.summary = (
                f"The job had gone on to step {run.last_step:,}, so no incident was opened. These dumps are"
                " of an earlier hang, of a moment in a normal step, or of another job."
            )
        verdict = hangs.judge(own, ranks.found, ranks.least_size, ranks.names)
        if verdict.sort is not Sort.NONE and not own.resumed and job.pods.exists():
            said = hangs.verdict_signal(own, verdict)
            said.subject, said.last_seen_at = "", now
            signals.add(said)
        return own


def _refuse_foreign(job: Job, hang: Hang | None, ranks: Mapping[int, Whereabouts]) -> None:
    traces, run = _traces(ranks), hang.run if hang else None
    sizes = {run.world_size} if run else set(job.runs.values_list("world_size", flat=True))
    first = job.attempts.first()
    began_at = run.began_at if run else first.began_at if first else job.first_seen_at
    reported = {rank: each for rank, each in hangs.whereabouts(hang).items() if each.reported} if hang else {}
    if why := (
        provenance.wrong_size(traces, ranks, sizes)
        or provenance.too_early(traces, began_at)
        or provenance.other_calls(traces, _traces(reported))
    ):
        raise Invalid(
            f"These dumps cannot be of {'this run of ' * bool(run)}{job}: {why}. Nothing was stored. The"
            " Diagnose page compares any job's dumps."
        )


def _join(hang: Hang, ranks: Mapping[int, Whereabouts], now: datetime) -> None:
    known = hangs.whereabouts(hang)
    earlier = {rank: each for rank, each in known.items() if not each.reported}
    # Of two uploads that cannot both be right, the later is taken as the correction.
    if provenance.other_calls(_traces(ranks), _traces(earlier)):
        hang.job.dumps.filter(rank__in=earlier).delete()
        known = hangs.whereabouts(hang)
    _store(hang.job, {rank: _joined(known.get(rank, Whereabouts()), new) for rank, new in ranks.items()}, now)
    Run.objects.filter(pk=hang.run_id or 0).update(due_at=now)
    hangs.compare(hang, now + hangs.STILL_ARRIVING)


def _went_on(job: Job, stuck_at: datetime, now: datetime) -> Run | None:
    """A hang that has only just begun is left for its reports to show."""
    run = job.runs.exclude(stepped_at=None).last()
    if run is None or run.stepped_at is None:
        return None
    has_stepped_since = run.stepped_at > stuck_at + timedelta(seconds=LATE_SECONDS)
    return run if has_stepped_since or hangs.is_stepping(run, now) else None


def _traces(ranks: Mapping[int, Whereabouts]) -> dict[int, Trace]:
    return {rank: each.trace for rank, each in ranks.items() if each.trace and each.trace.calls}


def _read(files: Sequence[tuple[str, IO[bytes]]]) -> dumps.Ranks:
    ranks, unpacker = dumps.Ranks(), Unpacker(Limits(settings.MAX_UPLOAD_BYTES, settings.MAX_UNPACKED_BYTES))
    try:
        for given, stream in files:
            for name, member in unpacker.members("".join(filter(str.isprintable, given))[-200:], stream):
                # Whatever else was in the folder is left alone.
                if dumps.is_dump((data := member.read(dumps.MOST_BYTES + 1))[: 1 << 14]):
                    ranks.add(name, data)
                elif not data.strip():
                    ranks.add_empty(name)
    except dumps.BadDump as error:
        raise Invalid(f"{name}: {error} Nothing was stored.") from None
    except BadFile as error:
        raise Invalid(f"{error} `gpufleet diagnose` reads any amount on your own machine.") from None
    if damaged := next(iter(unpacker.damaged.items()), None):
        raise Invalid(f"{damaged[0]} is damaged or encrypted. Nothing was stored.")
    if not ranks.found:
        raise Invalid(
            "Give dumps of PyTorch's flight recorder, or the output of `py-spy dump`. These hold neither."
        )
    return ranks


def _joined(known: Whereabouts, new: Whereabouts) -> Whereabouts:
    is_vouched_for = known.reported and (known.trace is not None or new.trace is None)
    return Whereabouts(new.trace or known.trace, new.stack or known.stack, known.phase, is_vouched_for)


def _stuck_since(job: Job, ranks: Mapping[int, Whereabouts], now: datetime) -> datetime:
    """By the dumps' clocks if the job ran then, and else the last moment at which it did."""
    calls = (call for each in ranks.values() if each.trace for call in each.trace.calls)
    first = min((call.at for call in calls if not call.done), default=0)
    span = job.pods.aggregate(
        start=Min("started_at", default=now), end=Max(Coalesce("ended_at", Value(now)), default=now)
    )
    is_believable = span["start"].timestamp() <= first <= span["end"].timestamp()
    return datetime.fromtimestamp(first, UTC) if is_believable else span["end"]


def _store(job: Job, ranks: Mapping[int, Whereabouts], now: datetime) -> None:
    rows = (
        Dump(job=job, rank=rank, at=now, whereabouts=msgspec.to_builtins(each))
        for rank, each in ranks.items()
    )
    Dump.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["job", "rank"], update_fields=["at", "whereabouts"]
    )
