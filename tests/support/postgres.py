"""A disposable PostgreSQL server on 127.0.0.1."""

import os
import pwd
import secrets
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from tests.support import programs


class Postgres:
    """An empty server for a `with` block. `settings` are more `--name=value` arguments; the last wins."""

    def __init__(self, *settings, password=None):
        self.settings, self.password = settings, password or secrets.token_hex(16)
        (self.port,) = programs.free_ports(1)
        self.url = f"postgresql://gpufleet:{quote(self.password, safe='')}@127.0.0.1:{self.port}"
        self._running = ExitStack()

    def __enter__(self):
        self._programs = programs.require("initdb").resolve().parent
        with ExitStack() as stack:
            # Not under pytest's own folder, which only its owner may enter.
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gpufleet-postgres-")))
            (self._folder / "password").write_text(self.password)
            environment = {**os.environ, "LC_ALL": "C"}
            self._options = {"cwd": self._folder, "env": environment, **_unprivileged(self._folder)}
            _initialise(self._programs / "initdb", self._options)
            stack.callback(self.stop)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port)]
        command += ["--unix_socket_directories=", "--fsync=off", "--max_connections=200", *self.settings]
        self._running.enter_context(
            programs.running(
                command,
                log=self._folder / "log",
                ready=lambda: _answers(self.url),
                stop_signal=signal.SIGQUIT,
                **self._options,
            )
        )

    def stop(self):
        """As a crash does: the next start recovers from the write-ahead log."""
        self._running.close()


@contextmanager
def postgres_server(*settings):
    """Yield the server's URL, without a database name."""
    with Postgres(*settings) as server:
        yield server.url


@contextmanager
def fresh_database(server_url, template="template1"):
    name = f"test_{secrets.token_hex(6)}"
    execute(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield f"{server_url}/{name}"
    finally:
        execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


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


def execute(server_url, statement):
    with psycopg.connect(f"{server_url}/postgres", autocommit=True, connect_timeout=10) as connection:
        connection.execute(statement)


def _answers(server_url):
    try:
        execute(server_url, "SELECT 1")
    except psycopg.OperationalError:
        return False
    return True
