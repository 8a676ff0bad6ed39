"""Packing a day's sums, and adding days up.

Stored form: MessagePack of the keys and of each column by name, each a zlib stream of little-endian
numbers. A key is a node's id in its upper 32 bits, and a card's id or the CRC-32 of a port's name below.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

import msgspec
import numpy as np
from numpy.typing import NDArray

from apps.inventory.models import Cluster
from apps.reliability.models import Tally
from gpufleet.analysis.fleet.counters import Table
from gpufleet.analysis.fleet.tallies import Columns

NODES_A_SHARD = 128


class _Stored(msgspec.Struct):
    keys: bytes
    columns: dict[str, bytes]
    ports: dict[int, str] = {}


@dataclass(frozen=True)
class Sums:
    keys: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    columns: Columns = field(default_factory=dict)
    # By the lower half of a key.
    ports: dict[int, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Table:
        return self.columns[name] if name in self.columns else np.zeros(len(self.keys))

    @property
    def node_ids(self) -> NDArray[np.int64]:
        return self.keys >> 32

    @property
    def part_ids(self) -> NDArray[np.int64]:
        return self.keys & 0xFFFF_FFFF

    def at(self, keys: NDArray[np.int64], name: str) -> Table:
        """A column in the order of these keys, with zero for those that it lacks."""
        if not len(self.keys):
            return np.zeros(len(keys))
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self[name][places], 0)


def key(node_id: int, part_id: int) -> int:
    return node_id << 32 | part_id


def pack(sums: Sums) -> bytes:
    columns = {name: zlib.compress(each.astype("<f8").tobytes(), 1) for name, each in sums.columns.items()}
    return msgspec.msgpack.encode(
        _Stored(zlib.compress(sums.keys.astype("<i8").tobytes(), 1), columns, sums.ports)
    )


def unpack(data: bytes | memoryview, names: Sequence[str] | None = None) -> Sums:
    if not data:
        return Sums()
    stored = msgspec.msgpack.decode(data, type=_Stored)
    columns = {
        name: np.frombuffer(zlib.decompress(packed), "<f8")
        for name, packed in stored.columns.items()
        if names is None or name in names
    }
    return Sums(np.frombuffer(zlib.decompress(stored.keys), "<i8"), columns, stored.ports)


def added(some: Iterable[Sums]) -> Sums:
    """With each key once, in order."""
    some = [Sums(), *some]
    keys, places = np.unique(np.concatenate([each.keys for each in some]), return_inverse=True)
    columns = {}
    for name in {name for each in some for name in each.columns}:
        columns[name] = np.zeros(len(keys))
        combine = np.maximum if name.endswith("_most") else np.add
        combine.at(columns[name], places, np.concatenate([each[name] for each in some]))
    return Sums(keys, columns, {code: name for each in some for code, name in each.ports.items()})


def since(cluster: Cluster, sort: Tally.Sort, first_day: date, names: Sequence[str] | None = None) -> Sums:
    rows = Tally.objects.filter(cluster=cluster, sort=sort, day__gte=first_day)
    return added(unpack(data, names) for data in rows.values_list("data", flat=True).iterator(100))


def daily(cluster_id: int, node_id: int, first_day: date, names: Sequence[str]) -> list[tuple[date, Sums]]:
    """For the GPUs of one node, and of the others in its shard."""
    rows = Tally.objects.filter(cluster=cluster_id, sort=Tally.Sort.GPU, shard=node_id // NODES_A_SHARD)
    return [
        (day, unpack(data, names)) for day, data in rows.filter(day__gte=first_day).values_list("day", "data")
    ]
