"""Gates that keep one bad signal, or many true ones, from emptying the fleet."""

from gpufleet.domain.actions import ISOLATING, REPAIRS, Kind
from gpufleet.domain.words import listed
from gpufleet.safety.gates.verdicts import Answer, Gate, Verdict
from gpufleet.safety.situation import Situation

MOST_ATTEMPTS, ATTEMPT_DAYS = 3, 7


def budget(situation: Situation) -> Answer:
    outages = situation.outages
    out, limit = len(outages.out), outages.limit
    if situation.node_name in outages.out:
        return (
            Verdict.PASS,
            f"The node is out of service already, so it costs nothing more: {out} of {limit}.",
        )
    if not outages.is_current:
        return (
            Verdict.BLOCK,
            "gpufleet's list of nodes is out of date, so it cannot count those out of service.",
        )
    if out >= limit:
        return (
            Verdict.BLOCK,
            (
                f"The cluster allows {limit} of its {outages.gpu_nodes:,} GPU nodes out of service, and has"
                f" {out}: {listed(sorted(outages.out)) or 'none'}. Return one, or ask an admin to raise the"
                " limit."
            ),
        )
    return Verdict.PASS, f"With this one, {out + 1} of the {limit} allowed are out of service."


def breaker(situation: Situation) -> Answer:
    if not situation.tripped:
        return Verdict.PASS, "No source of its evidence has suddenly condemned many nodes."
    sources = listed(source.replace("_", " ") for source in situation.tripped)
    said = f"The breaker is tripped for {sources}, which suddenly condemned many nodes."
    if situation.automatic:
        return (
            Verdict.BLOCK,
            f"{said} Check that source and reset the breaker, or request the action yourself.",
        )
    return Verdict.WARN, f"{said} Be sure that this fault is real."


def fault_stands(situation: Situation) -> Answer:
    if situation.record.has_open_fault:
        return Verdict.PASS, "The node's fault is still open."
    if situation.automatic:
        return Verdict.BLOCK, "The fault that this was proposed for no longer calls for it."
    return Verdict.PASS, "It rests on its requester's reason, not on a diagnosis."


def attempt_cap(situation: Situation) -> Answer:
    attempts = situation.record.recent_attempts
    said = f"Resets, driver restarts and reboots of this node in {ATTEMPT_DAYS} days: {attempts}."
    if attempts < MOST_ATTEMPTS:
        return Verdict.PASS, f"{said} After {MOST_ATTEMPTS}, a person must ask."
    if situation.automatic:
        return Verdict.BLOCK, f"{said} A person must now decide: request another, or a replacement."
    return Verdict.WARN, f"{said} Another is unlikely to hold. Consider a replacement."


def idle(situation: Situation) -> Answer:
    if not situation.gpu_holders:
        return Verdict.PASS, "No pod holds its GPUs."
    said = f"Its GPUs are in use by {listed(situation.gpu_holders)}"
    if situation.only_if_idle:
        return Verdict.BLOCK, f"{said}, and a sweep takes only idle nodes."
    return Verdict.PASS, f"{said}, which a cordon leaves running."


GATES = [
    Gate("budget", ISOLATING, budget),
    Gate("breaker", ISOLATING | REPAIRS, breaker),
    Gate("fault_stands", ISOLATING | REPAIRS, fault_stands),
    Gate("attempt_cap", REPAIRS, attempt_cap),
    Gate("idle", {Kind.CORDON}, idle),
]
