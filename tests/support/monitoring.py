"""Prometheus and its relatives, each with a configuration file."""

from contextlib import contextmanager, suppress

import urllib3
import yaml

from tests.support import programs


@contextmanager
def running(name, folder, config, *flags):
    (folder / f"{name}.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{programs.free_ports(1)[0]}"
    command = [programs.require(name), f"--config.file={name}.yml", f"--web.listen-address={address}", *flags]

    def ready():
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request("GET", f"http://{address}/-/ready", retries=False).status == 200

    with programs.running(command, log=folder / f"{name}.log", ready=ready, cwd=folder):
        yield address
