"""Whether gpufleet may, and can, touch this node at all."""

from gpufleet.domain.actions import EXCLUDE_LABEL, FLEET_WIDE, Kind
from gpufleet.safety.gates.verdicts import EVERY_KIND, Answer, Gate, Verdict
from gpufleet.safety.situation import Situation


def actions_allowed(situation: Situation) -> Answer:
    if situation.allows_actions:
        return Verdict.PASS, "This cluster allows actions."
    return (
        Verdict.BLOCK,
        "This cluster is read-only. Run the command yourself, or ask an admin to allow actions.",
    )


def stop_switch(situation: Situation) -> Answer:
    if situation.stopped:
        return Verdict.BLOCK, f"The stop switch is on: {situation.stopped}"
    return Verdict.PASS, "The stop switch is off."


def kubernetes_api(situation: Situation) -> Answer:
    if situation.node is None:
        return Verdict.BLOCK, f"The node cannot be read, so nothing is done to it. {situation.api_problem}"
    return Verdict.PASS, "The node and its pods were read from the API server just now."


def not_excluded(situation: Situation) -> Answer:
    if situation.node and situation.node.metadata.labels.get(EXCLUDE_LABEL) == "true":
        return Verdict.BLOCK, f"The node's label {EXCLUDE_LABEL} keeps gpufleet's hands off it."
    if situation.excluded:
        return Verdict.BLOCK, "The cluster's policy excludes this node. An admin can change that."
    return Verdict.PASS, "The node is not excluded."


def possible(situation: Situation) -> Answer:
    if situation.impossible:
        return Verdict.BLOCK, situation.impossible
    return Verdict.PASS, (
        "A webhook carries it out." if situation.delegated else "Nothing that it needs is lacking."
    )


def one_at_a_time(situation: Situation) -> Answer:
    if not situation.busy_with:
        return Verdict.PASS, "No other action is running on this node."
    if situation.supersedes:
        return (
            Verdict.WARN,
            f"{situation.busy_with} is under way on this node, and the reboot will cancel it.",
        )
    verdict = Verdict.BLOCK if situation.acting else Verdict.WARN
    return verdict, f"{situation.busy_with} is under way on this node, and must end or be cancelled first."


GATES = [
    Gate("actions_allowed", EVERY_KIND, actions_allowed, overridable=False),
    Gate("stop_switch", EVERY_KIND, stop_switch, overridable=False),
    Gate("kubernetes_api", EVERY_KIND, kubernetes_api, overridable=False),
    # A node that is excluded while we hold it must still be able to get out.
    Gate("not_excluded", EVERY_KIND - {Kind.UNCORDON, *FLEET_WIDE}, not_excluded),
    Gate("possible", EVERY_KIND, possible, overridable=False),
    Gate("one_at_a_time", EVERY_KIND - {Kind.REPLACE, *FLEET_WIDE}, one_at_a_time, overridable=False),
]
