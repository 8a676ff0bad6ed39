"""Tells gpufleet how a training job is getting on.

It needs Python 3.9 and nothing else, so this one file can be copied into an image.

    report = Reporter()
    for step in range(1, 1001):
        with report.phase("input"):
            batch = next(batches)
        with report.phase("compute"):
            train(batch)
        report.step(step)
    report.finished()

No method raises or waits for the network. A thread sends what has gathered, and keeps a bounded amount
while gpufleet is away.
"""

from __future__ import annotations

import atexit
import functools
import http.client
import json
import logging
import math
import os
import random
import socket
import sys
import threading
import time
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

logger = logging.getLogger("gpufleet")

PHASES = ("input", "compute", "communication")
MOST_STEPS, MOST_SPANS, MOST_RESULTS, MOST_CALLS = 32, 256, 64, 200
TIMEOUT_SECONDS, EXIT_SECONDS = 10, 2
# A rank says where it is stuck after this long, or ten of its steps, without one.
STALL_SECONDS = 60
# Where torchrun, Open MPI, MPICH and Slurm give the rank, the world's size and the local rank.
LAUNCHERS = (
    ("RANK", "WORLD_SIZE", "LOCAL_RANK"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"),
    ("PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"),
    ("SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"),
)

Record = dict[str, Any]


def _harmless(method: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(method)
    def guarded(self: Reporter, *args: Any, **kwargs: Any) -> None:
        try:
            method(self, *args, **kwargs)
        except Exception as error:
            self._warn(f"{method.__name__.strip('_')} was ignored: {error!r}")

    return guarded


class Reporter:
    """Make one in each rank, early. Rank 0's checkpoints, restore and pauses count for the whole job.

    `group` names the ranks that do equal work, such as a pipeline stage. `gpu` is the UUID of this rank's
    card. `hang_seconds` replaces the site's limit. `flight_recorder` returns PyTorch's JSON dump, and is
    called only once the rank has stalled.
    """

    def __init__(
        self,
        url: str = "",
        token: str = "",
        *,
        pod: str = "",
        rank: int | None = None,
        world_size: int | None = None,
        group: str = "",
        gpu: str = "",
        hang_seconds: float | None = None,
        flight_recorder: Callable[[], str | bytes] | None = None,
    ) -> None:
        self._url = url or os.environ.get("GPUFLEET_URL", "")
        self._token = token or os.environ.get("GPUFLEET_TOKEN", "")
        self._flight_recorder, self._process = flight_recorder, os.getpid()
        self._began = self._moved = time.monotonic()
        self._phase, self._phases, self._step_began = "", dict[str, float](), math.nan
        self._first: Record | None = None
        self._last: Record | None = None
        self._restore: Record | None = None
        self._stride, self._steps = 1, list[Record]()
        self._spans: dict[tuple[str, int], Record] = {}
        self._results: deque[Record] = deque(maxlen=MOST_RESULTS)
        self._about: Record = {}
        self._is_finished, self._warned = False, set[str]()
        self._closing, self._lock = threading.Event(), threading.RLock()
        self._thread: threading.Thread | None = None
        self._trainer = threading.get_ident()
        self._start(pod, rank, world_size, group, gpu, hang_seconds)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Times `input`, `compute` or `communication` by the host's clock, less any phase within it."""
        began, outer, self._phase = time.monotonic(), self._phase, str(name)
        self._step_began = began if math.isnan(self._step_began) else self._step_began
        try:
            yield
        finally:
            took = time.monotonic() - began
            self._phases[self._phase] = self._phases.get(self._phase, 0) + took
            if outer in PHASES:
                self._phases[outer] = self._phases.get(outer, 0) - took
            self._phase = outer

    @_harmless
    def step(self, step: int, **seconds: float) -> None:
        """That step is done. Give `compute=` and the like where device events timed a phase."""
        now, phases, self._phases = time.monotonic(), {**self._phases, **seconds}, {}
        took, self._step_began = now - self._step_began, now
        done: Record = {"step": _whole(step), "at": now}
        for name, value in {**phases, "seconds": took}.items():
            if name not in (*PHASES, "seconds"):
                self._warn(f"{name!r} is no phase. Use one of {', '.join(PHASES)}.")
            elif 0 <= float(value) < 1e7:
                done[name] = round(float(value), 6)
        self._first, self._last, self._moved = self._first or done, done, now
        self._trainer = threading.get_ident()
        with self._lock:
            self._steps.append(done)
            # Every rank thins to multiples of a power of two, so they all keep the same steps.
            while self._steps[MOST_STEPS:] and self._stride < 2**40:
                self._stride *= 2
                self._steps = [each for each in self._steps if each["step"] % self._stride == 0]
            if self._steps and self._steps[-1]["step"] % self._stride:
                self._steps.pop()
            del self._steps[:-MOST_STEPS]

    @contextmanager
    def checkpoint(self, step: int, *, durable: bool = True) -> Iterator[None]:
        """Around the part of a save that blocks training. If an upload follows, call `durable` after it."""
        with self._span("checkpoint", step):
            yield
        if durable:
            self.durable(step)

    @_harmless
    def durable(self, step: int) -> None:
        """That step's checkpoint would now survive the loss of every node. Any thread may say so."""
        self._note("checkpoint", step, durable_at=time.monotonic())

    @contextmanager
    def pause(self) -> Iterator[None]:
        """Around work that makes no steps, such as an evaluation, so that it is not taken for a hang."""
        with self._span("pause", self._last["step"] if self._last else 0):
            yield

    @_harmless
    def restoring(self) -> None:
        """After a step, it is a rollback within the process, and begins a new run."""
        if self._last:
            with self._lock:
                self._first, self._last, self._steps, self._step_began = None, None, [], math.nan
                # Saves that were not yet sent belong to the run that is over.
                self._spans = {}
                self._began, self._about["run"] = time.monotonic(), uuid.uuid4().hex
        self._restore = {"at": time.monotonic()}

    @_harmless
    def restored(self, step: int) -> None:
        """The job goes on from that step's checkpoint."""
        if self._last:
            self.restoring()
        now = time.monotonic()
        began = self._restore["at"] if self._restore else now
        self._restore = {"at": began, "seconds": now - began, "step": _whole(step)}

    @_harmless
    def result(
        self, name: str, step: int, *, digest: str = "", value: float | None = None, **conditions: Any
    ) -> None:
        """What this rank made of an input that other ranks, or a rerun, also compute under that name."""
        found = {"name": str(name)[:100], "step": _whole(step), "digest": str(digest)[:128]}
        found |= {key: each if isinstance(each, bool) else str(each) for key, each in conditions.items()}
        if value is not None:
            found["value"] = number if math.isfinite(number := float(value)) else str(number)
        self._results.append(found)

    @_harmless
    def finished(self) -> None:
        """The job's result is saved, so all its work counts."""
        self._is_finished = True
        self.close()

    @_harmless
    def close(self) -> None:
        """Sends what is left, for two seconds at most. It is also called at exit."""
        if self._thread and os.getpid() == self._process and not self._closing.is_set():
            self._closing.set()
            self._thread.join(EXIT_SECONDS)

    @_harmless
    def _start(self, pod: str, rank: Any, size: Any, group: str, gpu: str, hang_seconds: Any) -> None:
        if not (self._url and self._token):
            raise ValueError("Set GPUFLEET_URL and GPUFLEET_TOKEN, or nothing is reported.")
        env, gpu = os.environ, str(gpu)
        own_rank, own_size, local = next((each for each in LAUNCHERS if each[0] in env), LAUNCHERS[0])
        self._about = {
            "pod": str(pod) or env.get("POD_NAME") or socket.gethostname(),
            "run": uuid.uuid4().hex,
            "rank": int(env.get(own_rank, 0) if rank is None else rank),
            "world_size": int(env.get(own_size, 1) if size is None else size),
            "local_rank": int(env[local]) if local in env else None,
            "group": str(group)[:60],
            "gpu": gpu[:60],
            "hang_seconds": hang_seconds and float(hang_seconds),
        }
        self._thread = threading.Thread(target=self._keep_sending, name="gpufleet", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    @contextmanager
    def _span(self, kind: str, step: int) -> Iterator[None]:
        began, outer, self._phase = time.monotonic(), self._phase, kind
        self._note(kind, step, at=began)
        try:
            yield
        finally:
            self._phase, self._moved = outer, time.monotonic()
            self._step_began += self._moved - began
            self._note(kind, step, at=began, seconds=self._moved - began)

    @_harmless
    def _note(self, kind: str, step: int, **times: float) -> None:
        key = kind, _whole(step)
        with self._lock:
            # One that begins again at the same step has not ended.
            known = {name: value for name, value in self._spans.get(key, {}).items() if name != "seconds"}
            self._spans[key] = {
                **(known if "at" in times else self._spans.get(key, {})),
                "kind": kind,
                "step": key[1],
                **times,
            }
            if len(self._spans) > MOST_SPANS:
                del self._spans[next(iter(self._spans))]

    def _keep_sending(self) -> None:
        size, limit = self._about["world_size"], self._about["hang_seconds"]
        # A large job's ranks must not all speak at once.
        spread = random.Random().uniform(0, size / 100) if self._about["rank"] else 0
        self._due, self._every, self._told = time.monotonic() + spread, 10.0, math.nan
        while not self._closing.wait(0.2):
            now, last = time.monotonic(), self._last
            patience = limit / 2 if limit else max(STALL_SECONDS, 10 * (last or {}).get("seconds", 0))
            is_stalled = bool(last) and self._phase != "pause" and now - self._moved > patience + spread
            if is_stalled and self._told != self._moved:
                self._due = min(self._due, now) if self._every > 0 else self._due
            if now >= self._due:
                self._send(is_stalled and self._told != self._moved)
        self._send(False)

    @_harmless
    def _send(self, with_stall: bool) -> None:
        # Negative while gpufleet is failing, so that a stall cannot hurry the retries.
        self._every = -min(2 * abs(self._every), 60)
        self._due, moved = time.monotonic() - self._every, self._moved
        with self._lock:
            steps, spans, results = list(self._steps), dict(self._spans), list(self._results)
        stall = self._stall() if with_stall else None
        status, reply = self._post(self._body(steps, list(spans.values()), results, stall))
        if status != 202:
            self._warn(f"gpufleet answered {status}: {reply[:300].decode(errors='replace')}")
        # What it cannot use would be refused again.
        if status not in (202, 400, 413):
            return
        with self._lock:
            self._steps = [each for each in self._steps if not steps or each["at"] > steps[-1]["at"]]
            self._spans = {key: span for key, span in self._spans.items() if span is not spans.get(key)}
            self._stride = max(self._stride // 2, 1)
        for sent in results:
            if self._results and self._results[0] is sent:
                self._results.popleft()
        self._told = moved if with_stall else self._told
        if status == 202:
            self._every = min(max(float(json.loads(reply)["next_seconds"]), 1), 3600)
            self._due = time.monotonic() + self._every

    def _body(self, steps: list[Record], spans: list[Record], results: list[Record], stall: Any) -> bytes:
        """Times go as ages, so no clock needs to be right."""
        now = time.monotonic()

        def aged(record: Record) -> Record:
            ages = {"at": "age", "durable_at": "durable_age"}
            return {ages.get(k, k): max(now - v, 0) if k in ages else v for k, v in record.items()}

        ends = [each for each in (self._first, self._last) if each]
        body = {
            **self._about,
            "age": now - self._began,
            "steps": [aged(each) for each in {id(s): s for s in (*ends[:1], *steps, *ends[1:])}.values()],
            "spans": [aged(span) for span in spans],
            "restore": self._restore and aged(self._restore),
            "results": results,
            "stall": stall,
            "finished": self._is_finished,
        }
        return json.dumps(body).encode()

    def _stall(self) -> Record:
        frame = sys._current_frames().get(self._trainer)
        frames = list(traceback.walk_stack(frame))[:40] if frame else []
        stack = [{"name": f.f_code.co_name, "filename": f.f_code.co_filename, "line": n} for f, n in frames]
        stall: Record = {"phase": self._phase[:20], "stack": stack}
        try:
            if self._flight_recorder:
                dump = json.loads(self._flight_recorder())
                calls = dump.get("entries", [])
                waiting = [call for call in calls[:-MOST_CALLS] if not call.get("retired")][:MOST_CALLS]
                stall["flight_recorder"] = {**dump, "entries": waiting + calls[-MOST_CALLS:]}
        except Exception as error:
            self._warn(f"The flight recorder could not be read: {error!r}")
        return stall

    def _post(self, body: bytes) -> tuple[int, bytes]:
        # Not urllib, which would follow a redirect or use a proxy, and take the token there.
        url = urlsplit(self._url.strip())
        opener = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = opener(url.netloc, timeout=TIMEOUT_SECONDS)
        headers = {"Authorization": f"Bearer {self._token.strip()}", "Content-Type": "application/json"}
        try:
            connection.request("POST", f"{url.path.rstrip('/')}/api/v1/ingest/progress/", body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read(4096)
        finally:
            connection.close()

    def _warn(self, problem: str) -> None:
        if problem not in self._warned and len(self._warned) < 20:
            self._warned.add(problem)
            logger.warning("Progress reporting: %s", problem.replace(self._token or "\0", "…"))


def _whole(step: Any) -> int:
    if not 0 <= (number := int(step)) <= 2**53:
        raise ValueError(f"{number} is no step's number")
    return number
