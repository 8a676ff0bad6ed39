from apps.collection.services import retention
from apps.evidence.models import ClusterEvent
from apps.inventory.models import Slot
from apps.telemetry.models import Sample
from tests.support.fleet import OUT_OF_MEMORY, stamp

DAY = 86_400


def add_event(fleet, pod):
    subject = {"kind": "Pod", "name": pod, "uid": fleet.objects["pods", pod]["metadata"]["uid"]}
    fleet.put(
        "events", {"metadata": {"name": pod, "uid": pod}, "involvedObject": subject, "eventTime": stamp()}
    )


def test_old_evidence_goes_unless_an_incident_cites_it(fleet):
    fleet.add_node("node-a")
    fleet.add_pod("cited", [0], "node-a")
    fleet.add_pod("finished", [1], "node-a")
    fleet.begin()
    fleet.send_xid("node-a", 1, 45)
    fleet.fail_pod("cited", OUT_OF_MEMORY)
    for pod in ("cited", "finished"):
        add_event(fleet, pod)
        fleet.delete("pods", pod)
    fleet.review()

    fleet.wait(29 * DAY)
    retention.expire()
    assert len(fleet.signals()) == 3
    fleet.wait(2 * DAY)
    retention.expire()

    assert [signal.kind for signal in fleet.signals()] == ["pod_failed", "gpu_oom"]
    pod = fleet.cluster.pods.get(wants_gpus=True)
    assert (pod.name, pod.failures.get().log, ClusterEvent.objects.get().name) == (
        "cited",
        OUT_OF_MEMORY,
        "cited",
    )
    assert [job.name for job in fleet.cluster.jobs.all()] == ["cited"]
    assert (Slot.objects.count(), Sample.objects.count()) == (8, 0)
