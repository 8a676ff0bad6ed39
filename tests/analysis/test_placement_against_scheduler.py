"""Random pods go to the real kube-scheduler, and `explain` must have foreseen what it did with each."""

import copy
import dataclasses
import random
import re
import time
from collections import Counter

import msgspec
import pytest

from gpufleet.analysis import resources
from gpufleet.analysis.placement import NodeState, doubts, explain, filters, matching, read_manifest
from gpufleet.domain import kube
from tests.analysis.builders import GPU
from tests.analysis.random_objects import HOSTNAME, RUNTIME_CLASS, loner, random_node, random_pod

ROUNDS, NODES, PODS = 8, 10, 40
NODES_PATH, PODS_PATH = "/api/v1/nodes", "/api/v1/namespaces/default/pods"
# A pod that asks for this fails everywhere, so the scheduler reports on every node.
ABSENT = "example.com/absent"

# The scheduler's words and ours. It reports only the first of these that a node fails.
FILTERS = {
    "node(s) were unschedulable": "cordoned",
    "node(s) had untolerated taint(s)": "taint",
    "node(s) didn't match Pod's node affinity/selector": "the selector|the node affinity",
}
# On the other nodes, it reports all of these.
SHORTAGES = {
    f"Insufficient {GPU}": "GPU",
    "Insufficient cpu": "CPU",
    "Insufficient memory": "memory",
    "Insufficient ephemeral-storage": "ephemeral storage",
    "Insufficient example.com/nic": "example.com/nic",
    "Too many pods": "pod slot",
}


@dataclasses.dataclass
class Trial:
    pod: kube.Pod
    nodes: list[NodeState]
    chosen: str
    # Nodes by the scheduler's reason, where it looked at all of them.
    counts: dict[str, int] | None


class Cluster:
    """Pods that bind stay, and only losses follow, so the scheduler's cache is never behind our picture."""

    def __init__(self, api):
        self.api = api
        self.nodes = {}

    def add(self, manifest):
        name = manifest["metadata"]["name"]
        self.api.must("POST", NODES_PATH, manifest)
        # This replaces the not-ready taint that every new node is given.
        self._keep(self.api.must("PATCH", f"{NODES_PATH}/{name}", {"spec": manifest["spec"]}))

    def lose_gpus(self, name, number):
        left = max(0, self.nodes[name].allocatable[GPU] - number)
        self._keep(
            self.api.must("PATCH", f"{NODES_PATH}/{name}/status", {"status": {"allocatable": {GPU: left}}})
        )

    def _keep(self, reply):
        node = msgspec.convert(reply | {"metadata": reply["metadata"] | {"managedFields": []}}, kube.Node)
        name, spec = node.metadata.name, node.spec
        capacity, allocatable = map(resources.amounts, (node.status.capacity, node.status.allocatable))
        fresh = NodeState(
            name, node.metadata.labels, spec.taints, spec.unschedulable, True, capacity, allocatable, {}
        )
        self.nodes[name] = dataclasses.replace(self.nodes.get(name, fresh), allocatable=allocatable)

    def catch_up(self, name):
        """Node events arrive in order, so a pod binding to a new node shows that all earlier ones have."""
        room = {"pods": "1"}
        metadata = {"name": name, "labels": {HOSTNAME: name}}
        self.add(
            {"metadata": metadata, "spec": {"taints": []}, "status": {"capacity": room, "allocatable": room}}
        )
        spec = {"containers": [{"name": "main", "image": "none"}], "nodeSelector": {HOSTNAME: name}}
        created = self.api.must("POST", PODS_PATH, {"metadata": {"name": name}, "spec": spec})
        self._hold(self._wait(created, lambda pod: pod.spec.node_name))

    def clear(self):
        self.api.must("DELETE", NODES_PATH)
        self.nodes.clear()

    def trial(self, manifest):
        nodes = list(self.nodes.values())
        impossible = copy.deepcopy(manifest)
        impossible["spec"]["containers"][0]["resources"]["limits"][ABSENT] = "1"
        counts = reported_counts(self._schedule(impossible), len(nodes))
        outcome = self._schedule(manifest)
        # Only the API server can add a runtime class's overhead.
        admitted = kube.Pod(outcome.metadata, msgspec.structs.replace(outcome.spec, node_name=""))
        pod = admitted if outcome.spec.overhead else read_manifest(manifest)
        return Trial(pod, nodes, outcome.spec.node_name, counts)

    def _schedule(self, manifest):
        pod = self._wait(self.api.must("POST", PODS_PATH, manifest), lambda pod: pod.status.conditions)
        if pod.spec.node_name:
            self._hold(pod)
        else:
            self.api.must("DELETE", f"{PODS_PATH}/{pod.metadata.name}")
        return pod

    def _wait(self, created, done):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            time.sleep(0.01)
            pod = msgspec.convert(
                self.api.must("GET", f"{PODS_PATH}/{created['metadata']['name']}"), kube.Pod
            )
            if done(pod):
                return pod
        pytest.fail(f"The scheduler never answered for {created}")

    def _hold(self, pod):
        node = self.nodes[pod.spec.node_name]
        used = Counter(node.used) + Counter(resources.effective_request(pod.spec))
        anti = (pod.spec.affinity or kube.Affinity()).pod_anti_affinity or kube.PodAffinity()
        repels = [*node.repels, *((pod.metadata.namespace, term) for term in anti.required)]
        self.nodes[node.name] = dataclasses.replace(node, used=dict(used), repels=repels)


