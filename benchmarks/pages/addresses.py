"""Every address that can be read: each route, for its heaviest subjects and common filters."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any
from urllib.parse import quote

from django.db.models import Count, QuerySet
from django.urls import URLResolver, get_resolver

from apps.accounts.models import Team, User
from apps.incidents.models import Incident
from apps.incidents.selectors import LEADS
from apps.inventory.models import Device, Node
from apps.paging.models import Alert, Route, Silence
from apps.pastes.models import Paste
from apps.postmortems.models import CorrectiveAction, Review
from apps.postmortems.report.tables import TABLES
from apps.reliability.models import Import, Rollout
from apps.remediation import selectors as remediation
from apps.remediation.models import Plan, Sweep, Validation
from apps.slos.models import Slo, Study
from apps.tuning.models import Trial
from apps.workloads.models import Job
from benchmarks.pages.filters import FILTERS

_SLOS = ("first_output", "recoverable_progress")
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# Downloads, and what is the same for any fleet.
_LEFT_OUT = re.compile(r"bundle/$|/files/<|csv/?$|^scripts/|^accounts/|^api/v1/schema/")

# By a name for it, the values that one subject gives a route's parameters.
Subjects = dict[str, dict[str, Any]]


def routes(patterns: Iterable[Any] | None = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each with its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"{prefix}{each.pattern}", each.callback


def fitting(route: str, about: Mapping[str, Subjects]) -> Subjects:
    return next((each for pattern, each in about.items() if re.search(pattern, route)), {"": {}})


def shape_of(route: str) -> str:
    return "/" + _PARAMETER.sub(r"{\1}", route)


def _may_be_read(view: Any) -> bool:
    if actions := getattr(view, "actions", None):
        return "get" in actions
    return hasattr(getattr(view, "cls", view), "get") or not hasattr(view, "cls")


def every() -> dict[str, str]:
    """By a label that is the same for any fleet. A route with no subject here keeps its <parameters>."""
    about, words, found = subjects(), _words(), {}
    for route, view in routes():
        if _LEFT_OUT.search(route) or not _may_be_read(view):
            continue
        shape = shape_of(route)
        for (name, values), query in product(fitting(route, about).items(), ["", *FILTERS.get(shape, ())]):
            tail = f"?{query}" if query else ""
            label = f"{shape}{tail} ({name})" if name else f"{shape}{tail}"
            found[label] = shape.format_map(_Quoted(values)) + tail.format_map(_Quoted(words))
    return found


class _Quoted(dict[str, Any]):
    def __getitem__(self, name: str) -> str:
        return quote(str(self.get(name, f"<{name}>")), safe="/<>")


def _with_most(rows: QuerySet[Any], what: str) -> Any:
    return rows.annotate(most=Count(what)).order_by("-most", "pk")[0]


def incidents() -> dict[str, Incident]:
    leads = Incident.objects.filter(LEADS)
    unresolved = leads.filter(status="open").order_by("pk")
    return {
        "most nodes": _with_most(unresolved.filter(blames_node=True), "nodes"),
        "most pods": _with_most(unresolved.filter(blames_node=False), "pods"),
        "one GPU": unresolved.filter(cause="gpu_off_bus")[0],
        "pending pod": unresolved.filter(domain="scheduling").exclude(pods=None)[0],
        "resolved": leads.filter(status="resolved", blames_node=True, review__isnull=False).latest("pk"),
    }


def nodes() -> dict[str, Node]:
    shown = incidents()
    present = Node.objects.with_gpus().select_related("cluster")
    return {name: present.filter(incidents=shown[name]).earliest("pk") for name in ("one GPU", "most nodes")}


def _largest_job() -> Job:
    return Job.objects.order_by("-gpus", "pk")[0]


def _card() -> Device:
    return incidents()["one GPU"].devices.earliest("pk")


def _words() -> dict[str, Any]:
    """What the filters name."""
    node, card, job = nodes()["one GPU"], _card(), Job.objects.latest("pk")
    pod = incidents()["one GPU"].pods.earliest("pk")
    names = {"cluster": node.cluster.name, "node": node.name, "rack": node.rack, "uuid": card.uuid}
    return names | {"node_id": node.pk, "card_id": card.pk, "job": job.pk, "pod": pod.name, "key": job.key}


def _ids(rows: Mapping[str, Any], **more: Any) -> Subjects:
    return {name: {"pk": row.pk, **more} for name, row in rows.items()}


def subjects() -> dict[str, Subjects]:
    """By a pattern for the routes that they fit. The first that matches counts."""
    shown, hosts, card = incidents(), nodes(), _card()
    node = hosts["one GPU"]
    cluster = node.cluster.name
    signed, draft = (Review.objects.filter(state=state).latest("pk") for state in ("signed_off", "draft"))
    plans = {
        "proposed": remediation.awaiting_approval().filter(sweep=None).earliest("pk"),
        "done": Plan.objects.filter(incident=shown["resolved"]).earliest("pk"),
    }
    failed = shown["most pods"]
    signal = failed.exhibits.earliest("pk").signal_id
    noted = Incident.objects.filter(notes__isnull=False).latest("pk")
    return {
        r"pod_pk": _ids({"": failed}, pod_pk=failed.pods.earliest("pk").pk),
        r"note_pk": _ids({"": noted}, note_pk=noted.notes.earliest("pk").pk),
        r"signal_pk|incidents/.*cause>": _ids({"": failed}, signal_pk=signal, cause=failed.cause),
        r"incidents/<": _ids(shown),
        r"<slug:table>": {"": {"name": "report", "table": "every_outage"}},
        r"imports/<": _ids({"": Import.objects.latest("pk")}),
        r"rollouts/<": _ids({"": Rollout.objects.latest("pk")}),
        r"slos/new/": {"": {"name": "first_output"}},
        r"slos/<": _ids({each.indicator: each for each in Slo.objects.filter(indicator__in=_SLOS)}),
        r"first-token(-studies)?/<": _ids({"": Study.objects.latest("pk")}),
        r"jobs/<": _ids({"most ranks": _with_most(Job.objects.all(), "ranks"), "most pods": _largest_job()}),
        r"(review-report|rows)/<": {name: {"name": name} for name in TABLES},
        r"(corrective-|reviews/)actions/<": _ids({"": CorrectiveAction.objects.latest("pk")}),
        r"reviews/.*version>": _ids({"": signed}, version=signed.version),
        r"reviews/<": _ids({"signed": signed, "draft": draft}, name="detected"),
        r"alerts/<": _ids({"": Alert.objects.filter(incident=shown["most nodes"]).earliest("pk")}),
        r"routes/<": _ids({"": Route.objects.earliest("pk")}),
        r"plans/<": _ids(plans),
        r"actions/<": _ids({name: plan.steps.earliest("pk") for name, plan in plans.items()}),
        r"sweeps/<": _ids({"": Sweep.objects.earliest("pk")}),
        r"validations/<": _ids({"": Validation.objects.latest("pk")}),
        r"trials/<": _ids({"": Trial.objects.latest("pk")}),
        r"diagnose/<": _ids({"": Paste.objects.latest("at")}),
        r"people/teams/<": _ids({"": Team.objects.earliest("pk")}),
        r"people/<": _ids({"": User.objects.earliest("pk")}),
        r"v1/teams/<": {"": {"name": Team.objects.earliest("pk").name}},
        r"v1/users/<": {"": {"name": User.objects.earliest("pk").username}},
        r"tokens/<": {"": {"pk": 1}},
        r"silences/<": _ids({"": Silence.objects.earliest("pk")}),
        r"causes/<": {"": {"cause_id": "gpu_off_bus"}},
        r"request/plan/<": _ids(hosts, name="reboot"),
        r"request/action/<": _ids(hosts, name="drain"),
        r"request/<": {"": {"cluster": cluster, "name": "restart_workload"}},
        r"nodes/(id/)?<int": _ids(hosts),
        r"nodes/<": {name: {"cluster": cluster, "name": each.name} for name, each in hosts.items()},
        r"devices/<": _ids({"": card}, uuid=card.uuid),
        r"<(\w+:)?cluster>|clusters/<": {"": {"cluster": cluster, "name": cluster, "part": "exporters"}},
    }
