"""A fleet with one of nearly everything, made by the product's own services."""

from contextlib import contextmanager

from apps.access.services import teams, tokens
from apps.agents.services import reports
from apps.collection.models import Form
from apps.collection.services import notices
from benchmarks.fleet import agents
from benchmarks.pages import seeding, tonight, year
from gpufleet.demo.history import troubles
from gpufleet.parsers.monitors import Monitor, Said
from gpufleet.simulator import Simulator


@contextmanager
def populated(nodes):
    with seeding.connected(Simulator(nodes, seed=3)) as fleet:
        year.first_days(fleet.cluster, {trouble: min(count, 2) for trouble, count in troubles.COUNTS.items()})
        tonight.add_sweep(fleet)
        tonight.add_progress(fleet)
        tonight.add_record(fleet, 2)
        tonight.add_faults(fleet, 4)
        tonight.add_peoples_work(fleet)
        tonight.hang_firmware(fleet, 1)
        tonight.crash_job(fleet, 1)
        fleet.diagnose()
        fleet.respond(2)
        fleet.wait(60)
        fleet.respond(2)
        cluster = fleet.cluster
        for identity in fleet.simulator.run(agents.identities):
            reports.take(cluster, agents.report(*identity))
        for node in cluster.nodes.with_gpus():
            said = Said(Monitor.ALERTMANAGER, "NodeClockNotSynchronising", "Check NTP.")
            notices.record(cluster, [notices.Told(said, Form.ALERT, node, (node.pk,), node.created_at)])
        tokens.issue_ingest(cluster, "agents")
        teams.add("storage")
        fleet.keep_fresh()
        yield fleet