def reported_counts(pod, nodes):
    # Gates, and affinity for nodes by name, stop it before it looks at each node.
    match = re.match(rf"0/{nodes} nodes are available: (\d.*?)\. ", pod.status.conditions[0].message)
    if not match or "satisfy plugin" in match[1]:
        return None
    parts = (part.split(" ", 1) for part in match[1].split(", "))
    return {reason: int(number) for number, reason in parts if ABSENT not in reason}


def foreseen_counts(placement):
    def matches(kinds, reasons):
        return [theirs for theirs, ours in kinds.items() if any(re.search(ours, text) for text in reasons)]

    counts = Counter()
    for node in placement.nodes:
        shortages = [reason for reason in node.reasons if reason.startswith("needs")]
        counts.update(matches(FILTERS, node.reasons)[:1] or matches(SHORTAGES, shortages))
    return dict(counts)


def disagreements(trials):
    for trial in trials:
        placement = explain(trial.pod, trial.nodes)
        if placement.fits is not None and placement.fits != bool(trial.chosen):
            yield f"fits is {placement.fits}, but the scheduler chose {trial.chosen!r}: {trial.pod}"
        if any(node.name == trial.chosen and node.fits is False for node in placement.nodes):
            yield f"the scheduler chose {trial.chosen}, which we ruled out: {trial.pod}"
        if trial.counts is not None and trial.counts != foreseen_counts(placement):
            yield f"the scheduler counted {trial.counts}, we {foreseen_counts(placement)}: {trial.pod}"


@pytest.fixture(scope="module")
def trials(control_plane):
    runtime = {"metadata": {"name": RUNTIME_CLASS}, "handler": "runc", "overhead": {"podFixed": {"cpu": "3"}}}
    control_plane.must("POST", "/apis/node.k8s.io/v1/runtimeclasses", runtime)
    rng, cluster, found = random.Random(1), Cluster(control_plane), []
    for turn in range(ROUNDS):
        names = [f"node-{turn}-{i}" for i in range(NODES)]
        for name in names:
            cluster.add(random_node(rng, name))
        for half in range(2):
            for name in rng.sample(names, 2):
                cluster.lose_gpus(name, rng.choice([1, 4]))
            cluster.catch_up(f"marker-{turn}-{half}")
            pods = [loner(), *(random_pod(rng, names) for _ in range(PODS // 2))]
            found += map(cluster.trial, pods)
        cluster.clear()
    return found


def test_every_verdict_and_count_agrees_with_the_scheduler(trials):
    assert list(disagreements(trials)) == []


def test_the_trials_cover_every_outcome_and_reason(trials):
    verdicts = Counter(explain(trial.pod, trial.nodes).fits for trial in trials)
    assert min(verdicts[True], verdicts[False]) > len(trials) / 5
    assert 0 < verdicts[None] < len(trials) / 5
    counted = [trial.counts for trial in trials if trial.counts is not None]
    assert len(counted) > len(trials) * 0.8
    assert {reason for counts in counted for reason in counts} == {*FILTERS, *SHORTAGES}


@pytest.mark.parametrize(
    ("module", "name", "broken"),
    [
        (matching, "tolerates", lambda tolerations, taint: any(t.key == taint.key for t in tolerations)),
        (matching, "_less", lambda low, high: bool(low and high and low < high)),
        (matching, "required_terms", lambda spec: None),
        (resources, "_requested", lambda found: resources.amounts(found.requests | found.limits)),
        (filters, "CORDON_TAINT", kube.Taint("other")),
        (doubts.Doubts, "on", lambda self, node: []),
    ],
)
def test_a_broken_rule_would_be_noticed(trials, monkeypatch, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    assert any(disagreements(trials))
