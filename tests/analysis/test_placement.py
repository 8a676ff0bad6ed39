import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.analysis.placement import NodeFit, Tally, explain
from gpufleet.domain import kube
from tests.analysis.builders import GIB, GPU, REQUIRED, TEAM_TAINT, affinity, node, pod, rule

CORDON_TAINT = kube.Taint("node.kubernetes.io/unschedulable", effect="NoSchedule")


def test_fourteen_free_gpus_place_no_pod_of_eight():
    nodes = [node(f"gpu-node-{i}", busy=7) for i in range(1, 8)] + [node("gpu-node-8", lost=1)]
    placement = explain(pod(8), nodes)

    assert placement.fits is False
    assert placement.summary == "14 GPUs are free, but no node has 8; gpu-node-8 has lost one."
    assert placement.nodes[:2] == [
        NodeFit("gpu-node-8", False, ["needs 8 GPUs, 7 are free (1 lost)"]),
        NodeFit("gpu-node-1", False, ["needs 8 GPUs, 1 is free (7 in use)"]),
    ]
    assert placement.blocked_by_lost_gpus == ["gpu-node-8"]
    assert placement.tally == [Tally("not enough GPUs", 8)]
    assert placement.options == [
        "Repair gpu-node-8, which has lost 1 GPU.",
        "Wait for or move pods that hold 7 GPUs on gpu-node-1.",
        "Add a node with at least 8 GPUs.",
    ]


def test_a_node_gives_all_its_reasons():
    used = {"cpu": 63_500, "memory": 500 * GIB, "pods": 110}
    crowded = node(
        busy=8, lost=1, used=used, cordoned=True, taints=[CORDON_TAINT, TEAM_TAINT], labels={"zone": "b"}
    )
    demanding = pod(
        1,
        limits={"cpu": 1, "memory": "16Gi", "ephemeral-storage": "1Gi"},
        nodeSelector={"zone": "a"},
        affinity=affinity({"matchExpressions": [rule("rack", "In", "1", "2")]}),
        schedulingGates=[{"name": "quota"}],
    )
    assert explain(demanding, [crowded]).nodes[0].reasons == [
        "the scheduling gate quota holds the pod",
        "the node is cordoned",
        "the pod does not tolerate the taint team=vision:NoSchedule",
        "the selector needs label zone=a, it is b here",
        "the node affinity needs label rack to be 1 or 2, it is absent here",
        "needs 1 GPU, none is free (8 in use, 1 lost)",
        "needs 1 CPU, 0.5 are free (63.5 in use)",
        "needs 1 GiB of ephemeral storage, the node has none",
        "needs 16 GiB of memory, 12 GiB is free (500 GiB in use)",
        "needs 1 pod slot, none is free (110 in use)",
    ]


def test_nearest_misses_come_first():
    nodes = [node("cpu", gpus=0), node("n10", busy=6), node("n9", busy=6), node("near", busy=5), node("ok")]
    assert [fit.name for fit in explain(pod(4), nodes).nodes] == ["ok", "near", "n9", "n10", "cpu"]


@pytest.mark.parametrize(
    ("target", "fits"),
    [
        (node(cordoned=True, taints=[TEAM_TAINT]), True),
        (node(taints=[kube.Taint("team", effect="NoExecute")]), False),
        (node(busy=1), False),
    ],
)
def test_a_pinned_pod_answers_only_to_the_kubelet(target, fits):
    placement = explain(pod(nodeName="a"), [target, node("b")])
    assert {fit.name: fit.fits for fit in placement.nodes} == {"a": fits, "b": False}


