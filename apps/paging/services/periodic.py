"""Digests and heartbeats."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from apps.activity.models import Delivery
from apps.paging import selectors
from apps.paging.models import Alert, Route, Sort
from apps.paging.services import consuming, matters, outbox, routing
from gpufleet.analysis.severity import worst
from gpufleet.domain.diagnosis import Severity
from gpufleet.domain.words import counted

MOST_LINES = 40
# An alert's time is taken before it commits, so a digest leaves the last moments to the next one.
_MARGIN = timedelta(minutes=1)


def due_routes(now: datetime) -> QuerySet[Route]:
    return selectors.routes().filter(Q(digest_due_at__lte=now) | Q(heartbeat_due_at__lte=now), enabled=True)


def keep_up(now: datetime) -> None:
    for route in due_routes(now):
        with transaction.atomic():
            mine = Route.objects.filter(pk=route.pk)
            if mine.filter(digest_due_at__lte=now).update(digest_due_at=next_digest(now), digested_at=now):
                _digest(route, route.digested_at or now, now)
            later = now + timedelta(minutes=settings.HEARTBEAT_MINUTES)
            if mine.filter(heartbeat_due_at__lte=now).update(heartbeat_due_at=later) and not _is_behind(now):
                _heartbeat(route)


def next_digest(now: datetime) -> datetime:
    local = now.astimezone(selectors.zone())
    today = local.replace(hour=settings.DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return today if today > local else today + timedelta(days=1)


def _digest(route: Route, since: datetime, now: datetime) -> None:
    """Everything that paged nobody, the worst first."""
    quiet = Alert.objects.filter(paged_at=None, decided_at__gte=since - _MARGIN, decided_at__lt=now - _MARGIN)
    alerts = [alert for alert in quiet.order_by("pk") if routing.fits(route, alert)]
    if not alerts:
        return
    alerts.sort(key=lambda alert: list(Severity).index(worst(alert.severity)))
    lines = [_line(alert) for alert in alerts[:MOST_LINES]]
    if more := len(alerts) - len(lines):
        lines.append(f"And {more:,} more.")
    title = f"gpufleet digest: {counted(len(alerts), 'matter')} that paged nobody"
    outbox.put(Sort.DIGEST, [route], title, "\n".join(lines), f"{reverse('paging:alerts')}?paged=false")


def _line(alert: Alert) -> str:
    title = matters.shorten(" ".join(alert.title.split()), 160)
    why = "silenced" if alert.silence_id else alert.decision.label.lower()
    return f"- [{alert.severity}] {title} ({why}; {'over' if alert.closed_at else 'still open'})"


def _heartbeat(route: Route) -> None:
    # Only the newest says anything, and a late one would hide the outage that it sat through.
    route.messages.filter(sort=Sort.HEARTBEAT).delete()
    body = f"gpufleet is deciding and delivering pages. The next is due in {settings.HEARTBEAT_MINUTES} min."
    outbox.put(Sort.HEARTBEAT, [route], "gpufleet heartbeat", body, key=f"gpufleet-heartbeat-{route.pk}")


def _is_behind(now: datetime) -> bool:
    """A heartbeat vouches for the whole path, so none goes while events or alerts lie untouched."""
    late = now - selectors.STUCK_AFTER
    unread = Delivery.objects.filter(consumer=consuming.CONSUMER, event__at__lte=late)
    return unread.exists() or Alert.objects.filter(due_at__lte=late).exists()
