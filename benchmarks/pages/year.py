"""What a year leaves behind: incidents with their whole record, finished jobs and telemetry."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import cycle
from random import Random

import time_machine
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.activity.models import Event
from apps.evidence.models import ClusterEvent
from apps.inventory.models import Cluster, Device, HealthPeriod, Holding, Node, NodeFact, Pod, Slot
from apps.learning.models import Fix, Repair
from apps.paging.models import Alert, Message, Route
from apps.remediation.models import Action, Attempt, Hold, Validation
from apps.telemetry import packing, selectors
from apps.telemetry.buckets import BUCKET, floor
from apps.telemetry.models import Rollup, Sample
from apps.telemetry.tables import ROLLUPS, SAMPLES
from apps.workloads import models as workloads
from apps.workloads.models import Job
from apps.workloads.services import following
from benchmarks.pages.copying import Copy, Rows, mark, multiply
from gpufleet.demo import history
from gpufleet.demo.history.troubles import Trouble
from gpufleet.domain.actions import Kind

YEAR = timedelta(days=365)
_FIRST_DAYS = 6
_FINISHED_DAYS = 30
_OF_THE_POOL = (Node, Device, Slot, NodeFact)
_STATES = {Kind.CORDON: "quarantined", Kind.DRAIN: "draining", Kind.VALIDATE: "validating"}


def first_days(cluster: Cluster, counts: Mapping[Trouble, int]) -> Rows:
    """The demo's history, a year ago. Returns its rows, without those of the pool that it happened on."""
    began = timezone.now() - YEAR
    for model, name in ((Node, "first_seen_at"), (Device, "first_seen_at"), (Slot, "started_at")):
        model.objects.update(**{name: began})
    _follow_jobs(cluster)
    added = mark()
    with time_machine.travel(began + timedelta(days=_FIRST_DAYS), tick=False):
        history.write(cluster, _FIRST_DAYS, counts)
    _follow_jobs(cluster)
    _add_deliveries()
    _add_repairs()
    wanted = {Event: ~Q(incident_id=None), HealthPeriod: ~Q(incident_id=None) & ~Q(ended_at=None)}
    apps = ("inventory", "workloads", "evidence", "activity", "incidents", "learning", "remediation")
    rows = [
        each.filter(wanted.get(each.model, Q()))
        for each in added()
        if each.model._meta.app_label in (*apps, "paging", "postmortems")
        and each.model not in _OF_THE_POOL
        and each.model.__name__ not in ("Rules", "Budget", "Boot", "SeenLines", "Policy")
    ]
    return [each.filter(pk__lte=last.pk) for each in rows if (last := each.order_by("pk").last())]


def _follow_jobs(cluster: Cluster) -> None:
    """Before they are copied, since working out each copy's attempts would take far longer."""
    while following.follow_some(cluster):
        pass


def repeat(rows: Rows, times: int) -> None:
    """Those days again and again until today, each time on other nodes of the fleet."""
    random, cards = Random(times), _cards()
    pool = list(Node.objects.exclude(removed_at=None))
    fleet = list(Node.objects.with_gpus().filter(pk__in=cards))
    names = _names({each.model: each for each in rows})
    copies = []
    for number in range(1, times + 1):
        copy = Copy((YEAR - timedelta(days=_FIRST_DAYS)) * number / times, _renamed(names, random))
        copy.ids = {Node: {}, Device: {}}
        for old, new in zip(pool, cycle(random.sample(fleet, min(len(pool), len(fleet))))):
            copy.ids[Node][old.pk], copy.words[old.name] = new.pk, new.name
            for was, card in zip(cards[old.pk], cycle(cards[new.pk])):
                copy.ids[Device][was.pk], copy.words[was.uuid] = card.pk, card.uuid
        copies.append(copy)
    multiply(rows, copies)


def add_finished_jobs(times: int) -> None:
    """Today's GPU jobs, as if each had run so many times in the days for which pods are kept."""
    pods = Pod.objects.live().filter(wants_gpus=True)
    rows = [
        pods,
        Job.objects.filter(key__in=pods.values("job_key")),
        workloads.Attempt.objects.filter(job__key__in=pods.values("job_key")),
        Holding.objects.filter(pod__in=pods),
        ClusterEvent.objects.filter(object_uid__in=pods.values("uid")),
    ]
    random, names, copies = Random(-times), _names({each.model: each for each in rows}), []
    for number in range(times, 0, -1):
        ago = timedelta(days=_FINISHED_DAYS) * number / times
        at = timezone.now() - ago
        ended = {"phase": "Succeeded", "running_since": None, "ended_at": at, "gone_at": at}
        copies.append(
            Copy(
                -ago,
                _renamed(names, random),
                values={
                    Pod: ended,
                    Job: {"state": "finished", "due_at": None},
                    workloads.Attempt: {"ended_at": at, "ending": "finished"},
                },
            )
        )
    multiply(rows, copies)


