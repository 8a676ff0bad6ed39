"""Hangs, stragglers and wrong results, from what the client sent in real jobs to incidents."""

import base64
import json
import pickle
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.fleet import OFF_BUS, TIMED_OUT
from tests.training.jobs import RECORDINGS, Training, client_of


def diagnosis(job):
    incident = job.incident()
    return incident.cause, [node.name for node in incident.nodes.all()]


@pytest.mark.parametrize(
    ("scenario", "cause", "rank"),
    [
        ("late", "rank_busy_elsewhere", 2),
        ("mismatched", "recorded_calls_differ", 1),
        ("stopped", "rank_record_missing", 3),
    ],
)
def test_a_hang_opens_one_incident_that_names_the_rank_and_its_node(job, scenario, cause, rank):
    job.replay(scenario).fleet.step(0)

    incident = job.incident()
    assert diagnosis(job) == (cause, [f"n{rank}"])
    assert f"rank {rank} on n{rank}" in incident.title
    assert (incident.pods.count(), incident.jobs_stopped, incident.gpus_lost) == (4, 1, 4)
    assert "4 of the 4 GPUs looked at are busy" in incident.diagnosis.body["summary"]
    assert job.fleet.node(f"n{rank}").health == "healthy"
    assert f"Rank {rank}</strong> ran on" in job.page("hangs/")


def test_a_healthy_job_raises_nothing(job):
    job.replay("healthy").fleet.step(600)

    assert job.fleet.incidents() == []
    assert [each["verdict"]["outcome"] for each in job.get("results")["comparisons"]] == ["identical"] * 3
    assert job.get("overview")["goodput"]["of_allocated"] > 0


def test_a_hang_that_ends_by_itself_closes_its_incident_and_counts_as_detection(job):
    job.work(1, 100, 100)
    job.idle(120)
    assert job.fleet.incidents() == []
    job.idle(120)
    assert diagnosis(job) == ("job_hung", [])

    job.work(101, 110, 10)
    job.fleet.step(0)

    assert job.incident().resolution == "The job is making progress again."
    shares = {each["category"]: each["seconds"] for each in job.get("overview")["goodput"]["categories"]}
    assert shares["detection"] == pytest.approx(240, abs=2)


def test_the_timeout_that_ends_a_hang_joins_its_incident(job):
    job.replay("late").fleet.step(0)
    first = job.incident()
    job.fleet.wait(600)
    for rank in range(4):
        job.fleet.fail_pod(job.pod(rank), TIMED_OUT)
    job.fleet.step()
    job.fleet.step()

    assert (job.incident().pk, job.incident().status, job.incident().cause) == (first.pk, "open", first.cause)
    assert job.row.attempts.get().ending == "hung"


def test_a_lost_gpu_explains_the_hang(job):
    job.work(1, 100, 100)
    job.fleet.send_xid("n2", 5, 79, OFF_BUS)
    job.idle(240)

    assert (diagnosis(job), job.incident().pods.count()) == (("gpu_off_bus", ["n2"]), 4)
    assert "Xid 79" in job.get("hangs")["hangs"][0]["device_events"][0]["text"]


@pytest.mark.parametrize("kind", ["pause", "checkpoint"])
def test_a_job_that_said_what_it_is_doing_or_never_made_a_step_is_not_hung(job, kind):
    job.idle(600)
    job.work(1, 100, 100, spans=[{"kind": kind, "step": 100, "age": 0}])
    job.idle(1200)

    assert job.fleet.incidents() == []


def test_silence_is_a_hang_only_on_busy_gpus(job):
    job.work(1, 100, 100)
    hosts = list(job.fleet.hosts.values())
    loads = [host.holders[5].load for host in hosts]
    for host, load in zip(hosts, loads, strict=True):
        host.set_load(5, load._replace(level=0))
    job.idle(600, heard=False)
    assert job.fleet.incidents() == []

    for host, load in zip(hosts, loads, strict=True):
        host.set_load(5, load)
    job.idle(60, heard=False)

    assert "may only have lost its way" in job.incident().diagnosis.body["hypotheses"][0]["missing"][0]


def test_when_every_job_falls_silent_the_trouble_is_ours(job):
    jobs = [job, *(Training(job.fleet, name).start([gpu]) for gpu, name in enumerate(("b", "c")))]
    for each in jobs:
        each.work(1, 10, 1)
    job.idle(600, heard=False)

    assert job.fleet.incidents() == []


