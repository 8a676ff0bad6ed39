from datetime import timedelta

import pytest
from django.utils import timezone

from apps.reliability.models import Round
from apps.reliability.services import upkeep
from apps.remediation import selectors
from gpufleet.domain.actions import UPGRADE_SKIP_LABEL
from gpufleet.simulator import nodes
from tests.support.fleet import OFF_BUS
from tests.training.jobs import Training, client_of

OLD, NEW = "570.172.08", "580.95.05"


def go_round(cluster):
    upkeep.begin()
    upkeep.keep_up(cluster.pk)
    assert Round.objects.get().due_at >= timezone.now()


def timed_job(fleet, slowdown):
    """Eight nodes, of which the first four are upgraded."""
    for number in range(8):
        fleet.add_node(f"n{number}").health_fields = True
    fleet.begin()
    for number in range(4):
        fleet.hosts[f"n{number}"].driver = NEW
    fleet.step()
    job = Training(fleet, ranks=8).start()
    fleet.step(40)
    for rank in range(8):
        compute = (1 + slowdown * (rank < 4)) * (1 + 0.002 * (rank % 3))
        job.send(
            rank, steps=[{"step": n, "age": 30 - n, "seconds": 1.3, "compute": compute} for n in range(1, 31)]
        )
    fleet.step(0)
    go_round(fleet.cluster)
    fleet.review()


def test_a_slower_driver_opens_one_incident_and_its_evidence_stands_after_the_way_back(fleet, ask):
    timed_job(fleet, 0.04)
    found = ask("rollouts")
    assert (found["verdict"], found["steps"]["slowdown"]["value"]) == (
        "regress",
        pytest.approx(0.04, abs=0.002),
    )
    assert OLD in found["way_back"]["command"]

    for host in fleet.hosts.values():
        host.driver = OLD
    fleet.step(120)
    go_round(fleet.cluster)
    fleet.review()
    [incident] = fleet.incidents(cause="rollout_regression")
    assert (incident.pk, incident.is_open, incident.blames_node) == (found["incident_id"], True, False)
    later = ask("rollouts")
    assert (len(later["rollouts"]), later["nodes"], later["plan_id"]) == (1, found["nodes"], None)
    assert ask("power")["curve"][0]["limit_watts"] == 700


def test_a_driver_that_is_no_slower_raises_nothing_and_has_not_passed_either(fleet, ask):
    timed_job(fleet, 0)
    found = ask("rollouts")
    assert (found["steps"]["verdict"], found["faults"]["verdict"], found["verdict"]) == (
        "pass",
        "inconclusive",
        "inconclusive",
    )
    assert fleet.incidents() == []


def test_versions_that_were_always_there_are_no_rollout_but_one_that_new_nodes_bring_is(fleet, ask):
    fleet.add_node("a")
    for name in "bc":
        fleet.add_node(name).driver = "560.35.03"
    fleet.begin()
    fleet.wait(3600)
    for name in "de":
        fleet.add_node(name).driver = NEW
    fleet.step()
    go_round(fleet.cluster)
    assert [(each["version"], each["previous"]) for each in ask("rollouts")["rollouts"]] == [
        (NEW, "560.35.03")
    ]


def test_faults_on_a_new_driver_propose_a_hold_that_changes_nothing_until_it_is_approved(site, ask):
    def upgrade(world):
        for name in upgraded:
            world.hosts[name].driver = "590.1"
            nodes.report(world, world.hosts[name])

    def skipped():
        return {
            name
            for name in site.simulator.node_names()
            if UPGRADE_SKIP_LABEL in site.live(name).metadata.labels
        }

    upgraded = ["gpu-node-01", "gpu-node-02", "gpu-node-03"]
    site.cluster.nodes.update(first_seen_at=timezone.now() - timedelta(days=20))
    site.simulator.run(upgrade)
    site.tick(15)
    for name in upgraded:
        site.log_memory_error(name)
        site.tick(1200)
    for _ in range(2):
        go_round(site.cluster)
        site.tick(60)

    found = ask("rollouts")
    plan = site.cluster.plans.get(pk=found["plan_id"])
    assert (found["faults"]["verdict"], plan.incident_id, skipped()) == (
        "regress",
        found["incident_id"],
        set(),
    )
    assert "Hold driver upgrades" in client_of("approver").get(plan.get_absolute_url()).text
    site.finish(site.approve(selectors.steps(plan)[0]))
    assert skipped() == set(site.simulator.node_names()) - set(upgraded)

    asked = client_of("responder").post(
        f"/api/v1/rollouts/{found['chosen']['id']}/release/", {"reason": "It is back."}
    )
    assert ask("rollouts")["held_since"]
    assert "is on 3 nodes now" in site.cluster.plans.get(pk=asked.json()["plan"]).reason
    site.finish(site.approve(site.actions(plan=asked.json()["plan"])[0]))
    assert (skipped(), site.cordoned()) == (set(), set())


def settled_fleet(fleet, **labels):
    for number in range(6):
        fleet.add_node(f"old-{number}", labels=labels)
    fleet.begin()
    fleet.cluster.nodes.update(first_seen_at=timezone.now() - timedelta(days=28))
    fleet.wait(7200)


def test_an_outage_of_the_whole_cluster_is_not_the_rollouts_doing(fleet, ask):
    settled_fleet(fleet)
    for number in range(3):
        fleet.hosts[f"old-{number}"].driver = NEW
    fleet.step()
    fleet.step(6 * 3600)
    for is_ready in (False, True):
        for name in fleet.hosts:
            fleet.set_ready(name, is_ready)
        fleet.step(300)
    go_round(fleet.cluster)
    assert (ask("report")["outages"], ask("rollouts")["verdict"]) == (6, "inconclusive")


def test_a_new_pool_is_compared_with_the_pool_that_it_replaces(fleet, ask):
    settled_fleet(fleet, **{"node-pool": "blue"})
    for number in range(4):
        fleet.add_node(f"new-{number}", labels={"node-pool": "green"}).driver = NEW
    fleet.step()
    for number in range(4):
        fleet.step(1800)
        fleet.send_xid(f"new-{number}", 5, 79, OFF_BUS)
    fleet.step()
    go_round(fleet.cluster)
    assert ask("rollouts")["verdict"] == "regress"
