"""Runs on the suite's SQLite database, and again on PostgreSQL from test_postgres.py."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction

from apps.telemetry import packing, selectors, services
from apps.telemetry.models import PendingBucket, Rollup, Sample
from gpufleet.domain.telemetry import Field

pytestmark = pytest.mark.django_db

POWER, XID = Field.POWER_WATTS, Field.LAST_XID
START = datetime(2026, 3, 6, 23, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def at(seconds):
    return START + timedelta(seconds=seconds)


def store(power_by_second, node=1):
    services.store((node, at(second), {10: {POWER: power}}) for second, power in power_by_second.items())


def power(start, end):
    found = selectors.series(1, [POWER], start, end)
    seconds = [(time - START).total_seconds() for time in found.times]
    return dict(zip(seconds, found.values.get(10, {}).get(POWER, []), strict=True))


def rolled_up(node=1):
    frames = (
        packing.unpack(row.layout, row.data) for row in Rollup.objects.filter(node_id=node).order_by("at")
    )
    return [frame.values[:, packing.FIELDS.index(POWER), 0].tolist() for frame in frames]


def test_latest_is_the_nodes_newest_scrape():
    readings = {10: {Field.ENERGY_JOULES: 300_000_000_000.125}, 11: {}}
    services.store([(1, at(3600), readings), (1, at(0), {10: {POWER: 1}}), (2, at(7200), {})])
    assert selectors.latest(1) == (at(3600), readings)
    assert selectors.latest(2) == (at(7200), {})
    assert selectors.latest(3) is None


def test_storing_a_scrape_again_changes_nothing():
    store({0: 100})
    store({0: 200})
    assert power(START, START + HOUR) == {0: 100}


def test_a_batch_that_is_rolled_back_leaves_nothing_in_the_way():
    with transaction.atomic():
        store({0: 100})
        transaction.set_rollback(True)
    store({15: 200})
    assert power(START, START + HOUR) == {15: 200}


def test_a_missed_scrape_is_a_gap_and_a_late_one_is_not():
    store({0: 1, 21: 2, 30: 3, 60: 4, 4000: 5})
    store({45: 9}, node=2)
    assert power(START, START + HOUR) == {0: 1, 21: 2, 30: 3, 45: None, 60: 4}


def test_a_swapped_gpu_and_an_absent_field_are_unknown():
    services.store([(1, at(0), {10: {POWER: 1}}), (1, at(15), {11: {POWER: 2, XID: 0}})])
    assert selectors.series(1, [POWER, XID], START, START + HOUR) == selectors.Series(
        [at(0), at(15)],
        {10: {POWER: [1, None], XID: [None, None]}, 11: {POWER: [None, 2], XID: [None, 0]}},
        15,
    )


@pytest.mark.parametrize("length", [HOUR, DAY])
def test_a_range_without_scrapes_is_empty(length):
    assert power(START, START + length) == {}


def test_only_finished_buckets_are_rolled_up_and_only_from_known_values():
    store({0: 100, 15: 200, 285: 600, 300: 7})
    services.store([(1, at(30), {10: {}})])
    services.maintain(at(599))
    services.maintain(at(599))
    assert rolled_up() == [[100, 300, 600]]


def test_a_late_scrape_joins_its_roll_up():
    store({0: 100})
    services.maintain(at(900))
    store({15: 300})
    services.maintain(at(960))
    assert rolled_up() == [[100, 200, 300]]
    assert not PendingBucket.objects.exists()


def test_every_node_of_a_large_fleet_is_rolled_up():
    services.store((node, START, {node: {POWER: node}}) for node in range(1, 301))
    services.maintain(START + HOUR)
    assert (Rollup.objects.count(), rolled_up(300)) == (300, [[300, 300, 300]])


def test_a_long_range_shows_roll_ups_and_reaches_the_present():
    store({0: 100, 15: 300, 900: 5, 1200: 10, 1215: 20})
    services.maintain(at(1220))
    assert power(START - DAY, at(1220)) == {0: 200, 300: None, 900: 5, 1200: 15}


def test_codes_are_never_averaged():
    services.store([(1, at(0), {10: {XID: 0}}), (1, at(15), {10: {XID: 79}})])
    services.maintain(START + HOUR)
    assert selectors.series(1, [XID], START, START + DAY).values == {10: {XID: [79]}}


def test_a_short_range_falls_back_to_roll_ups_once_its_scrapes_expire(settings):
    settings.TELEMETRY_RAW_HOURS, settings.TELEMETRY_ROLLUP_DAYS = 2, 3
    store({0: 100, 15: 300, 3600: 1, 3615: 3})
    services.maintain(START + 2 * HOUR)
    assert power(START, START + 2 * HOUR) == {0: 100, 15: 300, 30: None, 3600: 1, 3615: 3}
    services.maintain(START + 3 * HOUR + MINUTE)
    assert power(START, START + 2 * HOUR) == {0: 200, 300: None, 3600: 2}
    assert power(START + HOUR, START + 2 * HOUR) == {3600: 1, 3615: 3}
    services.maintain(START + 3 * DAY + HOUR)
    assert power(START, START + 2 * HOUR) == {3600: 2}


def test_catching_up_after_downtime_takes_turns_and_loses_nothing():
    store({bucket * 300: bucket for bucket in range(300)})
    services.maintain(START + 10 * DAY)
    assert (Rollup.objects.count(), Sample.objects.count()) == (288, 12)
    services.maintain(START + 10 * DAY)
    assert (rolled_up(), Sample.objects.count()) == ([[bucket] * 3 for bucket in range(300)], 0)


@pytest.mark.parametrize(("interval", "step"), [(5, 10), (300, 600)])
def test_many_points_are_merged_into_fewer(settings, interval, step):
    settings.SCRAPE_INTERVAL_SECONDS = interval
    store({number * interval: number for number in range(2000)})
    found = selectors.series(1, [POWER], START, at(2000 * interval))
    assert (found.step_seconds, found.values[10][POWER]) == (step, [pair + 0.5 for pair in range(0, 2000, 2)])
