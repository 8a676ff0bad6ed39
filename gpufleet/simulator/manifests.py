"""Pods as their controllers would write them: names, labels, owners and specs."""

import uuid
from random import Random
from typing import NamedTuple

from gpufleet.simulator import names
from gpufleet.simulator.host import DRA_DRIVER, GPU
from gpufleet.simulator.layout import SHARED
from gpufleet.simulator.store import Object
from gpufleet.simulator.workloads import Kind, Workload


class Identity(NamedTuple):
    name: str
    labels: dict[str, str]
    owner: Object


def identity(workload: Workload, index: int, random: Random) -> Identity:
    """Who pod number `index` of a workload is."""
    return _IDENTITIES[workload.program.kind](workload, index, names.suffix(random))


def image(workload: Workload) -> str:
    return f"registry.example/{workload.program.namespace}/{workload.program.name}:{workload.uid[:7]}"


def pod_spec(workload: Workload) -> Object:
    program = workload.program
    container = {
        "name": program.container,
        "image": image(workload),
        **_command(workload),
        "env": [
            {"name": "NCCL_DEBUG", "value": "WARN"},
            {"name": "HF_TOKEN", "value": f"hf_{names.suffix(Random(workload.uid), 34)}"},
            {"name": "WANDB_API_KEY", "valueFrom": {"secretKeyRef": {"name": "tracking", "key": "api-key"}}},
        ],
        "resources": _resources(workload),
        "volumeMounts": [{"name": "data", "mountPath": "/data"}, {"name": "shm", "mountPath": "/dev/shm"}],
    }
    spec = {
        "containers": [container],
        "restartPolicy": "Always" if program.serves else "Never",
        "schedulerName": "default-scheduler",
        "nodeSelector": {"node-pool": workload.pool},
        "tolerations": [{"key": GPU, "operator": "Exists", "effect": "NoSchedule"}],
        "volumes": [
            {"name": "data", "emptyDir": {"sizeLimit": "2Ti"}},
            {"name": "shm", "emptyDir": {"medium": "Memory", "sizeLimit": "16Gi"}},
        ],
    }
    if program.resource == DRA_DRIVER:
        spec["resourceClaims"] = [{"name": "gpu", "resourceClaimTemplateName": f"{workload.name}-gpu"}]
    return spec


def memory_limit_gib(workload: Workload) -> int:
    return workload.program.gpus * (32 if workload.pool == SHARED else 200)


def _resources(workload: Workload) -> Object:
    # In proportion to GPUs, so that a node never runs out of CPU or memory first.
    program = workload.program
    cpus = program.gpus * (2 if workload.pool == SHARED else 12)
    amounts = {"cpu": str(cpus), "memory": f"{memory_limit_gib(workload)}Gi"}
    if program.resource == DRA_DRIVER:
        return {"requests": amounts, "limits": amounts, "claims": [{"name": "gpu"}]}
    amounts[program.resource] = str(program.gpus)
    return {"requests": amounts, "limits": amounts}


def _command(workload: Workload) -> Object:
    program = workload.program
    if program.serves:
        arguments = [f"--model=/data/models/{program.name}", f"--tensor-parallel-size={program.gpus}"]
        return {"command": ["python3", "-m", "server"], "args": arguments}
    arguments = [f"--nproc-per-node={program.gpus}", "train.py", f"--config=configs/{program.name}.yaml"]
    return {"command": ["torchrun"], "args": [*arguments, f"--checkpoint-dir=/data/runs/{workload.name}"]}


def _owner(api_version: str, kind: str, name: str, uid: str) -> Object:
    return {"apiVersion": api_version, "kind": kind, "name": name, "uid": uid, "controller": True}


def _child_uid(workload: Workload, name: str) -> str:
    return str(uuid.uuid5(uuid.UUID(workload.uid), name))


def _job_labels(name: str, uid: str) -> dict[str, str]:
    labels = {"job-name": name, "controller-uid": uid}
    return labels | _prefixed("batch.kubernetes.io", labels)


def _prefixed(prefix: str, labels: dict[str, str]) -> dict[str, str]:
    return {f"{prefix}/{name}": value for name, value in labels.items()}


def _pytorch_job(workload: Workload, index: int, suffix: str) -> Identity:
    role, position = ("worker", index - 1) if index else ("master", 0)
    labels = {
        "job-name": workload.name,
        "operator-name": "pytorchjob-controller",
        "replica-type": role,
        "replica-index": str(position),
    }
    owner = _owner("kubeflow.org/v1", "PyTorchJob", workload.name, workload.uid)
    return Identity(f"{workload.name}-{role}-{position}", _prefixed("training.kubeflow.org", labels), owner)


def _job_set(workload: Workload, index: int, suffix: str) -> Identity:
    job, job_uid = f"{workload.name}-workers-0", _child_uid(workload, str(workload.attempt))
    own = {
        "jobset-name": workload.name,
        "jobset-uid": workload.uid,
        "replicatedjob-name": "workers",
        "job-index": "0",
        "restart-attempt": str(workload.attempt),
    }
    labels = _prefixed("jobset.sigs.k8s.io", own) | _job_labels(job, job_uid)
    labels["batch.kubernetes.io/job-completion-index"] = str(index)
    return Identity(f"{job}-{index}-{suffix}", labels, _owner("batch/v1", "Job", job, job_uid))


def _job(workload: Workload, index: int, suffix: str) -> Identity:
    owner = _owner("batch/v1", "Job", workload.name, workload.uid)
    return Identity(f"{workload.name}-{suffix}", _job_labels(workload.name, workload.uid), owner)


def _leader_worker_set(workload: Workload, index: int, suffix: str) -> Identity:
    # The leader belongs to the set's own StatefulSet, and its workers to one named after the leader.
    parent = f"{workload.name}-0" if index else workload.name
    labels = {"name": workload.name, "group-index": "0", "worker-index": str(index)}
    owner = _owner("apps/v1", "StatefulSet", parent, _child_uid(workload, parent))
    return Identity(f"{parent}-{index}", _prefixed("leaderworkerset.sigs.k8s.io", labels), owner)


def _deployment(workload: Workload, index: int, suffix: str) -> Identity:
    revision = names.suffix(Random(workload.uid), 10)
    replica_set = f"{workload.name}-{revision}"
    owner = _owner("apps/v1", "ReplicaSet", replica_set, workload.uid)
    return Identity(f"{replica_set}-{suffix}", {"app": workload.name, "pod-template-hash": revision}, owner)


_IDENTITIES = {
    Kind.PYTORCH_JOB: _pytorch_job,
    Kind.JOB_SET: _job_set,
    Kind.JOB: _job,
    Kind.LEADER_WORKER_SET: _leader_worker_set,
    Kind.DEPLOYMENT: _deployment,
}
