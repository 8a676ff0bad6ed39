import pytest

from gpufleet.analysis.jobs import job_of
from gpufleet.domain.kube import Meta, Owner


def meta(labels=None, owner=None, **fields):
    owners = [Owner(*owner, controller=True)] if owner else []
    fields = {"name": "train-3", "namespace": "ml", "uid": "pod-uid"} | fields
    return Meta(labels=labels or {}, owner_references=owners, **fields)


def prefixed(prefix, **labels):
    return {f"{prefix}/{key.replace('_', '-')}": value for key, value in labels.items()}


def kubeflow(operator, **labels):
    return prefixed("training.kubeflow.org", job_name="llm", operator_name=operator, **labels)


def leader_worker(group, worker):
    return prefixed("leaderworkerset.sigs.k8s.io", name="serve", group_index=group, worker_index=worker)


def job_set(uid):
    labels = prefixed("jobset.sigs.k8s.io", jobset_name="llm", jobset_uid=uid, replicatedjob_name="node")
    return labels | {"jobset.sigs.k8s.io/job-index": "0", "batch.kubernetes.io/job-completion-index": "3"}


PYTORCH = kubeflow("pytorchjob-controller", replica_type="worker", replica_index="3")


@pytest.mark.parametrize(
    ("pod", "expected"),
    [
        (
            meta(leader_worker("1", "0"), ("StatefulSet", "serve", "u")),
            ("LeaderWorkerSet", "serve-1", "leader", "0"),
        ),
        (meta(job_set("u"), ("Job", "llm-node-0", "j")), ("JobSet", "llm", "node", "0-3")),
        (meta(PYTORCH, ("PyTorchJob", "llm", "u")), ("PyTorchJob", "llm", "worker", "3")),
        (meta(kubeflow("mpi-operator", job_role="launcher")), ("MPIJob", "llm", "launcher", "")),
        (meta(prefixed("ray.io", cluster="tune", node_type="head")), ("RayCluster", "tune", "head", "")),
        (meta(prefixed("volcano.sh", job_name="v", task_spec="ps")), ("VolcanoJob", "v", "ps", "")),
        (meta(annotations={"kueue.x-k8s.io/pod-group-name": "g"}), ("PodGroup", "g", "", "")),
        (meta({"job-name": "etl"}), ("Job", "etl", "", "")),
        (
            meta({"batch.kubernetes.io/job-completion-index": "2"}, ("Job", "etl", "u")),
            ("Job", "etl", "", "2"),
        ),
        (meta(annotations={"scheduling.k8s.io/group-name": "g"}), ("PodGroup", "g", "", "")),
        (meta(annotations={"scheduling.k8s.io/group-name": "podgroup-pod-uid"}), ("Pod", "train-3", "", "")),
        (meta({"pod-template-hash": "5d9"}, ("ReplicaSet", "api-5d9", "u")), ("Deployment", "api", "", "")),
        (meta({}, ("ReplicaSet", "api-5d9", "u")), ("ReplicaSet", "api-5d9", "", "")),
        (meta({}, ("StatefulSet", "train", "u")), ("StatefulSet", "train", "", "3")),
        (meta({}, ("Workflow", "nightly", "u")), ("Workflow", "nightly", "", "")),
        (meta({}, ("Node", "gpu-node-1", "u")), ("Pod", "train-3", "", "")),
        (meta({"kueue.x-k8s.io/queue-name": "research"}), ("Pod", "train-3", "", "")),
    ],
)
def test_a_pod_belongs_to_its_outermost_job(pod, expected):
    job = job_of(pod)
    assert (job.kind, job.name, job.role, job.index) == expected


@pytest.mark.parametrize(
    ("labels", "first", "second"),
    [
        (job_set("u"), ("Job", "llm-node-0", "attempt-0"), ("Job", "llm-node-0", "attempt-1")),
        (kubeflow("mpi-operator"), ("Job", "llm-launcher", "j"), ("MPIJob", "llm", "u")),
        (leader_worker("1", "0"), ("StatefulSet", "serve", "a"), ("StatefulSet", "serve-1", "b")),
    ],
)
def test_one_job_keeps_its_key_across_owners(labels, first, second):
    assert job_of(meta(labels, first)).key == job_of(meta(labels, second, uid="other")).key


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (meta(job_set("old")), meta(job_set("new"))),
        (meta(PYTORCH, ("PyTorchJob", "llm", "old")), meta(PYTORCH, ("PyTorchJob", "llm", "new"))),
        (meta(PYTORCH), meta(PYTORCH, namespace="other")),
        (meta(leader_worker("0", "1")), meta(leader_worker("1", "1"))),
        (meta(name="x" * 253, uid="old"), meta(name="x" * 253, uid="new")),
    ],
)
def test_jobs_of_one_name_have_different_short_keys(first, second):
    assert job_of(first).key != job_of(second).key
    assert len(job_of(first).key) <= 250
