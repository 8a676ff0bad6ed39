"""The real Prometheus and Alertmanager programs."""

import base64
import json
import subprocess
from contextlib import ExitStack
from urllib.parse import parse_qsl

import pytest
import urllib3
import yaml

from apps.collection import coverage
from apps.collection.models import Exporter
from apps.collection.services import clusters, prometheus
from apps.telemetry import selectors as telemetry
from gpufleet.domain.telemetry import Field
from tests.support import programs
from tests.support.deploying import CHART
from tests.support.monitoring import running
from tests.support.product import Product
from tests.support.scripted_server import scripted_server

PASSWORD = "reader:s3cret"


class Monitoring:
    """Prometheus scrapes the fleet's exporters, and stands behind a proxy that wants a password."""

    def __init__(self, fleet, folder, stack, hook_url):
        self.fleet, self.alter = fleet, lambda answer: answer
        # As the Prometheus Operator labels a target, which pushes the exporter's own labels to exported_*.
        own = {"namespace": "gpu-operator", "container": "exporter", "cluster": "lab"}
        targets = [
            {
                "targets": [f"127.0.0.1:{host.port}"],
                "labels": own | {"pod": f"nvidia-dcgm-exporter-{host.port}"},
            }
            for host in fleet.hosts.values()
        ]
        (folder / "TOKEN_FILE").write_text("gpf_given")
        route = {"receiver": "gpufleet", "group_wait": "0s", "group_interval": "1s"}
        config = yaml.safe_load(coverage.receiver(hook_url)) | {"route": route}
        flags = "--cluster.listen-address=", "--storage.path=alerts"
        alerting = stack.enter_context(running("prometheus-alertmanager", folder, config, *flags))
        rule = {"alert": "GpuXidError", "expr": '{__name__=~"DCGM_FI_DEV_XID_ERRORS?"} > 0'}
        (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "gpu", "rules": [rule]}]}))
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "scrape_configs": [{"job_name": "dcgm", "static_configs": targets}],
            "rule_files": ["rules.yml"],
            "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alerting]}]}]},
        }
        self.address = stack.enter_context(running("prometheus", folder, config, "--storage.tsdb.path=data"))
        self.url = stack.enter_context(scripted_server(self._pass_on)).url

    def _pass_on(self, call):
        if call.headers["Authorization"] != f"Basic {base64.b64encode(PASSWORD.encode()).decode()}":
            call.reply(b"Unauthorized", 401)
            return
        fields = dict(parse_qsl(call.body.decode()))
        reply = urllib3.request("POST", f"http://{self.address}{call.path}", fields=fields)
        call.reply(self.alter(reply.json()), reply.status)

    def errors(self):
        """After one more round of reading. Prometheus runs on the real clock, and the fleet on its own."""
        self.fleet.step(1)
        found = Exporter.objects.filter(failures__gt=0)
        return dict(found.values_list("node__name", "last_error"))


def test_telemetry_from_prometheus_and_an_alert_through_alertmanager(fleet, post, tmp_path):
    fleet.add_pod("train-0", [1, 2], "a")
    hooks = []

    def receive(call):
        hooks.append((call.headers["Authorization"], call.body))
        call.reply({}, 202)

    with ExitStack() as stack:
        site = Monitoring(fleet, tmp_path, stack, stack.enter_context(scripted_server(receive)).url)
        clusters.change(
            "lab", {"prometheus_url": f"{site.url}/graph", "prometheus_match": "cluster=lab"}, actor=None
        )
        assert set(site.errors().values()) == {
            "Prometheus answered HTTP 401. Check the credentials and the tenant."
        }

        clusters.change("lab", {"prometheus_authorization": PASSWORD}, actor=None)
        Product.eventually(lambda: not site.errors())
        assert (
            prometheus.check(clusters.watched("lab")).message == "Prometheus has current readings of 16 GPUs."
        )
        assert sorted(
            held.device.index for held in fleet.cluster.pods.get(name="train-0").holdings.all()
        ) == [1, 2]
        at, readings = telemetry.latest(fleet.node("a").pk)
        assert (at, len(readings)) == (fleet.node("a").telemetry_at, 8)
        assert all(20 < values[Field.TEMPERATURE_CELSIUS] < 90 for values in readings.values())

        # Half an answer, as a query layer gives with a store away, must not pass for lost GPUs.
        def halved(answer):
            answer["data"]["result"] = [s for s in answer["data"]["result"] if s["metric"]["gpu"] < "4"]
            return answer | {"warnings": ["a store is not available"]}

        site.alter = halved
        assert all("may be incomplete" in error for error in site.errors().values())
        assert {signal.kind for signal in fleet.signals()} <= {"telemetry_lost"}

        site.alter = lambda answer: answer
        fleet.hosts["b.corp.example"].exporter_up = False
        fleet.hosts["a"].raise_xid(1, 48, "An uncorrectable double bit error")
        Product.eventually(
            lambda: site.errors().keys() == {"b.corp.example"} and fleet.incidents(domain="hardware")
        )
        [incident] = fleet.incidents(domain="hardware")
        assert (incident.cause, incident.pods.get().name) == ("uncorrectable_memory", "train-0")

        authorization, body = Product.eventually(lambda: hooks)[0]
    assert authorization == "Bearer gpf_given"
    assert post("alertmanager/", body) == {"alerts": 1, "new_alerts": 1}
    notice = fleet.cluster.notices.get()
    assert (notice.use, notice.signal.device.index, len(fleet.incidents(domain="hardware"))) == (
        "known",
        1,
        1,
    )


@pytest.mark.parametrize(
    ("series", "values", "name"),
    [
        ('up{job="gpufleet"}', "0x60", "GpufleetDown"),
        ('gpufleet_processes{role="act"}', "0x60", "GpufleetWorkerMissing"),
        ("gpufleet_broker_up", "0x60", "GpufleetBrokerDown"),
        ("gpufleet_undelivered_pages", "1x60", "GpufleetPagesUndelivered"),
        ('gpufleet_cluster_read_age_seconds{gpu_cluster="lab"}', "0+60x60", "GpufleetClusterUnread"),
        ('gpufleet_event_lag_seconds{consumer="paging"}', "0+60x60", "GpufleetBehind"),
        ('gpufleet_nodes_with_telemetry{gpu_cluster="lab"}', "8x60", "GpufleetTelemetryStale"),
        ('gpufleet_nodes_with_kernel_log{gpu_cluster="lab"}', "10 0x60", "GpufleetKernelLogsMissing"),
        ("gpufleet_rollup_lag_seconds", "4000x60", "GpufleetRetentionStalled"),
    ],
)
def test_each_of_our_alert_rules_fires_alone(tmp_path, series, values, name):
    given = {'up{job="gpufleet"}': "1x60", 'gpufleet_nodes{gpu_cluster="lab"}': "10x60", series: values}
    firing = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": "45m",
        "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1}],
    }
    inputs = [{"series": each, "values": numbers} for each, numbers in given.items()]
    case = {"interval": "1m", "input_series": inputs, "promql_expr_test": [firing]}
    (tmp_path / "case.yml").write_text(
        json.dumps({"rule_files": [str(CHART / "files/alerts.yaml")], "tests": [case]})
    )
    done = subprocess.run(
        [programs.require("promtool"), "test", "rules", tmp_path / "case.yml"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
