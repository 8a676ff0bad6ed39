"""SLOs of training, and the terms that any SLO needs."""

import pytest

from apps.slos.models import Slo
from apps.slos.services import evaluation
from tests.training.conftest import job
from tests.training.jobs import Training, client_of

__all__ = ["job"]
TERMS = {"cluster": "lab", "service": "Large", "policy": "Drains wait."}


def agree(indicator, **terms):
    reply = client_of("manager").post("/api/v1/slos/", TERMS | {"indicator": indicator} | terms)
    assert reply.status_code == 201, reply.json()
    return Slo.objects.get(pk=reply.json()["id"])


def counted(fleet, slo):
    fleet.review()
    evaluation.evaluate(slo.pk)
    fleet.review()
    slo.refresh_from_db()
    return slo.standing.good, slo.standing.total


def test_a_job_that_still_waits_is_bad_and_one_that_cannot_be_judged_is_left_out(job):
    slo = agree("first_work", threshold_seconds=600, exclusions="debug-*, other", least_gpus=2)
    for name, ranks in (("waits", 2), ("debug-1", 2), ("small", 1)):
        Training(job.fleet, name, ranks).start(placed=False)
    Training(job.fleet, "silent").start([1])
    late = Training(job.fleet, "late").start([2])
    job.work(1, 10, 300)
    assert counted(job.fleet, slo) == (1, 1)

    job.fleet.wait(600)
    late.work(1, 2, 10)

    assert counted(job.fleet, slo) == (1, 3)


def test_minutes_without_a_recent_checkpoint_burn_the_budget_until_one_is_durable(job):
    slo = agree("recoverable_progress", threshold_seconds=1800)
    job.work(1, 60, 3600)
    assert counted(job.fleet, slo) == pytest.approx((30, 60), abs=1)
    assert [(each.cause, each.is_open) for each in job.fleet.incidents()] == [("error_budget_burning", True)]
    assert slo.standing.is_spent
    incident = job.incident()
    page = client_of("viewer").get(incident.get_absolute_url()).text
    assert "missed most by research/train" in incident.diagnosis.body["summary"]
    assert ("save more often" in page, "rollout" in page) == (True, False)
    for address in (slo.get_absolute_url(), f"/panels/incidents/{incident.pk}/slos/"):
        assert f'href="{job.row.get_absolute_url()}"' in client_of("viewer").get(address).text

    job.save(60)
    job.work(61, 80, 1200)
    assert counted(job.fleet, slo) == pytest.approx((50, 80), abs=1)
    assert [window.firing for window in slo.standing.windows] == [False, True, True]


def test_a_restoration_is_good_only_from_the_last_checkpoint_and_in_time(job):
    slo = agree("restoration", threshold_seconds=600)
    for first, delay in ((1, 0), (101, 60), (1, 60), (101, 900)):
        job.fleet.wait(delay)
        job.work(first, first + 99, 100)
        job.save(first + 99)
        job.stop()
        job.fleet.wait(5)
        job.start()

    assert counted(job.fleet, slo) == (1, 3)


@pytest.mark.parametrize(
    ("indicator", "terms", "status", "why"),
    [
        ("first_work", {"target": 1}, 400, "no budget"),
        ("first_work", {"policy": " "}, 400, "policy"),
        ("first_work", {"match": "a=b"}, 400, "for inference"),
        ("first_work", {"cluster": "other"}, 400, "No cluster"),
        ("streaming", {}, 400, "Name the namespace"),
        ("streaming", {"namespaces": ["a"], "match": "up or 1"}, 400, "Give labels"),
        ("streaming", {"namespaces": ["a"], "good_query": "up"}, 400, "$window"),
        ("restoration", {}, 409, "already"),
    ],
)
def test_bad_terms_are_refused_with_their_cause(fleet, indicator, terms, status, why):
    agree("restoration")

    reply = client_of("manager").post("/api/v1/slos/", TERMS | {"indicator": indicator} | terms)

    assert (reply.status_code, why in reply.json()["detail"], Slo.objects.count()) == (status, True, 1)


def test_a_manager_agrees_and_changes_one_on_its_page_and_a_stale_edit_is_refused(fleet):
    terms = TERMS | {
        "target": "99.9",
        "period_days": 28,
        "fewest_events": 50,
        "namespaces": "a, b",
        "version": 0,
    }

    def post(role, address, **more):
        return client_of(role).post(address, terms | more, format="multipart", follow=True)

    assert post("responder", "/jobs/slos/new/request_success/").status_code == 403
    assert (
        "99.9% of requests succeed, over 28 days" in post("manager", "/jobs/slos/new/request_success/").text
    )
    slo = Slo.objects.get()
    evaluation.evaluate(slo.pk)
    assert "has no Prometheus" in client_of("viewer").get(slo.get_absolute_url()).text
    assert "99% of" in post("manager", f"/jobs/slos/{slo.pk}/change/", target="99").text
    assert "Someone else changed" in post("manager", f"/jobs/slos/{slo.pk}/change/", target="90").text


def test_a_namespace_with_no_jobs_is_pointed_out_and_the_form_names_the_histograms_edges(job):
    slo = agree("first_work", namespaces=["research", "reserch"])

    assert "namespace <strong>reserch</strong>" in client_of("viewer").get(slo.get_absolute_url()).text
    assert "an edge of the histogram" in client_of("manager").get("/jobs/slos/new/first_output/").text
