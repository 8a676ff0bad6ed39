"""Much going wrong at once, and people acting while a review thinks."""

import itertools

import pytest

from apps.access.services import users
from apps.activity.events import waiting
from apps.incidents.models import Incident
from apps.incidents.services import clearing, lifecycle, review, severity, survey
from apps.remediation.services import breakers, proposals
from gpufleet.diagnosis import writing
from tests.support.fleet import ILLEGAL_ACCESS, OFF_BUS


def many(fleet, count):
    """They share one machine's cards and clock, which these tests do not look at."""
    names, host = [f"n{number:02}" for number in range(count)], None
    for name in names:
        host = fleet.add_node(name, host=host, exporter=False)
        fleet.add_pod(f"job-{name}", range(8), name)
    fleet.begin()
    return names


@pytest.mark.parametrize(("nodes", "incidents"), [(24, 24), (25, 1)])
def test_more_worn_out_cards_than_chance_allows_are_one_incident(fleet, nodes, incidents):
    for name in many(fleet, nodes):
        fleet.send_xid(name, 2, 64, "Row Remapper Error")
    fleet.review()
    assert len(fleet.incidents()) == incidents
    assert fleet.cluster.nodes.filter(health="suspect").count() == nodes


def test_jobs_that_die_together_of_nothing_known_wait_a_minute_for_their_cause(fleet):
    names = many(fleet, 12)
    for name in names:
        fleet.fail_pod(f"job-{name}")
    fleet.step(30)
    assert fleet.incidents() == []
    for name in names[:-1]:
        fleet.send_xid(name, 0, 79, OFF_BUS)
    fleet.review()
    assert sorted(incident.domain for incident in Incident.objects.all()) == ["hardware", "undetermined"]


def test_and_no_longer(fleet):
    for name in many(fleet, 12):
        fleet.fail_pod(f"job-{name}")
    fleet.step(60)
    assert len(fleet.incidents()) == 12


@pytest.mark.parametrize("workers_away", [0, 1800])
def test_a_breaker_holds_back_even_the_nodes_that_are_not_cited(fleet, monkeypatch, workers_away):
    monkeypatch.setattr(writing, "MOST_CITED", 2)
    names = many(fleet, 40)
    for name in names:
        fleet.send_xid(name, 0, 79, OFF_BUS)
    fleet.review()
    fleet.wait(workers_away)
    for _ in range(2):
        proposals.keep_up(fleet.cluster)
    assert {breakers.tripped_for(fleet.node(name)) for name in names} == {("kernel_log",)}


def test_a_review_does_not_undo_what_a_person_did_while_it_thought(fleet, monkeypatch):
    [name] = many(fleet, 1)
    fleet.fail_pod(f"job-{name}")
    fleet.review()
    responder = users.add("on-call", ["responder"])
    [incident], take = fleet.incidents(), survey.take
    fleet.send_xid(name, 0, 13, ILLEGAL_ACCESS)

    def overtaken(*arguments):
        found = take(*arguments)
        lifecycle.resolve(Incident.objects.get(), actor=responder, note="Known, and fixed.")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(survey, "take", overtaken)
        fleet.review()
    assert (Incident.objects.get().status, Incident.objects.get().cause) == ("resolved", incident.cause)
    assert waiting(review.CONSUMER).exists()

    fleet.review()
    assert [each.status for each in Incident.objects.order_by("pk")] == ["resolved", "open"]
    assert not waiting(review.CONSUMER).exists()


@pytest.mark.parametrize(("module", "step"), [(clearing, "reason_to_close"), (severity, "rate")])
def test_an_error_in_one_incident_stops_no_other_and_it_is_tried_again(
    fleet, monkeypatch, caplog, module, step
):
    for name in many(fleet, 3):
        fleet.send_xid(name, 2, 64, "Row Remapper Error")
    real, calls = getattr(module, step), itertools.count()

    def fails_once(*arguments):
        return 1 / 0 if next(calls) == 0 else real(*arguments)

    monkeypatch.setattr(module, step, fails_once)
    review.review_cluster(fleet.cluster.pk)
    assert Incident.objects.count() == fleet.cluster.nodes.filter(health="suspect").count() == 2
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()

    review.review_cluster(fleet.cluster.pk)
    assert Incident.objects.count() == fleet.cluster.nodes.filter(health="suspect").count() == 3
