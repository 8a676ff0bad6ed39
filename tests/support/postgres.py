"""A disposable PostgreSQL server on 127.0.0.1."""

import os
import pwd
import secrets
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support import programs


@contextmanager
def postgres_server():
    """Yield the server's URL, without a database name."""
    programs_dir = programs.require("initdb").resolve().parent
    (port,) = programs.free_ports(1)
    password = secrets.token_hex(16)
    url = f"postgresql://gpufleet:{password}@127.0.0.1:{port}"
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="gpufleet-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        options = {"cwd": folder, "env": {**os.environ, "LC_ALL": "C"}, **_unprivileged(folder)}
        _initialise(programs_dir / "initdb", options)
        command = [programs_dir / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port)]
        command += ["--unix_socket_directories=", "--fsync=off", "--max_connections=200"]
        with programs.running(
            command, log=folder / "log", ready=lambda: _answers(url), stop_signal=signal.SIGQUIT, **options
        ):
            yield url


@contextmanager
def fresh_database(server_url):
    name = f"test_{secrets.token_hex(6)}"
    _execute(server_url, f"CREATE DATABASE {name}")
    try:
        yield f"{server_url}/{name}"
    finally:
        _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def _unprivileged(folder):
    """PostgreSQL refuses to run as root, so root hands it, and its folder, to `nobody`."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.iterdir()):
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _initialise(initdb, options):
    command = [initdb, "-D", "data", "-U", "gpufleet", "-E", "UTF8", "--no-sync"]
    command += ["--auth=scram-sha-256", "--pwfile=password"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    except PermissionError:
        pytest.skip(
            f"PostgreSQL cannot run as root, and other users cannot reach {initdb}. "
            "Run the tests as another user, or install PostgreSQL for the whole machine."
        )
    assert done.returncode == 0, done.stdout + done.stderr


def _execute(server_url, statement):
    with psycopg.connect(f"{server_url}/postgres", autocommit=True, connect_timeout=10) as connection:
        connection.execute(statement)


def _answers(server_url):
    try:
        _execute(server_url, "SELECT 1")
    except psycopg.OperationalError:
        return False
    return True
