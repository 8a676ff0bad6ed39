"""A fleet sweep: asking for one, following it, and deciding on it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.accounts.models import Role
from apps.accounts.permissions import role_required, signed_in
from apps.core.replies import ask, decide, posted
from apps.inventory.models import Node
from apps.remediation.forms import SweepForm
from apps.remediation.models import State, Sweep
from apps.remediation.pages import budget, gates, progress
from apps.remediation.services import decisions, sweeps
from gpufleet.domain.words import counted


@require_http_methods(["GET", "POST"])
@role_required(Role.RESPONDER)
def request_sweep(request: HttpRequest, pk: int) -> HttpResponse:
    node, form = get_object_or_404(Node, pk=pk), SweepForm(posted(request))
    return ask(
        request,
        "remediation/form.html",
        form,
        lambda: sweeps.request(node, actor=signed_in(request), **form.cleaned_data).get_absolute_url(),
        node=node,
        title="Test similar nodes",
        about=(
            "Runs diagnostics on idle nodes with the same GPU model, those with the same driver and rack"
            f" first. Idle now: {counted(sweeps.candidates(node).count(), 'node')}. A second person must"
            " approve it."
        ),
        kinds=sweeps.STEPS,
        button="Request approval",
    )


@require_safe
def sweep_page(request: HttpRequest, pk: int) -> HttpResponse:
    sweep = get_object_or_404(Sweep.objects.select_related("like__cluster", "requested_by"), pk=pk)
    plans = progress.of(sweep.plans.order_by("pk"))
    proposed = [step for each in plans for step in each.proposed]
    context = {
        "sweep": sweep,
        "plans": plans,
        "kinds": sweeps.STEPS,
        "awaiting": sum(bool(each.proposed) for each in plans),
        "expires_at": min((step.expires_at for step in proposed), default=None),
        "gated_at": min((step.gated_at for step in proposed), default=None),
        "gates": gates.of(proposed),
        "passed": sum(each.current is None for each in plans),
        "not_begun": sum(each.steps[0].state in (State.PROPOSED, State.APPROVED) for each in plans),
        "why_not_approver": plans and decisions.why_not_approver(plans[0].plan, signed_in(request)),
        "budget": budget.of(sweep.like.cluster),
    }
    return render(request, "remediation/sweep.html", context)


@require_POST
@role_required(Role.APPROVER)
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    sweep = get_object_or_404(Sweep, pk=pk)

    def do() -> None:
        approval = sweeps.approve(sweep, actor=signed_in(request))
        nodes = counted(len({step.node_id for step in approval.approved}), "node")
        messages.success(request, f"You approved the test of {nodes}.")
        if approval.refusals:
            messages.warning(
                request, f"Left out: {counted(len(approval.refusals), 'node')}. {approval.refusals[0]}"
            )

    return decide(request, sweep.get_absolute_url(), do)


@require_POST
def call_off(request: HttpRequest, pk: int) -> HttpResponse:
    sweep, reason = get_object_or_404(Sweep, pk=pk), request.POST.get("reason", "")
    return decide(
        request,
        sweep.get_absolute_url(),
        lambda: sweeps.call_off(sweep, reason=reason, actor=signed_in(request)),
    )
