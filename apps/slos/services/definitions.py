"""Agreeing, changing and dropping SLOs."""

import re
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from apps.access.services.tokens import NAMESPACE
from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.core.editing import clean_text, save_edit
from apps.core.errors import Invalid, Refused
from apps.evidence.services import signals
from apps.inventory.models import Cluster
from apps.slos.models import Slo
from apps.slos.services import evaluation
from apps.slos.services.inference import WINDOW
from gpufleet.connectors import prometheus
from gpufleet.domain.slos import Indicator

AGREED, DROPPED = Kind("slo.agreed", audited=True), Kind("slo.dropped", audited=True)
MOST_IN_A_CLUSTER, MOST_NAMESPACES, MAX_TEXT = 200, 100, 2000
# A change to any of these makes the stored counts those of something else.
_COUNTED = (
    "threshold_seconds",
    "namespaces",
    "match",
    "least_gpus",
    "exclusions",
    "good_query",
    "total_query",
)
FIELDS = ("service", "target", "period_days", "fewest_events", "policy", *_COUNTED)


@transaction.atomic
def agree(cluster: Cluster, indicator: str, given: Mapping[str, Any], *, actor: User | None) -> Slo:
    require(actor, Role.MANAGER, "Agreeing an SLO")
    cluster.lock()
    if cluster.slos.count() >= MOST_IN_A_CLUSTER:
        raise Refused(f"A cluster may have {MOST_IN_A_CLUSTER} SLOs.")
    about = Indicator(indicator).about
    usual = {"threshold_seconds": about.seconds, "target": about.target, "fewest_events": about.fewest_events}
    slo = Slo(cluster=cluster, indicator=indicator, agreed_by=actor, **usual)
    _set(slo, given)
    slo.save()
    AGREED.record(f"Agreed the SLO “{slo}”: {slo.promise}", actor=actor, cluster_id=cluster.pk, slo=slo.pk)
    return slo


@transaction.atomic
def change(slo: Slo, version: int, given: Mapping[str, Any], *, actor: User | None) -> None:
    require(actor, Role.MANAGER, "Changing an SLO")
    slo.cluster.lock()
    before = Slo.objects.get(pk=slo.pk)
    _set(slo, given)
    fields = {name: getattr(slo, name) for name in FIELDS} | {"due_at": timezone.now()}
    if any(getattr(before, name) != fields[name] for name in _COUNTED):
        fields |= {"counted_from": None, "counted_until": None, "found": {}, "compared": []}
        slo.buckets.all().delete()
    elif not slo.is_inference:
        fields["counted_until"] = None
    save_edit(slo, version, agreed_by=actor, agreed_at=timezone.now(), **fields)
    summary = f"Changed the SLO “{slo}”: {slo.promise} It was: {before.promise}"
    AGREED.record(summary, actor=actor, cluster_id=slo.cluster_id, slo=slo.pk)


@transaction.atomic
def drop(slo: Slo, *, actor: User | None) -> None:
    require(actor, Role.MANAGER, "Dropping an SLO")
    slo.cluster.lock()
    signals.clear(evaluation.own_signals(slo), timezone.now())
    DROPPED.record(
        f"Dropped the SLO “{slo}”: {slo.promise}", actor=actor, cluster_id=slo.cluster_id, slo=slo.pk
    )
    slo.delete()


def _set(slo: Slo, given: Mapping[str, Any]) -> None:
    for name in FIELDS:
        if given.get(name) is not None:
            setattr(slo, name, given[name])
    slo.service = " ".join(clean_text(slo.service, "The name", 100, required=True).split())
    slo.policy = clean_text(slo.policy, "What happens when the budget is spent", MAX_TEXT, required=True)
    for name in ("match", "exclusions", "good_query", "total_query"):
        setattr(slo, name, clean_text(getattr(slo, name), name.replace("_", " ").capitalize(), MAX_TEXT))
    slo.namespaces = sorted(set(slo.namespaces))
    if slo.cluster.slos.filter(service=slo.service, indicator=slo.indicator).exclude(pk=slo.pk or 0).exists():
        raise Refused(f"There is an SLO “{slo}” already. Change that one, or give this class another name.")
    if not 0.5 <= slo.target <= 0.999999:
        raise Invalid("The target is from 50% to 99.9999%. At 100% there would be no budget.")
    if not (7 <= slo.period_days <= 92 and 1 <= slo.fewest_events <= 10**9 and 1 <= slo.least_gpus <= 10**6):
        raise Invalid(
            "The period is from 7 to 92 days. The fewest events, and the fewest GPUs, are at least 1."
        )
    if slo.about.seconds is None:
        slo.threshold_seconds = None
    elif not 0.001 <= (slo.threshold_seconds or 0) <= 604_800:
        raise Invalid("The threshold is from a millisecond to a week.")
    if len(slo.namespaces) > MOST_NAMESPACES or not all(map(NAMESPACE.fullmatch, slo.namespaces)):
        raise Invalid(
            f"Give at most {MOST_NAMESPACES} namespaces, each of lower-case letters, digits and hyphens."
        )
    (_check_inference if slo.is_inference else _check_training)(slo)


def _check_training(slo: Slo) -> None:
    if slo.match or slo.good_query or slo.total_query:
        raise Invalid("Labels and queries are for inference. Training is counted from the jobs' own reports.")
    slo.exclusions = " ".join(re.split(r"[\s,]+", slo.exclusions)).strip()


def _check_inference(slo: Slo) -> None:
    if not slo.namespaces:
        raise Invalid("Name the namespace in which the service's pods run.")
    try:
        slo.match, slo.exclusions = prometheus.matchers(slo.match), prometheus.matchers(slo.exclusions)
    except ValueError:
        raise Invalid('Give labels as in model_name="chat",pod=~"canary-.*".') from None
    if (slo.good_query or slo.total_query) and not (WINDOW in slo.good_query and WINDOW in slo.total_query):
        raise Invalid(
            f"Give both queries, each with {WINDOW} for its range, as in sum(increase(requests[{WINDOW}]))."
        )
