"""Taking in a file of a cluster's past: all of it, or none."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from statistics import mode

import msgspec
from django.db import transaction
from django.db.models import ForeignObjectRel, QuerySet
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.collection.services import clusters
from apps.core.errors import Invalid, Refused
from apps.inventory.models import Cluster, Node
from apps.reliability.models import Import
from gpufleet.analysis.fleet.record import Outage, merged
from gpufleet.domain.history import Entry
from gpufleet.domain.words import counted, listed
from gpufleet.parsers import history
from gpufleet.parsers.history import Hints, Reading, Unreadable

IMPORTED, REMOVED = Kind("history.imported", audited=True), Kind("history.removed", audited=True)
MOST_NODES, MOST_DAYS, USUAL_GPUS, ROWS_SHOWN = 100_000, 10_000, 8, 10


class Question(Invalid):
    """The file cannot say. `option` would settle it, and `answers` says what each value would mean."""

    def __init__(self, text: str, option: str, answers: dict[str, str] | None = None) -> None:
        super().__init__(text)
        self.option, self.answers = option, answers or {}


@dataclass(frozen=True)
class Options:
    cluster: str
    nodes: int | None = None
    start: date | None = None
    days: int | None = None
    gpus_per_node: int | None = None
    date_order: str = ""
    time_zone: tzinfo = UTC


class Preview(msgspec.Struct, frozen=True):
    cluster: str
    is_new_cluster: bool
    # The same was imported before, so importing it changes nothing.
    is_known: bool
    began_at: datetime
    ended_at: datetime
    nodes: int
    gpus_per_node: int
    outages: int
    replacements: int | None
    listed_nodes: int
    notes: list[str]
    first_rows: list[Entry]
    digest: str


def preview(data: bytes, options: Options, *, actor: User | None) -> Preview:
    require(actor, Role.MANAGER, "Importing history")
    return _examined(data, options)[0]


def store(name: str, data: bytes, options: Options, *, digest: str = "", actor: User | None) -> Preview:
    """With the `digest` of a preview, only what that showed."""
    require(actor, Role.MANAGER, "Importing history")
    seen, reading = _examined(data, options)
    if digest and digest != seen.digest:
        raise Refused("The file or the options have changed since the preview. Look at it again.")
    copied = ("began_at", "ended_at", "nodes", "gpus_per_node", "outages", "replacements")
    values = {field: getattr(seen, field) for field in copied} | {
        "name": "".join(filter(str.isprintable, name))[-200:] or "Unnamed",
        "entries": msgspec.to_builtins(reading.entries),
        "listed": msgspec.to_builtins(reading.listed),
        "by": actor,
    }
    with transaction.atomic():
        cluster, _ = Cluster.objects.get_or_create(name=options.cluster)
        file, is_new = Import.objects.get_or_create(cluster=cluster, digest=seen.digest, defaults=values)
        if is_new:
            IMPORTED.record(f"Imported {file} into cluster {cluster}", actor=actor, cluster_id=cluster.pk)
    return seen


@transaction.atomic
def remove(file: Import, *, actor: User | None) -> None:
    """A cluster that had nothing else goes with it, so that a mistyped name leaves no trace."""
    require(actor, Role.MANAGER, "Removing an import")
    cluster = file.cluster
    REMOVED.record(f"Removed the import {file} from cluster {cluster}", actor=actor, cluster_id=cluster.pk)
    file.delete()
    in_use = (
        relation.related_model._base_manager.filter(**{relation.field.name: cluster}).exists()
        for relation in Cluster._meta.get_fields(include_hidden=True)
        if isinstance(relation, ForeignObjectRel) and relation.name not in ("policy", "round")
    )
    if not any(in_use):
        cluster.delete()


def _examined(data: bytes, options: Options) -> tuple[Preview, Reading]:
    clusters.check_name(options.cluster)
    now, cluster = timezone.now(), Cluster.objects.filter(name=options.cluster).first()
    try:
        reading = history.read(data, Hints(now, options.date_order, options.time_zone, options.start))
        began_at, ended_at = _window(reading, options, now)
    except Unreadable as error:
        raise (
            Question(str(error), error.asks, error.answers) if error.asks else Invalid(str(error))
        ) from None
    live = dict(
        Node.objects.with_gpus().filter(cluster__name=options.cluster).values_list("name", "gpus_capacity")
    )
    nodes = _nodes(reading, options, live)
    _check_names(
        reading,
        nodes,
        Import.objects.filter(cluster__name=options.cluster, began_at__lt=ended_at, ended_at__gt=began_at),
    )
    gpus = options.gpus_per_node or mode([each for each in live.values() if each] or [USUAL_GPUS])
    if not (options.gpus_per_node or (reading.listed and all(line.gpus for line in reading.listed))):
        reading.notes.append(f"Each node is taken to have {counted(gpus, 'GPU')}.")
    entries = sorted(reading.entries, key=lambda entry: (entry.started_at, entry.node))
    faults = [Outage(e.node, e.started_at, e.ended_at or e.started_at) for e in entries if e.is_outage]
    if (apart := len(merged(faults))) < len(faults):
        reading.notes.append(
            f"Some overlap on one node, so the figures will count {counted(apart, 'outage')}."
        )
    content = entries, sorted(reading.listed, key=lambda line: line.node), reading.shows_swaps
    digest = hashlib.sha256(
        msgspec.json.encode((content, began_at.date(), ended_at.date(), nodes, gpus))
    ).hexdigest()
    return (
        Preview(
            cluster=options.cluster,
            is_new_cluster=cluster is None,
            is_known=bool(cluster and cluster.imports.filter(digest=digest).exists()),
            began_at=began_at,
            ended_at=ended_at,
            nodes=nodes,
            gpus_per_node=gpus,
            outages=sum(entry.is_outage for entry in entries),
            replacements=sum(entry.cards for entry in entries if entry.replaced)
            if reading.shows_swaps
            else None,
            listed_nodes=len(reading.listed),
            notes=reading.notes,
            first_rows=reading.entries[:ROWS_SHOWN],
            digest=digest,
        ),
        reading,
    )


def _window(reading: Reading, options: Options, now: datetime) -> tuple[datetime, datetime]:
    """The time in which every outage was written down. Quiet days at either end belong to it."""
    zone = options.time_zone
    days = [at.astimezone(zone).date() for e in reading.entries for at in (e.started_at, e.ended_at) if at]
    if not days:
        # A list of nodes alone adds facts to the record, and no time.
        today = datetime.combine(now.date(), time(), UTC)
        return today, today
    first = options.start or min(days)
    after = first + timedelta(options.days) if options.days else max([*days, first]) + timedelta(1)
    began_at, ended_at = datetime.combine(first, time(), zone), datetime.combine(after, time(), zone)
    if began_at > now or ended_at > now + timedelta(days=1):
        raise Unreadable(f"A record from {first} to {after - timedelta(1)} would end in the future.")
    if outside := [
        f"{place} begins on {entry.started_at.astimezone(zone).date()}, outside {first} to"
        f" {after - timedelta(1)}."
        for place, entry in zip(reading.places, reading.entries, strict=True)
        if not began_at <= entry.started_at < ended_at
    ]:
        raise Unreadable(*outside)
    if not (options.start and options.days):
        reading.notes.append(
            "The period is taken from the rows. If the record began earlier or went on longer, give its start"
            " and its days, or the rates will be too high."
        )
    return began_at.astimezone(UTC), min(ended_at, now).astimezone(UTC)


def _nodes(reading: Reading, options: Options, live: dict[str, int]) -> int:
    failed, roster = {entry.node for entry in reading.entries}, {line.node for line in reading.listed}
    nodes = options.nodes or (len(roster | failed) if roster else len(live))
    if not nodes:
        raise Question(
            f"The file names {counted(len(failed), 'node')} that failed, but not those that never did."
            " A rate needs the size of the whole fleet.",
            "nodes",
        )
    if nodes < len(roster | failed):
        raise Question(
            f"The file names {len(roster | failed):,} nodes, which is more than {nodes:,}.", "nodes"
        )
    if not (options.nodes or roster):
        reading.notes.append(f"The fleet is taken to have had {counted(nodes, 'node')}, as it has today.")
    if strangers := sorted(failed - (roster or live.keys())) if roster or live else []:
        where = "in the list of nodes" if roster else "among the cluster's nodes today"
        reading.notes.append(f"Not {where}, so their names may be spelt otherwise: {listed(strangers, 6)}.")
    return nodes


def _check_names(reading: Reading, nodes: int, overlapping: QuerySet[Import]) -> None:
    """Each name is a node for the whole of its file's period, so too many would add time that never was."""
    names = {entry.node for entry in reading.entries}
    for file in overlapping:
        if len(both := names | {entry.node for entry in file.read_entries}) > max(nodes, file.nodes):
            raise Invalid(
                f"This and {file}, which covers some of the same days, name {len(both):,} nodes in a fleet of"
                f" {max(nodes, file.nodes):,}. Spell them alike, give each file its own days, or remove that"
                " import."
            )
