import pytest

from gpufleet.analysis.placement import explain
from gpufleet.domain import kube
from tests.analysis.builders import GIB, TEAM_TAINT, affinity, node, pod, rule

MIG = "nvidia.com/mig-1g.10gb"
SHARED = "nvidia.com/gpu.shared"
GATE = [{"name": "quota"}]
ZONE = {"zone": "1"}
NO_CPU = {"cpu": 64_000}


def pair(**fields):
    return [node("a", **fields), node("b", **fields)]


@pytest.mark.parametrize(
    ("asking", "nodes", "summary"),
    [
        (pod(), [], "The cluster has no nodes."),
        (pod(), [node()], "The pod fits on a."),
        (pod(), pair(), "The pod fits on 2 nodes."),
        (pod(1), pair(busy=8), "No GPUs are free."),
        (pod(2), [node(busy=7)], "Only 1 GPU is free, and the pod needs 2."),
        (pod(), pair(lost=1), "14 GPUs are free, but no node has 8; a and b have lost one each."),
        (
            pod(),
            [node(lost=2), node("b", busy=1, lost=1)],
            "12 GPUs are free, but no node has 8; a has lost 2.",
        ),
        (pod(16), pair(), "The pod needs 16 GPUs, but the largest node has 8."),
        (
            pod(limits={"memory": "1Ti"}),
            pair(),
            "The pod needs 1 TiB of memory, but the largest node has 512 GiB.",
        ),
        (pod(0, limits={MIG: 1}), pair(), f"No node offers {MIG}, which the pod needs."),
        (
            pod(0, limits={MIG: 2}),
            pair(resource=MIG, busy=7),
            "2 1g.10gb MIG instances are free, but no node has 2.",
        ),
        (pod(0, limits={SHARED: 1}), pair(resource=SHARED, busy=8), "No GPU shares are free."),
        (pod(1), pair(busy=8, labels={"nvidia.com/gpu.replicas": "4"}), "No GPU shares are free."),
        (pod(), [node(cordoned=True), node("b", busy=1)], "a has 8 GPUs free, but is cordoned."),
        (
            pod(),
            pair(taints=[TEAM_TAINT]),
            "2 nodes have 8 GPUs free, but all have the taint team=vision:NoSchedule.",
        ),
        (
            pod(limits={"cpu": 1}),
            [node(cordoned=True), node("b", used=NO_CPU), node("c", used=NO_CPU)],
            "3 nodes have 8 GPUs free, but 2 are short of CPUs and 1 is cordoned.",
        ),
        (
            pod(0, limits={"memory": "1Gi"}),
            pair(used={"memory": 512 * GIB}),
            "No node can take the pod: all are short of memory.",
        ),
        (pod(nodeSelector=ZONE), pair(), "No node has the label zone=1 that the pod selects."),
        (pod(affinity=affinity({})), pair(), "No node matches the pod's node affinity."),
        (
            pod(nodeSelector=ZONE),
            [node(busy=8, labels=ZONE), node("b")],
            "No GPUs are free on matching nodes.",
        ),
        (pod(nodeName="x"), pair(), "The pod is pinned to x, which is not in the cluster."),
        (pod(nodeName="a"), pair(busy=1), "The pod is pinned to a, which is short of GPUs."),
        (
            pod(schedulingGates=GATE),
            [node()],
            "The pod is held by the scheduling gate quota. Apart from that, the pod fits on a.",
        ),
    ],
)
def test_the_summary_names_the_main_cause(asking, nodes, summary):
    assert explain(asking, nodes).summary == summary


def test_the_answer_stays_short_for_a_large_fleet():
    placement = explain(pod(), [node(f"n{i}", busy=i % 2, lost=1 - i % 2) for i in range(2048)])
    assert placement.summary == "14,336 GPUs are free, but no node has 8; 1,024 nodes have lost one each."
    assert len(placement.options) == 3


ADD = "Add a node with at least 8 GPUs."
NOT_READY = kube.Taint("node.kubernetes.io/not-ready", effect="NoSchedule")


@pytest.mark.parametrize(
    ("asking", "nodes", "options"),
    [
        (pod(), [node(), node("b", lost=1)], []),
        (pod(), [node(gpus=4, cordoned=True)], [ADD]),
        (pod(), [node(cordoned=True)], ["Uncordon a once the reason for its cordon is gone.", ADD]),
        (
            pod(),
            pair(taints=[TEAM_TAINT]),
            ["Tolerate the taint team=vision:NoSchedule if the pod is meant to run on a.", ADD],
        ),
        (pod(), [node(ready=False, taints=[NOT_READY])], ["Get a back to Ready.", ADD]),
        (
            pod(),
            [node(lost=1, busy=2)],
            ["Repair a, which has lost 1 GPU, and wait for or move pods that hold 2 GPUs on a.", ADD],
        ),
        (
            pod(),
            [node(busy=1, cordoned=True), node("b", busy=4)],
            ["Wait for or move pods that hold 4 GPUs on b.", ADD],
        ),
        (
            pod(schedulingGates=GATE),
            [node()],
            ["Have the controller that set quota lift the gate, or remove it yourself."],
        ),
        (pod(nodeName="x"), [node()], ["Remove the pod's nodeName so that it can go to a."]),
        (
            pod(affinity=affinity({"matchFields": [rule("metadata.name", "In", "x")]})),
            [node()],
            ["Relax the pod's node affinity if it can run on a."],
        ),
        (
            pod(),
            [node(resource=SHARED)],
            [f"Ask for {SHARED} instead of nvidia.com/gpu, if the job can run on that.", ADD],
        ),
    ],
)
def test_only_options_that_would_help_are_given(asking, nodes, options):
    assert explain(asking, nodes).options == options


@pytest.mark.parametrize(
    ("asking", "target", "offered"),
    [
        (pod(priority=10), node(busy=1), True),
        (pod(), node(busy=1), False),
        (pod(priority=10, preemptionPolicy="Never"), node(busy=1), False),
        (pod(priority=10), node(lost=1), False),
        (pod(priority=10), node(busy=1, cordoned=True), False),
    ],
)
def test_preemption_is_an_option_but_not_a_fit(asking, target, offered):
    placement = explain(asking, [target])
    assert placement.fits is False
    assert any("preempt" in option for option in placement.options) == offered
