from contextlib import suppress
from random import Random

import pytest

from gpufleet.analysis.jobs import job_of
from gpufleet.domain import kube
from gpufleet.domain.telemetry import Field
from gpufleet.simulator import FAULTS, FaultError, controllers, store
from gpufleet.simulator.host import GPU
from tests.simulator.fleet import Fleet


@pytest.fixture
def fleet():
    return Fleet(16)


def xids(fleet, node):
    return [event.code for event in fleet.kernel_log(node).events if event.kind == "xid"]


def pods_of(fleet, job):
    return [pod for pod in fleet.gpu_pods() if job_of(pod.metadata).key == job.key]


def container(fleet, key):
    return fleet.pod(key).status.container_statuses[0]


@pytest.mark.parametrize(
    ("fault", "nodes"),
    [
        (name, nodes)
        for name in FAULTS
        if name not in ("repair", "repair_all", "correct")
        # The smallest fleets share no GPUs, and run no large job.
        for nodes in {"greedy_neighbour": (16, 64), "slow_driver": (64,), "slow_replica": (8, 64)}.get(
            name, (4, 8, 64)
        )
    ],
)
def test_every_fault_finds_a_target_in_a_fresh_fleet(fault, nodes):
    fleet = Fleet(nodes)

    injection = fleet.inject(fault)
    fleet.advance(40)

    assert injection.fault == fault
    assert (injection.node or injection.pod) in injection.summary


def test_a_gpu_off_the_bus_is_logged_then_withdrawn_then_kills_its_job(fleet):
    hit = fleet.inject("gpu_off_bus")
    job = job_of(fleet.pod(hit.pod).metadata)
    assert (xids(fleet, hit.node), fleet.allocatable(hit.node)) == ([79], 8)
    assert len(fleet.gpus(hit.node)) == 7
    assert hit.gpu_uuid not in fleet.gpus(hit.node)

    fleet.advance(1)
    assert (xids(fleet, hit.node), fleet.allocatable(hit.node)) == ([79, 45, 154], 7)
    assert [identity.uuid for identity in fleet.kernel_log(hit.node).identities] == [hit.gpu_uuid]
    assert fleet.pod(hit.pod).status.phase == "Running"

    fleet.advance(2)
    assert [pod.status.phase for pod in pods_of(fleet, job)].count("Failed") == 1
    assert "unspecified launch failure" in fleet.last_log(hit.pod)

    fleet.advance(6)
    peers = [f"{job.namespace}/{pod.metadata.name}" for pod in pods_of(fleet, job)]
    peers.remove(hit.pod)
    assert {fleet.pod(key).status.phase for key in peers} == {"Failed"}
    assert all("collective operation timeout" in fleet.last_log(key) for key in peers)


def test_a_failed_job_is_retried_away_from_the_lost_gpu(fleet):
    hit = fleet.inject("gpu_off_bus")
    job = job_of(fleet.pod(hit.pod).metadata)
    before = {pod.metadata.uid for pod in pods_of(fleet, job)}

    fleet.advance(controllers.RETRY_SECONDS + 15)

    after = pods_of(fleet, job)
    assert [pod.status.phase for pod in after] == ["Running"] * len(before)
    assert not before & {pod.metadata.uid for pod in after}
    assert hit.node not in {pod.spec.node_name for pod in after}


@pytest.mark.parametrize("node", [None, "gpu-node-01"])
def test_a_gpu_can_vanish_without_a_kernel_line(fleet, node):
    hit = fleet.inject("gpu_off_bus_no_kernel_log", node)
    fleet.advance(3)

    assert fleet.kernel_log(hit.node).events == ()
    assert hit.gpu_uuid not in fleet.gpus(hit.node)
    assert (fleet.allocatable(hit.node), fleet.pod(hit.pod).status.phase) == (7, "Failed")


def test_a_memory_error_shows_in_counters_and_only_the_lifetime_ones_survive_repair(fleet):
    hit = fleet.inject("uncorrectable_memory")
    fleet.advance(3)
    fields = Field.ECC_UNCORRECTED_VOLATILE, Field.ROW_REMAP_PENDING, Field.REMAPPED_ROWS_UNCORRECTABLE

    def counters():
        values = fleet.gpus(hit.node)[hit.gpu_uuid].values
        return [values.get(field) for field in (Field.LAST_XID, *fields)]

    assert (xids(fleet, hit.node), counters()) == ([48, 63, 94], [94, 1, 1, 1])
    assert "uncorrectable ECC error" in fleet.last_log(hit.pod)
    fleet.inject("repair")
    fleet.advance(10)
    assert counters() == [None, 0, 0, 1]


def test_a_memory_error_on_an_idle_gpu_is_uncontained():
    fleet = Fleet(64)

    hit = fleet.inject("uncorrectable_memory", "gpu-node-04")

    assert (hit.pod, xids(fleet, hit.node)) == ("", [48, 63, 95, 154])


