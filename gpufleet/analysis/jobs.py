"""Which job a pod belongs to, from the labels and owners that its controller gave it."""

import hashlib
from collections.abc import Callable

import msgspec

from gpufleet.domain.kube import Meta, Owner

MAX_KEY_LENGTH = 250

_KUBEFLOW_KINDS = {
    "pytorchjob-controller": "PyTorchJob",
    "tfjob-controller": "TFJob",
    "xgboostjob-controller": "XGBoostJob",
    "paddlejob-controller": "PaddleJob",
    "jaxjob-controller": "JAXJob",
    "mpijob-controller": "MPIJob",
    "mpi-operator": "MPIJob",
}


class JobRef(msgspec.Struct, frozen=True):
    # The same for all pods of one job, and unique in a cluster.
    key: str
    kind: str
    namespace: str
    name: str
    role: str = ""
    # The pod's position within its role. It is not a rank: one pod usually runs several.
    index: str = ""


def job_of(meta: Meta) -> JobRef:
    """The outermost job that the pod is known to be part of; a pod with none is its own job."""
    for recognise in _RECOGNISERS:
        if job := recognise(meta):
            return job
    return _ref(meta, "Pod", meta.name, meta.uid)


def _ref(meta: Meta, kind: str, name: str, identity: str = "", role: str = "", index: str = "") -> JobRef:
    key = "/".join(filter(None, (meta.namespace, kind, name, identity)))
    if len(key) > MAX_KEY_LENGTH:
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        key = f"{key[: MAX_KEY_LENGTH - len(digest) - 1]}~{digest}"
    return JobRef(key, kind, meta.namespace, name, role, index)


def _label(meta: Meta, *keys: str) -> str:
    return next((value for key in keys if (value := meta.labels.get(key))), "")


def _controller(meta: Meta) -> Owner:
    return next((owner for owner in meta.owner_references if owner.controller), Owner())


def _owner_uid(meta: Meta, name: str) -> str:
    return next((owner.uid for owner in meta.owner_references if owner.name == name), "")


def _completion_index(meta: Meta) -> str:
    key = "batch.kubernetes.io/job-completion-index"
    return meta.labels.get(key) or meta.annotations.get(key, "")


def _leader_worker_set(meta: Meta) -> JobRef | None:
    prefix = "leaderworkerset.sigs.k8s.io/"
    if not (name := _label(meta, f"{prefix}name")):
        return None
    # Leaders and workers have different owners, so no UID is common to a group.
    group, index = _label(meta, f"{prefix}group-index"), _label(meta, f"{prefix}worker-index")
    role = "leader" if index == "0" else "worker"
    return _ref(meta, "LeaderWorkerSet", f"{name}-{group}" if group else name, "", role, index)


def _job_set(meta: Meta) -> JobRef | None:
    prefix = "jobset.sigs.k8s.io/"
    if not (name := _label(meta, f"{prefix}jobset-name")):
        return None
    # The pod's owner is a Job, which every restart replaces.
    uid, role = _label(meta, f"{prefix}jobset-uid"), _label(meta, f"{prefix}replicatedjob-name")
    index = "-".join(filter(None, (_label(meta, f"{prefix}job-index"), _completion_index(meta))))
    return _ref(meta, "JobSet", name, uid, role, index)


def _kubeflow(meta: Meta) -> JobRef | None:
    prefix = "training.kubeflow.org/"
    if not (name := _label(meta, f"{prefix}job-name")):
        return None
    owner = _controller(meta)
    kind = _KUBEFLOW_KINDS.get(_label(meta, f"{prefix}operator-name"))
    kind = kind or (owner.kind if owner.name == name else "KubeflowJob")
    # An MPIJob's launcher is owned by a Job in between, so it does not know the workers' owner UID.
    uid = "" if kind == "MPIJob" else _owner_uid(meta, name)
    role = _label(meta, f"{prefix}replica-type", f"{prefix}job-role")
    return _ref(meta, kind, name, uid, role, _label(meta, f"{prefix}replica-index"))


def _ray(meta: Meta) -> JobRef | None:
    if not (name := _label(meta, "ray.io/cluster")):
        return None
    return _ref(meta, "RayCluster", name, _owner_uid(meta, name), _label(meta, "ray.io/node-type"))


def _volcano(meta: Meta) -> JobRef | None:
    if not (name := _label(meta, "volcano.sh/job-name")):
        return None
    role, index = _label(meta, "volcano.sh/task-spec"), _label(meta, "volcano.sh/task-index")
    return _ref(meta, "VolcanoJob", name, _owner_uid(meta, name), role, index)


def _kueue_group(meta: Meta) -> JobRef | None:
    key = "kueue.x-k8s.io/pod-group-name"
    name = meta.labels.get(key) or meta.annotations.get(key)
    return _ref(meta, "PodGroup", name) if name else None


def _batch_job(meta: Meta) -> JobRef | None:
    owner = _controller(meta)
    name = _label(meta, "batch.kubernetes.io/job-name", "job-name")
    uid = _label(meta, "batch.kubernetes.io/controller-uid", "controller-uid")
    if owner.kind == "Job":
        name, uid = owner.name, owner.uid
    return _ref(meta, "Job", name, uid, index=_completion_index(meta)) if name else None


def _annotated_group(meta: Meta) -> JobRef | None:
    for key, kind in (("scheduling.k8s.io/group-name", "PodGroup"), ("kueue.x-k8s.io/workload", "Workload")):
        # Volcano makes up a group, named after a UID, for each pod that comes without one.
        made_up = {f"podgroup-{uid}" for uid in (meta.uid, _controller(meta).uid)}
        if (name := meta.annotations.get(key)) and name not in made_up:
            return _ref(meta, kind, name)
    return None


def _controlled(meta: Meta) -> JobRef | None:
    owner = _controller(meta)
    # A static pod's controller is its node, which says nothing about what it runs.
    if not owner.name or owner.kind == "Node":
        return None
    suffix = f"-{_label(meta, 'pod-template-hash')}"
    if owner.kind == "ReplicaSet" and owner.name.endswith(suffix):
        return _ref(meta, "Deployment", owner.name.removesuffix(suffix))
    index = meta.name.rpartition("-")[2] if owner.kind == "StatefulSet" else ""
    return _ref(meta, owner.kind, owner.name, owner.uid, index=index)


# Outermost first: a JobSet's pods also carry their Job's labels.
_RECOGNISERS: tuple[Callable[[Meta], JobRef | None], ...] = (
    _leader_worker_set,
    _job_set,
    _kubeflow,
    _ray,
    _volcano,
    _kueue_group,
    _batch_job,
    _annotated_group,
    _controlled,
)


_REPLICATED = ("Deployment", "ReplicaSet", "InferenceService")
SERVING_KINDS = (*_REPLICATED, "LeaderWorkerSet")


def is_replicated(job_key: str) -> bool:
    """Its pods serve side by side, and none needs another."""
    return job_key.partition("/")[2].partition("/")[0] in _REPLICATED


def serves(job_key: str) -> bool:
    """It answers requests, and has no work to finish."""
    return job_key.partition("/")[2].partition("/")[0] in SERVING_KINDS
