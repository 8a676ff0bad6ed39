"""Three rates that are often mistaken for one another, and what lies behind the outages."""

from collections import Counter
from datetime import datetime, timedelta

import msgspec
from django import forms
from django.utils import timezone

from apps.inventory.models import Cluster
from apps.reliability import record as records
from apps.reliability.answers import controls, interruptions
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.answers.interruptions import Interruptions, LlamaCause
from gpufleet.analysis import rates
from gpufleet.analysis.fleet import llama, outages
from gpufleet.analysis.fleet.downtime import Downtime
from gpufleet.analysis.fleet.outages import Cause, Offender, Period, Repairs, Spread
from gpufleet.analysis.fleet.record import YEAR_DAYS, Record
from gpufleet.analysis.fleet.spares import Model
from gpufleet.analysis.rates import Rate
from gpufleet.domain.history import Part

LEVEL = 0.99


class ReportControls(Controls):
    days = controls.period(controls.LONG_PERIODS)
    least_gpus = controls.whole("Count jobs from, in GPUs", 1, 10**6, 8)
    llama = forms.BooleanField(label="Show Llama 3 beside interruptions")
    job_gpus = controls.whole("GPUs in the job", 1, 10**7, 1024)
    restart_minutes = controls.amount("Minutes to restart", 0, 10_000, 10)
    checkpoint_minutes = controls.amount("Minutes between checkpoints", 0, 10_000, 30)


class NodesDown(msgspec.Struct, frozen=True):
    mean: float | None = None
    max: int | None = None


class Spares(msgspec.Struct, frozen=True):
    """For full strength 99% of the time."""

    modelled: int | None = None
    observed: int | None = None


class Replacements(msgspec.Struct, frozen=True):
    """`count` is of visits that took GPUs out. A tray or a whole node counts once."""

    count: int = 0
    trays_or_nodes: int = 0
    other_parts: int = 0
    device_years: float = 0
    rate_per_100_device_years: Rate | None = None


class Estimate(msgspec.Struct, frozen=True):
    basis: str
    events: int
    hours_between: Rate
    # The share of the job's time that would be kept. Empty where it would hardly get on.
    share_kept: float | None


class OutageRow(msgspec.Struct, frozen=True):
    node: str
    began_at: datetime
    ended_at: datetime | None
    days: float | None
    cause: str
    incident_id: int | None


class SwapRow(msgspec.Struct, frozen=True):
    node: str
    at: datetime
    part: Part
    serial: str
    source: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    began_at: datetime | None = None
    ended_at: datetime | None = None
    nodes: int = 0
    outages: int = 0
    planned_outages: int = 0
    node_days: float = 0
    rate_per_1000_node_days: Rate | None = None
    # The variance of the daily count over its mean. Above 1, the intervals are too narrow.
    burstiness: float | None = None
    repair_days: Repairs = Repairs(0, 0)
    nodes_down: NodesDown = NodesDown()
    spares: Spares = Spares()
    interruptions: Interruptions
    llama_interruptions: Interruptions | None = None
    replacements: Replacements = Replacements()
    repairs_followed: int = 0
    down_again_within_a_week: int = 0
    estimates: list[Estimate] = []
    periods: list[Period] = []
    causes: list[Cause] = []
    llama_causes: list[LlamaCause] = []
    spread: list[Spread] = []
    offenders: list[Offender] = []
    every_outage: list[OutageRow] = []
    every_replacement: list[SwapRow] = []


def run(cluster: Cluster, asked: Asked) -> Report:
    whole, now = records.of(cluster, asked["days"]), timezone.now()
    record, swaps = (
        whole.of_outages(),
        [SwapRow(s.node, s.at, s.part, s.serial, s.source) for s in reversed(whole.swaps)],
    )
    sizes = interruptions.by_size(
        cluster, now - timedelta(asked["days"]) if asked["days"] else records.DAWN, now
    )
    stops = interruptions.among(sizes, asked["least_gpus"])
    theirs, their_causes = interruptions.of_llama() if asked["llama"] else (None, [])
    if not record.stays:
        return Report(
            interruptions=stops,
            llama_interruptions=theirs,
            llama_causes=their_causes,
            replacements=_replacements(whole),
            every_replacement=swaps,
        )
    down, repeats = Downtime.of(record), outages.repeats(record)
    return Report(
        began_at=record.start,
        ended_at=record.end,
        nodes=len(record.by_node),
        outages=len(record.outages),
        planned_outages=sum(each.is_planned for each in record.down),
        node_days=record.node_days,
        rate_per_1000_node_days=outages.per_1000(len(record.outages), record.node_days),
        burstiness=outages.burstiness(record),
        repair_days=outages.repairs(record.outages),
        nodes_down=NodesDown(down.mean, down.most),
        spares=Spares(Model(down.mean).pool(LEVEL), down.needed(LEVEL)) if down.mean else Spares(),
        interruptions=stops,
        llama_interruptions=theirs,
        replacements=_replacements(whole),
        repairs_followed=repeats.repairs_followed,
        down_again_within_a_week=repeats.down_again,
        estimates=_estimates(record, sizes, theirs, asked),
        periods=outages.periods(record),
        causes=outages.causes(record),
        llama_causes=their_causes,
        spread=repeats.spread,
        offenders=repeats.offenders,
        every_outage=[
            OutageRow(
                o.node,
                o.start,
                o.end if o.is_timed else None,
                o.days if o.is_timed else None,
                o.cause,
                o.incident_id,
            )
            for o in reversed(record.outages)
        ],
        every_replacement=swaps,
    )


def _replacements(record: Record) -> Replacements:
    years = sum(stay.days * stay.gpus for stay in record.stays if stay.shows_swaps) / YEAR_DAYS
    parts = Counter(swap.part for swap in record.swaps if record.stay_at(swap.node, swap.at))
    count = parts.total() - parts[Part.OTHER]
    return Replacements(
        count, count - parts[Part.GPU], parts[Part.OTHER], years, rates.poisson(count, years / 100)
    )


def _estimates(
    record: Record, sizes: interruptions.BySize, theirs: Interruptions | None, asked: Asked
) -> list[Estimate]:
    gpus = asked["job_gpus"]
    alike = interruptions.among(sizes, gpus / 2, gpus * 2)
    bases = [
        (
            "Node outages alone, at this fleet's rate",
            len(record.outages),
            sum(s.days * s.gpus for s in record.stays),
        ),
        ("Measured on jobs of half to twice that size, for any cause", alike.count, alike.gpu_days),
        *(
            [(f"Llama 3's record, scaled from {llama.GPUS:,} GPUs", theirs.count, theirs.gpu_days)]
            if theirs
            else []
        ),
    ]
    found = []
    for basis, events, gpu_days in bases:
        if rate := rates.poisson(events, gpu_days):
            between = outages.hours_between(rate, gpus)
            kept = outages.training_share(
                between.value, asked["restart_minutes"], asked["checkpoint_minutes"]
            )
            found.append(Estimate(basis, events, between, kept if events else None))
    return found