def recorder(scenario, rank, age=0, calls_on=0, size=4):
    """As if its last call had been made that long ago."""
    dump = json.loads((RECORDINGS / scenario / f"trace_rank_{rank}.json").read_text())
    shift = int((time.time() - age) * 1e9) - dump["entries"][-1]["time_created_ns"]
    for entry in dump["entries"]:
        entry["time_created_ns"] += shift
        entry["collective_seq_id"] += calls_on
    for group in dump["pg_config"].values():
        group["ranks"] = str(list(range(size)))
    return dump


def uploads(scenario, ranks=range(4), **changes):
    return [
        SimpleUploadedFile(f"trace_{rank}", pickle.dumps(recorder(scenario, rank, **changes)))
        for rank in ranks
    ]


def upload(job, files):
    address = f"/jobs/{job.row.pk}/hangs/"
    page = client_of("responder").post(address, {"files": files}, format="multipart", follow=True)
    job.fleet.step(0)
    return page.text


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"size": 64}, "of a job of 64 ranks, and this one has 4"),
        ({"age": 86_400}, "made its last call at"),
        ({"calls_on": 5000}, "is at call #5005, and this job&#x27;s ranks at #5"),
        ({"age": 30}, "at another time than this job"),
    ],
)
def test_another_jobs_dumps_do_not_mix_into_a_hang(job, changes, why):
    job.work(1, 100, 100)
    job.idle(240)
    job.send(stall={"flight_recorder": recorder("late", 0)})

    assert why in upload(job, uploads("mismatched", **changes))
    assert job.row.dumps.count() == 1
    upload(job, uploads("late"))
    assert diagnosis(job) == ("rank_arrived_late", ["n2"])


def test_a_later_upload_replaces_one_that_it_contradicts(job):
    job.work(1, 100, 100)
    job.idle(240)
    upload(job, uploads("mismatched", calls_on=5000))

    assert "no record of it from rank 3" in upload(job, uploads("stalled", range(3)))


def test_dumps_open_no_incident_for_a_job_that_is_stepping(job):
    job.work(1, 100, 100)

    assert "cannot be of research/train" in upload(job, uploads("late", size=64))
    assert "gone on to step 100, so no incident was opened" in upload(job, uploads("late"))
    assert job.fleet.incidents() == []


def test_hung_jobs_can_be_listed_alone(job):
    def listed():
        return client_of("viewer").get("/api/v1/jobs/?state=hung").json()["results"]

    job.work(1, 100, 100)
    assert listed() == []
    job.idle(240)

    assert [each["name"] for each in listed()] == ["train"]
    assert "research/train" in client_of("viewer").get("/jobs/?state=hung").text


def test_uploaded_dumps_sharpen_the_hang_that_lasts(job):
    job.work(1, 100, 100)
    job.idle(240)

    upload(job, uploads("late"))

    assert diagnosis(job) == ("rank_arrived_late", ["n2"])
    assert [each["places"][0]["inferred"] for each in job.get("hangs")["hangs"]] == [True]


def test_dumps_of_a_job_that_never_reported_open_an_incident_and_code_is_refused(job):
    def post(role, files):
        given = [{"name": name, "base64": base64.b64encode(data).decode()} for name, data in files]
        return client_of(role).post(f"/api/v1/jobs/{job.row.pk}/hangs/", {"files": given})

    real = [(each.name, each.read()) for each in uploads("mismatched")]
    refused = post("responder", [*real, ("trace_9", pickle.dumps(print))])
    assert (refused.status_code, "trace_9: It was not read" in refused.json()["detail"]) == (400, True)
    assert (post("viewer", real).status_code, job.row.hangs.count()) == (403, 0)

    assert post("responder", real).json()["places"][0]["node"] == "n1"
    job.fleet.step(0)
    assert diagnosis(job) == ("recorded_calls_differ", ["n1"])


def still_running(job, scenario):
    job.replay(scenario)
    job.row.runs.update(finished=False, hang_seconds=None)
    job.fleet.step(0)


@pytest.mark.parametrize(
    ("scenario", "rank", "phase"), [("slow_input", 3, "input"), ("slow_compute", 1, "compute")]
)
def test_a_straggler_is_named_with_its_phase_and_its_gpu(job, scenario, rank, phase):
    still_running(job, scenario)

    found = job.get("stragglers")
    assert [(each["rank"], each["phase"]) for each in found["comparison"]["stragglers"]] == [(rank, phase)]
    assert job.incident().title == f"Rank {rank} on n{rank} slows research/train in its {phase} phase"
    assert (found["suspect"]["uuid"], found["machine"]["readings"][0]["own"]) == (
        job.fleet.hosts[f"n{rank}"].uuids[5],
        1980,
    )
    assert ("swap its share" in found["swaps_to_try"][0]) == (phase == "input")
    page = job.page("stragglers/")
    assert page.count('<option value="" selected>Choose one') == 2
    # A colour bar sets inline styles, which the content security policy refuses.
    assert '"showscale": false' in page


