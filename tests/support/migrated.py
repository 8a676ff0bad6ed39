"""Databases that are migrated once and then copied, since migrating a new one takes many seconds."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.support.postgres import execute

_FOLDER = tempfile.TemporaryDirectory(prefix="gpufleet-migrated-")
_MIGRATE = "from gpufleet.runtime import database; database.start(); database.connection.close()"


def _migrate(**settings):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("GPUFLEET_", "DJANGO_"))
    }
    subprocess.run(
        [sys.executable, "-c", _MIGRATE],
        env=inherited | {"GPUFLEET_DATA_DIR": _FOLDER.name, **settings},
        check=True,
    )


@cache
def sqlite_file():
    _migrate()
    return Path(_FOLDER.name) / "gpufleet.sqlite3"


@cache
def postgres_template(server_url):
    execute(server_url, "CREATE DATABASE migrated")
    _migrate(GPUFLEET_DATABASE_URL=f"{server_url}/migrated")
    return "migrated"
