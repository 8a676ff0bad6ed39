"""Actions on PostgreSQL and Redis, while every message arrives twice and the worker is killed at each call.

Each story has a node of its own. Those that Kubernetes carries out run side by side, so each also meets the
others' kills at odd moments. A kill at an odd moment may rightly make a webhook's outcome unknown, so those
stories call their webhooks afterwards, one at a time.
"""

import json
import sys
from collections import Counter
from contextlib import ExitStack

import pytest

from gpufleet.simulator import kernel
from gpufleet.simulator.host import PLUGIN
from tests.support import migrated
from tests.support.bed import Bed
from tests.support.crashes import AFTER, BEFORE, UNRELIABLE, Ambush, MortalWorker, api_proxy
from tests.support.kubelet import Kubelet
from tests.support.postgres import fresh_database
from tests.support.product import PATIENCE, Product
from tests.support.redis_server import redis_server
from tests.support.repairs import ISOLATED, SUITE, Crew, actions_file, service_account, states, step_of
from tests.support.scripted_server import kubeconfig, scripted_server

OUT = ["cordon", "collect_evidence", "drain"]
RECIPES = {
    "reset": "reset",
    "cancelled": "reset",
    "reboot": "reboot",
    "dead-before": "reboot",
    "dead-after": "reboot",
    "driver-before": "restart_driver",
    "driver-after": "restart_driver",
    "driver-spared": "restart_driver",
}
DELEGATED = [node for node in RECIPES if node.startswith(("dead", "driver"))]


def job(task):
    return [f"create {task}", f"read {task}"]


RESET_CALLS = [
    *("cordon", *job("collect_evidence"), "evict train-0"),
    *("pause", *job("gpu_reset"), "resume", "lift taint", "taint"),
    *(call for task in SUITE for call in job(task)),
    "return",
]
KILLED_AT = {
    # The suite's Jobs all take one path, so the first stands for the rest.
    "reset": [call for call in RESET_CALLS if call.partition(" ")[2] not in SUITE[1:]],
    "cancelled": ["delete gpu_reset", "create restore", "resume"],
    # The node may be back before anyone reads the log of the Job that rebooted it.
    "reboot": ["create reboot"],
    "plugin": [f"delete {PLUGIN}"],
}


class Stories(Crew):
    # One plan outlives dozens of workers.
    patience = 3 * PATIENCE

    def __init__(self, product, kubelet, ambush):
        super().__init__(product, kubelet)
        self.ambush, self.plans = ambush, {}

    def webhook(self, call):
        asked = json.loads(call.body)

        def act():
            if asked["kind"] != "reboot":
                return 200, {"status": "succeeded"}
            self.kubelet.power_cycle(asked["node"])
            return 202, {}

        self.ambush.intercept(call, asked["node"], "webhook", act)

    def approve_steps(self):
        """All but those that go to a webhook. No worker runs yet."""
        for node, recipe in RECIPES.items():
            options = {"gpus": self.bed.hosts[node].uuids[:1]} if recipe == "reset" else {}
            self.plans[node] = self.request_plan(node, recipe, **options)
        self.plans["plugin"] = self.request_action("plugin", "plugin_restart")
        for node, plan in self.plans.items():
            self.ambush.lay(node, KILLED_AT.get(node, ()))
            self.approve(plan, OUT if node in DELEGATED else None)

    def cancel_the_stalled_reset(self):
        self.finished(self.plans["cancelled"], OUT)
        self.until(lambda: self.kubelet.tasks_on("cancelled"), lambda tasks: "gpu_reset" in tasks)
        reset = step_of(self.plans["cancelled"], "gpu_reset")
        with self.ambush.truce:
            self.post(f"actions/{reset['id']}/cancel", {"reason": "It hangs."})

    def delegate(self, node, kind, *moments):
        """Approve the step that goes to the webhook, once no other story can kill the worker."""
        for other in KILLED_AT:
            self.finished(self.plans[other])
            self.assert_every_point_reached(other)
        self.finished(self.plans[node], OUT)
        self.ambush.lay(node, ["webhook"], moments)
        # A kill ends the lease on the cluster's decisions, whoever holds it.
        with self.ambush.truce:
            self.approve(self.plans[node], [kind])
        self.assert_every_point_reached(node)
        return step_of(self.plans[node], kind)

    def assert_every_point_reached(self, node):
        self.until(lambda: self.ambush.unreached(node), lambda points: not points)

    def changes(self, node):
        return [name for name in self.ambush.effects[node] if not name.startswith("read ")]


