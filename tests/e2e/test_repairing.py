"""From a fault to a node back in service: `gpufleet serve` against a real control plane.

Each story has a node of its own. All begin at once, and each test follows one to its end.
"""

import json
from contextlib import ExitStack

import pytest

from gpufleet.domain.actions import OPERATOR_SERVICES, PAUSED
from gpufleet.simulator import kernel
from gpufleet.simulator.host import GPU
from tests.support.bed import Bed
from tests.support.fleet import LAUNCH_FAILED, OFF_BUS
from tests.support.kubelet import Kubelet
from tests.support.product import Product
from tests.support.repairs import (
    CLUSTER,
    ISOLATED,
    SUITE,
    Crew,
    actions_file,
    is_signed,
    marks,
    service_account,
    states,
    step_of,
)
from tests.support.scripted_server import scripted_server

REBOOT = ["cordon", "collect_evidence", "drain", "reboot", "validate", "uncordon"]
RESET = ["cordon", "collect_evidence", "drain", "gpu_reset", "validate", "uncordon"]
PLANS = {"stuck": REBOOT, "lost": REBOOT, "dead": REBOOT, "weak": REBOOT, "ecc": RESET}
FAULTY_GPU = 5


class Stories(Crew):
    def __init__(self, product, kubelet):
        super().__init__(product, kubelet)
        self.jobs, self.plans, self.webhook_calls = {}, {}, []
        self.first_boots = {name: host.boot_id for name, host in self.bed.hosts.items()}

    def run_job(self, name, node, gpus):
        self.jobs[name] = self.bed.add_job("research", name)
        self.bed.add_pod(self.jobs[name], f"{name}-0", gpus, node, terminationGracePeriodSeconds=1)

    def run_again(self, name, node, gpus):
        self.bed.add_pod(self.jobs[name], f"{name}-1", gpus, node)

    def bmc(self, call):
        asked = json.loads(call.body)
        self.webhook_calls.append((is_signed(call), asked))
        self.kubelet.power_cycle(asked["node"])
        call.reply({}, 202)

    def break_nodes(self):
        """No one source of evidence may condemn all five, or its breaker would trip."""
        hosts = self.bed.hosts
        self.kubelet.hang("research", "stuck-0")
        self.kubelet.kill("dead")
        self.kubelet.fail_under_load("weak", FAULTY_GPU)
        for name in ("stuck", "lost", "dead", "weak"):
            line = hosts[name].xid(FAULTY_GPU, 79, OFF_BUS)
            hosts[name].lost.add(FAULTY_GPU)
            if name != "weak":
                self.product.send_log(CLUSTER, hosts[name], line)
        self.bed.fail_pod("research", "lost-0", LAUNCH_FAILED)

        host = hosts["ecc"]
        lines = host.xid(FAULTY_GPU, 95, "Uncontained: FBHUB. RST: Yes, D-RST: No")
        host.recovery_actions[FAULTY_GPU] = kernel.RESET
        host.withheld.add(FAULTY_GPU)
        self.product.send_log(CLUSTER, host, lines)

    def proposal(self, node):
        def waiting():
            plans = self.product.list("plans", f"node={node}")
            return [plan for plan in plans if set(states(plan).values()) == {"proposed"}]

        return self.until(waiting, lambda plans: [list(states(plan)) for plan in plans] == [PLANS[node]])[0]

    def incident(self, plan):
        """Its incident now: the first may have been merged into another."""
        plan = self.get(f"plans/{plan['id']}")
        return self.get(f"incidents/{plan['incident']}")

    def assert_resolves(self, plan):
        self.until(lambda: self.incident(plan), lambda incident: incident["status"] == "resolved")


