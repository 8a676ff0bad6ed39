"""What the ranks of a training job would tell gpufleet, worked out from its pods and their GPUs."""

import math
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from gpufleet.domain.progress import Report, Restore, Result, Span, Stall, Step
from gpufleet.simulator.workloads import Pod, State, Workload

INPUT, COMPUTE, TRANSFER = 0.08, 1.2, 0.22
SAVE_EVERY, SAVE_SECONDS, UPLOAD_SECONDS = 1200, 24, 45
STARTUP_SECONDS, RESTORE_SECONDS, HANG_SECONDS = 4, 3, 40
PROBE_EVERY, CHARTED_EVERY = 200, 200
# A held clock costs this much, and a slow driver that much.
SLOWER, SLOW_DRIVER = 1.3, 1.04


@dataclass(eq=False)
class Run:
    """One life of the job's processes. Times are seconds since the epoch."""

    key: str
    began_at: float
    from_step: int
    startup_seconds: float = STARTUP_SECONDS
    restore_seconds: float = RESTORE_SECONDS
    # Each is a step's number, its end and its length.
    recent: deque[tuple[int, float, float]] = field(default_factory=lambda: deque(maxlen=32))
    unsent: list[tuple[int, float, float]] = field(default_factory=list)
    # By step, when its save began.
    saves: dict[int, float] = field(default_factory=dict)

    def advance(self, until: float, slowness: Callable[[float], float] = lambda at: 1) -> None:
        step, at = (
            self.recent[-1][:2] if self.recent else (self.from_step, self.began_at + self.startup_seconds)
        )
        while True:
            took = INPUT + COMPUTE * slowness(at) + TRANSFER + 0.015 * _noise(step)
            at += took + SAVE_SECONDS * (step in self.saves)
            if at > until:
                return
            self.recent.append((step := step + 1, at, took))
            if step % CHARTED_EVERY == 0 or step == self.from_step + 1:
                self.unsent.append((step, at, took))
            if step % SAVE_EVERY == 0:
                self.saves[step] = at

    def saved_by(self, at: float) -> int:
        durable = (step for step, began in self.saves.items() if began + SAVE_SECONDS + UPLOAD_SECONDS <= at)
        return max(durable, default=self.from_step)