def test_lost_allocatable_changes_nothing_else(fleet):
    hit = fleet.inject("lost_allocatable")
    fleet.advance(10)

    assert (fleet.allocatable(hit.node), fleet.node(hit.node).status.capacity[GPU]) == (7, "8")
    assert len(fleet.gpus(hit.node)) == 8
    assert {pod.status.phase for pod in fleet.gpu_pods()} == {"Running"}


def test_an_illegal_access_leaves_a_sticky_xid_on_a_gpu_that_stays_on_offer(fleet):
    hit = fleet.inject("illegal_access")
    assert "illegal memory access" in fleet.last_log(hit.pod)
    fleet.advance(600)

    assert xids(fleet, hit.node) in ([13, 43], [31, 43])
    assert fleet.gpus(hit.node)[hit.gpu_uuid].values[Field.LAST_XID] == 43
    assert fleet.allocatable(hit.node) == 8


@pytest.mark.parametrize(
    ("fault", "last_line"), [("gpu_oom", "CUDA out of memory"), ("unexplained_crash", "loss")]
)
def test_a_jobs_own_failure_leaves_no_kernel_line(fleet, fault, last_line):
    hit = fleet.inject(fault)

    assert container(fleet, hit.pod).state.terminated.exit_code == 1
    assert last_line in fleet.last_log(hit.pod).splitlines()[-1]
    assert fleet.kernel_log(hit.node).events == ()


def test_a_container_killed_for_memory_restarts(fleet):
    hit = fleet.inject("host_oom")
    fleet.advance(5)

    status = container(fleet, hit.pod)
    assert (status.restart_count, status.last_state.terminated.reason) == (1, "OOMKilled")
    assert status.state.running
    [kill] = fleet.kernel_log(hit.node).events
    assert (kill.kind, kill.details["pod_uid"]) == ("oom_kill", fleet.pod(hit.pod).metadata.uid)


@pytest.mark.parametrize("nodes", [4, 8, 16, 64])
def test_an_unplaceable_pod_has_gpus_enough_but_no_node(nodes):
    fleet = Fleet(nodes)
    hit = fleet.inject("unplaceable_pod")
    fleet.advance(120)

    pod = fleet.pod(hit.pod)
    pool = [
        name for name, host in fleet.world.hosts.items() if host.pool == pod.spec.node_selector["node-pool"]
    ]
    free = [sum(not gpu.holders for gpu in fleet.scrape(name).gpus) for name in pool]
    assert max(free) < 8 <= sum(free)
    waiting = kube.condition(pod.status.conditions, "PodScheduled")
    assert (pod.spec.node_name, waiting.reason) == ("", "Unschedulable")
    assert waiting.message.startswith(f"0/{nodes + 2} nodes are available: ")
    assert f"{len(pool)} Insufficient nvidia.com/gpu" in waiting.message
    events = [e for e in fleet.all(store.EVENTS, kube.Event) if e.involved_object.uid == pod.metadata.uid]
    assert [(event.reason, event.message) for event in events] == [("FailedScheduling", waiting.message)]


def test_a_silent_node_loses_its_pods_after_five_minutes(fleet):
    hit = fleet.inject("node_not_ready")

    def pods_there():
        return [pod for pod in fleet.gpu_pods() if pod.spec.node_name == hit.node]

    fleet.advance(290)
    assert fleet.ready(hit.node) == "Unknown"
    assert {taint.key for taint in fleet.node(hit.node).spec.taints} == {"node.kubernetes.io/unreachable"}
    assert pods_there()
    fleet.advance(20)
    assert not pods_there()


def test_after_a_reboot_the_node_returns_before_its_gpus(fleet):
    boot_id = fleet.node("gpu-node-01").status.node_info.boot_id
    fleet.inject("node_reboot", "gpu-node-01")
    assert fleet.ready("gpu-node-01") == "Unknown"

    fleet.advance(21)
    assert fleet.node("gpu-node-01").status.node_info.boot_id != boot_id
    assert (fleet.ready("gpu-node-01"), fleet.allocatable("gpu-node-01")) == ("True", 0)
    assert fleet.scrape("gpu-node-01") is None

    fleet.advance(5)
    assert fleet.allocatable("gpu-node-01") == len(fleet.gpus("gpu-node-01")) == 8


def test_the_operator_cordons_a_node_while_it_upgrades_the_driver(fleet):
    node = fleet.inject("driver_upgrade", "gpu-node-02").node
    fleet.advance(15)
    assert fleet.node(node).spec.unschedulable
    assert [entry.manager for entry in fleet.node(node).metadata.managed_fields] == ["gpu-operator"]
    assert (fleet.allocatable(node), fleet.scrape(node)) == (0, None)

    fleet.advance(25)

    assert fleet.node(node).spec == kube.NodeSpec()
    label = fleet.node(node).metadata.labels["nvidia.com/cuda.driver-version.full"]
    assert label == fleet.scrape(node).driver == "580.95.05"
    assert "Failed" not in {pod.status.phase for pod in fleet.gpu_pods()}


