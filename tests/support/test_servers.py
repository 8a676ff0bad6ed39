"""The servers that other tests rely on."""

import os
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
import redis
from django.contrib.auth import get_user_model


@pytest.mark.parametrize("_turn", [1, 2])
def test_each_test_gets_an_empty_postgres_database(postgres_url, _turn):
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SELECT to_regclass('left_behind')").fetchone() == (None,)
        connection.execute("CREATE TABLE left_behind (id int)")


@pytest.mark.parametrize("_turn", [1, 2])
def test_each_test_gets_an_empty_redis(redis_url, _turn):
    with redis.Redis.from_url(redis_url) as connection:
        assert connection.incr("left-behind") == 1


@pytest.mark.django_db(transaction=True)
def test_the_database_can_be_used_beside_the_browser(browser):
    page = browser.new_page()
    page.set_content(f"<h1>{get_user_model().objects.count()} users</h1>")

    assert page.inner_text("h1") == "0 users"


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 1)])
def test_a_missing_program_skips_except_in_ci(tmp_path, ci, status):
    (tmp_path / "test_needs.py").write_text(
        "from tests.support import programs\n"
        "def test_needs(monkeypatch, tmp_path):\n"
        "    monkeypatch.setattr(programs, 'TOOLS', tmp_path)\n"
        "    programs.require('etcd')\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-rs", "-p", "tests.conftest", "-p", "no:django"],
        cwd=tmp_path,
        env={**os.environ, "CI": ci, "PATH": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == status
    assert "etcd is not on PATH" in done.stdout
