"""The running simulator, over HTTP. What it shares with a real API server is in the contract tests."""

import asyncio
import json
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest
import urllib3

from gpufleet.connectors import kubernetes as k8s
from gpufleet.parsers.exporter import parse_metrics
from gpufleet.simulator import Simulator
from gpufleet.simulator.listeners import MAX_DIRECT_EXPORTERS
from gpufleet.simulator.shipper import Shipper
from gpufleet.simulator.world import KernelLines
from tests.support.bed import wait
from tests.support.scripted_server import scripted_server


@pytest.fixture
def simulator():
    with Simulator(nodes=4) as running:
        yield running


def get(simulator, path, **query):
    headers = {"Authorization": f"Bearer {simulator.token}"}
    return urllib3.request("GET", simulator.url + path, fields=query, headers=headers, retries=False)


def exporter(simulator, node):
    query = {"labelSelector": "app=nvidia-dcgm-exporter", "fieldSelector": f"spec.nodeName={node}"}
    [pod] = get(simulator, "/api/v1/pods", **query).json()["items"]
    [port] = pod["spec"]["containers"][0]["ports"]
    return pod["metadata"]["name"], pod["status"]["podIP"], port["containerPort"]


def scrape(simulator, node):
    _, address, port = exporter(simulator, node)
    return urllib3.request("GET", f"http://{address}:{port}/metrics", retries=False, timeout=3)


def scrape_by_proxy(simulator, node, folder):
    name, _, port = exporter(simulator, node)
    kubeconfig = k8s.read_kubeconfig(simulator.write_kubeconfig(folder / "kubeconfig"), None)
    with closing(k8s.Client(kubeconfig)) as client:
        return client.proxy_get("gpu-operator", name, port, "/metrics", timeout=30, limit_bytes=2**20)


def uuids(body):
    return {gpu.uuid for gpu in parse_metrics(body).gpus}


def test_each_exporter_answers_for_its_own_node_directly_and_by_proxy(simulator, tmp_path):
    direct = {node: uuids(scrape(simulator, node).data) for node in simulator.node_names()}

    assert len(set().union(*direct.values())) == 32
    assert direct == {node: uuids(scrape_by_proxy(simulator, node, tmp_path)) for node in direct}


def test_a_large_fleets_exporters_answer_only_by_proxy(tmp_path):
    with Simulator(nodes=MAX_DIRECT_EXPORTERS + 1) as simulator:
        first, second = simulator.node_names()[:2]

        with pytest.raises(urllib3.exceptions.ConnectTimeoutError):
            scrape(simulator, first)
        assert (
            len(set().union(*(uuids(scrape_by_proxy(simulator, n, tmp_path)) for n in (first, second)))) == 16
        )


def test_a_failing_exporter_answers_500_and_a_silent_node_not_at_all(simulator, tmp_path):
    simulator.inject("exporter_down", "gpu-node-01")
    simulator.inject("node_not_ready", "gpu-node-02")

    assert scrape(simulator, "gpu-node-01").status == 500
    with pytest.raises(urllib3.exceptions.ProtocolError):
        scrape(simulator, "gpu-node-02")
    with pytest.raises(k8s.BadReply, match="503"):
        scrape_by_proxy(simulator, "gpu-node-02", tmp_path)


def test_a_restarted_container_has_a_previous_log(simulator):
    namespace, name = simulator.inject("host_oom").pod.split("/")
    pod = f"/api/v1/namespaces/{namespace}/pods/{name}"

    assert wait(lambda: get(simulator, pod).json()["status"]["containerStatuses"][0]["restartCount"], 30)

    previous = get(simulator, f"{pod}/log", previous="true").data
    assert previous.count(b"\n") > get(simulator, f"{pod}/log").data.count(b"\n") > 0
    assert get(simulator, f"{pod}/log", previous="true", limitBytes="10").data == previous[:10]
    never_restarted = "/api/v1/namespaces/research/pods/llm-pretrain-master-0/log"
    assert get(simulator, never_restarted, previous="true").status == 400


