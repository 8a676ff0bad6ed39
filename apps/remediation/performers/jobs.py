"""Running a task as a Kubernetes Job, once, and keeping what it printed."""

from datetime import timedelta

import msgspec
from django.utils import timezone

from apps.core import deployment
from apps.remediation.models import State
from apps.remediation.performers.run import Progress, Run, waiting
from apps.remediation.services import artifacts
from apps.remediation.services.sight import client_of
from gpufleet import hostjobs
from gpufleet.connectors import kubernetes
from gpufleet.domain import kube
from gpufleet.domain.actions import Check, Status
from gpufleet.domain.words import sentence
from gpufleet.parsers.redact import mask

MAX_LOG_BYTES = 10 * 2**20
# For a log that its node cannot serve yet.
PATIENCE = timedelta(minutes=1)
# For the pod of a deleted Job to go: a little over its grace period.
GONE_WITHIN = timedelta(seconds=200)
# For an image to arrive. A pod that has not started by then is not going to.
START_WITHIN = timedelta(minutes=15)


def outcome(run: Run, task: str) -> Check | Progress:
    """The task's result once its Job has ended; until then, how it stands."""
    if result := run.memory.get(f"{task}.result"):
        return msgspec.convert(result, Check)
    namespace, name = deployment.config().namespace, _name(run, task)
    job = run.controls.job(namespace, name)
    if job is None:
        # Its name makes creating it safe to repeat, but only until we know that it once existed.
        if run.memory.get(f"{task}.seen"):
            return Progress(State.UNKNOWN, f"Its Job {namespace}/{name} was deleted before it gave a result.")
        _create(run, task, name)
        return waiting(f"{_label(task)}: its Job {namespace}/{name} is starting.")
    if not run.memory.get(f"{task}.seen"):
        run.remember(**{f"{task}.seen": True})
    pod = _pod(run, name)
    if (end := _end(job)) is None:
        has_started = pod is not None and pod.status.phase != "Pending"
        if has_started or run.since(f"{task}.made") < START_WITHIN:
            return waiting(f"{_label(task)}: its Job {namespace}/{name} is {_state(pod)}.")
        end = kube.Condition(
            message=f"It was still {_state(pod)} after {START_WITHIN.seconds // 60} minutes."
        )
    return _read(run, task, pod, end)


def stop(run: Run) -> bool:
    """Delete the Jobs that have not ended, so that none starts late. Returns whether their pods are gone."""
    namespace, names = deployment.config().namespace, []
    for task in run.memory.get("tasks", ()):
        name = _name(run, task)
        if task != hostjobs.Task.RESTORE and not run.memory.get(f"{task}.ended"):
            run.controls.delete_job(namespace, name)
            names.append(name)
    # A script that is told to stop puts things back first.
    return not any(_pod(run, name) for name in names) or run.since("stopping") >= GONE_WITHIN


def _create(run: Run, task: str, name: str) -> None:
    action, config = run.action, deployment.config()
    if task == hostjobs.Task.RESTORE:
        seconds = int(START_WITHIN.total_seconds())
    else:
        run.permit()
        seconds = max(int(((action.deadline_at or timezone.now()) - timezone.now()).total_seconds()), 1)
    manifest = hostjobs.job(
        config, task, name=name, action_id=action.pk, node=run.node, options=action.asked, seconds=seconds
    )
    run.remember(tasks=list(dict.fromkeys([*run.memory.get("tasks", ()), task])))
    run.since(f"{task}.made")
    run.controls.create_job(config.namespace, manifest)
    run.remember(**{f"{task}.seen": True})


def _read(run: Run, task: str, pod: kube.Pod | None, end: kube.Condition) -> Check | Progress:
    log, problem = "", ""
    try:
        if pod and pod.status.phase != "Pending":
            log = client_of(run.action.node.cluster).pod_log(
                *(pod.metadata.namespace, pod.metadata.name, "main"),
                previous=False,
                tail_lines=MAX_LOG_BYTES,
                limit_bytes=MAX_LOG_BYTES,
            )
    except kubernetes.KubernetesError as error:
        problem = f"Its log could not be read. {error}"
        if run.since(f"{task}.unread") < PATIENCE:
            return waiting(f"{_label(task)}: {problem}", blind=True)
    report = hostjobs.read(task, log)
    result = report.outcome
    if not report.finished:
        why = problem or (pod and pod.status.message) or end.message
        result = Check(task, Status.SKIP, f"{'' if problem else result.detail} {why}".strip())
    result = msgspec.structs.replace(result, detail=mask(result.detail))
    with run.transaction():
        artifacts.keep(run.action, artifacts.of_log(task, log, report.files))
        facts = {"result": msgspec.to_builtins(result), "ended": bool(end.type), "restored": report.restored}
        run.remember(**{f"{task}.{name}": value for name, value in facts.items()})
    return result


def _name(run: Run, task: str) -> str:
    return f"gpufleet-{run.action.pk}-{task.replace('_', '-')}-{run.action.token}"


def _label(task: str) -> str:
    return sentence(task.replace("_", " ").replace("gpu", "GPU"))


def _pod(run: Run, job_name: str) -> kube.Pod | None:
    found = run.controls.pods_in(deployment.config().namespace, labelSelector=f"job-name={job_name}")
    return next(iter(found), None)


def _end(job: kube.Job) -> kube.Condition | None:
    ends = (found for found in job.status.conditions if found.type in ("Complete", "Failed"))
    return next((found for found in ends if found.status == "True"), None)


def _state(pod: kube.Pod | None) -> str:
    if pod is None:
        return "waiting for its pod to be admitted"
    obstacles = (status.state.waiting for status in pod.status.container_statuses)
    obstacle = next((f" ({each.reason})" for each in obstacles if each and each.reason), "")
    return f"starting{obstacle}" if pod.status.phase == "Pending" else "running"
