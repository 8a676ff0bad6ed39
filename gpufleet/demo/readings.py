"""The scrapes of the last minutes before the demo began, so that what takes time to show has had it."""

import copy
from datetime import UTC, datetime

from django.db import transaction

from apps.inventory.models import Cluster, Device
from apps.reliability.models import Round, Tally
from apps.telemetry import services as telemetry
from gpufleet.domain.telemetry import Field
from gpufleet.simulator import Simulator
from gpufleet.simulator.exporter import read_gpu
from gpufleet.simulator.host import Host
from gpufleet.simulator.world import World

MINUTES, EVERY_SECONDS, MOST_NODES = 20, 20, 64
WARMING_FOR_SECONDS = 7 * 60


def backdate_warming(world: World) -> None:
    for host in world.hosts.values():
        host.cooling_lost_at -= WARMING_FOR_SECONDS


def fill(cluster: Cluster, simulator: Simulator, until: float) -> None:
    hosts = simulator.run(_copies)
    cards = {
        uuid: rest
        for uuid, *rest in Device.objects.filter(node__name__in=[h.name for h in hosts]).values_list(
            "uuid", "pk", "node"
        )
    }
    since = until - 60 * MINUTES
    for number, host in enumerate(each for each in hosts if all(uuid in cards for uuid in each.uuids)):
        host.energy_meters, rows = {}, []
        for at in range(int(since), int(until), EVERY_SECONDS):
            _have_troubles(host, number, since, at)
            values = {cards[uuid][0]: read_gpu(host, gpu, at) for gpu, uuid in enumerate(host.uuids)}
            for each in values.values():
                del each[Field.ENERGY_JOULES]
            rows.append((cards[host.uuids[0]][1], datetime.fromtimestamp(at, UTC), values))
        telemetry.store(rows)
    with transaction.atomic():
        Tally.objects.filter(cluster=cluster).delete()
        Round.objects.filter(cluster=cluster).delete()


def _copies(world: World) -> list[Host]:
    numbered = enumerate(world.hosts.values())
    return [
        copy.copy(host)
        for number, host in numbered
        if number < MOST_NODES or host.cooling_lost_at < world.now()
    ]


def _have_troubles(host: Host, number: int, since: float, at: float) -> None:
    """Small ones, which were over before anyone was told."""
    host.hot_since = {5: since} if number == 2 and at < since + 240 else {}
    host.noisy_nvlink = {0: {3: (since, 4.0)}, 4: {6: (since, 0.05)}, 5: {1: (since, 0.01)}}.get(number, {})
