from django.utils import timezone

from apps.collection.models import Exporter, Source
from apps.collection.services import schedule, scrapes, sync


def due_sources(busy=()):
    return {Source.objects.get(pk=pk).resource for pk in schedule.sources(timezone.now(), set(busy))}


def test_nodes_are_read_first_and_a_lost_message_is_sent_again(fleet):
    assert due_sources() == {"nodes"}
    assert due_sources() == set()
    fleet.wait(schedule.MESSAGE_SECONDS)
    assert due_sources() == {"nodes"}


def test_a_source_being_read_gets_no_second_message(fleet):
    fleet.begin()
    busy = [sync.lease_name(source.pk) for source in Source.objects.exclude(resource="pods")]
    assert due_sources(busy) == {"pods"}


def test_nodes_are_scraped_in_shards_once_an_interval(fleet, monkeypatch):
    monkeypatch.setattr(scrapes, "SHARD_NODES", 2)
    for name in "abc":
        fleet.add_node(name)
    fleet.begin()
    sizes = []
    for _ in range(3):
        sizes.append([len(ids) for _sweep in range(3) for _, ids in schedule.shards(timezone.now())])
        fleet.wait(8)
    assert sizes == [[2, 1], [], [2, 1]]


def test_a_failure_brings_its_nodes_scrape_forward(fleet):
    fleet.add_node("a")
    fleet.add_node("b")
    fleet.add_pod("train-0", [0], "a")
    fleet.begin()
    list(schedule.shards(timezone.now()))
    fleet.fail_pod("train-0", log=None)
    fleet.wait(2)
    assert list(schedule.shards(timezone.now())) == [
        (fleet.cluster.pk, [Exporter.objects.get(node__name="a").pk])
    ]
    assert len(schedule.log_lanes(timezone.now(), set())) == 1


def test_new_evidence_is_reviewed_at_the_next_sweep(fleet):
    fleet.add_node("a")
    fleet.begin()
    schedule.reviews(timezone.now(), set())
    assert schedule.reviews(timezone.now(), set()) == []
    fleet.send_xid("a", 0, 79)
    assert schedule.reviews(timezone.now(), set()) == [fleet.cluster.pk]
