"""Whether the machine is ready for a command to run on it."""

from gpufleet.analysis.nodes import UPGRADE_STATE_LABEL, is_ready, is_upgrading
from gpufleet.domain.actions import ISOLATING, ON_HOST, REPAIRS, TESTS, Kind
from gpufleet.domain.words import listed
from gpufleet.safety.gates.verdicts import UNSEEN, Answer, Gate, Verdict
from gpufleet.safety.quarantine import is_isolated
from gpufleet.safety.situation import Situation


def operator_upgrade(situation: Situation) -> Answer:
    if situation.node is None:
        return UNSEEN
    state = situation.node.metadata.labels.get(UPGRADE_STATE_LABEL, "")
    if is_upgrading(state):
        verdict = Verdict.WARN if situation.kind in ISOLATING else Verdict.BLOCK
        return verdict, f"The GPU Operator is upgrading this node's driver ({state}). Let it finish."
    if state == "upgrade-required":
        return Verdict.WARN, "The GPU Operator wants to upgrade this node. Quarantine holds that off."
    if state == "upgrade-failed":
        return Verdict.WARN, "The GPU Operator's upgrade of this node failed, which may be the real fault."
    return Verdict.PASS, "The GPU Operator is not upgrading this node."


def quarantined(situation: Situation) -> Answer:
    if situation.node is None:
        return UNSEEN
    if situation.record.is_held and is_isolated(situation.node):
        return Verdict.PASS, "The node is in quarantine."
    if situation.coming & ISOLATING:
        return Verdict.PASS, "An earlier step cordons the node."
    return (
        Verdict.BLOCK,
        "The node is not in gpufleet's quarantine, so new pods could arrive. Cordon it first.",
    )


def kubelet_alive(situation: Situation) -> Answer:
    if situation.node is None:
        return UNSEEN
    if is_ready(situation.node):
        return Verdict.PASS, "The node is Ready."
    if situation.delegated:
        return Verdict.PASS, "The node is not Ready, which the webhook does not need."
    if situation.kind is Kind.COLLECT_EVIDENCE:
        return Verdict.WARN, "The node is not Ready, so this will fail. That stops nothing."
    if Kind.REBOOT in situation.coming:
        return Verdict.PASS, "An earlier step reboots the node."
    return (
        Verdict.BLOCK,
        (
            "The node is not Ready, so no Job can start on it. Set up a reboot webhook, or power-cycle it"
            " yourself and record that."
        ),
    )


def gpus_free(situation: Situation) -> Answer:
    if situation.node is None:
        return UNSEEN
    if not situation.gpu_holders:
        return Verdict.PASS, "No pod holds its GPUs."
    if situation.coming & {Kind.DRAIN, Kind.REBOOT}:
        return Verdict.PASS, "An earlier step frees its GPUs."
    return Verdict.BLOCK, f"Its GPUs are held by {listed(situation.gpu_holders)}. Drain the node first."


def evidence_first(situation: Situation) -> Answer:
    tried = situation.record.evidence
    if tried == "succeeded":
        return Verdict.PASS, "This boot's evidence has been saved."
    if Kind.COLLECT_EVIDENCE in situation.coming:
        return Verdict.PASS, "An earlier step tries to save the evidence."
    if tried:
        return Verdict.WARN, f"No evidence was saved ({tried}), and this destroys what the node still has."
    return Verdict.BLOCK, "This destroys evidence that nobody has tried to save. Collect evidence first."


def telemetry(situation: Situation) -> Answer:
    if situation.record.has_telemetry:
        return Verdict.PASS, "Its telemetry is fresh."
    return Verdict.WARN, "It has no fresh telemetry, so a new fault could go unseen."


GATES = [
    Gate("operator_upgrade", ON_HOST | ISOLATING | {Kind.PLUGIN_RESTART}, operator_upgrade),
    Gate("quarantined", ON_HOST | {Kind.REPLACE}, quarantined, overridable=False),
    Gate("kubelet_alive", ON_HOST | {Kind.PLUGIN_RESTART}, kubelet_alive, overridable=False),
    Gate("gpus_free", TESTS | {Kind.GPU_RESET, Kind.DRIVER_RESTART}, gpus_free),
    Gate("evidence_first", REPAIRS, evidence_first),
    Gate("telemetry", REPAIRS | TESTS | {Kind.UNCORDON}, telemetry),
]
