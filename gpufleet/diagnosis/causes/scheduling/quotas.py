"""A namespace's quota or a policy refused to create the pod."""

import re
from collections.abc import Sequence

from gpufleet.diagnosis.cause import Cause, Evidence
from gpufleet.diagnosis.causes.scheduling.telling import DESCRIBE, Reading, first_match, said, told
from gpufleet.domain.diagnosis import Confidence, Domain, FalseFix, Step
from gpufleet.domain.kubectl import Shown
from gpufleet.domain.signals import Signal
from gpufleet.domain.words import listed

_REFUSED = r"(?:(?P<object_kind>[\w.]{1,60}) \W{1,2}(?P<object_name>[\w.-]{1,253})\W{1,2} is forbidden: )?"
_QUOTA = said(
    "quota_exceeded",
    "A namespace's quota refused a pod or job",
    r"\b" + _REFUSED + r"exceeded quota: (?P<quota>[\w.-]{1,253})",
    r"\b" + _REFUSED + r"failed quota: (?P<quota>[\w.-]{1,253}): must specify",
    r"status unknown for quota: (?P<quota>[\w.-]{1,253})",
    r"insufficient quota to match these scopes",
)
_POLICY = said(
    "policy_refused",
    "A policy refused a pod or job",
    r"(?:maximum|minimum) \S{1,100} usage per (?:Container|Pod) is",
    r"max limit to request ratio per (?:Container|Pod) is",
    r"admission webhook \S{1,200} denied the request",
    r"ValidatingAdmissionPolicy \S{1,200} .{0,200}denied request",
    r"violates PodSecurity",
    r"unable to validate against any (?:security context constraint|pod security policy)",
    r"no PriorityClass with name \S{1,253} was found",
    r"must not be provided in pod spec; priority admission",
)
_AMOUNTS = r"requested: (?P<requested>\S+), used: (?P<used>\S+), limited: (?P<limited>[^\s\"']*\w)"
_UNITS = (
    (r"gpu$", "GPUs"),
    (r"\bmemory$", "of memory"),
    (r"\bcpu$", "CPUs"),
    (r"^(?:count/)?pods$", "pods"),
    (r"^count/\w*jobs?(?:ets)?\b", "jobs at once"),
)
_RULES = {
    r"(?:maximum|minimum) \S+ usage per [^,]*,[^,\]\"']*|\S+ max limit to request ratio .*": (
        "A LimitRange refused it"
    ),
    r"admission webhook .*|ValidatingAdmissionPolicy .*": "An admission policy refused it",
    r"violates PodSecurity.*|unable to validate against .*": "The namespace's security policy refused it",
    r"no PriorityClass .*|the integer value of priority .*": "Its priority is not allowed",
}
_NO_POD = FalseFix("Looking for a Pending pod", "None was created. All that is left is an event on its Job.")


def _quota(claimed: Sequence[Signal], evidence: Evidence) -> Reading | None:
    claimed = [signal for signal in claimed if signal.kind != Shown.QUOTA_USAGE]
    if not claimed:
        return _full_quota(evidence)
    latest_first = claimed[::-1]
    facts = first_match(latest_first, r"(?:exceeded|failed) quota: (?P<quota>[\w.-]+)")
    if amounts := first_match(latest_first, _AMOUNTS):
        asked, used, limits = (
            dict(re.findall(r"([^=,]+)=([^,]+)", amounts[part])) for part in ("requested", "used", "limited")
        )
        names = sorted(asked.keys() & used.keys() & limits.keys(), key=lambda name: ("gpu" not in name, name))
        facts["why"] = " ".join(_over(name, asked[name], used[name], limits[name]) for name in names[:3])
        facts["of"] = " for " + listed(_unit(name).removeprefix("of ") for name in names) if names else ""
    elif missing := first_match(latest_first, r"must specify (?P<names>[\w.,/-]+)"):
        facts["why"] = f"It counts {missing['names']}, so every container must set that."
    elif first_match(latest_first, r"(?P<scopes>match these scopes)"):
        facts["why"] = "The pod's priority class may be used only where a quota for that class exists."
    return Reading(claimed, facts)


