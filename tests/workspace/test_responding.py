from datetime import timedelta

import pytest
from django.utils import timezone

from apps.activity.models import Event
from apps.incidents.api.responding import CALLS
from apps.incidents.models import Incident
from apps.incidents.services import verdicts
from gpufleet.analysis.severity import Harm, rate
from gpufleet.domain.diagnosis import Severity
from tests.pages.fleet import section, words
from tests.support.fleet import OFF_BUS, OUT_OF_MEMORY
from tests.workspace.desk import MARKUP


@pytest.fixture
def own_bug(fleet, lost_gpu):
    fleet.add_pod("notebook", [0], "node-c", namespace="vision")
    fleet.step()
    fleet.fail_pod("notebook", OUT_OF_MEMORY)
    fleet.step()
    return Incident.objects.get(domain="workload")


@pytest.mark.parametrize(
    ("jobs", "gpus", "burning", "diagnosed", "expected"),
    [
        (1, 1, False, "low", "low"),
        (1, 8, False, "low", "medium"),
        (2, 2, False, "low", "medium"),
        (1, 31, False, "medium", "medium"),
        (1, 32, False, "low", "high"),
        (5, 5, False, "low", "high"),
        (0, 0, True, "low", "high"),
        (1, 8, False, "high", "high"),
        (1, 256, False, "low", "critical"),
        (20, 20, True, "high", "critical"),
    ],
)
def test_severity_follows_impact(jobs, gpus, burning, diagnosed, expected):
    assert (
        rate(Harm(jobs, gpus, burning), Severity(diagnosed), high_gpus=32, critical_gpus=256)[0] == expected
    )


def test_a_job_counts_whole_and_once_and_a_persons_severity_stays(fleet, lost_gpu, first, second, settings):
    assert (lost_gpu.jobs_stopped, lost_gpu.gpus_lost, lost_gpu.severity) == (1, 16, "high")
    first.post(lost_gpu, "severity/", 400, severity="low")
    first.post(lost_gpu, "severity/", severity="low", reason="A spare took over", seen="high")
    second.post(lost_gpu, "severity/", 409, severity="critical", reason="Looks bad", seen="high")
    fleet.add_pod("train-2", range(8), "node-c", job="llm-train")
    fleet.fail_pod("secret-0", "CUDA error: unspecified launch failure")
    fleet.step()
    assert first.get(lost_gpu)["severity"] == "low"

    settings.CRITICAL_SEVERITY_GPUS = 16
    shown = second.post(lost_gpu, "severity/", severity="auto")
    assert (shown["severity"], shown["severity_by"], shown["gpus_lost"]) == ("critical", None, 16)


def test_a_burning_budget_raises_a_small_incident(own_bug, first):
    assert own_bug.severity == "low"
    first.submit(f"/incidents/{own_bug.pk}/severity/", level="auto", seen="low", budget_burning="on")
    assert first.get(own_bug)["severity"] == "high"
    assert first.post(own_bug, "budget/", burning=False)["severity"] == "low"


def test_acknowledge_take_and_hand_over(lost_gpu, first, second, viewer):
    unowned = second.open(lost_gpu)
    assert "Owner on-call" in words(section(first.press(unowned, "Acknowledge"), "response"))
    assert "Owner on-call" in words(section(second.press(unowned, "Acknowledge"), "response"))
    assert "on-call has just become the owner" in second.post(lost_gpu, "take/", 409, seen="")["detail"]
    assert second.post(lost_gpu, "take/", seen="on-call")["owner"] == "day-shift"

    second.post(lost_gpu, "hand-over/", 400, user="viewer", note="Yours")
    second.post(lost_gpu, "hand-over/", 400, user="on-call", note=" ")
    page = second.submit(f"/incidents/{lost_gpu.pk}/hand-over/", to="on-call", note=MARKUP, seen="day-shift")
    assert f"From day-shift to on-call just now{MARKUP}" in words(page)
    assert MARKUP not in page
    back = first.post(lost_gpu, "hand-over/", user="day-shift", note="Yours again", seen="on-call")
    assert back["owner"] == "day-shift"
    assert Event.objects.filter(kind="incident.acknowledged").get().actor == first.user


