"""gpufleet as its users meet it: real processes, the command line and HTTP."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import urllib3

from tests.support import migrated
from tests.support.bed import wait
from tests.support.programs import free_ports

GPUFLEET = Path(sys.executable).with_name("gpufleet")
# Generous, because these tests show what happens, and the benchmarks how fast.
PATIENCE = 90


class Product:
    """Use it in a `with` block. Keyword arguments become `GPUFLEET_*` variables."""

    def __init__(self, folder, program=GPUFLEET, **settings):
        self.folder, self.program, self.processes = folder, program, []
        self.log = folder / "product.log"
        self.url = f"http://127.0.0.1:{free_ports(1)[0]}"
        self.token = ""
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("GPUFLEET_", "DJANGO_"))
        }
        settings = {"DATA_DIR": folder / "data", **settings}
        self.env = inherited | {f"GPUFLEET_{name}": str(value) for name, value in settings.items()}

    def migrated(self):
        """Skip the first start, for a test that is not about it."""
        if "GPUFLEET_DATABASE_URL" not in self.env:
            (self.folder / "data").mkdir(mode=0o700)
            shutil.copy(migrated.sqlite_file(), self.folder / "data")
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        # Shown by pytest when the test fails.
        print(self.output)

    @property
    def output(self):
        return self.log.read_text() if self.log.exists() else ""

    def run(self, *arguments, status=0, stdin=""):
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return (done.stderr if status else done.stdout).strip()

    def add_responder(self):
        self.token = self.add_user("responder")

    def add_user(self, role):
        """A person named for their role. Returns their token."""
        self.run("user", "add", role, "--role", role)
        return self.run("token", "add", role)

    def spawn(self, *arguments, program=None, log=None):
        with (log or self.log).open("a") as log:
            command = [program or self.program, *arguments]
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(command, env=self.env, cwd=self.folder, **streams))
        return self.processes[-1]

    def serve(self, command="serve", *flags):
        process = self.spawn(command, "--bind", self.url.removeprefix("http://"), *flags)

        def answers():
            assert process.poll() is None, self.output
            with suppress(urllib3.exceptions.HTTPError):
                return self.request("GET", "/accounts/login/").status == 200

        self.eventually(answers)
        return process

    def kill(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def request(self, method, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return urllib3.request(method, self.url + path, json=body, headers=headers, timeout=30, retries=False)

    def list(self, name, query=""):
        reply = self.request("GET", f"/api/v1/{name}/?limit=1000&{query}")
        assert reply.status == 200, reply.data
        return reply.json()["results"]

    def incidents(self, pod, domain):
        return [found for found in self.list("incidents", f"domain={domain}") if pod in found["pods"]]

    def send_log(self, cluster, host, text):
        body = {"cluster": cluster, "node": host.name, "boot_id": host.boot_id, "text": text}
        assert self.request("POST", "/api/v1/ingest/logs/", body).status == 202

    @staticmethod
    def eventually(probe):
        value = wait(probe, PATIENCE)
        assert value, f"still false after {PATIENCE} s"
        return value
