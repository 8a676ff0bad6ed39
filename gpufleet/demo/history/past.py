"""The pool that the history happened on, and its jobs. It has left the cluster when the demo begins."""

from dataclasses import dataclass, field
from datetime import timedelta
from random import Random

from apps.accounts.models import User
from apps.inventory.models import Cluster, Node, Pod, Removal
from apps.inventory.services import devices, health, nodes
from gpufleet.demo.history.clock import Clock
from gpufleet.simulator import kernel, names
from gpufleet.simulator.host import A100, BUSES, GPU, Host

NODES, GPUS = 24, len(BUSES)
_JOBS = {"research": "llm-pretrain", "vision": "vit-finetune", "speech": "asr-train"}


@dataclass
class Past:
    cluster: Cluster
    clock: Clock
    random: Random
    people: dict[str, User]
    hosts: dict[Node, Host] = field(default_factory=dict)

    def add_pool(self) -> None:
        at = self.clock.at
        hosts = [Host(f"old-node-{n + 1:02}", self.random, at.timestamp(), A100) for n in range(NODES)]
        pool = Node.objects.bulk_create(
            Node(
                cluster=self.cluster,
                uid=names.uid(self.random),
                name=host.name,
                created_at=at - timedelta(days=500),
                rack=f"old-rack-{n // 8 + 1}",
                pool="old-a100",
                model=A100.name,
                driver=host.driver,
                kernel=kernel.KERNEL,
                boot_id=host.boot_id,
                ready=True,
                kernel_log_at=self.clock.today - timedelta(days=1),
                has_gpus=True,
                gpus_capacity=GPUS,
                gpus_allocatable=GPUS,
            )
            for n, host in enumerate(hosts)
        )
        self.hosts = dict(zip(pool, hosts, strict=True))
        health.begin(pool)
        devices.enrol({node: _cards(host) for node, host in self.hosts.items()}, at)

    def remove_pool(self) -> None:
        nodes.remove(self.cluster, [node.uid for node in self.hosts], Removal.SCALED_DOWN)

    def start_job(self, on: list[Node]) -> list[Pod]:
        namespace = self.random.choice(list(_JOBS))
        name = f"{_JOBS[namespace]}-{names.suffix(self.random, 4)}"
        job = self.cluster.jobs.create(
            key=f"{namespace}/Job/{name}", kind="Job", namespace=namespace, name=name
        )
        return self.run(job.key, on)

    def run(self, key: str, on: list[Node]) -> list[Pod]:
        (namespace, _, name), at = key.split("/"), self.clock.at
        return Pod.objects.bulk_create(
            Pod(
                cluster=self.cluster,
                uid=names.uid(self.random),
                namespace=namespace,
                name=f"{name}-{index}-{names.suffix(self.random)}",
                node=node,
                node_name=node.name,
                wants_gpus=True,
                gpus=GPUS,
                request={GPU: GPUS},
                job_key=key,
                phase="Running",
                created_at=at,
                started_at=at,
                running_since=at,
            )
            for index, node in enumerate(on)
        )

    def end(self, pods: list[Pod], phase: str) -> None:
        at = self.clock.at
        ended = Pod.objects.filter(pk__in=[pod.pk for pod in pods])
        ended.update(phase=phase, running_since=None, ended_at=at, gone_at=at)


def _cards(host: Host) -> list[devices.Sighting]:
    return [
        devices.Sighting(uuid, gpu, f"0000:{BUSES[gpu]}:00", host.model.name, host.serial(gpu))
        for gpu, uuid in enumerate(host.uuids)
    ]