@dataclass(eq=False)
class Course:
    """A job that uses the client: in every rank, or only in rank 0."""

    workload: Workload
    all_ranks: bool
    run: Run | None = None
    pod_uids: list[str] = field(default_factory=list)
    seen_at: float = 0
    # The rank that is stuck in its loader, and since when.
    stuck: tuple[int, float] | None = None

    @property
    def is_running(self) -> bool:
        pods = self.workload.pods
        return not self.workload.failing and all(
            p.state is State.RUNNING and p.host and p.host.up for p in pods
        )

    @property
    def seats(self) -> list[tuple[Pod, int]]:
        """Each rank's pod and GPU."""
        return [(pod, gpu) for pod in self.workload.pods for gpu in sorted(pod.devices)]

    def catch_up(self, now: float) -> Iterator[Report]:
        """Gives rank 0's last word on the runs that were over before anyone listened."""
        started_at, uids = (
            max(pod.started_at for pod in self.workload.pods),
            [p.uid for p in self.workload.pods],
        )
        if self.run is None:
            self.run = Run(uids[0], started_at, 0, 150)
            for crashed_at in _crashes(self.workload.name, started_at, now):
                self.run.advance(crashed_at - 600)
                yield self.report(0, now, whole=True)
                self.run = Run(
                    f"{uids[0]}-{crashed_at:.0f}", crashed_at, self.run.saved_by(crashed_at), 240, 90
                )
        elif uids != self.pod_uids:
            self.run, self.stuck = Run(uids[0], started_at, self.run.saved_by(self.seen_at)), None
        self.pod_uids, self.seen_at = uids, now
        self.run.advance(self.stuck[1] if self.stuck else now, _slowness(self.seats))

    def report(self, rank: int, now: float, *, whole: bool = False) -> Report:
        run, (pod, gpu) = self.run, self.seats[rank]
        assert run and pod.host
        slowness = _slowness([(pod, gpu)])
        steps = sorted({*run.recent, *(run.unsent if rank == 0 else ())})[-1000:]
        probes = (
            step for step, _, _ in steps[-32:] if step % PROBE_EVERY == 0 and self.all_ranks and not whole
        )
        is_wrong = gpu in pod.host.miscounting
        saves = list(run.saves.items())[-(1000 if run.unsent[1:] else 2) :] if rank == 0 else []
        is_stalled = self.stuck and run.recent and now - run.recent[-1][1] > HANG_SECONDS / 2
        return Report(
            pod=pod.name,
            run=run.key,
            rank=rank,
            world_size=len(self.seats),
            local_rank=sorted(pod.devices).index(gpu),
            gpu=pod.host.uuids[gpu],
            age=max(now - run.began_at, 0),
            hang_seconds=HANG_SECONDS,
            steps=[_step(rank, step, now - at, took, slowness(at - took)) for step, at, took in steps],
            spans=[_save(step, now - began) for step, began in saves],
            restore=_restore(run, now),
            results=[
                Result("probe batch", s, f"{s * 7919 + is_wrong:016x}", deterministic=True) for s in probes
            ],
            stall=self._stall(rank, run) if is_stalled else None,
        )

    def _stall(self, rank: int, run: Run) -> Stall:
        assert self.stuck
        step, at, _ = run.recent[-1]
        is_late = rank == self.stuck[0]
        frames = (
            [("read", "fsspec/spec.py", 2111), ("_next_data", "torch/utils/data/dataloader.py", 790)]
            if is_late
            else [("all_reduce", "torch/distributed/distributed_c10d.py", 3252)]
        )
        last = step - run.from_step
        calls = [_call(number, at, "completed") for number in (last - 1, last)]
        everyone = {"0": {"name": "0", "desc": "default_pg", "ranks": str(list(range(len(self.seats))))}}
        return Stall(
            "input" if is_late else "communication",
            [
                {"name": name, "filename": file, "line": line}
                for name, file, line in (*frames, ("main", "train.py", 212))
            ],
            {"pg_config": everyone, "entries": calls + [_call(last + 1, at, "started")] * (not is_late)},
        )


def _slowness(seats: list[tuple[Pod, int]]) -> Callable[[float], float]:
    """At any time, that of the slowest of them."""
    held = min(pod.host.held_clocks.get(gpu, math.inf) for pod, gpu in seats if pod.host)
    upgraded = min(pod.host.slow_driver_since for pod, _ in seats if pod.host)
    return lambda at: SLOWER if at >= held else SLOW_DRIVER if at >= upgraded else 1


def _noise(*key: object) -> float:
    return math.sin(zlib.crc32(repr(key).encode()))


def _crashes(name: str, started_at: float, now: float) -> list[float]:
    """About one in eight hours, after each of which the launcher began again in the same pods."""
    count = int((now - 600 - started_at) / (8 * 3600))
    return [started_at + (number + 0.55 + 0.35 * _noise(name, number)) * 8 * 3600 for number in range(count)]


def _step(rank: int, step: int, age: float, took: float, slowness: float) -> Step:
    loading = INPUT * (1 + 0.1 * _noise(rank, step, "input"))
    compute = COMPUTE * slowness * (1 + 0.008 * _noise(rank, step))
    return Step(
        step, max(age, 0), took, round(loading, 4), round(compute, 4), round(took - loading - compute, 4)
    )


def _save(step: int, age: float) -> Span:
    durable = age - SAVE_SECONDS - UPLOAD_SECONDS
    return Span(
        "checkpoint",
        step,
        age,
        SAVE_SECONDS if age >= SAVE_SECONDS else None,
        durable if durable >= 0 else None,
    )


def _restore(run: Run, now: float) -> Restore | None:
    age = now - (run.began_at + run.startup_seconds - run.restore_seconds)
    return (
        Restore(age, run.restore_seconds, run.from_step)
        if run.from_step and age >= run.restore_seconds
        else None
    )


def _call(number: int, at: float, state: str) -> dict[str, Any]:
    return {
        "process_group": ["0", "default_pg"],
        "collective_seq_id": number,
        "profiling_name": "nccl:all_reduce",
        "input_sizes": [[67_108_864]],
        "input_dtypes": ["BFloat16"],
        "state": state,
        "time_created_ns": int(at * 1e9),
    }
