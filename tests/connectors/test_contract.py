"""The connector must not be able to tell the simulator from a real control plane."""

import json
from contextlib import closing
from itertools import count

import pytest

from gpufleet.connectors import kubernetes as k8s
from gpufleet.domain import kube
from gpufleet.simulator import Simulator, controllers, kubelet, store
from gpufleet.simulator.workloads import SMALL_PROGRAMS
from tests.support.bed import Bed, wait
from tests.support.control_plane import ControlPlane

JOB = SMALL_PROGRAMS[0]
NAMESPACE, CONTAINER = JOB.namespace, JOB.container
numbers = count()


class Simulated:
    def __init__(self, simulator, kubeconfig):
        self.run, self.kubeconfig = simulator.run, kubeconfig

    def add_node(self, name):
        self.run(lambda world: world.store.put(store.NODES, {"metadata": world.metadata(name), "spec": {}}))

    def run_pod(self):
        def start(world):
            host = max(world.hosts.values(), key=lambda host: len(host.free(JOB.resource)))
            [pod] = controllers.submit(world, JOB, f"job-{next(numbers)}", host.pool, 1, world.now()).pods
            kubelet.start(world, pod, host, world.now())
            return pod.name

        return self.run(start)

    def fail_pod(self, name, log):
        self.run(lambda world: kubelet.end(world, world.pods[f"{NAMESPACE}/{name}"], kubelet.Exit(log)))

    def delete_pod(self, name):
        self.run(lambda world: world.store.delete(store.PODS, f"{NAMESPACE}/{name}"))

    def forget(self, version):
        for _ in range(store.HISTORY_PER_RESOURCE + 1):
            self.run(lambda world: world.store.put(store.NODES, {"metadata": world.metadata("busy")}))


class Real:
    def __init__(self, bed):
        self.bed, self.kubeconfig = bed, bed.kubeconfig
        for number in range(4):
            bed.add_node(f"gpu-{number}")
        self.job = bed.add_job(NAMESPACE, "job")
        self.job["spec"]["template"]["spec"]["containers"][0]["name"] = CONTAINER

    def add_node(self, name):
        self.bed.must("POST", "/api/v1/nodes", {"metadata": {"name": name}})

    def run_pod(self):
        name = f"job-{next(numbers)}"
        self.bed.add_pod(self.job, name, [0], "gpu-0")
        return name

    def fail_pod(self, name, log):
        self.bed.fail_pod(NAMESPACE, name, log)

    def delete_pod(self, name):
        self.bed.delete_pod(NAMESPACE, name)

    def forget(self, version):
        def compacted():
            self.add_node(f"later-{next(numbers)}")
            exact = f"/api/v1/nodes?resourceVersion={int(version) + 1}&resourceVersionMatch=Exact"
            return self.bed.request("GET", exact)[0] == 410

        assert wait(compacted, 60)


