import io
import zipfile

import pytest
from django.utils import timezone

from apps.access.services import users
from apps.inventory.models import Node
from tests.access.conftest import bearer
from tests.remediation.site import IDLE, MIXED, TRAINING


@pytest.fixture
def call(site):
    site.viewer = users.add("viewer", ["viewer"])

    def call(person, method, path, **body):
        client = bearer(getattr(site, person))
        return (
            client.get(f"/api/v1/{path}")
            if method == "get"
            else getattr(client, method)(f"/api/v1/{path}", body, "application/json")
        )

    return call


def test_an_action_is_requested_approved_and_read_with_its_files(site, call):
    asked = {"cluster": "lab", "node": IDLE, "reason": "<b>Planned</b>"}
    plan = call("responder", "post", "plans/", recipe="isolate", **asked).json()
    ids = [step["id"] for step in plan["steps"]]
    assert call("responder", "post", f"plans/{plan['id']}/approve/", steps=ids).status_code == 403
    assert len(call("approver", "post", f"plans/{plan['id']}/approve/", steps=ids).json()["approved"]) == 2
    assert call("approver", "post", f"plans/{plan['id']}/approve/", steps=ids).status_code == 409
    site.finish(site.actions()[-1])

    [action] = call("viewer", "get", "actions/?cluster=lab&kind=collect_evidence").json()["results"]
    assert (action["objective"], action["approved_by"], action["outcomes"]["command"]) == (
        "preserve evidence",
        "approver",
        "succeeded",
    )
    file = f"actions/{action['id']}/files/{action['files'][0]['name']}"
    assert call("viewer", "get", file).status_code == 403
    assert b"::gpufleet end" in b"".join(call("responder", "get", file))
    bundle = b"".join(call("responder", "get", f"actions/{action['id']}/bundle/"))
    assert "summary.txt" in zipfile.ZipFile(io.BytesIO(bundle)).namelist()

    assert call("responder", "post", f"nodes/lab/{IDLE}/hand-over/").json()["owner"] == "responder"
    [row] = call("viewer", "get", "out-of-service/").json()["results"]
    assert (row["node"], row["state"], row["overdue"]) == (IDLE, "quarantined", False)


def test_bad_requests_name_their_cause_and_store_nothing(site, call):
    good = {"cluster": "lab", "node": MIXED, "kind": "drain", "reason": "Planned"}
    bad = {
        "no cluster named 'x'": {"cluster": "x"},
        "no node named 'x'": {"node": "x"},
        "not a valid choice": {"kind": "format_disks"},
        "reason": {"reason": " "},
        "at most 2,000": {"reason": "x" * 2001},
        "The options are": {"options": {"force": True}},
        "never resets them all": {"kind": "gpu_reset"},
        "no GPU with the UUID all": {"kind": "gpu_reset", "options": {"gpus": ["all"]}},
        "1, 2, 3 or 4": {"kind": "diagnostics", "options": {"level": 9}},
        "Name the pod": {"kind": "restart_workload"},
        "no GPU pod 'a/b'": {"kind": "make_room", "options": {"pod": "a/b"}},
    }
    for why, change in bad.items():
        reply = call("responder", "post", "actions/", **good | change)
        assert (reply.status_code, why in reply.json()["detail"]) == (400, True), reply.json()
    assert call("viewer", "post", "actions/", **good).status_code == 403
    assert site.actions() == []


def test_a_viewer_can_change_nothing(site, call):
    action = site.request("cordon", IDLE)
    body = {
        "reason": "x",
        "note": "x",
        "fix": "reseat",
        "succeeded": True,
        "steps": [action.pk],
        "ticket": "x",
    }
    paths = [
        f"actions/{action.pk}/{verb}/"
        for verb in ("approve", "reject", "cancel", "override", "review", "settle", "amend")
    ]
    paths += [f"nodes/lab/{IDLE}/{verb}/" for verb in ("hand-over", "dismiss", "repair", "retire")]
    paths += [
        "plans/",
        "sweeps/",
        f"plans/{action.plan_id}/approve/",
        "clusters/lab/stop/",
        "clusters/lab/start/",
    ]
    assert {call("viewer", "post", path, **body).status_code for path in paths} == {403}
    assert call("approver", "patch", "clusters/lab/policy/", excluded_nodes=[IDLE]).status_code == 403


