"""What gpufleet can and cannot see of a cluster, for the sources page."""

import shlex
import zlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import yaml
from django.db.models import Count, Max, Q
from django.utils import timezone

from apps.collection.models import Connection, Exporter, Source, SourceState
from apps.inventory.kernel_logs import BLIND, KernelLog, as_column
from apps.inventory.models import Cluster, Node
from apps.inventory.models.nodes import fresh_since
from gpufleet.connectors.kubernetes.access import PERMISSIONS
from gpufleet.domain.alerts import MOST_ALERTS
from gpufleet.domain.telemetry import Field
from gpufleet.parsers.exporter import HEALTH_FIELDS
from gpufleet.parsers.monitors import Monitor

_FEATURES = {permission.resource: permission.feature for permission in PERMISSIONS}
_TONES = {SourceState.OK: "ok", SourceState.FAILING: "critical", SourceState.ABSENT: "neutral"}
_REQUIRED = {permission.resource for permission in PERMISSIONS if permission.required}
_COUNTERS = ("_TOTAL", "_ROWS", "_COUNTER", "_VIOLATION")
_ROUTES = {
    "direct": "Answering at the pod's IP",
    "proxy": "Answering through the API server's proxy",
    "static": "Answering at a configured URL",
    "prometheus": "Read from Prometheus",
}
_KERNEL_NOTES = {
    KernelLog.SILENT: "Their agents have stopped reporting. If they run, lines wait in their spools.",
    KernelLog.UNREADABLE: "Their agents report, but cannot open the log. Each node's page says why.",
    KernelLog.NEVER: "A lost GPU is still found there, but without the driver's own account of why.",
    KernelLog.GAP: "In the past day, more was logged than the agent could read or keep.",
    KernelLog.UNCONFIRMED: "With no agent, a quiet kernel and a stopped sender look the same.",
    KernelLog.FOLLOWED: "Their agents report, and no line is missing.",
}


@dataclass(frozen=True)
class SourceRow:
    source: Source
    state: SourceState
    feature: str

    @property
    def tone(self) -> str:
        if self.state == SourceState.FORBIDDEN:
            return "critical" if self.source.resource in _REQUIRED else "warning"
        return _TONES.get(self.state, "unknown")


@dataclass
class Group:
    """Exporters that have something in common. `key` names the group in an address."""

    key: str
    title: str
    tone: str
    metric: str = ""
    rows: list[dict[str, Any]] = field(default_factory=list)

    @property
    def last_error_at(self) -> datetime | None:
        return max((row["last_error_at"] for row in self.rows if row["last_error_at"]), default=None)


@dataclass(frozen=True)
class Exporters:
    # Each exporter is in one of the first three, and in any number of `lacking`.
    answering: list[Group]
    failing: list[Group]
    unread: list[Group]
    lacking: list[Group]

    @property
    def answers(self) -> int:
        return sum(len(group.rows) for group in self.answering)

    @property
    def total(self) -> int:
        return self.answers + sum(len(group.rows) for group in (*self.failing, *self.unread))

    @property
    def counters_file(self) -> str:
        return "\n".join(_counters_line(group) for group in self.lacking)

    def group(self, key: str) -> Group | None:
        groups = (*self.answering, *self.failing, *self.unread, *self.lacking)
        return next((group for group in groups if group.key == key), None)


def sources(cluster: Cluster) -> list[SourceRow]:
    order = list(_FEATURES)
    found = sorted(cluster.sources.all(), key=lambda source: order.index(source.resource))
    return [SourceRow(source, source.state, _FEATURES[source.resource]) for source in found]


