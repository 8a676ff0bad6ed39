"""Whether a matter is worth a page, a ticket or a line in the digest, and why."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from gpufleet.analysis.severity import at_least
from gpufleet.domain.diagnosis import Severity

# How long policy gets to cordon a node, and then a controller to start the stopped job again.
POLICY_PATIENCE, RECOVERY_PATIENCE = timedelta(minutes=2), timedelta(minutes=5)


class Urgency(StrEnum):
    PAGE = "page"
    TICKET = "ticket"
    DIGEST = "digest"
    # Nobody is told yet.
    WAIT = "wait"


class Rule(StrEnum):
    urgency: Urgency
    label: str
    reason: str

    def __new__(cls, value: str, urgency: str = "", label: str = "", reason: str = "") -> "Rule":
        rule = str.__new__(cls, value)
        rule._value_, rule.urgency, rule.label, rule.reason = value, Urgency(urgency), label, reason
        return rule

    SETTLING = "settling", "wait", "Just opened", "Related failures get a moment to join it."
    POLICY_DUE = "policy_due", "wait", "Policy is due", "Policy is about to cordon the node."
    RECOVERING = "recovering", "wait", "Recovering", "The node is contained, and the work may restart."
    UNANSWERED_YET = "approval_named", "wait", "Awaiting approval", "It pages if nobody decides in time."
    SEVERE = "severe", "page", "High severity", "It is severe, and automation has not contained it."
    STILL_DOWN = "still_down", "page", "Work still down", "The node is contained, but the work is still down."
    UNANSWERED = "unanswered", "page", "Unanswered approval", "Nobody has approved or rejected it in time."
    EXPOSED = "exposed", "page", "Node not cordoned", "A node in doubt is not cordoned."
    STUCK = "stuck", "page", "Repair stuck", "Automation cannot go on, and the harm may not have stopped."
    BREAKER = "breaker", "page", "Breaker tripped", "Nothing is proposed for these nodes until a reset."
    OWN_BUG = "own_bug", "ticket", "Job's own fault", "The fault is the job's own, so its team is told."
    OLD_NEWS = "old_news", "ticket", "Old news", "All that shows it was already old when it arrived."
    MODERATE = "moderate", "ticket", "Medium severity", "It needs a look, but can wait for working hours."
    CONTAINED = "contained", "ticket", "Contained", "No work is down, and only the repair awaits approval."
    REQUESTED = "requested", "ticket", "Approval requested", "It pages if nobody decides in time."
    PARKED = "parked", "ticket", "Node needs a person", "The node can do no harm while it waits."
    COVERED = "covered", "ticket", "Already paged", "Its incident's page covers it."
    JOB_DOWN = "job_down", "ticket", "Job not restarted", "Only the job's team can start it again."
    OVERRIDE = "override", "ticket", "Emergency override", "A person did it, and another must review it."
    STOPPED = "stopped", "ticket", "Stop switch", "A person threw it, and others should know."
    HANDLED = "handled", "digest", "Handled", "Automation contained it, and no work is down."
    MINOR = "minor", "digest", "Low severity", "Little work has stopped, and no node is blamed."
    ATTENDED = "attended", "digest", "Already attended", "Someone was on it before a page was due."
    OVER = "over", "digest", "Over", "It ended before anyone had to be told."


@dataclass(frozen=True)
class Situation:
    """An open incident, as it is now."""

    severity: str
    is_jobs_own: bool
    age: timedelta
    acknowledged: bool = False
    # A person set its severity or says that an error budget is burning, which outranks the diagnosis.
    insisted: bool = False
    policy_will_cordon: bool = False
    # Since policy cordoned, or a validation cleared, the last of its nodes.
    contained_for: timedelta | None = None
    work_down: bool = False
    awaiting_approval: bool = False
    is_old_news: bool = False
    # It gets worse by the second, so nothing is gained by letting related failures join it.
    cannot_wait: bool = False


def for_incident(now: Situation, settle: timedelta) -> Rule:
    severe = at_least(now.severity, Severity.HIGH)
    if now.age < settle and not now.cannot_wait:
        return Rule.SETTLING
    if now.is_jobs_own and not (severe and now.insisted):
        return Rule.OWN_BUG
    if now.acknowledged:
        return Rule.ATTENDED
    if severe and now.insisted:
        return Rule.SEVERE
    if now.is_old_news and now.severity != Severity.LOW:
        return Rule.OLD_NEWS
    if now.contained_for is not None:
        if now.work_down:
            return Rule.RECOVERING if now.contained_for < RECOVERY_PATIENCE else Rule.STILL_DOWN
        return Rule.CONTAINED if now.awaiting_approval else Rule.HANDLED
    if now.policy_will_cordon and now.age < POLICY_PATIENCE and now.severity != Severity.CRITICAL:
        return Rule.POLICY_DUE
    if severe:
        return Rule.SEVERE
    return Rule.MODERATE if now.severity == Severity.MEDIUM else Rule.MINOR


def for_approval(idle_for: timedelta, patience: timedelta, *, announced: bool, ringing: bool) -> Rule:
    """`announced`: no ticket is called for. `ringing`: that page is itself still escalating."""
    if idle_for >= patience and not ringing:
        return Rule.UNANSWERED
    return Rule.UNANSWERED_YET if announced else Rule.REQUESTED


def for_node(*, exposed: bool, outcome_unknown: bool, work_down: bool, covered: bool) -> Rule:
    """A node with which automation cannot go on."""
    if not (exposed or outcome_unknown or work_down):
        return Rule.PARKED
    if covered:
        return Rule.COVERED
    return Rule.EXPOSED if exposed else Rule.STUCK


def night_hours(start: int, end: int) -> list[int]:
    """From `start` up to `end`, over midnight if need be."""
    return [(start + step) % 24 for step in range((end - start) % 24)]
