"""From pods and reports to attempts, goodput, and what other pages say of lost work."""

from datetime import timedelta

import pytest
from django.utils import timezone
from pytest import approx

from apps.collection.services import retention
from apps.incidents import customers, drafts
from apps.postmortems.record import gathering
from apps.postmortems.record.reckoning import reckon
from apps.workloads import progress
from gpufleet.analysis import updates
from tests.support.fleet import OUT_OF_MEMORY, TIMED_OUT
from tests.training.jobs import Training, client_of


def minutes(job):
    found = job.get("overview")["goodput"]["categories"]
    return {each["category"]: round(each["seconds"] / 60) for each in found if each["seconds"] >= 30}


def endings(job):
    job.fleet.step(0)
    return list(job.row.attempts.values_list("ending", flat=True))


def crash(job):
    job.fleet.fail_pod(job.pod(1), OUT_OF_MEMORY)
    job.fleet.wait(120)
    for rank in (0, 2, 3):
        job.fleet.fail_pod(job.pod(rank), TIMED_OUT)
    job.fleet.step(0)


def test_a_crash_and_a_restore_are_one_interruption_and_lose_the_unsaved_steps(job):
    fleet = job.fleet
    fleet.wait(600)
    job.work(1, 60, 3600)
    job.save(60, 120)
    job.work(61, 85, 1500)
    assert minutes(job) == {"startup": 10, "useful": 60, "save": 2, "at_risk": 25}
    assert "of step 60, is 27 min old" in progress.checkpoints(fleet.cluster.pk, [job.row.key])[
        job.row.key
    ].told(timezone.now())
    crash(job)
    incident = job.incident()

    def update():
        return updates.body(drafts.record_for(incident, customers.audiences(incident)[0]))

    assert (
        "If research/train restarts from its last checkpoint, it loses 25 min of work (1.7 GPU-hours)"
        in update()
    )
    job.stop()
    fleet.wait(360)
    job.start()
    fleet.wait(420)
    job.send(restore={"age": 420, "seconds": 420, "step": 60})
    fleet.step(0)
    assert (job.incident().status, "We have not seen it run again" in update()) == ("open", True)
    job.work(61, 156, 5760, finished=True)
    job.stop()

    assert endings(job) == ["failed", "finished"]
    assert minutes(job) == {
        "startup": 10,
        "useful": 156,
        "save": 2,
        "discarded": 25,
        "replacement": 8,
        "restore": 7,
    }
    assert "research/train lost 25 min of work" in update()
    first = job.get("overview")["attempts"][-1]
    assert (first["discarded_gpu_hours"], first["incidents"][0]["id"]) == (approx(25 * 4 / 60), incident.pk)
    facts = gathering.of_incident(reckon(job.incident(), {}, {}))
    assert (facts.discarded_gpu_hours, facts.jobs_measured) == (approx(25 * 4 / 60), 1)
    assert "Discarded" in job.page()


def test_running_pods_are_no_recovery_until_the_job_makes_a_step(job):
    job.work(1, 10, 100)
    crash(job)
    job.stop()
    job.start()
    job.idle(600)
    assert job.incident().status == "open"

    job.work(1, 2, 20)
    job.fleet.step(0)

    assert job.incident().resolution == "The job is making progress again."


def test_without_reports_a_job_shows_what_kubernetes_knows(fleet):
    fleet.add_node("n0")
    fleet.begin()
    job = Training(fleet, ranks=1).start(placed=False)
    fleet.wait(1200)
    fleet.bind("train-0", "n0", [5])
    for _ in range(2):
        fleet.step(1800)
        fleet.restart_container("train-0", OUT_OF_MEMORY)
    fleet.step(600)

    found = job.get("overview")
    assert endings(job) == ["failed", "failed", ""]
    assert (found["goodput"]["of_allocated"], minutes(job)) == (None, {"queue": 20, "unattributed": 70})
    assert found["pods"][0]["busy_percent"] > 0
    assert ("Goodput is unknown" in job.page(), job.get("hangs")) == (True, {"hangs": []})


