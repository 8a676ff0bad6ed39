"""Real servers for tests, each on loopback. One whose program is missing skips its tests, except in CI."""

import gc
import os
import time

import pytest
import time_machine

from tests.support import lanes, migrated
from tests.support.chromium import chromium
from tests.support.control_plane import ControlPlane
from tests.support.postgres import fresh_database, postgres_server
from tests.support.redis_server import redis_server


@pytest.fixture(scope="module")
def control_plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("control-plane")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def postgres_server_url():
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server_url):
    with fresh_database(postgres_server_url) as url:
        yield url


@pytest.fixture
def migrated_postgres_url(postgres_server_url):
    with fresh_database(postgres_server_url, migrated.postgres_template(postgres_server_url)) as url:
        yield url


@pytest.fixture
def redis_url(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """Lasts one module and no longer, because `asyncio.run` cannot be used while it is open."""
    with chromium() as opened:
        yield opened


@pytest.fixture
def fleet(db):
    from tests.support.fleet import Fleet

    with time_machine.travel(int(time.time()), tick=False) as clock:
        stepped = Fleet(clock)
        with stepped.servers:
            yield stepped


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: lanes.place(item.nodeid))


def pytest_xdist_make_scheduler(config, log):
    return lanes.Scheduler(config, log)


def pytest_runtest_logstart(nodeid):
    lanes.give_way(nodeid)


def pytest_collection_finish():
    """Collecting garbage among thousands of tests is otherwise slow."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def _fail_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"CI is set, so no test may be skipped. {reason}"
    return report
