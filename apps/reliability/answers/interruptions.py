"""How often training jobs were stopped by something that nobody planned."""

from datetime import datetime, timedelta

import msgspec
from django.db.models import Count, DurationField, ExpressionWrapper, Q, Sum, Value
from django.db.models.functions import Coalesce, Greatest, Least

from apps.inventory.models import Cluster
from apps.workloads.models import Attempt
from gpufleet.analysis import jobs, rates
from gpufleet.analysis.fleet import llama
from gpufleet.analysis.fleet.outages import per_1000
from gpufleet.analysis.rates import Rate
from gpufleet.analysis.training.attempts import UNPLANNED


class Interruptions(msgspec.Struct, frozen=True):
    """One restart is one, however many ranks complained. Runs that never failed are in the exposure."""

    count: int
    job_days: float
    gpu_days: float
    rate_per_job_day: Rate | None
    rate_per_1000_gpu_days: Rate | None


class LlamaCause(msgspec.Struct, frozen=True):
    cause: str
    interruptions: int
    share: float


# By the job's GPUs: its interruptions, and its days of running.
BySize = dict[int, tuple[int, float]]


def by_size(cluster: Cluster, since: datetime, now: datetime) -> BySize:
    ran = Attempt.objects.filter(job__cluster=cluster, placed_at__lte=now).exclude(ended_at__lt=since)
    lasted = Least(Coalesce("ended_at", Value(now)), Value(now)) - Greatest("placed_at", Value(since))
    rows = (
        ran.exclude(job__kind__in=jobs.SERVING_KINDS)
        .order_by()
        .values_list("gpus")
        .annotate(
            stops=Count("pk", filter=Q(ending__in=UNPLANNED)),
            lasted=Sum(ExpressionWrapper(lasted, DurationField())),
        )
    )
    return {gpus: (stops, max(lasted / timedelta(days=1), 0)) for gpus, stops, lasted in rows}


def among(sizes: BySize, least_gpus: float, most_gpus: float = float("inf")) -> Interruptions:
    chosen = {gpus: each for gpus, each in sizes.items() if least_gpus <= gpus <= most_gpus}
    count, days = (sum(each[side] for each in chosen.values()) for side in (0, 1))
    gpu_days = sum(gpus * each[1] for gpus, each in chosen.items())
    return Interruptions(
        int(count), days, gpu_days, rates.poisson(int(count), days), per_1000(int(count), gpu_days)
    )


def of_llama() -> tuple[Interruptions, list[LlamaCause]]:
    total = sum(llama.INTERRUPTIONS.values())
    causes = [LlamaCause(cause, count, count / total) for cause, count in llama.INTERRUPTIONS.items()]
    return among({llama.GPUS: (total, llama.DAYS)}, 0), causes