def test_a_swap_replaces_the_faulty_gpu_and_no_other(fleet):
    before = set(fleet.gpus("gpu-node-01"))
    lost = fleet.inject("gpu_off_bus", "gpu-node-01")

    swap = fleet.inject("gpu_swap")
    fleet.advance(30)

    after = set(fleet.gpus("gpu-node-01"))
    assert before - after == {lost.gpu_uuid} == {swap.gpu_uuid}
    assert len(after) == fleet.allocatable("gpu-node-01") == 8


def test_scale_down_removes_an_idle_node_and_its_exporter(fleet):
    hit = fleet.inject("scale_down")
    assert [taint.key for taint in fleet.node(hit.node).spec.taints] == ["ToBeDeletedByClusterAutoscaler"]
    fleet.advance(6)

    assert hit.node not in fleet.world.store[store.NODES]
    assert hit.node not in {pod.spec.node_name for pod in fleet.all(store.PODS, kube.Pod)}


@pytest.mark.parametrize("fault", ["gpu_off_bus", "lost_allocatable", "exporter_down", "node_not_ready"])
def test_repair_undoes_a_fault_even_one_still_unfolding(fleet, fault):
    node = fleet.inject(fault).node

    assert fleet.inject("repair").node == node
    fleet.advance(10)

    assert (fleet.ready(node), fleet.allocatable(node), len(fleet.gpus(node))) == ("True", 8, 8)
    assert fleet.node(node).spec.taints == []


def test_faults_in_quick_succession_hit_different_nodes_and_jobs():
    fleet = Fleet(64)
    faults = ["gpu_off_bus", "gpu_off_bus_no_kernel_log", "uncorrectable_memory", "illegal_access", "gpu_oom"]

    hits = [fleet.inject(fault) for fault in faults]

    assert len({hit.node for hit in hits}) == len({job_of(fleet.pod(h.pod).metadata).key for h in hits}) == 5


@pytest.mark.parametrize(
    ("earlier", "fault", "node", "reason"),
    [
        (None, "meteor", None, "no fault called 'meteor'"),
        (None, "gpu_oom", "cpu-node-1", "no GPU node called 'cpu-node-1'"),
        (None, "gpu_oom", "gpu-node-04", "No GPU pod is running on gpu-node-04"),
        (None, "gpu_off_bus", "gpu-node-14", "offers whole GPUs, and gpu-node-14 does not"),
        (None, "scale_down", "gpu-node-01", "gpu-node-01 is running GPU pods"),
        (None, "repair", None, "No node has a fault"),
        (None, "repair_all", None, "No node has a fault"),
        (None, "correct", None, "no mistake to correct"),
        (None, "bad_image", "gpu-node-01", "Too few GPUs are free on gpu-node-01"),
        (None, "greedy_neighbour", "gpu-node-01", "No two pods share a time-sliced GPU on gpu-node-01"),
        (None, "nvlink_domain_failure", "gpu-node-03", "NVLink domain, and gpu-node-03 is not"),
        (None, "bad_driver_rollout", "gpu-node-15", "gpu-node-15 cannot be given a newer driver"),
        ("node_reboot", "gpu_off_bus", "gpu-node-01", "gpu-node-01 is rebooting"),
        ("node_not_ready", "gpu_off_bus", "gpu-node-01", "gpu-node-01 is not answering"),
        ("exporter_down", "exporter_down", "gpu-node-01", "already down"),
    ],
)
def test_a_fault_that_cannot_apply_says_why_and_changes_nothing(fleet, earlier, fault, node, reason):
    if earlier:
        fleet.inject(earlier, node)
    version = fleet.world.store.version

    with pytest.raises(FaultError, match=reason):
        fleet.inject(fault, node)

    assert fleet.world.store.version == version


@pytest.mark.parametrize("seed", range(6))
def test_a_fleet_recovers_from_any_run_of_faults(seed):
    fleet, random = Fleet(16, seed), Random(seed)
    for _ in range(120):
        with suppress(FaultError):
            fleet.inject(random.choice(list(FAULTS)), random.choice([None, *fleet.world.hosts]))
        fleet.advance(random.choice([0, 0, 1, 3, 30]))
    if fleet.world.mistakes:
        fleet.inject("correct")
    fleet.advance(60)
    while fleet.world.broken:
        fleet.inject("repair")
        fleet.advance(10)
    fleet.advance(controllers.RETRY_SECONDS + 30)

    for name in fleet.world.hosts:
        status = fleet.node(name).status
        assert (fleet.ready(name), len(fleet.gpus(name))) == ("True", 8)
        assert status.allocatable.get(GPU) == status.capacity.get(GPU)
        assert fleet.node(name).spec.taints == []
    placed = [pod for pod in fleet.gpu_pods() if pod.spec.node_name]
    assert all(pod.status.container_statuses[0].state.running for pod in placed)
    holders = {(name, h.pod) for name, host in fleet.world.hosts.items() for h in host.holders.values()}
    assert holders == {(pod.spec.node_name, pod.metadata.name) for pod in placed}