@pytest.fixture(scope="module")
def stories(control_plane, postgres_server_url, tmp_path_factory):
    folder, ambush = tmp_path_factory.mktemp("crashes"), Ambush()
    with ExitStack() as stack:
        enter = stack.enter_context
        bed = enter(Bed(control_plane))
        for name in (*RECIPES, "plugin"):
            bed.add_node(name)
        bed.add_exporters()
        kubelet = enter(Kubelet(bed, pace=0.05))
        bed.add_pod(bed.add_job("research", "train"), "train-0", range(8), "reset")
        bed.hosts["reset"].recovery_actions[0] = kernel.RESET
        kubelet.stall("cancelled", "gpu_reset")
        for name in ("dead-before", "dead-after"):
            kubelet.kill(name)

        proxy = enter(api_proxy(control_plane, ambush))
        hook = {"url": enter(scripted_server(lambda call: stories.webhook(call))).url}
        settings = {
            "DATABASE_URL": enter(
                fresh_database(postgres_server_url, migrated.postgres_template(postgres_server_url))
            ),
            "BROKER_URL": enter(redis_server(folder)),
            "ACTIONS_FILE": actions_file(folder, reboot=hook | {"when": "node_down"}, driver_restart=hook),
            # So that a slow run tells the same stories: the dead nodes never become incidents.
            "NOT_READY_SECONDS": 3600,
        }
        product = enter(Product(folder, **settings))
        stories = Stories(product, kubelet, ambush)
        stories.connect(kubeconfig(proxy.url, {"token": service_account(product, bed)}))
        for command in ("beat", "worker --queue watch --queue collect --queue diagnose"):
            product.spawn("-P", UNRELIABLE, *command.split(), program=sys.executable)
        product.serve()
        stories.until(
            lambda: [node["gpus"]["assigned"] for node in product.list("nodes")],
            lambda used: len(used) == len(bed.hosts) and any(used),
        )
        stories.until(
            lambda: {device["node"] for device in product.list("devices")},
            lambda nodes: nodes >= {"reset", "cancelled"},
        )
        stories.approve_steps()
        ambush.worker = enter(MortalWorker(product))
        stories.cancel_the_stalled_reset()
        yield stories
    assert ambush.worker.died_only_by_sigkill
    assert "Traceback" not in product.output


def test_a_reset_plan_killed_around_every_call_makes_each_change_once(stories):
    plan = stories.finished(stories.plans["reset"])

    assert states(plan) == dict.fromkeys([*OUT, "gpu_reset", "validate", "uncordon"], "succeeded")
    assert stories.ambush.unreached("reset") == []
    assert stories.changes("reset") == [call for call in RESET_CALLS if not call.startswith("read ")]
    assert stories.kubelet.tasks_on("reset") == ["collect_evidence", "gpu_reset", *SUITE]
    assert stories.bed.hosts["reset"].sound
    assert "gpu_reset.log" in [file["name"] for file in step_of(plan, "gpu_reset")["files"]]
    stories.assert_in_service("reset")


def test_a_reboot_killed_around_its_job_reboots_once(stories):
    plan = stories.finished(stories.plans["reboot"])

    assert states(plan) == dict.fromkeys([*OUT, "reboot", "validate", "uncordon"], "succeeded")
    assert stories.ambush.unreached("reboot") == []
    tasks = ["collect_evidence", "reboot", *SUITE]
    assert stories.kubelet.tasks_on("reboot") == tasks
    # A reboot's Job is deleted if the node came back before its end was seen.
    changes = [change for change in stories.changes("reboot") if change != "delete reboot"]
    assert changes == ["cordon", *(f"create {task}" for task in tasks), "return"]
    assert stories.bed.hosts["reboot"].boot_id in step_of(plan, "reboot")["detail"]
    stories.assert_in_service("reboot")


