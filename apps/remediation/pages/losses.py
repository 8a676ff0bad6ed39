"""The work that some steps would stop, job by job."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.utils import timezone

from apps.remediation.models import Action
from apps.workloads import progress
from gpufleet.safety.preview import Victim


@dataclass(frozen=True)
class JobLoss:
    victims: list[Victim]
    # Whether the preview that lapsed lacked one of them.
    is_new: bool
    # The age of its last checkpoint, while it is still to be stopped and reports one.
    checkpoint: str = ""

    @property
    def job(self) -> Victim:
        return self.victims[0]

    @property
    def gpus(self) -> int:
        return sum(victim.gpus for victim in self.victims)

    @property
    def reaches_other_nodes(self) -> bool:
        return not self.job.independent and self.job.job_pods > len(self.victims)

    @property
    def loses_progress(self) -> bool:
        return bool(self.gpus) and not self.job.independent

    @property
    def unmanaged(self) -> bool:
        return any(victim.unmanaged for victim in self.victims)

    @property
    def local_data(self) -> bool:
        return any(victim.local_data for victim in self.victims)

    @property
    def blocking_budgets(self) -> list[str]:
        return sorted({name for victim in self.victims for name in victim.blocking_budgets})


@dataclass(frozen=True)
class Losses:
    # New ones first, then the largest.
    jobs: list[JobLoss]

    @property
    def pods(self) -> int:
        return sum(len(job.victims) for job in self.jobs)

    @property
    def pods_elsewhere(self) -> int:
        """Those of distributed jobs, which stop with them."""
        return sum(job.job.job_pods - len(job.victims) for job in self.jobs if job.reaches_other_nodes)

    @property
    def teams(self) -> list[str]:
        return sorted({job.job.team for job in self.jobs if job.job.team})


def of(steps: Sequence[Action], lapsed: Collection[Action] = (), *, with_checkpoints: bool = True) -> Losses:
    victims = {victim.uid: victim for step in steps for victim in step.previewed.victims}
    shown = {victim.uid for step in lapsed for victim in step.previewed.victims} if lapsed else set(victims)
    by_job = defaultdict(list)
    for victim in victims.values():
        by_job[victim.job_key].append(victim)
    is_to_come = by_job and any(
        step.is_open and not step.begun_at for step in steps if step.previewed.victims
    )
    saved = progress.checkpoints(steps[0].node.cluster_id, by_job) if is_to_come and with_checkpoints else {}
    jobs = [
        JobLoss(
            pods,
            any(pod.uid not in shown for pod in pods),
            saved[key].told(timezone.now()) if key in saved else "",
        )
        for key, pods in by_job.items()
    ]
    return Losses(sorted(jobs, key=lambda loss: (not loss.is_new, -loss.job.job_gpus, loss.job.job)))
