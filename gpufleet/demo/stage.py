"""Setting the demo up as a new user would, through the product's own services."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from apps.access.services import teams, tokens, users
from apps.accounts.models import Ownership, Role
from apps.collection.services import clusters
from apps.inventory.models import Cluster, Node
from gpufleet.connectors.kubernetes import read_kubeconfig
from gpufleet.demo import history, outage_sheet, promises, readings
from gpufleet.simulator import FaultError, Injection, Simulator
from gpufleet.simulator.layout import INFERENCE, SHARED, TRAINING

CLUSTER = "simulated"
ACCOUNTS = {
    "on-call": Role.RESPONDER,
    "approver": Role.APPROVER,
    "manager": Role.MANAGER,
    "admin": Role.ADMIN,
}
NAMESPACES = ("research", "vision", "speech", "serving")
# These are part of what the jobs first report.
STANDING_FAULTS = ("slow_driver", "hang", "straggler", "slow_replica")
OPENING_FAULTS = (
    "unplaceable_pod",
    "quota_refusal",
    "gpu_oom",
    "illegal_access",
    "gpu_off_bus_no_kernel_log",
    "gpu_off_bus",
    "rack_cooling_loss",
)
FIRST_SCRAPE_SECONDS, FIRST_REPORTS_SECONDS = 180, 20


@dataclass
class Stage:
    simulator: Simulator
    injected: deque[tuple[datetime, Injection]] = field(default_factory=lambda: deque(maxlen=20))
    # The UUID of the one that the tour follows.
    first_lost_gpu: str = ""
    # Not in the session, which each change of account empties.
    tour_has_begun: bool = False

    def inject(self, fault: str, node: str | None = None) -> Injection:
        injection = self.simulator.inject(fault, node)
        self.injected.appendleft((timezone.now(), injection))
        if fault == "gpu_off_bus":
            self.first_lost_gpu = self.first_lost_gpu or injection.gpu_uuid
        return injection


_stage: Stage | None = None


def current() -> Stage:
    assert _stage, "The demo's pages are served only by `gpufleet demo`."
    return _stage


def set_up(nodes: int, url: str) -> None:
    """Start the fleet and connect it. The first faults follow once gpufleet has seen it healthy."""
    global _stage
    settings.PUBLIC_URL = url
    _stage = Stage(Simulator(nodes).start())
    add_people()
    kubeconfig = _stage.simulator.write_kubeconfig(settings.DATA_DIR / "kubeconfig")
    clusters.add(CLUSTER, read_kubeconfig(kubeconfig, None), options_for(_stage.simulator), actor=None)
    history.write(Cluster.objects.get(name=CLUSTER))
    outage_sheet.load(
        CLUSTER, _stage.simulator.run(lambda world: list(world.hosts.values())), users.named("manager")
    )
    token = tokens.issue(users.add("log-shipper", [Role.RESPONDER]), "Kernel lines")
    threading.Thread(target=_open, args=(_stage, nodes, url, token), name="demo", daemon=True).start()


def options_for(simulator: Simulator) -> dict[str, object]:
    return {"allow_actions": True, "prometheus_url": simulator.prometheus_url, "prometheus_slos_only": True}


def add_people() -> None:
    platform = teams.add("Platform")
    for name, role in ACCOUNTS.items():
        teams.add_member(platform, users.add(name, [role]))
    for pool in (TRAINING, INFERENCE, SHARED):
        teams.claim(platform, Ownership.Kind.POOL, pool)
    for namespace in NAMESPACES:
        teams.claim(teams.add(namespace.capitalize()), Ownership.Kind.NAMESPACE, namespace)


def _open(stage: Stage, nodes: int, url: str, token: str) -> None:
    simulator, cluster, began_at = stage.simulator, Cluster.objects.get(name=CLUSTER), time.time()
    _wait(lambda: Node.objects.filter(telemetry_at__isnull=False).count() >= nodes, FIRST_SCRAPE_SECONDS)
    simulator.ship_kernel_logs(url, token, CLUSTER)
    _inject(stage, STANDING_FAULTS)
    issued = {name: tokens.issue_ingest(cluster, f"{CLUSTER}/{name}", namespace=name) for name in NAMESPACES}
    simulator.report_progress(url, issued)
    # A job must have told of its checkpoints for its failure to show what was lost.
    reporting = simulator.run(lambda world: len(world.courses))
    _wait(
        lambda: cluster.jobs.filter(runs__due_at__isnull=False).distinct().count() >= reporting,
        FIRST_REPORTS_SECONDS,
    )
    _inject(stage, OPENING_FAULTS)
    simulator.run(readings.backdate_warming)
    promises.agree(cluster, users.named("manager"), inference=True)
    readings.fill(cluster, simulator, began_at)
    # The jobs first tell of their past, which those SLOs then count.
    time.sleep(FIRST_REPORTS_SECONDS)
    promises.agree(cluster, users.named("manager"), inference=False)


def _inject(stage: Stage, faults: Iterable[str]) -> None:
    for fault in faults:
        # A small fleet has no room for them all.
        with suppress(FaultError):
            stage.inject(fault)


def _wait(is_done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.25)