def test_policy_and_the_stop_switch(site, call):
    assert (
        call("responder", "post", "clusters/lab/stop/", reason="Odd").json()["stopped"] == "Odd (responder)"
    )
    changed = call("admin", "patch", "clusters/lab/policy/", preauthorised_causes=["gpu_off_bus"]).json()
    assert (changed["preauthorised_causes"], changed["stopped"]) == (["gpu_off_bus"], "Odd (responder)")
    assert [call("approver", "post", "clusters/lab/start/").status_code for _ in range(2)] == [200, 409]


def test_a_sweep_is_requested_approved_and_called_off(site, call):
    sweep = call("responder", "post", "sweeps/", cluster="lab", node=TRAINING, reason="Same batch").json()
    assert call("viewer", "get", f"sweeps/{sweep['id']}/").json() == sweep
    assert len(call("approver", "post", f"sweeps/{sweep['id']}/approve/").json()["approved"]) == 3
    assert call("responder", "post", f"sweeps/{sweep['id']}/cancel/", reason="Later").status_code == 200
    [plan] = call("viewer", "get", f"plans/?sweep={sweep['id']}").json()["results"]
    assert {step["state"] for step in plan["steps"]} == {"cancelled"}


@pytest.mark.parametrize(
    ("verb", "barred", "allowed", "state"),
    [("reject", "responder", "approver", "rejected"), ("cancel", "viewer", "responder", "cancelled")],
)
def test_a_plans_named_steps_are_ended_together(site, call, verb, barred, allowed, state):
    other = site.request("cordon", MIXED)
    plan = call(
        "responder", "post", "plans/", recipe="isolate", cluster="lab", node=IDLE, reason="Odd"
    ).json()
    path, ids = f"plans/{plan['id']}/{verb}/", [step["id"] for step in plan["steps"]]
    assert call(barred, "post", path, steps=ids, reason="No").status_code == 403
    for steps in ([], [*ids, other.pk]):
        assert call(allowed, "post", path, steps=steps, reason="No").status_code == 400
    ended = call(allowed, "post", path, steps=ids, reason="No").json()
    assert (ended["steps"][0]["state"], ended["steps"][0]["ended_by"]) == (state, allowed)
    assert "proposed" not in {step["state"] for step in ended["steps"]}
    assert call(allowed, "post", path, steps=ids, reason="No").status_code == 409
    assert site.fresh(other).state == "proposed"


def test_a_clusters_limits_change_with_its_policy_or_not_at_all(site, call):
    path, before = "clusters/lab/policy/", call("viewer", "get", "clusters/lab/policy/").json()
    assert call("approver", "patch", path, max_unavailable="3").status_code == 403
    for bad in ({"max_unavailable": "most"}, {"excluded_nodes": ["x"]}, {"stopped": "Odd"}):
        assert call("admin", "patch", path, allow_actions=False, **bad).status_code == 400
    assert call("viewer", "get", path).json() == before
    limits = {"allow_actions": False, "max_unavailable": "3"}
    assert call("admin", "patch", path, **limits).json() == before | limits


def test_a_node_that_has_left_its_cluster_is_reached_only_when_asked_for(site, call):
    site.do("cordon", IDLE)
    path = f"nodes/lab/{IDLE}/retire/"
    assert call("approver", "post", f"{path}?removed=true", reason="Scrapped").status_code == 404
    Node.objects.filter(name=IDLE).update(removed_at=timezone.now())
    assert call("approver", "post", path, reason="Scrapped").status_code == 404
    assert call("approver", "post", f"{path}?removed=true", reason="Scrapped").json()["state"] == "retired"