@pytest.fixture(scope="module", params=["simulator", "real"])
def cluster(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "simulator":
        with Simulator(nodes=4) as simulator:
            yield Simulated(simulator, simulator.write_kubeconfig(folder / "kubeconfig"))
    else:
        with ControlPlane(folder) as plane, Bed(plane) as bed:
            yield Real(bed)


@pytest.fixture(params=["simulator", "real"])
def forgetful_cluster(request, tmp_path):
    """Apart from `cluster`, whose tests must not have their versions expire under them."""
    if request.param == "simulator":
        with Simulator(nodes=4) as simulator:
            yield Simulated(simulator, simulator.write_kubeconfig(tmp_path / "kubeconfig"))
    else:
        flags = ["--etcd-compaction-interval=1s", "--watch-cache=false"]
        with ControlPlane(tmp_path, flags) as plane, Bed(plane) as bed:
            yield Real(bed)


def connect(cluster):
    return closing(k8s.Client(k8s.read_kubeconfig(cluster.kubeconfig, None)))


@pytest.fixture
def client(cluster):
    with connect(cluster) as opened:
        yield opened


def version_of(client, resource):
    return list(client.list(resource))[-1].version


def watch_until(client, resource, version, done):
    """The changes up to the batch after which `done(changes)`, and the version to resume from."""
    changes = []
    for batch in client.watch(resource, version, seconds=30):
        changes += batch.changes
        if done(changes):
            return changes, batch.version
    pytest.fail(f"The watch ended with only {changes}")


def names(changes):
    return [change.item.metadata.name for change in changes]


def test_pages_are_one_snapshot_in_order_of_name(cluster, client):
    before = [node.metadata.name for page in client.list(k8s.NODES) for node in page.items]
    paging = client.list(k8s.NODES, page_size=3)
    first = next(paging)
    cluster.add_node("zz-between-pages")

    pages = [first, *paging]

    assert len(first.items) == 3 < len(before)
    assert [node.metadata.name for page in pages for node in page.items] == before == sorted(before)
    assert {page.version for page in pages} == {first.version}


@pytest.mark.parametrize("resource", k8s.RESOURCES.values(), ids=k8s.RESOURCES)
def test_every_resource_can_be_listed_and_read(client, resource):
    [page] = client.list(resource)

    assert page.version.isdecimal()
    assert page.unreadable == []


def test_a_watch_resumes_with_nothing_missed_or_repeated(cluster, client):
    version = version_of(client, k8s.NODES)
    cluster.add_node("first")
    early, version = watch_until(client, k8s.NODES, version, bool)
    cluster.add_node("second")
    cluster.add_node("third")

    late, _ = watch_until(client, k8s.NODES, version, lambda changes: "third" in names(changes))

    assert (names(early), names(late)) == (["first"], ["second", "third"])


def test_a_quiet_watch_ends_by_itself(client):
    batches = list(client.watch(k8s.BUDGETS, version_of(client, k8s.BUDGETS), seconds=1))

    assert [change for batch in batches for change in batch.changes] == []


def test_a_deletion_carries_the_last_state(cluster, client):
    name = cluster.run_pod()
    version = version_of(client, k8s.PODS)
    cluster.fail_pod(name, "boom\n")
    cluster.delete_pod(name)

    changes, _ = watch_until(client, k8s.PODS, version, lambda changes: any(c.deleted for c in changes))

    [gone] = [change.item for change in changes if change.deleted]
    assert (gone.metadata.name, gone.status.phase) == (name, "Failed")
    assert gone.status.container_statuses[0].state.terminated.exit_code == 1
    assert int(gone.metadata.resource_version) > int(changes[0].item.metadata.resource_version)


def test_a_watch_from_a_forgotten_version_has_expired(forgetful_cluster):
    with connect(forgetful_cluster) as client:
        version = version_of(client, k8s.NODES)
        forgetful_cluster.forget(version)

        with pytest.raises(k8s.Expired):
            list(client.watch(k8s.NODES, version, seconds=30))


def test_a_wrong_token_is_unauthorized(cluster):
    config = json.loads(k8s.read_kubeconfig(cluster.kubeconfig, None))
    config["users"][0]["user"] = {"token": "wrong"}

    with closing(k8s.Client(json.dumps(config))) as stranger, pytest.raises(k8s.Unauthorized):
        list(stranger.list(k8s.NODES))


def test_a_missing_pod_or_api_is_not_found(client):
    with pytest.raises(k8s.NotFound, match='pods "absent" not found'):
        client.pod_log(NAMESPACE, "absent", CONTAINER, previous=False)
    with pytest.raises(k8s.NotFound):
        list(client.list(k8s.Resource("widgets", "example.com", "Widget", kube.Node)))


def test_a_log_is_cut_to_its_last_lines(cluster, client):
    name = cluster.run_pod()
    cluster.fail_pod(name, "one\ntwo\nthree\n")

    assert client.pod_log(NAMESPACE, name, CONTAINER, previous=False, tail_lines=2) == "two\nthree\n"
    with pytest.raises(k8s.BadReply, match=f"container other is not valid for pod {name}"):
        client.pod_log(NAMESPACE, name, "other", previous=False)


def test_the_access_review_finds_nothing_missing(client):
    report = k8s.check_access(client)

    assert (report.missing, report.absent_apis) == ([], [])
    assert report.version.startswith("v1.")
    assert report.identity
