"""A disposable Redis server on 127.0.0.1."""

import socket
from contextlib import contextmanager

from tests.support import programs


@contextmanager
def redis_server(folder):
    """Yield the URL of an empty server that saves nothing."""
    (port,) = programs.free_ports(1)
    command = [programs.require("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with programs.running(command, log=folder / "redis.log", ready=lambda: _listening(port), cwd=folder):
        yield f"redis://127.0.0.1:{port}/0"


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
