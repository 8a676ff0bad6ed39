"""What only PostgreSQL does. test_postgres.py runs these in a process that is set up for it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection, transaction

from apps.telemetry import selectors, services
from apps.telemetry.models import Rollup, Sample
from gpufleet.domain.telemetry import Field

pytestmark = pytest.mark.django_db(transaction=True)


def noon(day):
    return datetime(2027, 1, day, 12, tzinfo=UTC)


def store(node, at):
    services.store([(node, at, {node: {Field.POWER_WATTS: 100}})])


def partitions():
    with connection.cursor() as cursor:
        cursor.execute("SELECT relid::text FROM pg_partition_tree('telemetry_sample') WHERE isleaf")
        return {name.removeprefix("telemetry_sample_") for (name,) in cursor}


def in_transaction(work, *arguments):
    try:
        with transaction.atomic():
            work(*arguments)
    finally:
        connection.close()


@contextmanager
def uncommitted(work, *arguments):
    """Another worker has done the work, and commits when the block ends."""
    done, may_commit = threading.Event(), threading.Event()

    def hold():
        work(*arguments)
        done.set()
        assert may_commit.wait(30)

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(in_transaction, hold)
        assert done.wait(30)
        try:
            yield
        finally:
            may_commit.set()
        worker.result()


def test_workers_that_race_for_a_new_partition_all_store():
    barrier = threading.Barrier(6)

    def race(node):
        selectors.latest(node)
        barrier.wait(30)
        store(node, noon(1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda node: in_transaction(race, node), range(6)))
    assert Sample.objects.count() == 6


def test_a_batch_that_commits_after_the_roll_up_is_rolled_up_next_time():
    store(1, noon(2))
    with uncommitted(store, 2, noon(2)):
        services.maintain(noon(2) + timedelta(minutes=10))
        assert Rollup.objects.count() == 1
    services.maintain(noon(2) + timedelta(minutes=11))
    assert Rollup.objects.count() == 2


def test_partitions_are_made_ahead_and_dropped_when_no_reader_holds_them():
    store(1, noon(3))
    with uncommitted(selectors.latest, 1):
        services.maintain(noon(10))
        assert {"2027010312", "2027011012", "2027011013"} <= partitions()
    services.maintain(noon(10))
    assert partitions() == {"2027011012", "2027011013"}