def _full_quota(evidence: Evidence) -> Reading | None:
    """A full quota is no fault. Beside a controller that lacks pods, it is the likeliest reason."""
    lacking = evidence.of(Shown.OBJECT_UNWELL)
    for quota in evidence.of(Shown.QUOTA_USAGE) if lacking else ():
        for name, (used, limit) in quota.details["usage"].items():
            if used == limit != "0":
                why = f"It allows {limit} {_unit(name)}, all in use. No event shown confirms the refusal."
                facts = {"quota": quota.details["quota"], "why": why}
                return Reading([*lacking, quota], facts, Confidence.POSSIBLE)
    return None


def _unit(resource: str) -> str:
    named = (unit for wording, unit in _UNITS if re.search(wording, resource))
    return next(named, f"of {resource.removeprefix('requests.')}")


def _over(resource: str, asked: str, used: str, limit: str) -> str:
    sentence = f"It allows {limit} {_unit(resource)}, with {used} in use and {asked} more asked for."
    can_compare = all(
        amount.isascii() and amount.isdecimal() and len(amount) < 20 for amount in (asked, limit)
    )
    return sentence + (" That will never fit." if can_compare and int(asked) > int(limit) else "")


def _policy(claimed: Sequence[Signal], evidence: Evidence) -> Reading:
    facts = first_match(claimed, _REFUSED.removesuffix("?"))
    for wording, rule in _RULES.items():
        if found := first_match(claimed, f"(?P<words>{wording})"):
            return Reading(claimed, {**facts, "why": f"{rule}: {found['words'][:300].rstrip('.')}."})
    return Reading(claimed, facts)


CAUSES = [
    told(
        Cause(
            id="quota_exceeded",
            domain=Domain.SCHEDULING,
            name="The namespace's quota is used up",
            explanation=(
                "A ResourceQuota caps what a namespace's pods may request, or how many pods and jobs it may"
                " have. Whatever would pass the cap is never created. Pending pods count, and finished Jobs"
                " count as jobs. A quota reclaims nothing from what already runs."
            ),
            supported_by="`exceeded quota`, from kubectl or in a FailedCreate event on a Job or ReplicaSet.",
            contradicted_by="The pod exists and is Pending, which means that the quota let it in.",
            patterns=[_QUOTA],
            kinds=[Shown.QUOTA_USAGE],
            backed_by=[Shown.QUOTA_USAGE],
            title="{who:A job} is over its namespace's quota{of:}",
            summary=(
                "The quota {quota:of its namespace} refused {who:the job}. {why:The message does not say by"
                " how much.}"
            ),
            checks=[
                Step("See each limit beside its use.", "kubectl describe resourcequota -n {namespace}"),
                DESCRIBE,
            ],
            plan=[
                Step("Delete the pods and Jobs that the namespace no longer needs, Pending ones included."),
                Step("Or ask for less, or have the quota raised. A Job then tries again by itself."),
            ],
            wont_help=[
                FalseFix(
                    "Adding nodes, or freeing GPUs in other namespaces", "A quota ignores what is free."
                ),
                FalseFix("Raising the job's priority", "Preemption needs a pod, and there is none."),
                FalseFix(
                    "Lowering another team's quota", "A quota evicts nothing. It only refuses new pods."
                ),
                _NO_POD,
            ],
            rank=30,
        ),
        _quota,
    ),
    told(
        Cause(
            id="policy_refused",
            domain=Domain.SCHEDULING,
            name="A policy refused the pod",
            explanation=(
                "Before a pod exists, the cluster checks it against the namespace's LimitRange, its security"
                " level and any admission policies. A refusal is the same however much is free."
            ),
            supported_by="`is forbidden` or `denied the request`, with the rule that was broken.",
            contradicted_by="A webhook that cannot be reached. That is an outage, not a refusal.",
            patterns=[_POLICY],
            title="{who:A job} was refused by a policy",
            summary="{who:The job} cannot be created as it is written. {why:The evidence has the rule.}",
            checks=[
                Step(
                    "Read the namespace's limits and security labels.",
                    "kubectl describe namespace {namespace}",
                ),
                Step(
                    "List the policies.",
                    "kubectl get validatingadmissionpolicies,validatingwebhookconfigurations",
                ),
            ],
            plan=[Step("Change the spec to meet the rule, or ask the cluster's owner for an exception.")],
            wont_help=[FalseFix("Submitting it again", "The same spec gets the same answer."), _NO_POD],
            rank=34,
        ),
        _policy,
    ),
]
