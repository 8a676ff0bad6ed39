"""Splitting the time to a first token, from traces or timings that a person gives."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.permissions import require
from apps.activity.events import Kind
from apps.core.errors import Invalid
from apps.core.uploads import Files
from apps.slos.models import Slo, Study
from gpufleet.analysis.serving import first_token
from gpufleet.domain.slos import Indicator
from gpufleet.domain.words import listed
from gpufleet.parsers import timings
from gpufleet.parsers.intake.unpacking import BadFile, Limits, Unpacker

STUDIED = Kind("slo.requests_studied")


def make(
    files: Files, given: Sequence[Any], *, slo: Slo | None, budget_ms: float | None, actor: User
) -> Study:
    """`given` are items as a file would hold them. An SLO's threshold is the budget, unless one is set."""
    require(actor, Role.RESPONDER, "Studying requests")
    if slo and slo.indicator != Indicator.FIRST_OUTPUT:
        raise Invalid(f"“{slo}” is not about the first token.")
    budget_ms = budget_ms or (slo and 1000 * (slo.threshold_seconds or 0)) or 0
    if not 1 <= budget_ms <= timings.LONGEST_MS:
        raise Invalid("Give the budget in milliseconds, or choose an SLO whose threshold it is.")
    names = ["".join(filter(str.isprintable, name))[-100:] or "a file" for name, _ in files]
    try:
        requests = timings.requests(
            [*given, *_items(list(zip(names, (file for _, file in files), strict=True)))]
        )
    except (timings.BadTimings, BadFile) as error:
        raise Invalid(str(error)) from None
    if not requests:
        raise Invalid(
            "There is no request in this. A trace needs vLLM's llm_request span, a first_token event, or"
            " spans for the queue or the prefill."
        )
    found = msgspec.to_builtins(first_token.study(requests, budget_ms))
    with transaction.atomic():
        study = Study.objects.create(
            slo=slo, name=listed(names) or "Reported timings", budget_ms=budget_ms, result=found, by=actor
        )
        STUDIED.record(study.found.summary, actor=actor, cluster_id=slo and slo.cluster_id, study=study.pk)
        Slo.objects.filter(pk=slo.pk if slo else 0).update(due_at=timezone.now())
    return study


def _items(files: Files) -> list[Any]:
    unpacker, items = Unpacker(Limits(settings.MAX_UPLOAD_BYTES, settings.MAX_UPLOAD_BYTES)), list[Any]()
    for given, stream in files:
        for name, member in unpacker.members(given, stream):
            try:
                items += timings.documents(member.read())
            except timings.BadTimings as error:
                raise Invalid(f"{name}: {error}") from None
    if damaged := next(iter(unpacker.damaged), None):
        raise Invalid(f"{damaged} is damaged or encrypted.")
    return items
