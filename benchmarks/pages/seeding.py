"""Filling an empty database."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import time_machine

from apps.incidents.models import Incident
from apps.paging.services import routes
from benchmarks.pages import addresses, tonight, year
from benchmarks.pages.fleet import Fleet
from gpufleet.demo import stage
from gpufleet.demo.history import troubles
from gpufleet.simulator import Simulator

# For each node: incidents a year, pods, faults tonight, nodes in one incident and pods in another.
_INCIDENTS, _PODS, _FAULTS, _HUNG, _CRASHED = (count / 2048 for count in (6000, 10_000, 48, 1000, 500))


@contextmanager
def connected(simulator: Simulator) -> Iterator[Fleet]:
    """The clock stands still within, so that nothing goes stale on a slow machine."""
    with time_machine.travel(int(time.time()), tick=False) as clock, simulator:
        stage.add_people()
        # No worker runs, so nothing is sent.
        routes.add(actor=None, url="json://127.0.0.1:9/", name="On call", sorts=["page", "ticket"])
        fleet = Fleet(simulator, clock)
        with tempfile.TemporaryDirectory() as folder:
            fleet.connect(Path(folder))
        yield fleet


def seed(nodes: int) -> Iterator[str]:
    """Names each step as it ends."""
    with connected(Simulator(nodes, pods=round(nodes * _PODS))) as fleet:
        yield "collected the fleet"
        rows = year.first_days(fleet.cluster, troubles.COUNTS)
        year.repeat(rows, max(1, round(nodes * _INCIDENTS / Incident.objects.count()) - 1))
        yield "added a year of incidents"
        year.add_finished_jobs(30)
        yield "added 30 days of finished jobs"
        tonight.add_sweep(fleet)
        tonight.add_progress(fleet)
        tonight.add_record(fleet, 30)
        tonight.add_faults(fleet, max(3, round(nodes * _FAULTS)))
        tonight.add_peoples_work(fleet)
        yield "added tonight's faults"
        tonight.hang_firmware(fleet, round(nodes * _HUNG))
        tonight.crash_job(fleet, round(nodes * _CRASHED))
        fleet.diagnose()
        fleet.respond(2)
        fleet.wait(60)
        fleet.respond(2)
        yield "added the two large incidents"
        fleet.keep_fresh()
        opened = {node.pk for node in addresses.nodes().values()}
        year.add_telemetry(opened, timedelta(hours=48), timedelta(days=30))
        close = {n.pk for each in addresses.incidents().values() for n in each.nodes.order_by("name")[:16]}
        year.add_telemetry(close - opened, timedelta(hours=6), timedelta(hours=6))
        yield "added telemetry"
