"""A simulated fleet, read by the product's own collection step by step, on a clock that stands still."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.utils import timezone
from time_machine import Traveller

from apps.accounts.models import User
from apps.collection.models import Exporter
from apps.collection.services import clusters, conditions, exporters, pod_logs, scrapes, sync
from apps.collection.services.ingest import ingest_kernel_log
from apps.incidents.services.review import review_cluster
from apps.inventory.models import Cluster
from apps.paging.services import upkeep as paging
from apps.remediation.services import upkeep as remediation
from gpufleet.connectors.kubernetes import NODES, read_kubeconfig
from gpufleet.demo.stage import options_for
from gpufleet.simulator import Simulator

NAME = "fleet"
_SHARD = 64


@dataclass
class Fleet:
    simulator: Simulator
    clock: Traveller

    @property
    def cluster(self) -> Cluster:
        return Cluster.objects.get(name=NAME)

    @property
    def people(self) -> dict[str, User]:
        return User.objects.in_bulk(field_name="username")

    def connect(self, folder: Path) -> None:
        kubeconfig = read_kubeconfig(self.simulator.write_kubeconfig(folder / "kubeconfig"), None)
        clusters.add(NAME, kubeconfig, options_for(self.simulator), actor=None)
        self.read()
        self.scrape()
        self.simulator.run(lambda world: world.unshipped.clear())
        self.cluster.nodes.filter(has_gpus=True).update(kernel_log_at=timezone.now())

    def wait(self, seconds: float) -> None:
        self.clock.shift(timedelta(seconds=seconds))
        self.simulator.run(lambda world: world.run_due())

    def read(self) -> None:
        """Listings, which end by themselves, where a watch would wait."""
        sources = self.cluster.sources.all()
        sources.update(cursor="")
        for source in sorted(sources, key=lambda source: source.resource != NODES.name):
            sync.sync(source.pk)
        if failed := sources.filter(failures__gt=0, resource__in=sync.CONTINUOUS).first():
            raise RuntimeError(f"Could not read {failed.resource}: {failed.last_error}")
        for lane in range(pod_logs.LANES):
            pod_logs.fetch_due(self.cluster.pk, lane)

    def scrape(self) -> None:
        cluster = self.cluster
        self.wait(1)
        exporters.discover(cluster.pk)
        pks = list(Exporter.objects.values_list("pk", flat=True))
        for first in range(0, len(pks), _SHARD):
            scrapes.scrape(cluster.pk, pks[first : first + _SHARD])

    def ship_kernel_lines(self) -> None:
        cluster, waiting = self.cluster, self.simulator.run(lambda world: list(world.unshipped))
        self.simulator.run(lambda world: world.unshipped.clear())
        for lines in waiting:
            if not lines.routine:
                ingest_kernel_log(cluster, lines.node, lines.boot_id, lines.text)

    def keep_fresh(self) -> None:
        """As if collection had gone on, and found nothing new."""
        cluster, now = self.cluster, timezone.now()
        cluster.sources.exclude(last_success_at=None).update(last_success_at=now)
        cluster.nodes.exclude(telemetry_at=None).update(telemetry_at=now)
        Cluster.objects.update(read_at=now)

    def diagnose(self) -> None:
        conditions.check(self.cluster.pk)
        review_cluster(self.cluster.pk)

    def respond(self, rounds: int) -> None:
        """Proposals and pages."""
        for _ in range(rounds):
            remediation.keep_up(self.cluster.pk)
            paging.keep_up(self.cluster.pk)