def test_an_eviction_is_planned_and_a_lost_node_or_a_new_process_is_not(job):
    fleet = job.fleet
    job.work(1, 10, 600)
    job.stop()
    fleet.wait(30)
    job.start()
    job.work(1, 10, 600)
    fleet.wait(30)
    job.tries, job.began_at = 3, timezone.now()
    job.work(1, 10, 600)
    fleet.set_ready("n2", False)
    fleet.step(300)
    job.stop()

    assert endings(job) == ["stopped", "restarted", "failed"]
    assert (job.row.interruptions, job.row.state) == (2, "failed")


def test_attempts_outlive_their_pods(job):
    for _ in range(2):
        job.fleet.wait(600)
        job.stop()
        job.fleet.wait(5)
        job.start()
    before = endings(job), job.row.attempts.first().holds
    job.fleet.wait(timedelta(days=40).total_seconds())
    retention.expire()
    job.stop()

    assert job.row.pods.count() == 4
    assert before[0] == ["stopped", "stopped", ""]
    assert (endings(job), job.row.attempts.first().holds) == (["stopped"] * 3, before[1])


def test_a_report_sent_twice_or_late_changes_nothing(job):
    job.work(1, 10, 100)
    job.save(10, 5)
    job.work(11, 20, 100)
    before = job.get("overview")

    job.send(steps=[{"step": 1, "age": 195, "seconds": 10}, {"step": 10, "age": 105}])
    job.send(spans=[{"kind": "checkpoint", "step": 10, "age": 105, "seconds": 5, "durable_age": 100}])

    assert job.get("overview") == before


@pytest.mark.parametrize(
    ("said", "status", "why"),
    [
        ({"namespace": "other"}, 403, "only for the namespace research"),
        ({"cluster": "other"}, 403, "only for the cluster lab"),
        ({"pod": "theirs"}, 409, "no running GPU pod research/theirs"),
        ({"world_size": 100_000}, 400, "more ranks than the pods"),
        ({"world_size": 1, "rank": 1}, 400, "not below the world_size"),
        ({"steps": [{"step": -1}]}, 400, "$.steps[0].step"),
    ],
)
def test_a_token_writes_to_its_own_namespace_and_bad_reports_say_why(job, said, status, why):
    job.fleet.add_pod("theirs", [1], "n0", namespace="other")

    assert why in job.send(status=status, **said)["detail"]
    assert not job.row.ranks.exists()


def test_a_pod_is_found_by_its_host_name_and_a_large_fleet_reports_less_often(job, settings):
    job.fleet.add_pod("indexed-0-x7k2p", [1], "n0", job="indexed")
    assert job.send(pod="indexed-0") == {"next_seconds": 10}
    settings.PROGRESS_REPORTS_PER_SECOND = 0.05

    assert job.send(1, pod="n1") == {"next_seconds": 80}
    assert [str(each.pod) for each in job.row.ranks.all()] == ["research/train-1"]


def test_an_admin_makes_a_token_on_the_page_and_the_list_finds_the_job(job):
    given = {"cluster": "lab", "namespace": "vision"}

    def post(role, **more):
        return client_of(role).post("/jobs/reporting/", given | more, format="multipart")

    assert (post("responder").status_code, "Copy your token" in post("admin").text) == (403, True)
    assert "lower-case" in post("admin", namespace="Vision!").text
    assert ["research/train" in client_of("viewer").get(f"/jobs/?q={q}").text for q in ("tra", "x")] == [
        True,
        False,
    ]


def test_a_job_that_steps_on_after_losing_a_pod_was_not_interrupted(job):
    job.work(1, 60, 3600)
    job.fleet.delete("pods", job.pod(3))
    job.fleet.add_pod("train-evaluator", [5], job="train")
    job.fleet.step(0)
    job.work(61, 600, 32_400)

    assert endings(job) == [""]
    assert minutes(job) == {"at_risk": 600}
