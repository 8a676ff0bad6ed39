"""Asking for a plan or a single action. In a read-only cluster each is shown as commands instead."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.models import Role
from apps.accounts.permissions import role_required, signed_in
from apps.core.replies import ask, posted
from apps.inventory.models import Cluster, Node
from apps.remediation.forms import ReasonForm, RequestForm
from apps.remediation.models import Plan
from apps.remediation.pages import care, offers
from apps.remediation.services import plans
from gpufleet.domain.actions import FOR_A_POD, Kind, Options
from gpufleet.safety.recipes import Recipe

Choice = TypeVar("Choice", Kind, Recipe)
_NOTHING_YET = "Nothing happens yet. You see what it would stop, and a second person must approve it."


@require_safe
@role_required(Role.RESPONDER)
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    node = _node(pk)
    context = {"node": node, "plans": offers.usual_plans(node), "actions": offers.single_actions(node)}
    return render(request, "remediation/choose.html", context)


@require_http_methods(["GET", "POST"])
@role_required(Role.RESPONDER)
def request_plan(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    node, recipe = _node(pk), _among(list(Recipe), name)

    def propose(reason: str, options: Options) -> Plan:
        return plans.request_plan(node, recipe, reason=reason, actor=signed_in(request), options=options)

    return _ask(request, node, recipe.label, plans.still_needed(node, recipe), propose)


@require_http_methods(["GET", "POST"])
@role_required(Role.RESPONDER)
def request_action(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    node, kind = (
        _node(pk),
        _among([each for each in Kind if each not in offers.ASKED_ELSEWHERE], name),
    )

    def propose(reason: str, options: Options) -> Plan:
        actor = signed_in(request)
        return plans.request_action(
            node.cluster, node.name, kind, reason=reason, actor=actor, options=options
        ).plan

    return _ask(request, node, kind.about.name, [kind], propose)


@require_http_methods(["GET", "POST"])
@role_required(Role.RESPONDER)
def request_for_pod(request: HttpRequest, cluster: str, name: str) -> HttpResponse:
    found, kind = get_object_or_404(Cluster, name=cluster), _among(FOR_A_POD, name)
    form, pod = ReasonForm(posted(request)), request.GET.get("pod", "")

    def do() -> str:
        reason, actor = form.cleaned_data["reason"], signed_in(request)
        action = plans.request_action(found, "", kind, reason=reason, actor=actor, options=Options(pod=pod))
        return action.plan.get_absolute_url()

    page = {"title": kind.about.name, "subject": pod, "about": _NOTHING_YET, "kinds": [kind]}
    return ask(request, "remediation/form.html", form, do, button="Request approval", **page)


def _node(pk: int) -> Node:
    return get_object_or_404(Node.objects.present().select_related("cluster"), pk=pk)


def _among(choices: Sequence[Choice], name: str) -> Choice:
    for choice in choices:
        if choice == name:
            return choice
    raise Http404


def _ask(
    request: HttpRequest,
    node: Node,
    title: str,
    kinds: Sequence[Kind],
    propose: Callable[[str, Options], Plan],
) -> HttpResponse:
    if not node.cluster.allow_actions:
        need = care.need_of(node)
        commands = offers.by_hand(node, kinds, need.options if need else plans.THOROUGH)
        return render(
            request, "remediation/commands.html", {"node": node, "title": title, "commands": commands}
        )
    form = RequestForm(posted(request), node, kinds)
    if chosen := request.GET.getlist("gpus"):
        form.initial["gpus"] = chosen
    return ask(
        request,
        "remediation/form.html",
        form,
        lambda: propose(form.cleaned_data["reason"], form.options).get_absolute_url(),
        node=node,
        title=title,
        about=_NOTHING_YET,
        kinds=kinds,
        button="Request approval",
    )
