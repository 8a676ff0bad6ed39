"""`{% load operations %}`"""

from typing import Any

from django import template
from django.conf import settings

from apps.operations import figures
from apps.operations.checks import JOBS
from apps.operations.models import SCHEDULER
from gpufleet.domain.words import listed

register = template.Library()


@register.inclusion_tag("operations/_notices.html")
def operations_notices() -> dict[str, Any]:
    """With no broker the workers are in this process, which stops if one of them does."""
    if not settings.BROKER_URL:
        return {}
    living = list(figures.processes().filter(reaches_broker=True))
    stopped = [role for role, doing in figures.by_role(living).items() if not doing]
    return {
        "stopped": "all background work"
        if SCHEDULER in stopped
        else listed((JOBS[role] for role in stopped), 5)
    }
