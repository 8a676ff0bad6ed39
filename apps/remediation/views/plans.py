"""The inbox, a plan's page, and the decisions that are taken on it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.permissions import signed_in
from apps.core.errors import Invalid
from apps.core.replies import decide
from apps.remediation import selectors
from apps.remediation.models import Action, Plan, Validation
from apps.remediation.pages import inbox, plan
from apps.remediation.services import decisions, replacements, validations
from gpufleet.domain.words import listed

MOST_STEPS = 20
_PLANS = Plan.objects.select_related("cluster", "node__cluster", "incident__diagnosis", "requested_by")


@require_safe
def inbox_page(request: HttpRequest) -> HttpResponse:
    return render(
        request, "remediation/inbox.html", inbox.context(signed_in(request), request.GET.get("page"))
    )


@require_safe
def plan_page(request: HttpRequest, pk: int, focus: Action | None = None) -> HttpResponse:
    context = plan.context(get_object_or_404(_PLANS, pk=pk), signed_in(request))
    return render(request, "remediation/plan.html", context | {"focus": focus})


@require_safe
def action_page(request: HttpRequest, pk: int) -> HttpResponse:
    action = get_object_or_404(Action, pk=pk)
    return plan_page(request, action.plan_id, action)


def _shown_steps(request: HttpRequest, of: Plan) -> list[Action]:
    """Only the steps that the page showed, never one that has been proposed since."""
    ids = set(request.POST.getlist("step"))
    steps = [step for step in selectors.actions().filter(plan=of) if str(step.pk) in ids]
    if not steps or len(steps) != len(ids):
        raise Invalid("Name one or more of this plan's steps.")
    return steps


@require_POST
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(_PLANS, pk=pk)

    def do() -> None:
        ids = [step.pk for step in _shown_steps(request, found)]
        approval = decisions.approve_steps(found, ids, actor=signed_in(request))
        if approval.approved:
            names = listed((step.about.name for step in approval.approved), MOST_STEPS)
            messages.success(request, f"You approved: {names}.")
        # A second tap is refused once for each step, and one of those says it all.
        for refusal in approval.refusals if approval.approved else approval.refusals[:1]:
            messages.warning(request, refusal)

    return decide(request, found.get_absolute_url(), do)


@require_POST
def end(request: HttpRequest, pk: int, rejecting: bool) -> HttpResponse:
    found, service = get_object_or_404(_PLANS, pk=pk), decisions.reject if rejecting else decisions.cancel
    return decide(
        request,
        found.get_absolute_url(),
        lambda: service(_shown_steps(request, found), actor=signed_in(request), reason=_reason(request)),
    )


def _reason(request: HttpRequest) -> str:
    return request.POST.get("reason", "")


def _action(pk: int) -> tuple[Action, str]:
    action = get_object_or_404(selectors.actions(), pk=pk)
    return action, action.plan.get_absolute_url()


@require_POST
def override(request: HttpRequest, pk: int) -> HttpResponse:
    action, back = _action(pk)
    return decide(
        request, back, lambda: decisions.override(action, actor=signed_in(request), reason=_reason(request))
    )


@require_POST
def review(request: HttpRequest, pk: int) -> HttpResponse:
    action, back = _action(pk)
    return decide(
        request,
        back,
        lambda: decisions.review_override(action, actor=signed_in(request), note=_reason(request)),
    )


@require_POST
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    action, back = _action(pk)

    def do() -> None:
        if (succeeded := {"yes": True, "no": False}.get(request.POST.get("succeeded", ""))) is None:
            raise Invalid("Say whether it succeeded or failed.")
        decisions.settle(action, succeeded=succeeded, actor=signed_in(request), note=_reason(request))

    return decide(request, back, do)


@require_POST
def amend(request: HttpRequest, pk: int) -> HttpResponse:
    action, back = _action(pk)
    # PostgreSQL cannot be asked for a name that holds a NUL.
    said = {
        name: request.POST.get(name, "").replace("\0", "\ufffd").strip() for name in ("ticket", "replacement")
    }
    return decide(request, back, lambda: replacements.amend(action, actor=signed_in(request), **said))


@require_POST
def set_baseline(request: HttpRequest, pk: int) -> HttpResponse:
    validation = get_object_or_404(Validation, pk=pk)
    back = validation.action.plan if validation.action else validation.node
    return decide(
        request,
        back.get_absolute_url(),
        lambda: validations.set_baseline(validation, actor=signed_in(request)),
    )
