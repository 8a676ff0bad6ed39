"""A failure's evidence, read by the real parsers and diagnosed by the real engine.

A whole review of the cluster for each would add seconds to the demo's start, so this takes a short way.
"""

from apps.evidence import selectors as evidence
from apps.evidence.models import LogState, Signal
from apps.evidence.services import kernel
from apps.incidents import events
from apps.incidents.models import Exhibit, Incident
from apps.incidents.services import diagnoses, severity
from apps.inventory.models import Node, Pod
from gpufleet.demo.history.past import GPUS, Past
from gpufleet.demo.history.troubles import Trouble
from gpufleet.diagnosis import of_groups
from gpufleet.diagnosis.grouping import group
from gpufleet.domain.signals import Kind, Origin
from gpufleet.domain.thresholds import Thresholds
from gpufleet.parsers import pod_log
from gpufleet.parsers.kernel import parse_kernel_log
from gpufleet.triage import scanners


def fail(past: Past, trouble: Trouble, node: Node, pods: list[Pod]) -> Incident:
    clock, host = past.clock, past.hosts[node]
    if said := trouble.lines(host, past.random.randrange(GPUS)):
        log = parse_kernel_log("".join(host.kernel_line(line, clock.at.timestamp()) for line in said))
        kernel.record(node, host.boot_id, log, node.first_seen_at, clock.at)
    clock.wait(0.05)
    crash(past, node, pods[0], trouble.error)
    past.end(pods, "Failed")
    clock.wait(past.random.uniform(0.05, 0.2))
    return _open(past, pods[0].job_key)


def crash(past: Past, node: Node, pod: Pod, error: str) -> None:
    at, log = past.clock.at, f'Traceback (most recent call last):\n  File "train.py", line 212\n{error}\n'
    failure = pod.failures.create(
        key="main", container="main", exit_code=1, reason="Error", at=at, log=log, log_state=LogState.STORED
    )
    where = {"cluster": past.cluster, "node": node, "pod": pod, "failure": failure, "boot_id": node.boot_id}
    where |= {"occurred_at": at, "last_seen_at": at}
    details = {"container": "main", "exit_code": 1, "reason": "Error"}
    text = f"Pod {pod} exited with code 1."
    ended = Signal(kind=Kind.POD_FAILED, source=Origin.KUBERNETES, text=text, details=details, **where)
    lines = (
        Signal(
            kind=match.kind,
            source=Origin.POD_LOG,
            text=match.text,
            line=match.line,
            role=match.role,
            details={**match.details, "meaning": match.meaning},
            **where,
        )
        for match in pod_log.scan(log, scanners.for_pod_logs())
    )
    Signal.objects.bulk_create([ended, *lines])


def _open(past: Past, job_key: str) -> Incident:
    cluster, now, thresholds = past.cluster, past.clock.at, Thresholds()
    signals = evidence.snapshot(cluster.signals.filter(settled=False), {job_key: job_key.split("/")[2]}, now)
    found = group(signals, thresholds)[0]
    diagnosis = of_groups.diagnose(found, thresholds, {})
    assert diagnosis, "Each trouble is one that the engine knows."
    incident = cluster.incidents.create(title=diagnosis.title, began_at=now, opened_at=now)
    events.record(events.OPENED, incident, "Incident opened")
    diagnoses.store(incident, found, diagnosis)
    Exhibit.objects.bulk_create(Exhibit(incident=incident, signal_id=evidence.signal_pk(s)) for s in signals)
    severity.rate(incident)
    return incident
