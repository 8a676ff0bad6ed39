"""The pod, node and GPU that a rank ran on."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec
from django.db.models import Q

from apps.evidence.models import Signal
from apps.inventory.models import Device, Holding, Node, Pod
from apps.training.models import Seat
from apps.workloads.models import Job
from gpufleet.diagnosis.groups import by


class Place(msgspec.Struct, frozen=True, kw_only=True):
    rank: int
    pod: str = ""
    node: str = ""
    gpu: str = ""
    uuid: str = ""
    model: str = ""
    # Whether it rests on the usual order of ranks or GPUs, and not on the rank's own word.
    inferred: bool = False
    pod_id: int | None = None
    node_id: int | None = None
    device_id: int | None = None

    def __str__(self) -> str:
        return " on ".join(filter(None, (self.gpu, self.node))) or "an unknown node"


def stored(places: object) -> list[Place]:
    return msgspec.convert(places, list[Place])


def of(seats: Sequence[Seat]) -> list[Place]:
    """In the same order. A job is believed only about the cards that its own pod could have had."""
    pods = Pod.objects.only("name", "node", "node_name").in_bulk(
        {seat.pod_id for seat in seats if seat.pod_id}
    )
    held = by(
        Holding.objects.filter(pod__in=pods).select_related("device").order_by("device__index"),
        lambda h: h.pod_id,
    )
    unlisted = {pod.node_id for pod in pods.values() if pod.pk not in held}
    present = by(Device.objects.filter(node__in=unlisted, installed=True), lambda card: card.node_id)
    places = []
    for seat in seats:
        if (pod := pods.get(seat.pod_id)) is None:
            places.append(Place(rank=seat.rank))
            continue
        own = [holding.device for holding in held.get(pod.pk, ())]
        uuid = f"gpu-{seat.gpu.lower().removeprefix('gpu-')}"
        card = next((c for c in own or present.get(pod.node_id or 0, []) if c.uuid.lower() == uuid), None)
        position = 0 if len(own) == 1 else seat.local_rank
        guess = own[position] if position is not None and position < len(own) else None
        places.append(_place(seat.rank, pod, card or guess, inferred=not card and len(own) > 1))
    return places


def of_ranks(job: Job, ranks: Iterable[int], at: datetime) -> list[Place]:
    """For ranks that never reported, it takes one on each GPU, in the order of the pods' indexes."""
    ranks = [rank for rank in ranks if rank >= 0]
    seats = list(job.ranks.filter(rank__in=ranks).defer("samples"))
    found = {place.rank: place for place in of(seats) if place.pod}
    if len(found) < len(ranks):
        placed = job.pods.filter(wants_gpus=True, started_at__lte=at).defer("spec", "labels")
        attempt = job.attempts.filter(placed_at__lte=at).last()
        # Pods that fail one after another were still all of one attempt.
        since = min(at, attempt.ended_at or at) if attempt else at
        last = placed.filter(Q(ended_at=None) | Q(ended_at__gte=since))
        seating = [pod for pod in sorted(last, key=_order) for _ in range(pod.gpus)]
        found = {r: _place(r, seating[r], None, inferred=True) for r in ranks if r < len(seating)} | found
    return [found.get(rank, Place(rank=rank)) for rank in ranks]


def signal_at(place: Place | None, job: Job, **fields: object) -> Signal:
    """A place outlasts its pod, and a pod may have been forgotten since."""
    pod = Pod.objects.filter(pk=place.pod_id).first() if place and place.pod_id else None
    node = Node.objects.filter(pk=place.node_id).first() if place and place.node_id else None
    return Signal(
        cluster_id=job.cluster_id,
        pod=pod or job.pods.order_by("pk").last(),
        node=node,
        device_id=place.device_id if place else None,
        **fields,
    )


def _place(rank: int, pod: Pod, card: Device | None, *, inferred: bool) -> Place:
    about = {"gpu": card.label, "uuid": card.uuid, "model": card.model, "device_id": card.pk} if card else {}
    seat = Place(
        rank=rank, pod=pod.name, node=pod.node_name, inferred=inferred, pod_id=pod.pk, node_id=pod.node_id
    )
    return msgspec.structs.replace(seat, **about)


def _order(pod: Pod) -> tuple[bool, list[int], str]:
    numbers = [int(part) for part in pod.name.split("-") if re.fullmatch(r"0|[1-9]\d{0,3}", part)]
    return "master" not in pod.name, numbers, pod.name