def test_a_watch_sees_a_pod_leave_its_selection_and_ends_with_a_bookmark(simulator):
    version = get(simulator, "/api/v1/pods").json()["metadata"]["resourceVersion"]
    crashed = simulator.inject("unexplained_crash").pod
    query = {"watch": "1", "timeoutSeconds": "1", "allowWatchBookmarks": "true", "resourceVersion": version}

    reply = get(simulator, "/api/v1/pods", fieldSelector="status.phase!=Failed", **query)

    left, bookmark = map(json.loads, reply.data.splitlines())
    assert (left["type"], left["object"]["metadata"]["name"]) == ("DELETED", crashed.partition("/")[2])
    assert bookmark["type"] == "BOOKMARK"
    assert int(bookmark["object"]["metadata"]["resourceVersion"]) > int(version)


def test_a_version_from_an_earlier_run_has_expired():
    with Simulator(nodes=4) as earlier:
        version = get(earlier, "/api/v1/nodes").json()["metadata"]["resourceVersion"]

    with Simulator(nodes=4) as later:
        reply = get(later, "/api/v1/nodes", watch="true", resourceVersion=version, timeoutSeconds="1")

    assert (reply.status, reply.json()["type"], reply.json()["object"]["code"]) == (200, "ERROR", 410)


@pytest.mark.parametrize(
    ("query", "code"),
    [({"limit": "many"}, 400), ({"labelSelector": "app in (a)"}, 400), ({"continue": "stale"}, 410)],
)
def test_a_bad_request_gets_a_status(simulator, query, code):
    reply = get(simulator, "/api/v1/pods", **query)

    assert (reply.status, reply.json()["kind"], reply.json()["code"]) == (code, "Status", code)


def test_kernel_lines_arrive_faults_first_and_outlast_a_refusal(simulator):
    attempts, accepted = [], []

    def ingest(call):
        attempts.append((call.path, call.headers["Authorization"], json.loads(call.body)))
        if len(attempts) > 1:
            accepted.append(attempts[-1][2])
        call.reply({}, 202 if len(attempts) > 1 else 503)

    hit = simulator.inject("illegal_access")
    with scripted_server(ingest) as gpufleet:
        simulator.ship_kernel_logs(gpufleet.url, "secret", "demo")
        assert wait(lambda: attempts and attempts[0][2] in accepted and len(accepted) >= 3, 30)

    path, authorization, body = attempts[0]
    boot_id = get(simulator, f"/api/v1/nodes/{hit.node}").json()["status"]["nodeInfo"]["bootID"]
    assert (path, authorization) == ("/api/v1/ingest/logs/", "Bearer secret")
    assert (body["cluster"], body["node"], body["boot_id"]) == ("demo", hit.node, boot_id)
    assert "Xid" in body["text"]
    assert datetime.fromisoformat(body["booted_at"]).tzinfo
    assert {body["node"] for body in accepted} == {"gpu-node-01", "gpu-node-02"}


def test_the_shipper_gives_up_after_its_retries(caplog):
    async def ship(url):
        lines = deque([KernelLines("gpu-node-01", "boot", 0, "text\n", routine=False)])
        shipping = asyncio.create_task(Shipper(url, "secret", "demo", retry_seconds=(0, 0)).run(lines))
        await asyncio.to_thread(wait, lambda: "Gave up" in caplog.text, 30)
        shipping.cancel()

    with scripted_server(lambda call: call.reply({}, 503)) as gpufleet, ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, ship(gpufleet.url)).result()

    assert len(gpufleet.paths) == 3
    assert "gpu-node-01: HTTP 503" in caplog.text


def test_many_threads_can_inject_at_once():
    with Simulator(nodes=16) as simulator, ThreadPoolExecutor(8) as threads:
        hits = list(threads.map(simulator.inject, ["exporter_down"] * 16))

        assert sorted(hit.node for hit in hits) == simulator.node_names()


def test_stopping_cuts_off_open_watches_and_leaves_nothing_behind():
    simulator = Simulator(nodes=4).start()
    headers = {"Authorization": f"Bearer {simulator.token}"}
    url = f"{simulator.url}/api/v1/nodes?watch=true"
    watching = urllib3.request("GET", url, headers=headers, preload_content=False)

    simulator.stop()
    simulator.stop()

    with pytest.raises(urllib3.exceptions.ProtocolError):
        watching.read()
    with pytest.raises(urllib3.exceptions.NewConnectionError):
        urllib3.PoolManager().request("GET", url, retries=False)
    with pytest.raises(RuntimeError, match="not running"):
        simulator.inject("gpu_oom")
    assert "simulator" not in {thread.name for thread in threading.enumerate()}
