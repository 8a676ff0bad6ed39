import msgspec
import pytest

from gpufleet.analysis.failures import failures_of
from gpufleet.domain import kube

EARLY, NOON, LATE = "2026-03-01T11:50:00Z", "2026-03-01T12:00:00Z", "2026-03-01T12:00:05Z"
DELETED_AT_NOON = {"deletionTimestamp": "2026-03-01T12:00:30Z", "deletionGracePeriodSeconds": 30}
PREEMPTED = [{"type": "DisruptionTarget", "status": "True", "lastTransitionTime": NOON}]


def ended(code, at=LATE, **more):
    return {"terminated": {"exitCode": code, "finishedAt": at, **more}}


def found(state=None, last=None, meta=None, spec=None, field="containerStatuses", **status):
    containers = [{"name": "main", "state": state or {}, "lastState": last or {}}] if state or last else []
    pod = {
        "metadata": meta or {},
        "spec": spec or {},
        "status": {"phase": "Failed", field: containers, **status},
    }
    return failures_of(msgspec.convert(pod, kube.Pod))


@pytest.mark.parametrize(
    ("pod", "reasons"),
    [
        ({"state": ended(1, reason="Error")}, ["Error"]),
        ({"state": ended(1, reason="Error"), "field": "initContainerStatuses"}, ["Error"]),
        ({"state": ended(0, reason="OOMKilled")}, ["OOMKilled"]),
        ({"state": ended(0), "phase": "Succeeded"}, []),
        ({"state": ended(143), "meta": DELETED_AT_NOON}, []),
        ({"state": ended(143, NOON), "meta": DELETED_AT_NOON}, []),
        ({"state": ended(1), "meta": DELETED_AT_NOON}, []),
        ({"state": ended(1, NOON, reason="Error"), "meta": DELETED_AT_NOON}, ["Error"]),
        ({"state": ended(137, EARLY, reason="Error"), "meta": DELETED_AT_NOON}, ["Error"]),
        ({"state": ended(137), "conditions": PREEMPTED}, []),
        ({"state": ended(137), "conditions": PREEMPTED, "reason": "Evicted"}, ["Evicted"]),
        ({"reason": "UnexpectedAdmissionError"}, ["UnexpectedAdmissionError"]),
        (
            {
                "state": ended(143),
                "field": "initContainerStatuses",
                "spec": {"initContainers": [{"name": "main", "restartPolicy": "Always"}]},
            },
            [],
        ),
    ],
)
def test_which_endings_are_failures(pod, reasons):
    assert [failure.reason for failure in found(**pod)] == reasons


def test_a_run_keeps_its_key_when_its_container_restarts():
    [dead] = found(ended(1, containerID="containerd://a"), phase="Running")
    [restarted] = found({"running": {}}, ended(1, containerID="containerd://a"), phase="Running")
    [later] = found({"running": {}}, ended(1, containerID="containerd://b"), phase="Running")
    assert dead.key == restarted.key != later.key
    assert (dead.restarted, restarted.restarted) == (False, True)