def test_a_plugin_restart_killed_around_the_deletion_spares_the_new_plugin(stories):
    plan = stories.finished(stories.plans["plugin"])

    assert states(plan) == {"plugin_restart": "succeeded"}
    assert stories.ambush.unreached("plugin") == []
    assert stories.changes("plugin") == [f"delete {PLUGIN}"]
    assert stories.kubelet.plugin_pod("plugin")


def test_a_cancelled_reset_is_undone_though_the_worker_dies_at_each_step_of_that(stories):
    stories.assert_every_point_reached("cancelled")
    stories.until(lambda: stories.changes("cancelled"), lambda changes: "taint" in changes)

    assert stories.changes("cancelled") == [
        *("cordon", "create collect_evidence", "pause", "create gpu_reset"),
        *KILLED_AT["cancelled"],
        *("lift taint", "taint"),
    ]
    assert stories.kubelet.tasks_on("cancelled") == ["collect_evidence", "gpu_reset", "restore"]
    assert stories.marks_on("cancelled") == ISOLATED
    reset = step_of(stories.finished(stories.plans["cancelled"]), "gpu_reset")
    assert (reset["state"], reset["outcomes"]["command"]) == ("cancelled", "unknown")


def test_a_webhook_is_called_once_though_each_message_arrives_twice(stories):
    stories.delegate("driver-spared", "driver_restart")

    plan = stories.finished(stories.plans["driver-spared"], ["driver_restart"])
    assert states(plan)["driver_restart"] == "succeeded"
    assert stories.changes("driver-spared") == ["cordon", "create collect_evidence", "webhook"]
    # A kill can take one of a pair with it.
    [(usual, _)] = Counter(stories.ambush.worker.deliveries("advance").values()).most_common(1)
    assert usual == 2


@pytest.mark.parametrize(("moment", "calls"), [(BEFORE, []), (AFTER, ["webhook"])])
def test_a_webhook_whose_outcome_cannot_be_known_goes_to_a_person_and_is_not_called_again(
    stories, moment, calls
):
    node = f"driver-{moment}"
    restart = stories.delegate(node, "driver_restart", moment)

    plan = stories.finished(stories.plans[node], ["driver_restart"])
    ends = {"driver_restart": "unknown", "validate": "cancelled", "uncordon": "cancelled"}
    assert states(plan) == dict.fromkeys(OUT, "succeeded") | ends
    assert step_of(plan, "driver_restart")["outcomes"]["command"] == "unknown"
    stories.assert_with_a_person(node, "may or may not have acted")

    finding = {"succeeded": bool(calls), "reason": "The service's own log says so."}
    settled = stories.post(f"actions/{restart['id']}/settle", finding)
    assert (settled["state"], settled["ended_by"]) == ("succeeded" if calls else "failed", "responder")
    assert stories.changes(node) == ["cordon", "create collect_evidence", *calls]
    assert stories.marks_on(node) == ISOLATED


def test_a_reboot_whose_webhook_acted_unheard_is_known_by_the_new_boot_id(stories):
    stories.delegate("dead-after", "reboot", AFTER)

    reboot = step_of(stories.finished(stories.plans["dead-after"], ["reboot"]), "reboot")
    assert reboot["state"] == "succeeded"
    assert stories.bed.hosts["dead-after"].boot_id in reboot["detail"]
    assert stories.changes("dead-after") == ["cordon", "webhook"]


def test_a_reboot_that_never_reached_its_webhook_is_unknown_at_its_deadline(stories):
    reboot = stories.delegate("dead-before", "reboot", BEFORE)

    waiting = stories.action_when(reboot, lambda action: "may or may not have acted" in action["detail"])
    assert waiting["state"] == "running"
    stories.ambush.worker.pass_deadline(reboot)

    plan = stories.finished(stories.plans["dead-before"], ["reboot"])
    assert [states(plan)[kind] for kind in ("reboot", "validate")] == ["unknown", "cancelled"]
    assert stories.changes("dead-before") == ["cordon"]
    stories.assert_with_a_person("dead-before", "Its deadline passed")


def test_no_task_ran_twice_and_nothing_but_these_nodes_was_changed(stories):
    assert {node for node, effects in stories.ambush.effects.items() if effects} <= set(stories.bed.hosts)
    assert len(stories.kubelet.ran) == len(set(stories.kubelet.ran)) > 0
