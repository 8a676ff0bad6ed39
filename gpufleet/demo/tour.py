"""The guided path: a lost GPU, its approval, its return to service, and its review."""

from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Role
from apps.accounts.permissions import has_role
from apps.incidents.models import Incident
from apps.remediation import selectors
from gpufleet.demo import stage

# In a small fleet, the job may find no room.
_RESTARTS_WITHIN = timedelta(seconds=45)


@dataclass(frozen=True)
class Stop:
    number: int
    text: str
    url: str = ""
    # Its button signs in as this account first.
    account: str = ""


def context(request: HttpRequest) -> dict[str, object]:
    """The template calls it, so a page without the banner pays nothing."""
    return {"tour": lambda: next_stop(request)}


def incident() -> Incident | None:
    lost = stage.current().first_lost_gpu
    return Incident.objects.filter(devices__uuid=lost).order_by("pk").first() if lost else None


def next_stop(request: HttpRequest) -> Stop:
    """It follows from the state of the fleet, so there is no wrong turn to take."""
    if (lost := incident()) is None:
        return Stop(1, "A GPU is about to fail. It will show here in a few seconds.")
    stage.current().tour_has_begun |= request.path == lost.get_absolute_url()
    if not stage.current().tour_has_begun:
        return Stop(1, "See why a training job has just died", lost.get_absolute_url())
    if (plan := lost.plans.order_by("pk").last()) is None and lost.is_open:
        return Stop(2, "gpufleet is about to propose a repair.")
    if plan and selectors.open_plans().filter(pk=plan.pk).exists():
        is_there, url = request.path == plan.get_absolute_url(), plan.get_absolute_url()
        if not selectors.awaiting_approval().filter(pk=plan.pk).exists():
            return Stop(3, "Watch the node reboot, pass its tests and return", "" if is_there else url)
        if is_there and has_role(request.user, Role.APPROVER):
            return Stop(2, "Read what would stop, and approve all the steps.")
        return Stop(2, "Go to its repair, as the approver", url, "approver")
    if plan and lost.is_open and lost.clearances.filter(at__gt=timezone.now() - _RESTARTS_WITHIN).exists():
        return Stop(3, "The node is back. The incident closes once its job is running again.")
    review = getattr(lost, "review", None)
    if review and request.path.startswith(review.get_absolute_url()):
        return Stop(4, "That is all. The reports add up every incident like it", reverse("postmortems:home"))
    return Stop(4, "Read the review, as the manager", reverse("demo:review"), "manager")