@pytest.fixture(scope="module")
def stories(control_plane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("repairing")
    with ExitStack() as stack:
        bed = stack.enter_context(Bed(control_plane))
        for name in PLANS:
            bed.add_node(name)
        bed.add_exporters()
        kubelet = stack.enter_context(Kubelet(bed, pace=0.1))
        bmc = stack.enter_context(scripted_server(lambda call: stories.bmc(call)))
        file = actions_file(folder, reboot={"url": bmc.url, "when": "node_down"})
        product = stack.enter_context(
            Product(folder, ACTIONS_FILE=file, SCRAPE_INTERVAL_SECONDS=2).migrated()
        )
        stories = Stories(product, kubelet)
        for name in PLANS:
            stories.run_job(name, name, range(4, 8))
        stories.run_job("neighbour", "lost", range(4))
        stories.connect(control_plane.kubeconfig_for({"token": service_account(product, bed)}))
        product.serve()
        stories.until(
            lambda: [(node["telemetry"], node["gpus"]["assigned"]) for node in product.list("nodes")],
            lambda nodes: len(nodes) == len(PLANS) and all(age == "fresh" and used for age, used in nodes),
        )

        stories.break_nodes()
        stories.until(lambda: product.incidents("research/lost-0", "hardware"), bool)
        stories.plans = {name: stories.proposal(name) for name in PLANS}
        assert (bed.cordoned(), kubelet.ran, stories.webhook_calls) == (set(), [], [])
        for plan in stories.plans.values():
            stories.approve(plan)
        yield stories
    assert "Traceback" not in product.output


def test_a_lost_gpu_is_rebooted_and_returned_and_its_incident_waits_for_the_job(stories):
    plan = stories.finished(stories.plans["lost"])

    assert states(plan) == dict.fromkeys(REBOOT, "succeeded")
    assert {(step["requested_by"], step["approved_by"]) for step in plan["steps"]} == {(None, "approver")}
    assert [pod["pod"] for pod in step_of(plan, "drain")["preview"]["victims"]] == ["research/neighbour-0"]
    assert not stories.bed.has_pod("research", "neighbour-0")
    assert stories.kubelet.tasks_on("lost") == ["collect_evidence", "reboot", *SUITE]
    assert all(marks(stories.kubelet.met["lost", task]) == ISOLATED for task in ("reboot", *SUITE))
    assert stories.bed.hosts["lost"].boot_id != stories.first_boots["lost"]
    stories.assert_in_service("lost")

    # The reboot erased the node's kernel log, and this is the copy from before.
    evidence = step_of(plan, "collect_evidence")
    saved = [
        stories.product.request("GET", f"/api/v1/actions/{evidence['id']}/files/{file['name']}").data
        for file in evidence["files"]
    ]
    assert any(OFF_BUS.encode() in content for content in saved)

    stories.run_again("neighbour", "lost", range(4))
    plan = stories.plan_when(plan, lambda plan: "Running again" in plan["workload_detail"])
    assert "Still down: research/lost." in plan["workload_detail"]
    outcomes = {"command": "succeeded", "node": "succeeded", "workload": "pending"}
    assert step_of(plan, "reboot")["outcomes"] == outcomes
    assert stories.incident(plan)["status"] == "open"

    stories.run_again("lost", "lost", range(4, 8))
    stories.assert_resolves(plan)
    assert stories.get(f"actions/{step_of(plan, 'reboot')['id']}")["outcomes"] == outcomes | {
        "workload": "succeeded"
    }


def test_a_dead_node_is_rebooted_by_one_signed_call_to_the_webhook(stories):
    plan = stories.finished(stories.plans["dead"])

    ends = {"collect_evidence": "failed", "drain": "cancelled"}
    assert states(plan) == dict.fromkeys(REBOOT, "succeeded") | ends
    reboot = step_of(plan, "reboot")
    assert step_of(plan, "drain")["superseded_by"] == reboot["id"]
    assert {gate["name"]: gate["verdict"] for gate in reboot["gates"]}["evidence_first"] == "warn"
    [(signed, asked)] = stories.webhook_calls
    assert signed
    expected = {"id": reboot["id"], "kind": "reboot", "node": "dead", "approved_by": "approver"}
    assert asked.items() >= (expected | {"boot_id": stories.first_boots["dead"]}).items()
    assert stories.kubelet.tasks_on("dead") == SUITE
    stories.assert_in_service("dead")

    stories.run_again("dead", "dead", range(4, 8))
    stories.assert_resolves(plan)


def test_an_uncontained_memory_error_is_reset_with_the_operators_services_paused(stories):
    plan, host = stories.finished(stories.plans["ecc"]), stories.bed.hosts["ecc"]

    assert states(plan) == dict.fromkeys(RESET, "succeeded")
    assert step_of(plan, "gpu_reset")["options"] == {"gpus": [host.uuids[FAULTY_GPU]]}
    assert stories.kubelet.tasks_on("ecc") == ["collect_evidence", "gpu_reset", *SUITE]
    during, after = (stories.kubelet.met["ecc", task] for task in ("gpu_reset", SUITE[0]))
    assert {during["metadata"]["labels"][label] for label in OPERATOR_SERVICES} == {PAUSED}
    assert {after["metadata"]["labels"][label] for label in OPERATOR_SERVICES} == {"true"}
    assert after["status"]["allocatable"][GPU] == "8"
    assert (host.boot_id, host.sound) == (stories.first_boots["ecc"], True)
    stories.assert_in_service("ecc")

    stories.run_again("ecc", "ecc", range(4, 8))
    stories.assert_resolves(plan)


def test_a_failed_canary_leaves_the_node_isolated_with_a_person_and_is_not_tried_again(stories):
    plan = stories.finished(stories.plans["weak"])

    assert states(plan) == dict.fromkeys(REBOOT, "succeeded") | {
        "validate": "failed",
        "uncordon": "cancelled",
    }
    [validation] = stories.product.list("validations", "node=weak")
    assert [check["name"] for check in validation["checks"] if check["status"] != "pass"] == [SUITE[-1]]

    # That the job runs elsewhere does not end the incident.
    stories.finished(stories.plans["ecc"])
    stories.run_again("weak", "ecc", range(4))
    plan = stories.plan_when(plan, lambda plan: plan["workload_outcome"] == "succeeded")
    outcomes = {"command": "succeeded", "node": "failed", "workload": "succeeded"}
    assert step_of(plan, "reboot")["outcomes"] == outcomes
    assert stories.incident(plan)["status"] == "open"
    assert stories.product.list("plans", "node=weak")[0]["id"] == plan["id"]

    for kind in ("validate", "uncordon"):
        [step] = stories.request_action("weak", kind)["steps"]
        refusal = stories.post(f"actions/{step['id']}/approve", token=stories.approver, status=409)
        assert "It failed its validation" in refusal["detail"]
    assert stories.kubelet.tasks_on("weak") == ["collect_evidence", "reboot", *SUITE]
    stories.assert_with_a_person("weak", "sustained load failed")


def test_a_pod_stuck_terminating_is_left_to_the_reboot_and_never_deleted_by_force(stories):
    plan = stories.finished(stories.plans["stuck"])

    assert states(plan) == dict.fromkeys(REBOOT, "succeeded") | {"drain": "cancelled"}
    drain = step_of(plan, "drain")
    assert drain["superseded_by"] == step_of(plan, "reboot")["id"]
    assert "research/stuck-0 (no known team) is stuck terminating" in drain["detail"]
    assert "stuck-0" in stories.kubelet.beside["stuck", "reboot"]
    assert not stories.bed.has_pod("research", "stuck-0")
    assert stories.kubelet.tasks_on("stuck") == ["collect_evidence", "reboot", *SUITE]
    stories.assert_in_service("stuck")

    stories.run_again("stuck", "stuck", range(4, 8))
    stories.assert_resolves(plan)