def exporters(cluster: Cluster, now: datetime) -> Exporters:
    found = Exporter.objects.filter(node__cluster=cluster, node__removed_at=None).order_by("node__name")
    columns = ("via_proxy", "failures", "last_error", "last_error_at", "lacks")
    groups: dict[str, Group] = {}
    since = fresh_since(now)
    via_prometheus = (
        Connection.objects.filter(cluster=cluster, prometheus_slos_only=False)
        .exclude(prometheus_url="")
        .exists()
    )
    for row in found.values("node__name", "node__telemetry_at", "pod__name", *columns):
        for group in (_standing(row, since, via_prometheus), *map(_lack, row["lacks"])):
            groups.setdefault(group.key, group).rows.append(row)
    largest_first = sorted(groups.values(), key=lambda group: (-len(group.rows), group.title))
    by_tone = ([g for g in largest_first if g.tone == tone] for tone in ("ok", "critical", "unknown", "info"))
    return Exporters(*by_tone)


def kernel_logs(cluster: Cluster) -> dict[str, Any]:
    nodes = Node.objects.with_gpus().filter(cluster=cluster)
    counts = dict(nodes.values_list(as_column(timezone.now())).annotate(Count("pk")))
    return {
        "nodes": sum(counts.values()),
        "covered": sum(count for state, count in counts.items() if state not in BLIND),
        "states": [(state, counts[state], _KERNEL_NOTES[state]) for state in KernelLog if state in counts],
    }


def monitors(cluster: Cluster) -> list[dict[str, Any]]:
    rows = cluster.notices.values("monitor").annotate(
        total=Count("pk"), ongoing=Count("pk", filter=Q(standing=True)), latest=Max("heard_at")
    )
    return [{**row, "label": Monitor(row["monitor"]).label} for row in rows.order_by("monitor")]


def receiver(url: str) -> str:
    """For Alertmanager's configuration."""
    hook = {
        "url": url,
        "max_alerts": MOST_ALERTS,
        "http_config": {"authorization": {"credentials_file": "TOKEN_FILE"}},
    }
    return yaml.safe_dump({"receivers": [{"name": "gpufleet", "webhook_configs": [hook]}]}, sort_keys=False)


def shipping_command(cluster: Cluster, url: str) -> str:
    """Sends a node's recent kernel lines. The journal dates each line, so no boot time is needed."""
    return (
        "sudo journalctl -k -q --since=-5min -o short-iso-precise \\\n"
        f"  | jq -Rs --arg cluster {shlex.quote(cluster.name)} \\\n"
        '      --arg node "${NODE:-$(hostname)}" \\\n'
        '      --arg boot "$(cat /proc/sys/kernel/random/boot_id)" \\\n'
        "      '{cluster: $cluster, node: $node, boot_id: $boot, text: .}' \\\n"
        f"  | curl -sS {shlex.quote(url)} --data-binary @- \\\n"
        "      -H \"Authorization: Bearer $TOKEN\" -H 'Content-Type: application/json'"
    )


def _standing(row: dict[str, Any], since: datetime, via_prometheus: bool) -> Group:
    if row["failures"]:
        # An error from the proxy quotes the pod, which would put each node in a group of its own.
        error = row["last_error"].replace(row["pod__name"], "POD") if row["pod__name"] else row["last_error"]
        return Group(f"error-{zlib.crc32(error.encode()):x}", error, "critical")
    if row["node__telemetry_at"] is None:
        return Group("waiting", "Waiting for the first scrape", "unknown")
    if row["node__telemetry_at"] < since:
        return Group("overdue", "Not being scraped: the collector is stopped or behind", "unknown")
    route = "proxy" if row["via_proxy"] else "direct" if row["pod__name"] else "static"
    route = "prometheus" if via_prometheus else route
    return Group(route, _ROUTES[route], "ok")


def _lack(name: str) -> Group:
    health = HEALTH_FIELDS[Field(name)]
    return Group(f"lacks-{name}", health.purpose, "info", health.metric)


def _counters_line(group: Group) -> str:
    kind = "counter" if group.metric.endswith(_COUNTERS) else "gauge"
    return f"{group.metric}, {kind}, {group.title.replace(',', '')}"