def add_telemetry(nodes: Iterable[int], scrapes: timedelta, rollups: timedelta) -> None:
    """Variations on each node's last scrape."""
    now, step, random = timezone.now(), timedelta(seconds=15), Random(1)
    times = {
        Sample: [now - timedelta(minutes=10) - step * n for n in range(scrapes // step)],
        Rollup: [floor(now) - BUCKET * n for n in range(2, rollups // BUCKET)],
    }
    SAMPLES.make_room(times[Sample])
    ROLLUPS.make_room(times[Rollup])
    for pk in nodes:
        if not (latest := selectors.latest(pk)):
            continue
        frame = packing.frame_of(latest[1])
        frames = [frame._replace(values=frame.values * random.uniform(0.9, 1)) for _ in range(12)]
        summaries = [packing.summarise(frames[n:]) for n in range(6)]
        for model, varied in ((Sample, frames), (Rollup, summaries)):
            rows = zip(times[model], cycle([packing.pack(each) for each in varied]))
            model.objects.bulk_create(
                (model(node_id=pk, at=at, layout=packing.LAYOUT, data=data) for at, data in rows), 2000
            )


def _cards() -> dict[int, list[Device]]:
    cards: dict[int, list[Device]] = {}
    for card in Device.objects.order_by("index").only("uuid", "node"):
        cards.setdefault(card.node_id, []).append(card)
    return cards


def _names(rows: Mapping[type, QuerySet]) -> tuple[list[str], list[str]]:
    """The names and the UIDs that no copy may share."""

    def column(model: type, name: str) -> list[str]:
        return list(rows[model].values_list(name, flat=True)) if model in rows else []

    keys = [key.rpartition("/")[2] for key in column(Job, "key")]
    return [*keys, *column(Job, "name"), *column(Pod, "name")], column(Pod, "uid") + column(
        ClusterEvent, "uid"
    )


def _renamed(names: tuple[Sequence[str], Sequence[str]], random: Random) -> dict[str, str]:
    run = f"{random.getrandbits(24):06x}"
    uids = {uid: str(uuid.UUID(int=random.getrandbits(128))) for uid in names[1]}
    return {name: f"{name}-{run}" for name in names[0]} | uids


def _add_deliveries() -> None:
    route = Route.objects.first()
    Message.objects.bulk_create(
        Message(
            sort=sort,
            route=route,
            route_name=str(route),
            level=alert.level,
            alert=alert,
            incident_id=alert.incident_id,
            title=alert.title,
            body=alert.title,
            state="sent",
            attempts=1,
            created_at=at,
            sent_at=at,
        )
        for alert in Alert.objects.all()
        for sort, at in (
            ("page" if alert.paged_at else "ticket", alert.decided_at),
            ("resolution", alert.closed_at),
        )
    )


def _add_repairs() -> None:
    """What carrying the plans out would have recorded besides."""
    for step in Action.objects.select_related("plan"):
        node, began, ended = {"node_id": step.node_id}, step.started_at, step.finished_at
        if state := _STATES.get(Kind(step.kind)):
            about = {"reason": step.plan.reason, "incident_id": step.plan.incident_id}
            HealthPeriod.objects.create(**node, **about, state=state, started_at=began, ended_at=ended)
        if step.kind == Kind.UNCORDON:
            Hold.objects.create(**node, opened_at=step.approved_at, released_at=ended, for_fault=True)
        elif step.kind == Kind.VALIDATE:
            passed = {"status": "pass", "summary": "Every check passed.", "checks": []}
            Validation.objects.create(**node, **passed, started_at=began, action=step)
        elif fix := {"reboot": Fix.REBOOT, "gpu_reset": Fix.RESET_GPU, "replace": Fix.REPLACE_GPU}.get(
            step.kind
        ):
            Attempt.objects.create(**node, fix=fix, at=ended, action=step)
            Repair.objects.create(incident_id=step.plan.incident_id, fix=fix, worked=True, at=ended)
