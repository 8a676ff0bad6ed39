"""Steps and checks that causes share."""

from collections.abc import Sequence
from shlex import quote

from gpufleet.diagnosis import wording as say
from gpufleet.diagnosis.cause import Evidence
from gpufleet.diagnosis.names import Names
from gpufleet.domain.diagnosis import Step
from gpufleet.domain.signals import Kind, Signal
from gpufleet.domain.words import listed

CORDON = Step("Keep new pods off {node}.", "kubectl cordon {node}")
DRAIN = Step(
    "Warn the owners of its other pods, then evict them. Their scratch files are lost.",
    "kubectl drain {node} --ignore-daemonsets --delete-emptydir-data",
)
REBOOT = Step("Reboot {node}.")
VALIDATE = Step("Before the node takes work again, test it under load.", "dcgmi diag -r 3")
SAVE_REPORT = Step("Save the vendor's report before anything is restarted.", "sudo nvidia-bug-report.sh")
TELL_OWNER = Step("Pass this to the owner of {job}.")

LIST_GPUS = Step("On {node}, list the GPUs. A lost one is absent or shows an error.", "nvidia-smi -L")
READ_KERNEL_LOG = Step("On {node}, read what the driver logged.", "sudo dmesg -T | grep -iE 'NVRM|Xid'")
READ_PLUGIN_LOG = Step(
    "Find the node's device plugin and read its log: it names each GPU it gave up on, and why.",
    "kubectl get pods -A -o wide --field-selector spec.nodeName={node} | grep device-plugin",
)
DESCRIBE_POD = Step("Read what Kubernetes says about the pod.", "kubectl describe pod -n {namespace} {pod}")
DESCRIBE_NODE = Step("Read the node's conditions and events.", "kubectl describe node {node}")

# The recoveries, as Xid 154 numbers them, for which no reset will do.
REBOOT_ACTIONS = (2, 7)
_NOT_STARTED = ("StartError", "ContainerCannotRun")


def resume(claimed: Sequence[Signal], evidence: Evidence) -> list[Step]:
    jobs = listed(pod.job for pod in say.failed_pods(evidence.signals))
    return [Step(f"Restart {jobs} on other nodes, from the last checkpoint.")] if jobs else []


def reset(claimed: Sequence[Signal], evidence: Evidence) -> list[Step]:
    names, gpus = Names(claimed), say.gpus_of(claimed)
    asked = evidence.on_node_of(claimed[0]).signals if claimed else []
    if len(gpus) > 1 or any(signal.details.get("recovery_action") in REBOOT_ACTIONS for signal in asked):
        return [names.step(REBOOT)]
    # An index can differ between a container and its node, and with no GPU named every one is reset.
    which = say.selector(gpus[0]) if gpus and (gpus[0].uuid or gpus[0].pci) else ""
    command = f"sudo nvidia-smi --gpu-reset -i {quote(which) if which else '<uuid>'}"
    return [Step(names.words("Reset {place} once nothing holds it, or reboot the node."), command)]


def read_pod_log(claimed: Sequence[Signal], evidence: Evidence) -> list[Step]:
    failure = next((signal for signal in evidence.of(Kind.POD_FAILED) if signal.pod), None)
    if failure is None:
        return [Step("Read the job's whole log for its first error.", "kubectl logs -n <namespace> <pod>")]
    names = Names([failure])
    # A container that never started has no log.
    if not failure.details.get("container") or failure.details.get("reason") in _NOT_STARTED:
        return [names.step(DESCRIBE_POD)]
    previous = " --previous" if failure.details.get("restarted") else ""
    command = "kubectl logs -n {namespace} {pod} -c {container}" + previous
    return [names.step(Step("Read the whole log for its first error.", command))]


TAKE_OUT_OF_SERVICE = (CORDON, resume, DRAIN)
