"""One cluster, stepped by hand on a clock that tests move.

Kubernetes objects go straight to the sinks that watches feed. Exporters answer over real HTTP.
"""

import uuid
from contextlib import ExitStack
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from apps.collection.models import Connection, Exporter, Source, SourceState
from apps.collection.services import conditions, exporters, scrapes
from apps.collection.services.ingest import ingest_kernel_log
from apps.collection.services.sinks import SINKS
from apps.evidence.models import LogState, PodFailure
from apps.evidence.services import failures
from apps.incidents import selectors
from apps.incidents.services.review import review_cluster
from apps.inventory.models import Cluster
from apps.training.services import watching
from gpufleet.connectors.kubernetes import RESOURCES
from gpufleet.simulator.host import GPU, Holder
from tests.support.bed import Host

OFF_BUS = "pid='<unknown>', name=<unknown>, GPU has fallen off the bus."
LAUNCH_FAILED = "step 812\nRuntimeError: CUDA error: unspecified launch failure\n"
ILLEGAL_ACCESS = "RuntimeError: CUDA error: an illegal memory access was encountered\n"
OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 GiB.\n"
TIMED_OUT = "[rank3]: Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=ALLREDUCE)\n"


def stamp(seconds_ago=0):
    return (timezone.now() - timedelta(seconds=seconds_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


def merged(base, patch):
    """A JSON merge patch."""
    if not isinstance(patch, dict) or not isinstance(base, dict):
        return patch
    both = base | {key: merged(base.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in both.items() if value is not None}


class Fleet:
    def __init__(self, clock, name="lab"):
        self.clock, self.hosts, self.objects = clock, {}, {}
        self.servers, self.follows_jobs = ExitStack(), False
        self.cluster = Cluster.objects.create(name=name)
        self.connection = Connection.objects.create(
            cluster=self.cluster, server="https://127.0.0.1:1", exporter_route="direct"
        )
        Source.objects.bulk_create(Source(cluster=self.cluster, resource=name) for name in RESOURCES)

    def begin(self):
        """End the first listing, and scrape once."""
        self.wait(1)
        self.cluster.watched_since = timezone.now()
        self.cluster.save()
        self.step()
        return self

    def wait(self, seconds):
        self.clock.shift(seconds)

    def step(self, seconds=15):
        """Let time pass, then do all periodic work."""
        self.wait(seconds)
        self.scrape()
        self.review()

    def scrape(self):
        self.wait(1)
        exporters.discover(self.cluster.pk)
        ids = Exporter.objects.filter(node__cluster=self.cluster).values_list("pk", flat=True)
        scrapes.scrape(self.cluster.pk, list(ids))

    def review(self):
        self.cluster.sources.update(outcome=SourceState.OK, last_success_at=timezone.now())
        Cluster.objects.filter(pk=self.cluster.pk).update(read_at=timezone.now())
        conditions.check(self.cluster.pk)
        if self.follows_jobs:
            watching.keep_up()
        review_cluster(self.cluster.pk)

    def put(self, resource, body):
        self.objects[resource, body["metadata"]["name"]] = body
        with transaction.atomic():
            SINKS[resource].apply(
                self.cluster, [msgspec.json.decode(msgspec.json.encode(body), type=RESOURCES[resource].type)]
            )

    def patch(self, resource, name, **patch):
        self.put(resource, merged(self.objects[resource, name], patch))

    def delete(self, resource, name):
        with transaction.atomic():
            SINKS[resource].remove(self.cluster, [self.objects.pop((resource, name))["metadata"]["uid"]])

    def add_node(self, name, *, allocatable=8, gpus=8, labels=None, age=86_400, host=None, exporter=True):
        host = self.hosts[name] = host or Host(name, self.servers)
        capacity = {"cpu": "64", "memory": "512Gi", "pods": "110"} | ({GPU: str(gpus)} if gpus else {})
        status = {
            "capacity": capacity,
            "allocatable": capacity | ({GPU: str(allocatable)} if gpus else {}),
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": stamp(age)}],
            "nodeInfo": {"bootID": host.boot_id, "kernelVersion": "6.8.0"},
        }
        self.put("nodes", {"metadata": _meta(name, age, labels), "status": status})
        if exporter:
            self.add_exporter(name)
        return host

    def add_exporter(self, node, labels=None, name=None, port=None, owners=({"kind": "DaemonSet"},)):
        meta = _meta(name or f"exporter-{node}", 0, labels or {"app": "nvidia-dcgm-exporter"}, "gpu-operator")
        ports = [{"name": "metrics", "containerPort": port or self.hosts[node].port}]
        spec = {"nodeName": node, "containers": [{"name": "main", "ports": ports}]}
        status = {"phase": "Running", "podIP": "127.0.0.1"}
        self.put(
            "pods", {"metadata": meta | {"ownerReferences": list(owners)}, "spec": spec, "status": status}
        )

    def set_allocatable(self, node, gpus):
        self.patch("nodes", node, status={"allocatable": {GPU: str(gpus)}})

    def set_ready(self, node, ready):
        condition = {"type": "Ready", "status": str(ready), "lastTransitionTime": stamp()}
        self.patch("nodes", node, status={"conditions": [condition]})

    def reboot(self, node):
        self.hosts[node].boot(timezone.now().timestamp())
        self.patch("nodes", node, status={"nodeInfo": {"bootID": self.hosts[node].boot_id}})

    def add_pod(self, name, gpus, node=None, *, job=None, namespace="research", container=None, **spec):
        """Running on the GPU indexes `gpus` of `node`; with no node, waiting for that many."""
        limits = {GPU: str(len(gpus))} if gpus else {}
        main = merged(
            {"name": "main", "image": job or name, "resources": {"limits": limits}}, container or {}
        )
        meta = _meta(name, 0, {"job-name": job or name}, namespace)
        body = {"metadata": meta, "spec": {"containers": [main], **spec}, "status": {"phase": "Pending"}}
        self.objects["pods", name] = body
        if node:
            self.bind(name, node, gpus)
        else:
            self.put("pods", body)

    def bind(self, name, node, gpus):
        running = {"name": "main", "state": {"running": {"startedAt": stamp()}}}
        status = {"phase": "Running", "startTime": stamp(), "containerStatuses": [running]}
        self.patch("pods", name, spec={"nodeName": node}, status=status)
        namespace = self.objects["pods", name]["metadata"]["namespace"]
        self.hosts[node].holders |= dict.fromkeys(gpus, Holder(namespace, name))

    def fail_pod(self, name, log="", **how):
        """With `log=None`, the log is left to be fetched."""
        ended = {"exitCode": 1, "reason": "Error", "finishedAt": stamp(), **how}
        status = {"phase": "Failed", "containerStatuses": [{"name": "main", "state": {"terminated": ended}}]}
        self.patch("pods", name, status=status)
        for host in self.hosts.values():
            host.release(self.objects["pods", name]["metadata"]["namespace"], name)
        if log is not None:
            self.deliver_log(name, log)

    def restart_container(self, name, log="", **how):
        count = self.objects["pods", name]["status"]["containerStatuses"][0].get("restartCount", 0) + 1
        status = {
            "name": "main",
            "restartCount": count,
            "state": {"running": {"startedAt": stamp()}},
            "lastState": {"terminated": {"exitCode": 1, "finishedAt": stamp(), **how}},
        }
        self.patch("pods", name, status={"containerStatuses": [status]})
        if log is not None:
            self.deliver_log(name, log)

    def deliver_log(self, name, log):
        for failure in PodFailure.objects.filter(pod__name=name, log_state=LogState.PENDING):
            failures.store_log(failure, log)

    def send(self, node, text, boot_id=None, **more):
        return ingest_kernel_log(self.cluster, node, boot_id or self.hosts[node].boot_id, text, **more)

    def send_xid(self, node, gpu, code, text="pid=977, name=python3, Ch 00000008"):
        line = self.hosts[node].xid(gpu, code, text)
        self.send(node, line)
        return line

    def node(self, name):
        return self.cluster.nodes.get(name=name, removed_at=None)

    def signals(self, **filters):
        return list(self.cluster.signals.filter(**filters).order_by("pk"))

    def incidents(self, **filters):
        return list(selectors.listed().filter(cluster=self.cluster, **filters).order_by("pk"))


def _meta(name, age, labels, namespace=""):
    identity = {"name": name, "namespace": namespace, "uid": str(uuid.uuid4())}
    return identity | {"creationTimestamp": stamp(age), "labels": labels or {}}
