"""Placing what is known of jobs' and services' progress among the other groups.

A hang or a straggler is a symptom. It joins the trouble that explains it, and else stands alone.
"""

from collections.abc import Callable, Sequence
from datetime import datetime

from gpufleet.diagnosis.groups import Group, Scope, by
from gpufleet.diagnosis.nearness import NEAR
from gpufleet.domain.job_kinds import MATTER, JobKind
from gpufleet.domain.signals import Origin, PodRef, Signal

Behind = Callable[[PodRef, datetime], Group | None]
_OF_SLOWNESS = {JobKind.STRAGGLER, JobKind.SLOW_TRANSFERS, JobKind.SWAP_TRIED}


def place(
    signals: Sequence[Signal], fault_behind: Behind, jobs: list[Group], states: list[Group]
) -> list[Group]:
    """Adds to the groups that explain some, and returns groups for the rest."""
    alone = []
    for matter in by(signals, lambda signal: signal.details[MATTER]).values():
        kinds = {signal.kind: signal for signal in matter}
        if (hang := kinds.get(JobKind.NO_PROGRESS)) and hang.pod:
            scope, home = Scope.JOB, fault_behind(hang.pod, hang.at) or _failure_after(hang, hang.pod, jobs)
        elif matter[0].source == Origin.SLO:
            scope, home = Scope.CONDITION, None
        elif kinds.keys() <= _OF_SLOWNESS:
            slow = kinds.get(JobKind.STRAGGLER)
            is_proven = any(signal.details.get("blames") == "hardware" for signal in matter)
            scope, home = (
                Scope.REPORTED if is_proven else Scope.WATCH,
                _flaw_under(slow, states) if slow else None,
            )
        else:
            # Wrong results, and dumps that a person gave: nothing could show that either is over.
            first = matter[0]
            is_dump = first.kind not in (JobKind.RESULT_OUTLIER, JobKind.RESULTS_DIFFER)
            scope, home = (
                Scope.REPORTED,
                _failure_after(first, first.pod, jobs) if is_dump and first.pod else None,
            )
        if home:
            home.others += matter
        else:
            alone.append(Group(scope, matter))
    return alone


def _failure_after(hang: Signal, pod: PodRef, jobs: list[Group]) -> Group | None:
    """Most hangs end in a timeout that fails the job."""

    def follows(signal: Signal) -> bool:
        return (
            bool(signal.pod and signal.pod.job_key == pod.job_key)
            and hang.at - NEAR <= signal.at <= hang.last_at + NEAR
        )

    return next((job for job in jobs if any(map(follows, job.anchors))), None)


def _flaw_under(slow: Signal, states: list[Group]) -> Group | None:
    """Such as heat that holds the same GPU's clock down. A slow loader is no GPU's doing."""

    def slows(signal: Signal) -> bool:
        is_same_gpu = bool(signal.gpu and slow.gpu and signal.gpu.key == slow.gpu.key)
        return is_same_gpu and signal.at <= slow.last_at and slow.at <= signal.last_at + NEAR

    is_on_gpu = slow.details.get("phase") != "input"
    return next((state for state in states if is_on_gpu and any(map(slows, state.anchors))), None)