def test_ranks_of_a_healthy_job_are_not_stragglers(job):
    still_running(job, "healthy")

    assert (job.get("stragglers")["comparison"]["ranks"], job.fleet.incidents()) == (4, [])


@pytest.mark.parametrize(("outcome", "cause"), [("machine", "slow_machine"), ("work", "uneven_work")])
def test_the_result_of_a_swap_decides_the_cause(job, outcome, cause):
    address, swap = f"/api/v1/jobs/{job.row.pk}/swaps/", {"changed": "machine", "outcome": outcome}
    assert client_of("responder").post(address, swap).status_code == 409
    still_running(job, "slow_compute")

    assert client_of("responder").post(address, swap).status_code == 201
    job.fleet.step(0)

    assert diagnosis(job) == (cause, ["n1"])


def test_the_gpu_that_gave_a_wrong_result_is_named_and_not_isolated(job):
    job.replay("corrupt").fleet.step(60)

    incident = job.incident()
    assert diagnosis(job) == ("silent_corruption", ["n2"])
    assert [card.uuid for card in incident.devices.all()] == [job.fleet.hosts["n2"].uuids[5]]
    assert (incident.diagnosis.body["isolate"], job.fleet.node("n2").health) == (False, "healthy")
    assert [each["verdict"]["outcome"] for each in job.get("results")["comparisons"]] == [
        "outlier",
        "identical",
        "identical",
    ]
    job.fleet.step(7200)
    assert (job.incident().status, "Rank 2</strong> stands apart" in job.page("results/")) == ("open", True)


def test_a_rerun_in_another_job_is_the_third_voter(job):
    def result(value):
        return [{"name": "loss", "step": 1, "value": value, "experiment": "baseline"}]

    job.send(0, results=result(2.5))
    job.send(1, results=result(2.75), gpu=job.fleet.hosts["n3"].uuids[0])
    job.fleet.step(60)
    assert job.incident().cause == "results_disagree"

    Training(job.fleet, "rerun", 1).start([2]).send(results=result(2.5))
    job.fleet.step(60)

    # It named a GPU of another node, which is not believed.
    assert job.get("results")["comparisons"][0]["outliers"][0]["uuid"] == job.fleet.hosts["n1"].uuids[5]


def test_a_save_within_a_pause_and_an_untimed_first_step_are_no_hang(job):
    job.send(steps=[{"step": 1, "age": 0}])
    job.idle(600)
    saved = {"kind": "checkpoint", "step": 100, "age": 0, "seconds": 0}
    job.work(2, 100, 100, spans=[{"kind": "pause", "step": 100, "age": 0}, saved])
    job.idle(600)

    assert job.fleet.incidents() == []


def test_a_restart_that_never_gets_to_its_first_step_is_a_hang(job):
    job.work(1, 100, 100)
    job.stop()
    job.fleet.step(60)
    job.start().send()
    job.fleet.wait(1500)
    job.idle(120)
    assert job.fleet.incidents() == []

    job.idle(240)
    assert "no step since it began again" in job.incident().diagnosis.body["summary"]


def test_the_list_and_the_page_agree_on_goodput_after_a_save_and_on_the_checkpoint_after_a_restore(job):
    def listed():
        return client_of("viewer").get("/api/v1/jobs/").json()["results"][0]

    job.work(1, 100, 50)
    job.fleet.step(0)
    job.save(100)
    job.fleet.step(0)
    assert listed()["goodput"] == pytest.approx(job.get("overview")["goodput"]["of_allocated"]) != 0
    saved_at = listed()["checkpoint_at"]
    job.work(101, 200, 50)
    job.save(200)
    job.stop()
    job.fleet.step(60)

    job.start().work(101, 110, 10, restore={"age": 10, "seconds": 0, "step": 100})

    assert listed()["checkpoint_at"] == saved_at
    stat = job.page().partition("Last checkpoint")[2].partition("</a>")[0]
    assert (saved_at[:19] in stat, "restored from step 100" in stat) == (True, True)
