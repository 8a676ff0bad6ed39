"""Who is hurt. The approver weighs these: only evicting a replica that a service cannot spare is blocked."""

from gpufleet.domain.actions import EVICTING, Kind
from gpufleet.domain.words import listed
from gpufleet.safety.gates.verdicts import UNSEEN, Answer, Gate, Verdict
from gpufleet.safety.preview import Victim
from gpufleet.safety.situation import Situation


def blast_radius(situation: Situation) -> Answer:
    victims = situation.preview.victims
    if situation.node is None:
        return UNSEEN
    if not victims:
        return Verdict.PASS, "It stops no pod."
    teams = listed(victim.team or "no known team" for victim in victims)
    said = [f"It stops {listed(victim.pod for victim in victims)}, of {teams}."]
    stopped = {victim.job_key: victim for victim in victims if not victim.independent and victim.job_pods > 1}
    said += [
        f"That stops all of {victim.job}: {victim.job_pods:,} pods on {victim.job_gpus:,} GPUs."
        for victim in stopped.values()
    ]
    losing = {victim.job_key: victim.job for victim in victims if victim.gpus and not victim.independent}
    known = [key for key in losing if key in situation.checkpoints]
    said += [f"{losing[key]}: {situation.checkpoints[key].told(situation.now)}" for key in known]
    if len(known) < len(losing):
        said.append(f"The age of the {'other jobs’ ' * bool(known)}last checkpoint is unknown.")
    if any(victim.job_key.split("/")[1:2] == ["Job"] for victim in victims):
        said.append("A Job counts an evicted pod against its backoffLimit, and may then fail for good.")
    return Verdict.WARN, " ".join(said)


def capacity(situation: Situation) -> Answer:
    room = situation.preview.capacity
    moving = sum(victim.gpus > 0 for victim in situation.preview.victims)
    said = (
        f"Other nodes of this GPU model have {room.free_gpus_after:,} GPUs free, and {room.spare_nodes:,}"
        " could stand in for this one whole."
    )
    if moving:
        said += f" By GPUs alone, {room.victims_placeable} of the {moving} GPU pods would fit there."
    is_short = room.victims_placeable < moving if moving else not room.spare_nodes
    return Verdict.WARN if is_short else Verdict.PASS, said


def disruption_budget(situation: Situation) -> Answer:
    victims = situation.preview.victims
    if situation.node is None:
        return UNSEEN
    if situation.budgets_unreadable:
        return Verdict.WARN, "gpufleet may not read disruption budgets, so it cannot say whether one objects."
    if held := [victim for victim in victims if victim.blocking_budgets]:
        said = "; ".join(map(protection, held[:5])) + (f"; and {len(held) - 5} more" if held[5:] else "")
        if situation.kind is Kind.REBOOT and Kind.DRAIN not in situation.coming:
            return Verdict.WARN, f"{said}. A reboot ignores that."
        return Verdict.WARN, f"{said}. The rest are evicted, and it then waits until its deadline."
    if names := listed(name for victim in victims for name in victim.budgets):
        return Verdict.PASS, f"There is room in {names}."
    return Verdict.PASS, "No disruption budget covers its pods."


def error_budget(situation: Situation) -> Answer:
    if situation.spent_budgets:
        return Verdict.WARN, " ".join(situation.spent_budgets)
    return Verdict.PASS, "It stops no work whose error budget is spent."


def spare_replicas(situation: Situation) -> Answer:
    if situation.spare is False:
        return Verdict.BLOCK, f"{situation.spare_summary} Add a replica first."
    unknown = "No SLO compares this service's replicas, so whether the others can take its load is unknown."
    return Verdict.PASS if situation.spare else Verdict.WARN, situation.spare_summary or unknown


def drain_rules(situation: Situation) -> Answer:
    options, victims, said = situation.options, situation.preview.victims, []
    if situation.node is None:
        return UNSEEN
    if bare := listed(victim.pod for victim in victims if victim.unmanaged):
        fate = "lost for good" if options.evict_unmanaged else "waited for, unless you ask to evict such pods"
        said.append(f"With no controller, and so {fate}: {bare}.")
    if local := listed(victim.pod for victim in victims if victim.local_data):
        fate = (
            "which is deleted" if options.delete_local_data else "so waited for, unless you ask to delete it"
        )
        said.append(f"With local (emptyDir) data, {fate}: {local}.")
    if options.force_delete:
        said.append("Pods that stick in Terminating are force-deleted, though they may still be running.")
    return (Verdict.WARN, " ".join(said)) if said else (Verdict.PASS, "DaemonSet and static pods stay.")


def protection(victim: Victim) -> str:
    budgets = listed(victim.blocking_budgets or victim.budgets) or "a disruption budget"
    # The Eviction API refuses such a pod outright.
    twice = ", and no pod under two budgets can be evicted" if len(victim.budgets) > 1 else ""
    return f"{victim.pod} ({victim.team or 'no known team'}) is protected by {budgets}{twice}"


_STOPPING = EVICTING | {Kind.REBOOT, Kind.GPU_RESET, Kind.DRIVER_RESTART}
GATES = [
    Gate("blast_radius", _STOPPING, blast_radius),
    Gate("error_budget", _STOPPING, error_budget),
    Gate("spare_replicas", {Kind.EVICT_REPLICA}, spare_replicas),
    Gate("capacity", {Kind.CORDON, Kind.DRAIN}, capacity),
    Gate("disruption_budget", EVICTING | {Kind.REBOOT}, disruption_budget),
    Gate("drain_rules", {Kind.DRAIN}, drain_rules),
]