def test_a_viewer_is_offered_nothing_and_refused_everything(lost_gpu, viewer):
    before, page = Event.objects.count(), viewer.open(lost_gpu)
    assert "hx-post" not in page.partition("<main")[2]
    signal = lost_gpu.exhibits.first().signal_id
    for path in (*(f"{verb}/" for verb in CALLS), "notes/", "files/", "updates/"):
        viewer.post(lost_gpu, path, 403)
    viewer.post(None, "", 403, cluster="lab", title="No")
    viewer.call("patch", lost_gpu, f"evidence/s{signal}/", 403, pinned=True)
    viewer.get(lost_gpu, "updates/draft/", 403)
    verbs = [verb for verb in CALLS if verb not in ("budget", "rule")]
    more = ("notes", "files", "updates/write", "causes/gpu_off_bus/out", f"evidence/{signal}/pin")
    for path in (*(f"{lost_gpu.pk}/{each}" for each in (*verbs, *more)), "new"):
        assert viewer.client.post(f"/incidents/{path}/").status_code == 403, path
    assert Event.objects.count() == before


def test_one_opened_by_hand_blames_no_node_and_waits_for_a_person(fleet, lost_gpu, first):
    typed = {"cluster": "lab", "title": "Slow steps", "level": "auto", "nodes": "node-a, node-x"}
    page = first.submit("/incidents/new/", **typed, description="Since the morning")
    assert "no node named node-x" in page
    assert "Since the morning" in page

    local = timezone.now() + timedelta(hours=2, minutes=-30)
    typed |= {"nodes": "node-a", "jobs": "research/llm-train", "reported_at": f"{local:%Y-%m-%dT%H:%M}"}
    assert "Slow steps" in first.submit("/incidents/new/", **typed, utc_offset=120)
    fleet.step(90_000)
    opened = Incident.objects.get(title="Slow steps")
    shown = first.get(opened)
    assert (shown["status"], shown["nodes"], shown["jobs_stopped"]) == ("open", ["node-a"], 1)
    assert shown["diagnosis"]["domain"] == "undetermined"
    assert timedelta(minutes=30) <= opened.opened_at - opened.reported_at < timedelta(minutes=31)
    assert fleet.node("node-a").health == "healthy"
    assert "Reported by a person" in first.open(opened)

    assert first.post(opened, "mitigate/", note="Moved the data")["owner"] == "on-call"
    assert first.post(opened, "resolve/", note="Storage was repaired")["status"] == "resolved"


def test_a_merge_joins_the_work_and_cannot_clear_a_faulty_node(fleet, lost_gpu, own_bug, first):
    first.post(lost_gpu, "acknowledge/")
    first.post(lost_gpu, "notes/", 201, text="Before the merge")
    first.post(lost_gpu, "merge/", 400, into=lost_gpu.pk)
    page = first.submit(f"/incidents/{lost_gpu.pk}/merge/", into=own_bug.pk)
    assert "Before the merge" in page
    assert lost_gpu.title in words(section(page, "parts"))
    first.post(own_bug, "merge/", 400, into=lost_gpu.pk)

    fleet.delete("pods", "notebook")
    fleet.step(3600)
    [lead] = first.get(None, "?node=node-b")["results"]
    assert (lead["id"], lead["status"], lead["owner"], lead["severity"]) == (
        own_bug.pk,
        "open",
        "on-call",
        "high",
    )
    assert (lead["jobs_stopped"], lead["gpus_lost"], "node-b" in lead["nodes"]) == (2, 17, True)
    assert (first.get(lost_gpu)["status"], fleet.node("node-b").health) == ("merged", "suspect")
    assert "node-b has not been shown" in first.post(own_bug, "resolve/", 409, note="Done")["detail"]

    first.press(first.open(lost_gpu), "Undo the merge")
    fleet.step()
    assert [first.get(each)["status"] for each in (lost_gpu, own_bug)] == ["open", "resolved"]


def test_reopening_changes_no_node_and_a_recurrence_is_a_new_incident(fleet, lost_gpu, first):
    verdicts.give(lost_gpu, "false_alarm", actor=first.user)
    first.post(lost_gpu, "reopen/", 409, reason="Early")
    first.post(lost_gpu, "resolve/", note="A test line")
    assert first.post(lost_gpu, "reopen/", reason="The job is still down")["closed_at"] is None
    fleet.step(7200)
    assert (first.get(lost_gpu)["status"], fleet.node("node-b").health) == ("open", "healthy")

    fleet.send_xid("node-b", 5, 79, OFF_BUS)
    fleet.step()
    assert (len(fleet.incidents()), fleet.node("node-b").health) == (2, "suspect")
