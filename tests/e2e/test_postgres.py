import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
PARTITIONED = """
from gpufleet.runtime import database
database.start()
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT relname FROM pg_class WHERE relkind IN ('p', 'I') "
               "AND relname ~ '^telemetry' ORDER BY 1")
print(*(name for (name,) in cursor))
"""


def run(url, folder, *arguments):
    """The suite's own Django is bound to SQLite, so PostgreSQL needs another process."""
    settings = {
        "DJANGO_SETTINGS_MODULE": "gpufleet.settings",
        "GPUFLEET_DATABASE_URL": url,
        "GPUFLEET_DATA_DIR": str(folder),
    }
    result = subprocess.run(
        [sys.executable, *arguments], env=os.environ | settings, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_starting_on_postgresql_makes_partitioned_tables_and_indexes(migrated_postgres_url, tmp_path):
    assert run(migrated_postgres_url, tmp_path, "-c", PARTITIONED).split() == [
        f"telemetry_{table}{index}" for table in ("rollup", "sample") for index in ("", "_at", "_pkey")
    ]


def test_storage_and_the_apps_behave_the_same_on_postgresql_and_survive_races(postgres_url, tmp_path):
    # Those whose queries are least plain. The other end-to-end tests run collection and actions there.
    names = {
        "telemetry": ["test_storage", "postgres_cases"],
        "core": ["test_activity"],
        "collection": ["test_kernel_lines", "postgres_cases"],
        "incidents": ["test_resolving"],
        "workspace": ["test_kept_telemetry", "test_updates", "test_search"],
        "paging": ["test_joins"],
        "postmortems": ["test_report"],
        "reliability": ["test_watching"],
    }
    files = [TESTS / folder / f"{name}.py" for folder in names for name in names[folder]]
    output = run(
        postgres_url,
        tmp_path,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-k",
        "not rack_that and not hot_rack",
        *files,
    )
    assert "skipped" not in output