def test_a_bound_pod_is_not_counted_against_itself():
    bound = pod(nodeName="a", metadata={"uid": "u"}, volumes=[{"persistentVolumeClaim": {}}])
    assert explain(bound, [node(busy=8)]).summary == "The pod is already placed on a."


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ({"affinity": {"podAffinity": {REQUIRED: [{}]}}}, "pod affinity"),
        ({"affinity": {"podAntiAffinity": {REQUIRED: [{}]}}}, "pod anti-affinity"),
        (
            {"topologySpreadConstraints": [{"whenUnsatisfiable": "DoNotSchedule"}]},
            "topology spread constraints",
        ),
        ({"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]}, "volume claims"),
        ({"volumes": [{"iscsi": {}}]}, "attached disks"),
        ({"initContainers": [{"ports": [{"hostPort": 80}]}]}, "host ports"),
        ({"initContainers": [{"ports": [{"containerPort": 80}]}], "hostNetwork": True}, "host ports"),
        ({"resourceClaims": [{"name": "gpu"}]}, "DRA resource claims"),
        ({"schedulerName": "volcano"}, "the scheduler volcano"),
        ({"runtimeClassName": "kata"}, "the runtime class kata"),
    ],
)
def test_an_unmodelled_constraint_turns_a_yes_into_cannot_tell_but_leaves_a_no(spec, named):
    unsure = explain(pod(**spec), [node("full", busy=1), node()])
    assert (unsure.fits, unsure.unmodelled, unsure.options) == (None, [named], [])
    assert [fit.fits for fit in unsure.nodes] == [None, False]
    assert named in unsure.summary
    assert explain(pod(**spec), [node(busy=1)]).fits is False


def test_preferences_and_plain_volumes_raise_no_doubt():
    relaxed = pod(
        topologySpreadConstraints=[{"whenUnsatisfiable": "ScheduleAnyway"}],
        affinity={"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{}]}},
        volumes=[{"emptyDir": {}}],
        runtimeClassName="nvidia",
    )
    assert explain(relaxed, [node(taints=[kube.Taint("spot", effect="PreferNoSchedule")])]).fits is True


@pytest.mark.parametrize(
    ("target", "fits"),
    [
        (node(gpus=0, has_dra=True), None),
        (node(gpus=0, has_dra=True, cordoned=True), False),
        (node(busy=8, has_dra=True), False),
        (node(ready=False), None),
    ],
)
def test_dra_and_unready_nodes_may_take_the_pod(target, fits):
    assert explain(pod(), [target]).fits is fits


@pytest.mark.parametrize(
    ("namespace", "app", "in_zone"),
    [("ml", "db", None), ("ml", "web", True), ("other", "db", True), ("", "db", None)],
)
def test_a_running_pods_anti_affinity_covers_its_whole_zone(namespace, app, in_zone):
    term = kube.PodAffinityTerm(kube.LabelSelector({"app": "db"}), "zone")
    nodes = [
        node("host", labels={"zone": "1"}, repels=[("ml", term)]),
        node("neighbour", labels={"zone": "1"}),
        node("far", labels={"zone": "2"}),
    ]
    placement = explain(pod(metadata={"namespace": namespace, "labels": {"app": app}}), nodes)
    assert {fit.name: fit.fits for fit in placement.nodes} == {
        "host": in_zone,
        "neighbour": in_zone,
        "far": True,
    }


NODES = st.builds(
    node,
    gpus=st.sampled_from([4, 8]),
    busy=st.integers(0, 4),
    lost=st.integers(0, 3),
    cordoned=st.booleans(),
    used=st.fixed_dictionaries({"cpu": st.sampled_from([0, 64_000])}),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(NODES, st.integers(1, 8))
def test_lost_gpus_are_blamed_exactly_when_restoring_them_helps(broken, gpus):
    asking = pod(gpus, limits={"cpu": 1})
    repaired = dataclasses.replace(broken, allocatable=broken.capacity)
    before, after = explain(asking, [broken]), explain(asking, [repaired])
    assert bool(before.blocked_by_lost_gpus) == (after.fits and not before.fits)
    assert bool(before.nodes[0].reasons) != before.fits
    assert before.request[GPU] == gpus
