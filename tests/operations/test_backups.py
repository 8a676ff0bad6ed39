"""Round trips, through the command line."""

import gzip
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import psycopg
import pytest

from apps.operations.backups import frames
from tests.promises.storing import KEY, STORED
from tests.support import commands
from tests.support.product import Product


def installation(folder, **settings):
    folder.mkdir(exist_ok=True)
    return Product(folder, SECRET_KEY=KEY, **settings)


def contents(path):
    tables = {}
    with path.open("rb") as file:
        for frame in frames.read(file):
            for row in frame.rows if isinstance(frame, frames.Rows) else ():
                tables.setdefault(frame.table, []).append(repr([_plain(value) for value in row]))
    return {table: sorted(rows) for table, rows in tables.items()}


def _plain(value):
    """PostgreSQL keeps JSON's keys in its own order, and 1.0e3 as 1000."""
    if isinstance(value, str) and value[:1] in ("{", "["):
        try:
            return json.dumps(json.loads(value, parse_int=float), sort_keys=True)
        except ValueError:
            pass
    return value


def run(product, line):
    command = [sys.executable, "-P", commands.__file__, *line.split()]
    done = subprocess.run(
        command, env=product.env, cwd=product.folder, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    product = installation(tmp_path_factory.mktemp("original")).migrated()
    run(product, f"restore {max(STORED.glob('*.backup'))} ; actions start ; backup first")
    return product


def test_from_sqlite_to_postgresql_and_back_nothing_changes(original, migrated_postgres_url, tmp_path):
    first = contents(original.folder / "first")
    assert len(first) > 50
    assert (original.folder / "first").stat().st_mode & 0o077 == 0

    moved = installation(original.folder, DATABASE_URL=migrated_postgres_url)
    assert "Warning" not in run(moved, "move ; backup second ; user add late --role viewer")
    assert contents(original.folder / "second") == first
    assert "This database is in use" in moved.run("move", status=1)
    with psycopg.connect(migrated_postgres_url) as connection:
        assert connection.execute("SELECT count(*) FROM ONLY telemetry_sample").fetchone() == (0,)

    back = installation(tmp_path).migrated()
    assert "stop switch of fleet is on" in run(back, f"restore {original.folder / 'second'} ; backup third")
    third = contents(tmp_path / "third")
    # The stop switch wakes the open actions, and is itself an event.
    changed = {table for table in {*first, *third} if first.get(table) != third.get(table)}
    assert changed <= {"remediation_policy", "remediation_action", "activity_event", "activity_delivery"}
    assert set(first["activity_event"]) < set(third["activity_event"])


def test_a_damaged_backup_restores_nothing_and_an_older_releases_opens_whole(
    original, migrated_postgres_url, tmp_path
):
    product, whole = (
        installation(tmp_path, DATABASE_URL=migrated_postgres_url),
        (original.folder / "first").read_bytes(),
    )
    (tmp_path / "cut").write_bytes(whole[:-2000])
    (tmp_path / "unpacked").write_bytes(gzip.decompress(whole))
    assert "cut short or damaged" in product.run("restore", "cut", status=2)
    assert "Was it unpacked" in product.run("restore", "unpacked", status=2)

    # The failed one has left the newest schema behind, which this must go back from.
    at = datetime(2026, 1, 1, tzinfo=UTC)
    header = frames.Header("0.0.1", at, [("contenttypes", "0001_initial"), ("telemetry", "0001_initial")])
    rows = frames.Rows("telemetry_sample", ["node_id", "at", "layout", "data"], [[7, at, 1, b"\0\xff"]])
    with (tmp_path / "old").open("wb") as file:
        frames.write(file, [header, rows, frames.End({"telemetry_sample": 1})])
    run(product, "restore old ; backup new ; backup --without-telemetry small")
    assert contents(tmp_path / "new") == {"telemetry_sample": [repr([7, at, 1, b"\0\xff"])]}
    assert contents(tmp_path / "small") == {}
    assert "is empty" in product.run("backup", "--without-telemetry", "new", status=2)
    assert contents(tmp_path / "new") != {}


def test_a_mistake_in_a_backups_command_destroys_nothing(original, tmp_path):
    assert "is no backup" in original.run("backup", "data/gpufleet.sqlite3", status=2)
    elsewhere = installation(tmp_path)
    for command in (["backup", original.folder / "first"], ["doctor"]):
        assert "There is no database at" in elsewhere.run(*command, status=2)
    assert (contents(original.folder / "first") != {}, list(tmp_path.rglob("*.sqlite3"))) == (True, [])


def test_a_backup_does_not_wait_for_sqlites_writer(original):
    with closing(sqlite3.connect(original.folder / "data/gpufleet.sqlite3", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM telemetry_sample")
        original.run("backup", "busy")
    assert contents(original.folder / "busy") == contents(original.folder / "first")
