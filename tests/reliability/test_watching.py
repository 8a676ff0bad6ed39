"""What the fleet's own telemetry and incidents come to."""

import time
from datetime import timedelta

import pytest
from msgspec.structs import replace

from apps.agents.services import reports
from apps.incidents.models import FALSE_ALARM
from apps.incidents.services import lifecycle, verdicts
from apps.reliability.services import upkeep
from benchmarks.fleet import agents
from gpufleet.domain.agent import Port
from gpufleet.simulator.host import Holder, Load
from tests.paging.desk import Desk
from tests.paging.receivers import Hook
from tests.support.fleet import OFF_BUS
from tests.training.jobs import Training, client_of


def rack(fleet, size=3, busy=True):
    for number in range(size):
        host = fleet.add_node(f"n{number}", labels={"rack": "r1"})
        host.health_fields = True
    fleet.begin()
    upkeep.begin()
    load(fleet, busy)
    return list(fleet.hosts.values())


def load(fleet, busy):
    for host in fleet.hosts.values():
        host.holders = (
            dict.fromkeys(range(8), Holder("research", "train", load=Load(checkpoints=True, swing=0)))
            if busy
            else {}
        )


def run(fleet, minutes, until=lambda: False):
    for _ in range(int(minutes * 3)):
        fleet.wait(19)
        fleet.scrape()
        upkeep.check_cooling(fleet.cluster.pk)
        if until():
            break
    fleet.review()


def tally(fleet):
    fleet.wait(30)
    for _ in range(2):
        upkeep.keep_up(fleet.cluster.pk)


def heating(fleet):
    return fleet.signals(kind="rack_heating", ongoing=True)


def test_a_rack_that_warms_at_the_same_power_pages_at_once_and_clears_once_it_is_cool_under_load(fleet, ask):
    hosts = rack(fleet)
    run(fleet, 4)
    for host in hosts:
        host.cooling_lost_at = time.time()
    run(fleet, 9, lambda: heating(fleet))

    [incident] = fleet.incidents()
    assert (incident.title, incident.severity, incident.blames_node) == (
        "Cooling is failing in r1",
        "critical",
        False,
    )
    [row] = ask("cooling")["racks"]
    assert row["celsius_per_minute"] == pytest.approx(1.5, abs=0.5)
    assert 120 < row["seconds_to_limit"] < 700
    with Hook() as hook:
        desk = Desk(fleet.clock, hook, fleet)
        desk.route("on-call")
        desk.run(0)
        assert "reaches their limit of 89 °C in about" in hook.at("on-call")[0]["message"]

    load(fleet, False)
    run(fleet, 1)
    assert "the cooling is unproven" in heating(fleet)[0].text
    fleet.wait(1900)
    run(fleet, 0.5)
    assert heating(fleet) == []
    load(fleet, True)
    run(fleet, 1)
    assert len(heating(fleet)) == 1
    for host in hosts:
        host.cooling_lost_at = float("inf")
    run(fleet, 1)
    assert fleet.incidents(status="open") == []


def test_neither_a_job_that_starts_nor_one_warm_node_is_a_hot_rack(fleet):
    hosts = rack(fleet, busy=False)
    run(fleet, 3)
    load(fleet, True)
    run(fleet, 3)
    hosts[0].cooling_lost_at = time.time() - 600
    run(fleet, 3)
    assert fleet.signals(kind="rack_heating") == []


def test_slowed_time_and_link_errors_are_added_up_once_and_through_a_reset(fleet, ask):
    [host] = rack(fleet, 1)
    host.hot_since[2], host.noisy_nvlink = time.time(), {3: (time.time(), 5), 4: (time.time(), 0.02)}
    run(fleet, 2)
    tally(fleet)
    host.hot_since.clear()
    host.noisy_nvlink[3] = time.time(), 5
    run(fleet, 2)
    tally(fleet)

    hot = ask("power", by="gpu")["throttled"][0]
    assert (hot["name"], round(3600 * hot["thermal_hours"]), hot["brake_hours"]) == ("GPU 2 of n0", 120, 0)
    worst, mild = ask("links")["links"]
    assert (worst["link"], worst["family"], worst["errors"], worst["counter_resets"]) == (
        "GPU 3",
        "NVLink 4",
        1200,
        1,
    )
    assert (worst["advice"], mild["advice"]) == ("maintain", "watch")


