"""The compose file's commands as plain processes, with a real control plane, and one thing broken at a time.

While each thing is broken, a node logs an Xid and a job fails. Afterwards each must be on record once.
"""

import json
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest
import redis
import requests

from tests.agent.machine import XID, Machine
from tests.paging.receivers import Hook
from tests.support import commands
from tests.support.bed import Bed
from tests.support.deploying import account_token, compose, create_database, filled_in, on_loopback, probe
from tests.support.fleet import OUT_OF_MEMORY
from tests.support.postgres import Postgres
from tests.support.product import Product
from tests.support.programs import free_ports
from tests.support.redis_server import redis_server
from tests.support.relay import Relay
from tests.support.repairs import service_account
from tests.support.scripted_server import kubeconfig

PASSWORD = "correct horse battery"
QUICK = {
    "SCRAPE_INTERVAL_SECONDS": 1,
    "SCRAPE_TIMEOUT_SECONDS": 2,
    "KUBERNETES_TIMEOUT_SECONDS": 3,
    "PAGE_DELAY_SECONDS": 0,
}
SECRETS = "/api/v1/namespaces/gpufleet/secrets"
# The node's time of day is three hours behind throughout.
SKEW = "import time; real = time.time; time.time = lambda: real() - 3 * 3600"
eventually = Product.eventually


