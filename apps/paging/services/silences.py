"""Silences and maintenance windows."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import Role, Team, User
from apps.accounts.permissions import require
from apps.core.editing import clean_text
from apps.core.errors import Invalid, Refused
from apps.incidents.models import Incident
from apps.inventory.models import Cluster, Node
from apps.paging import events, selectors
from apps.paging.models import Alert, Silence
from apps.paging.services.matters import Matter
from gpufleet.diagnosis import catalog
from gpufleet.domain.words import listed

LONGEST, FURTHEST_START = timedelta(days=14), timedelta(days=90)
MAX_REASON_CHARACTERS, MOST_NODES = 500, 2000


@transaction.atomic
def add(
    *,
    actor: User,
    reason: str,
    ends_at: datetime,
    starts_at: datetime | None = None,
    maintenance: bool = False,
    owner: User | None = None,
    cluster: Cluster | None = None,
    incident: Incident | None = None,
    nodes: Sequence[str] = (),
    pool: str = "",
    rack: str = "",
    cause: str = "",
    team: Team | None = None,
) -> Silence:
    require(actor, Role.RESPONDER, "Silencing pages")
    now = timezone.now()
    silence = Silence(
        maintenance=maintenance,
        reason=clean_text(reason, "The reason", MAX_REASON_CHARACTERS, required=True),
        owner=owner or actor,
        starts_at=max(starts_at or now, now),
        ends_at=ends_at,
        cluster=cluster,
        incident=incident and incident.lead,
        nodes=sorted(set(nodes)),
        pool=pool,
        rack=rack,
        cause=cause,
        team=team,
    )
    if not silence.owner.is_responder:
        raise Invalid(f"{silence.owner} cannot own a silence: that needs the responder role.")
    if silence.starts_at > now + FURTHEST_START:
        raise Invalid(f"It must start within {FURTHEST_START.days} days.")
    if not silence.starts_at < ends_at <= silence.starts_at + LONGEST:
        raise Invalid(f"It must end in the future, after it starts, and last at most {LONGEST.days} days.")
    _check_scope(silence)
    silence.save()
    until = f"from {silence.starts_at:%Y-%m-%d %H:%M %Z} to {ends_at:%Y-%m-%d %H:%M %Z}"
    _changed(silence, f"{silence} covers {silence.scope} {until}: {silence.reason}", actor)
    selectors.open_alerts().filter(acknowledged_at=None).update(due_at=now)
    return silence


@transaction.atomic
def end(silence: Silence, *, actor: User) -> None:
    require(actor, Role.RESPONDER, "Ending a silence")
    now = timezone.now()
    standing = Silence.objects.filter(pk=silence.pk, ends_at__gt=now)
    if not standing.update(starts_at=min(silence.starts_at, now), ends_at=now, ended_by=actor):
        raise Refused(f"{silence} has already ended.")
    silence.refresh_from_db()
    _changed(silence, f"{silence} was ended early", actor)
    selectors.open_alerts().filter(silence=silence).update(due_at=now)


def covering(alert: Alert, matter: Matter, now: datetime) -> Silence | None:
    """The one that lasts longest."""
    active = Silence.objects.filter(starts_at__lte=now, ends_at__gt=now).select_related("team", "owner")
    candidates = active.filter(Q(cluster=None) | Q(cluster=alert.cluster_id)).order_by("-ends_at")
    return next((silence for silence in candidates if _covers(silence, alert, matter)), None)


def _covers(silence: Silence, alert: Alert, matter: Matter) -> bool:
    """All of the matter must lie inside: a fault that spreads beyond a window is news."""
    scopes = (
        (set(silence.nodes), {place.node for place in matter.places}),
        ({silence.pool} - {""}, {place.pool for place in matter.places}),
        ({silence.rack} - {""}, {place.rack for place in matter.places}),
        ({silence.cause} - {""}, {matter.cause}),
        ({silence.team.name} if silence.team else set(), matter.job_teams or matter.pool_teams),
    )
    if silence.incident_id and not (alert.incident and alert.incident.lead.pk == silence.incident_id):
        return False
    return all(touched and touched <= covered for covered, touched in scopes if covered)


def _check_scope(silence: Silence) -> None:
    if len(silence.nodes) > MOST_NODES:
        raise Invalid(f"Name at most {MOST_NODES:,} nodes. A pool or a rack can stand for more.")
    if silence.cause and not catalog.cause(silence.cause):
        raise Invalid(f"The catalog has no cause {silence.cause!r}.")
    if silence.incident and silence.cluster not in (None, silence.incident.cluster):
        raise Invalid(f"Incident #{silence.incident_id} is in cluster {silence.incident.cluster}.")
    if not silence.scope:
        raise Invalid("Say what it covers: a cluster, an incident, nodes, a pool, a rack, a cause or a team.")
    known = Node.objects.filter(cluster=silence.cluster) if silence.cluster else Node.objects.all()
    named = known.filter(name__in=silence.nodes).values_list("name", flat=True)
    if unknown := sorted(set(silence.nodes) - set(named)):
        raise Invalid(f"There is no node named {listed(map(repr, unknown))}.")
    for label, value in (("pool", silence.pool), ("rack", silence.rack)):
        if value and not known.filter(**{label: value}).exists():
            raise Invalid(f"No node is in {label} {value!r}.")


def _changed(silence: Silence, summary: str, actor: User) -> None:
    events.SILENCE_CHANGED.record(
        summary,
        actor=actor,
        cluster_id=silence.cluster_id,
        incident_id=silence.incident_id,
        silence=silence.pk,
    )
