"""The whole product, in both modes, against a real control plane."""

import pytest
import urllib3

from gpufleet.simulator import Simulator
from tests.support.bed import Bed
from tests.support.control_plane import ControlPlane
from tests.support.fleet import ILLEGAL_ACCESS, LAUNCH_FAILED, OFF_BUS
from tests.support.product import Product
from tests.support.scripted_server import kubeconfig, scripted_server

QUICK = {"SCRAPE_INTERVAL_SECONDS": 2, "PENDING_LOST_GPU_SECONDS": 1}


@pytest.fixture
def product(request, tmp_path):
    servers = {}
    if "PostgreSQL" in request.param:
        servers = {
            "DATABASE_URL": request.getfixturevalue("migrated_postgres_url"),
            "BROKER_URL": request.getfixturevalue("redis_url"),
        }
    with Product(tmp_path, **QUICK, **servers).migrated() as product:
        product.add_responder()
        yield product
    assert "Traceback" not in product.output


def start(product):
    if "GPUFLEET_BROKER_URL" in product.env:
        product.spawn("worker")
        product.spawn("beat")
    product.serve()


def fresh(product, cluster):
    return {node["name"] for node in product.list("nodes", f"cluster={cluster}&telemetry=fresh")}


@pytest.fixture
def bed(tmp_path):
    with ControlPlane(tmp_path / "control-plane") as control_plane, Bed(control_plane) as bed:
        yield bed


@pytest.mark.parametrize("product", ["one process on SQLite"], indirect=True)
def test_a_lost_gpu_a_jobs_bug_and_a_pod_that_cannot_be_placed(bed, product):
    hosts = {n: bed.add_node(f"node-{n}", allocatable=7 if n == 4 else 8) for n in range(1, 5)}
    bed.add_exporters()
    for n in range(1, 4):
        bed.add_pod(bed.add_job("research", f"train-{n}"), f"train-{n}-0", range(7), f"node-{n}")
    hosts[1].xids[2] = 79
    product.run("cluster", "add", "bed", "--kubeconfig", bed.kubeconfig)
    start(product)

    product.eventually(lambda: fresh(product, "bed") == set(bed.hosts))
    assert [list(node["gpus"].values()) for node in product.list("nodes")] == [[8, 8, 7, 1]] * 3 + [
        [8, 7, 0, 7]
    ]
    devices = {(device["node"], device["uuid"]) for device in product.list("devices")}
    assert devices == {(host.name, uuid) for host in hosts.values() for uuid in host.uuids}

    bed.add_pod(bed.add_job("research", "big"), "big-0", range(8))
    [waiting] = product.eventually(lambda: product.incidents("research/big-0", "scheduling"))
    assert "10 GPUs are free, but no node has 8; node-4 has lost one" in waiting["diagnosis"]["summary"]

    lines = hosts[3].xid(5, 79, OFF_BUS) + hosts[3].xid(5, 45, "pid=4410, name=python3, Ch 00000008")
    hosts[3].lost.add(5)
    product.send_log("bed", hosts[3], lines)
    bed.set_allocatable("node-3", 7)
    bed.fail_pod("research", "train-3-0", LAUNCH_FAILED)

    def complete():
        found = product.incidents("research/train-3-0", "hardware")
        kinds = {signal["kind"] for incident in found for signal in incident["diagnosis"]["signals"]}
        return kinds >= {"xid", "gpu_missing", "allocatable_short", "cuda_failure"} and found

    [lost] = product.eventually(complete)
    assert (lost["nodes"], lost["devices"], lost["diagnosis"]["isolate"]) == (
        ["node-3"],
        [hosts[3].uuids[5]],
        True,
    )

    # What happens while gpufleet is down is found when it comes back.
    product.kill()
    bed.fail_pod("research", "train-2-0", ILLEGAL_ACCESS)
    hosts[2].exporter_up = False
    start(product)
    product.send_log("bed", hosts[3], lines)
    [bug] = product.eventually(lambda: product.incidents("research/train-2-0", "workload"))
    assert (bug["severity"], bug["diagnosis"]["isolate"]) == ("low", False)
    product.eventually(lambda: fresh(product, "bed") == {"node-1", "node-3", "node-4"})

    assert [incident["id"] for incident in product.list("incidents", "node=node-3")] == [lost["id"]]
    evidence = product.list(f"incidents/{lost['id']}/evidence")
    assert [(signal["code"], signal["count"]) for signal in evidence if signal["kind"] == "xid"] == [
        (79, 1),
        (45, 1),
    ]
    assert [node["health"] for node in product.list("nodes")] == ["healthy", "healthy", "suspect", "suspect"]
    assert not bed.cordoned()


@pytest.mark.parametrize("product", ["web, worker and beat on PostgreSQL and Redis"], indirect=True)
def test_a_hanging_cluster_holds_up_neither_of_two_others(product, tmp_path):
    with Simulator(4, seed=1) as east, Simulator(4, seed=2) as west, Simulator(4, seed=3) as frozen:
        healthy = {"east": east, "west": west}
        for name, simulator in healthy.items():
            product.run("cluster", "add", name, "--kubeconfig", simulator.write_kubeconfig(tmp_path / name))
        with relay(frozen.url) as gate:
            (tmp_path / "frozen").write_text(kubeconfig(gate.url, {"token": frozen.token}))
            product.run("cluster", "add", "frozen", "--kubeconfig", tmp_path / "frozen")
            product.env["GPUFLEET_KUBERNETES_TIMEOUT_SECONDS"] = "5"
            start(product)
            product.eventually(lambda: all(len(fresh(product, name)) == 4 for name in (*healthy, "frozen")))

            gate.answer = lambda call: call.hang()
            product.eventually(
                lambda: all(s["state"] == "failing" for s in product.list("sources", "cluster=frozen"))
            )
            for name, simulator in healthy.items():
                pod = simulator.inject("gpu_oom").pod
                assert product.eventually(
                    lambda name=name, pod=pod: [
                        found for found in product.incidents(pod, "workload") if found["cluster"] == name
                    ]
                )

            assert all(
                "timed out" in source["last_error"] for source in product.list("sources", "cluster=frozen")
            )
            assert len(product.list("nodes", "cluster=frozen")) == 4
            assert product.list("incidents", "cluster=frozen") == []


def relay(target):
    """Passes requests on to `target`, until its `answer` is replaced."""

    def answer(call):
        headers = {
            name: call.headers[name] for name in ("Authorization", "Content-Type") if name in call.headers
        }
        reply = urllib3.request(
            call.command,
            target + call.path,
            body=call.body,
            headers=headers,
            preload_content=False,
            retries=False,
        )
        if "watch" in call.query:
            call.stream(reply.stream())
        else:
            call.reply(reply.read(), reply.status)

    return scripted_server(answer)