class Installation:
    def __init__(self, folder, bed, stack):
        self.folder, self.bed, self.faults = folder, bed, 0
        self.services, self.running = compose(folder, filled_in()), {}
        self.hook = stack.enter_context(Hook())
        variables = self.services["web"]["environment"]
        flags = self.services["postgres"]["command"][1:]
        self.postgres = stack.enter_context(
            Postgres(*flags, password=variables["GPUFLEET_DATABASE_PASSWORD"])
        )
        create_database(self.postgres)
        self.redis_port, self.redis = free_ports(1)[0], stack.enter_context(ExitStack())
        self.start_redis()
        self.product = stack.enter_context(Product(folder, **QUICK))
        stack.callback(self._stop_web)
        ports = {"postgres:5432": self.postgres.port, "redis:6379": self.redis_port}
        self.product.env |= {name: on_loopback(value, ports) for name, value in variables.items()}
        self.web_port = int(self.product.url.rpartition(":")[2])
        self.to_web = stack.enter_context(Relay(self.web_port))
        self.to_api = stack.enter_context(Relay(int(bed.control_plane.url.rpartition(":")[2])))
        self.machine = Machine(folder / "node", bed.hosts["node-1"].boot_id)
        self._set_up()
        for name in ("web", "collect", "diagnose", "act", "beat", "beat"):
            self.start(name)
        self.start_agent()

    def _set_up(self):
        service_account(self.product, self.bed)
        self.issue_cluster_token("first")
        authority = str(self.bed.control_plane.cert_file)
        text = kubeconfig(
            f"https://127.0.0.1:{self.to_api.port}",
            {"tokenFile": str(self.folder / "token")},
            certificate_authority=authority,
        )
        (self.folder / "kubeconfig").write_text(text)
        line = (
            f"{' '.join(self.services['migrate']['command'])} ; cluster add bed --kubeconfig kubeconfig"
            " ; user add admin --role admin --password-stdin ; token add admin"
            " ; token add --ingest bed ; token add --ingest bed"
        )
        command = [sys.executable, "-P", commands.__file__, *line.split()]
        said = subprocess.check_output(
            command, env=self.product.env, cwd=self.folder, input=PASSWORD, text=True
        )
        self.product.token, ingest, self.next_ingest = said.split()[-3:]
        self.machine.token_file.write_text(ingest)

    def _stop_web(self):
        """Killing gunicorn would leave its worker running."""
        self.running["web"][0].terminate()
        self.running["web"][0].wait()

    def start(self, name):
        service = self.services[name]
        port = self.web_port if name == "web" else free_ports(1)[0]
        bound = {"127.0.0.1:8000": port, "0.0.0.0:8000": port, "127.0.0.1:8001": port}
        process = self.product.spawn(*(on_loopback(word, bound) for word in service["command"]))
        check = [sys.executable, *(on_loopback(word, bound) for word in service["healthcheck"]["test"][2:])]
        self.running[name] = process, port, check

    def start_redis(self):
        self.redis.enter_context(
            redis_server(self.folder, *self.services["redis"]["command"][1:], port=self.redis_port)
        )

    def start_agent(self):
        self.machine.write("python/sitecustomize.py", SKEW)
        url, python = f"http://127.0.0.1:{self.to_web.port}", str(self.machine.root / "python")
        self.agent = self.machine.start(url, "bed", "node-1", "--spool-megabytes=1", PYTHONPATH=python)
        self.product.processes.append(self.agent)

    def issue_cluster_token(self, name):
        """It works for as long as the Secret of that name exists."""
        self.bed.must("POST", SECRETS, {"metadata": {"name": name}})
        bound = {"apiVersion": "v1", "kind": "Secret", "name": name}
        (self.folder / "token").write_text(account_token(self.bed.control_plane, boundObjectRef=bound))

    def sign_in(self):
        self.browser, url = requests.Session(), f"{self.product.url}/accounts/login/"
        self.browser.trust_env = False
        token = self.browser.get(url).cookies["csrftoken"]
        self.browser.post(url, {"login": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token})

    def page(self, path):
        return " ".join(re.sub(r"<[^>]*>", " ", self.browser.get(self.product.url + path).text).split())

    def node(self):
        return self.product.list("nodes", "name=node-1")[0]

    def rows(self, query):
        with psycopg.connect(f"{self.postgres.url}/gpufleet") as connection:
            return connection.execute(query).fetchall()

    def is_collecting(self):
        [(count,)] = self.rows(
            "SELECT count(*) FROM inventory_node WHERE telemetry_at > now() - interval '2 s'"
        )
        states = {
            source["state"]
            for source in self.product.list("sources")
            if source["resource"] in ("nodes", "pods")
        }
        return count == 2 and states == {"ok"}

    def strike(self):
        """A new job fails, and node-1 logs one more of the same Xid."""
        self.faults += 1
        self.machine.log(XID.format(pci="0000:18:00", code=48))
        self.bed.fail_pod("research", f"job-{self.faults}-0", OUT_OF_MEMORY)

    def assert_recovered(self):
        def recorded():
            counts = self.rows("SELECT count FROM evidence_signal WHERE kind = 'xid' AND code = 48")
            causes = [
                each["diagnosis"]["cause"] for each in self.product.list("incidents", "domain=workload")
            ]
            return counts, causes, len(self.hook.at("tickets"))

        wanted = [(self.faults,)], ["gpu_out_of_memory"] * self.faults, self.faults
        try:
            eventually(
                lambda: (
                    probe(self.web_port, "/readyz") == 200 and recorded() == wanted and self.is_collecting()
                )
            )
        finally:
            assert recorded() == wanted
        assert len(self.hook.at("pages")) == 1


@pytest.fixture(scope="module")
def site(control_plane, tmp_path_factory):
    with ExitStack() as stack:
        bed = stack.enter_context(Bed(control_plane))
        for name in ("node-1", "node-2"):
            bed.add_node(name)
        bed.add_exporters()
        for number in range(1, 9):
            bed.add_pod(bed.add_job("research", f"job-{number}"), f"job-{number}-0", [number - 1], "node-2")
        bed.add_pod(bed.add_job("research", "doomed"), "doomed-0", [7], "node-1")
        site = Installation(tmp_path_factory.mktemp("compose"), bed, stack)
        eventually(lambda: probe(site.web_port, "/readyz") == 200)
        site.sign_in()
        for name, sort in (("pages", "page"), ("tickets", "ticket")):
            route = {"name": name, "url": site.hook.url(name), "sorts": [sort]}
            assert site.product.request("POST", "/api/v1/paging/routes/", route).status == 201
        eventually(site.is_collecting)
        yield site