@pytest.mark.parametrize(
    ("counters", "advice"),
    [
        ({"symbol_error": 12}, "watch"),
        ({"symbol_error": 65_535}, "maintain"),
        ({"link_downed": 3}, "recover_now"),
    ],
)
def test_an_infiniband_ports_errors_are_set_against_its_traffic(fleet, ask, counters, advice):
    [host] = rack(fleet, 1)
    for rose, words in (({}, 0), (counters, 22_500_000_000_000)):
        report = agents.report("n0", host.boot_id, host.uuids)
        port = Port(
            name="mlx5_0/1",
            state="ACTIVE",
            counters={"symbol_error": 0, "link_downed": 0} | rose,
            traffic={"port_rcv_data": words},
        )
        reports.take(fleet.cluster, replace(report, readings=replace(report.readings, ports=[port])))
        tally(fleet)
    [row] = ask("links")["links"]
    assert (row["link"], row["bits"], row["advice"]) == ("mlx5_0/1", 7.2e14, advice)


def fault(fleet, node, gpu=5):
    fleet.send_xid(node, gpu, 79, OFF_BUS)
    fleet.review()
    return fleet.incidents(status="open")[-1]


def test_outages_follow_verdicts_and_a_tray_is_one_replacement(fleet, ask):
    hosts, responder = rack(fleet, busy=False), client_of("responder").user
    real = fault(fleet, "n0")
    fleet.wait(7200)
    lifecycle.conclude(real, "Repaired.")
    verdicts.give(fault(fleet, "n1"), FALSE_ALARM, actor=responder)
    for gpu in range(8):
        hosts[0].replace_gpu(gpu)
    fleet.delete("nodes", "n2")
    hosts[2].replace_gpu(1)
    fleet.add_node("n2", host=hosts[2])
    fleet.step()

    report = ask("report")
    [outage] = report["every_outage"]
    assert (outage["node"], outage["incident_id"], round(24 * outage["days"])) == ("n0", real.pk, 2)
    assert [(swap["node"], swap["part"]) for swap in report["every_replacement"]] == [
        ("n2", "gpu"),
        ("n0", "tray"),
    ]


def test_interruptions_count_restarts_over_all_running_time(fleet, ask):
    rack(fleet, 4, busy=False)
    job = Training(fleet).start(gpus=(0, 1))
    fleet.wait(timedelta(days=1).total_seconds())
    for rank in range(4):
        fleet.fail_pod(job.pod(rank))
    fleet.step()
    found = ask("report")["interruptions"]
    assert (found["count"], round(found["job_days"], 2), round(found["gpu_days"], 1)) == (1, 1, 8)


def test_a_card_can_be_unfit_for_production_and_still_not_qualify_with_the_vendor(fleet, ask):
    first, second, _ = rack(fleet, busy=False)
    uuid = first.uuids[5]
    assert ask("card", uuid=uuid)["production"]["answer"] == "keep"
    lifecycle.conclude(fault(fleet, "n0"), "Reseated.")
    assert ask("card", uuid=uuid)["production"]["answer"] == "watch"

    fleet.wait(86_400)
    first.replace_gpu(5)
    fleet.step()
    second.uuids[5] = uuid
    fleet.step()
    fault(fleet, "n1")
    card = ask("card", uuid=uuid)
    assert card["production"] == {
        "answer": "remove",
        "reason": "Its faults have followed it from node to node: n0 and n1.",
    }
    assert card["vendor"]["answer"] == "does_not_qualify"

    second.worn_memory.add(5)
    fleet.step()
    assert ask("card", uuid=uuid)["vendor"]["answer"] == "qualifies"
    assert ask("cards")["cards"][0]["meets_vendor_criterion"]
    device = fleet.node("n1").devices.get(uuid=uuid)
    assert (
        f"/request/plan/replace/?gpus={uuid}"
        in client_of("responder").get(f"/panels/devices/{device.pk}/replace-or-keep/").text
    )
