"""Folding scrapes and port counters into each day's sums, which outlast them."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
from django.conf import settings
from django.db import transaction

from apps.agents.models import Agent
from apps.reliability import tallies
from apps.reliability.models import Round, Tally
from apps.reliability.tallies import NODES_A_SHARD, Sums
from apps.telemetry import history
from gpufleet.analysis.fleet.tallies import PORT_COUNTERS, of_gpus, of_ports

# One turn reads about this many scrapes of each node, at most.
SCRAPES_A_TURN = 120
# Between readings that are further apart, nothing is known.
GAP_SCRAPES = 4


def catch_up(round_: Round, now: datetime) -> bool:
    """Whether it has caught up. Only the holder of the cluster's lease may call it."""
    interval = timedelta(seconds=settings.SCRAPE_INTERVAL_SECONDS)
    # A scrape is dated from its start, and stored when its whole shard has answered.
    latest = now - timedelta(seconds=2 * settings.SCRAPE_TIMEOUT_SECONDS)
    oldest = now - timedelta(hours=settings.TELEMETRY_RAW_HOURS)
    start = max(round_.tallied_until or latest - SCRAPES_A_TURN * interval, oldest)
    day = start.astimezone(UTC).date()
    end = min(latest, start + SCRAPES_A_TURN * interval, datetime.combine(day + timedelta(1), time(), UTC))
    if end <= start:
        return True
    shards = defaultdict(list)
    heard = round_.cluster.nodes.filter(has_gpus=True, telemetry_at__gt=start)
    for pk in heard.values_list("pk", flat=True):
        shards[pk // NODES_A_SHARD].append(pk)
    gpus = [_of_gpus(node_ids, start, end, GAP_SCRAPES * interval) for node_ids in shards.values()]
    counted, ports = _of_ports(round_)
    with transaction.atomic():
        moved = {"tallied_until": end, "ports": tallies.pack(counted)}
        # Only one worker can move it on from where it was, so nothing is added twice.
        if Round.objects.filter(pk=round_.pk, tallied_until=round_.tallied_until).update(**moved):
            add(round_.pk, Tally.Sort.GPU, day, tallies.added(gpus))
            add(round_.pk, Tally.Sort.PORT, now.astimezone(UTC).date(), ports)
    return end == latest


def add(cluster_id: int, sort: Tally.Sort, day: date, sums: Sums) -> None:
    shards = sums.node_ids // NODES_A_SHARD
    for shard in np.unique(shards).tolist():
        own = shards == shard
        part = Sums(sums.keys[own], {name: each[own] for name, each in sums.columns.items()}, sums.ports)
        row, _ = Tally.objects.get_or_create(cluster_id=cluster_id, sort=sort, day=day, shard=shard)
        row.data = tallies.pack(tallies.added([tallies.unpack(row.data), part]))
        row.save(update_fields=["data"])


def expire(now: datetime) -> None:
    Tally.objects.filter(day__lt=(now - timedelta(days=settings.TALLY_DAYS)).date()).delete()


def _of_gpus(node_ids: Sequence[int], start: datetime, end: datetime, gap: timedelta) -> Sums:
    block = history.block(node_ids, start - gap, end)
    if block.seconds.shape[1] < 2:
        return Sums()
    between = np.diff(block.seconds)
    counts = (block.seconds[:, 1:] > start.timestamp()) & (between <= gap.total_seconds())
    columns = of_gpus(np.where(counts, between, np.nan)[..., np.newaxis], block.values)
    keys = np.zeros(columns["seen_seconds"].shape, np.int64)
    for row, node_id, devices in zip(keys, block.node_ids, block.devices, strict=True):
        row[: len(devices)] = [tallies.key(node_id, device) for device in devices]
    return Sums(keys[keys > 0], {name: each[keys > 0] for name, each in columns.items()})


def _of_ports(round_: Round) -> tuple[Sums, Sums]:
    """The counters as they are now, and what they have risen by."""
    agents = Agent.objects.filter(node__cluster=round_.pk, node__removed_at=None)
    rows, names = {}, {}
    for node_id, at, ports in agents.values_list("node", "seen_at", "ports"):
        for name, counters in ports.items():
            names[code := zlib.crc32(name.encode())] = name
            rows[tallies.key(node_id, code)] = [
                at.timestamp(),
                *(counters.get(c, np.nan) for c in PORT_COUNTERS),
            ]
    keys, before = np.array(sorted(rows), np.int64), tallies.unpack(round_.ports)
    after = np.array([rows[key] for key in keys.tolist()], float).reshape(-1, 1 + len(PORT_COUNTERS))
    earlier = np.column_stack([before.at(keys, name) for name in ("at", *PORT_COUNTERS)])
    moved = (earlier[:, 0] > 0) & (after[:, 0] > earlier[:, 0])
    rose = of_ports((after - earlier)[moved, 0], earlier[moved, 1:], after[moved, 1:])
    return Sums(keys, dict(zip(("at", *PORT_COUNTERS), after.T, strict=True))), Sums(keys[moved], rose, names)
