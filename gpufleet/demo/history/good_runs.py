"""The work on the old pool that went well, and a trial of power limits."""

from datetime import datetime, timedelta

from apps.reliability.models import Measurement
from gpufleet.demo.history.past import Past

WEEK = timedelta(days=7)
# By power limit, a step's seconds, and what they would be if no rank were slower than the median.
_TRIAL = {400: (1.84, 1.81), 350: (1.93, 1.87), 300: (2.11, 1.99), 250: (2.49, 2.24)}


def write(past: Past, first_day: datetime) -> None:
    clock, nodes = past.clock, list(past.hosts)
    for week in range((clock.today - first_day) // WEEK):
        clock.go(first_day + week * WEEK)
        pods = past.start_job(past.random.sample(nodes, 8))
        clock.go(clock.at + WEEK * 0.9)
        past.end(pods, "Succeeded")
    job = past.cluster.jobs.create(
        key="research/Job/power-trial", kind="Job", namespace="research", name="power-trial"
    )
    clock.go(clock.today - timedelta(days=3))
    for limit, (step, middle) in _TRIAL.items():
        pods, began_at = past.run(job.key, nodes[:4]), clock.at
        clock.wait(15)
        run = job.runs.create(
            key=str(limit), world_size=32, began_at=began_at, heard_at=clock.at, finished=True
        )
        Measurement.objects.create(
            run=run,
            limit_watts=limit,
            at=clock.at,
            step_seconds=step,
            median_rank_seconds=middle,
            nodes=[[node.pk, "", None] for node in nodes[:4]],
        )
        past.end(pods, "Succeeded")
        clock.wait(5)