def test_every_service_is_healthy_logs_json_and_a_skewed_node_is_diagnosed(site):
    site.strike()
    eventually(lambda: site.hook.at("pages"))
    site.assert_recovered()
    for _, _, check in site.running.values():
        assert subprocess.run(check, capture_output=True).returncode == 0
    assert {json.loads(line)["level"] for line in site.product.output.splitlines()} == {"info"}
    [(node_id,)] = site.rows("SELECT node_id FROM agents_agent")
    assert "3 h behind" in site.page(f"/panels/nodes/{node_id}/agent/")
    assert "FAIL" not in site.product.run("doctor")


def test_a_killed_worker_and_agent(site):
    for process in (site.running["collect"][0], site.agent):
        process.kill()
        process.wait()
        site.product.processes.remove(process)
    site.strike()
    eventually(lambda: "Not being scraped" in site.page("/sources/"))
    site.start("collect")
    site.start_agent()
    site.assert_recovered()


def test_redis_is_flushed_and_restarted(site):
    password = site.product.env["GPUFLEET_BROKER_PASSWORD"]
    with redis.Redis("127.0.0.1", site.redis_port, password=password) as broker:
        site.strike()
        broker.flushall()
    site.assert_recovered()

    site.redis.close()
    site.strike()
    assert "Work waits in the database until Redis is back" in site.page("/status/")
    site.start_redis()
    site.assert_recovered()


def test_postgresql_crashes(site):
    site.postgres.stop()
    site.strike()
    eventually(lambda: probe(site.web_port, "/readyz") == 503)
    assert probe(site.web_port, "/healthz") == 200
    assert "database" in site.page("/incidents/")
    eventually(lambda: "The server answered 503" in site.machine.output)
    site.postgres.start()
    site.assert_recovered()


def test_the_api_server_is_away_for_so_long_that_the_watch_expires(site):
    site.to_api.cut()
    eventually(lambda: "Failing" in site.page("/sources/"))
    [(cursor,)] = site.rows("SELECT cursor FROM collection_source WHERE resource = 'pods'")
    site.strike()
    site.bed.delete_pod("research", "doomed-0")
    site.bed.control_plane.restart_api_server()
    _, event = site.bed.request("GET", f"/api/v1/pods?watch=1&timeoutSeconds=2&resourceVersion={cursor}")
    assert event["object"]["code"] == 410
    site.to_api.mend()
    site.assert_recovered()
    assert "doomed-0" not in [pod["name"] for pod in site.product.list("pods")]


def test_the_clusters_token_and_the_agents_are_rotated(site):
    site.bed.must("DELETE", f"{SECRETS}/first")
    [(token_id,)] = site.rows("SELECT min(id) FROM access_token WHERE cluster_id IS NOT NULL")
    site.product.run("token", "revoke", token_id)
    eventually(
        lambda: any(
            "401" in source["last_error"] or "credentials" in source["last_error"]
            for source in site.product.list("sources")
        )
    )
    site.strike()
    eventually(lambda: "The server answered 401" in site.machine.output)
    site.issue_cluster_token("second")
    site.machine.token_file.write_text(site.next_ingest)
    site.assert_recovered()


def test_the_agents_spool_fills(site):
    def spooled():
        return sum(path.stat().st_size for path in site.machine.spool.glob("*.gz"))

    site.to_web.cut()
    lines = (f"{XID.format(pci='0000:2a:00', code=13)} {secrets.token_urlsafe(600)}" for _ in range(3000))
    site.machine.log(*(each for line in lines for each in (line, f"veth{secrets.token_hex(4)}: up")), level=6)
    site.strike()
    eventually(lambda: spooled() > 0.8 * 2**20)
    eventually(lambda: len(site.hook.at("tickets")) == site.faults)
    assert spooled() <= 2**20
    site.to_web.mend()
    eventually(lambda: site.rows("SELECT count FROM evidence_signal WHERE code = 48") == [(site.faults,)])
    assert site.rows("SELECT count FROM evidence_signal WHERE code = 13") == [(3000,)]
    assert site.node()["kernel_log"] == "gap"
    assert "Lines were lost" in site.page("/nodes/bed/node-1/")
