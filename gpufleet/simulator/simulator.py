"""A world, served and kept moving by one background thread."""

import asyncio
import logging
import os
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Self, TypeVar

import yaml

from gpufleet.simulator import faults, listeners, serving
from gpufleet.simulator.api import api_server
from gpufleet.simulator.faults.base import Injection
from gpufleet.simulator.population import populate
from gpufleet.simulator.reporter import Reporter
from gpufleet.simulator.shipper import Shipper
from gpufleet.simulator.world import World

logger = logging.getLogger(__name__)

T = TypeVar("T")

TICK_SECONDS = 0.1


class Simulator:
    """A fleet of `nodes` GPU nodes and two others. One seed gives one fleet. It can be started once.

    Pods without GPUs bring the total up to `pods`. With `direct_exporters`, which needs Linux, even a
    large fleet's exporters answer at their pods' addresses.
    """

    def __init__(
        self, nodes: int = 64, seed: int = 1, *, pods: int = 0, direct_exporters: bool = False
    ) -> None:
        self._pods = pods
        self._serve_exporters = (
            listeners.serve_exporters_by_address if direct_exporters else listeners.serve_exporters
        )
        self.url = self.prometheus_url = ""
        self.token = secrets.token_hex(24)
        self._world = World(nodes, seed)
        self._thread: threading.Thread | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stopping = threading.Event()
        self._shipping: asyncio.Task[None] | None = None
        self._reporting: asyncio.Task[None] | None = None
        # Held across each call into the thread, so that stopping cannot strand a caller.
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> Self:
        """Return once everything listens."""
        with self._lock:
            if self._thread:
                raise RuntimeError("This simulator has been started before.")
            started: Future[asyncio.AbstractEventLoop] = Future()
            self._thread = threading.Thread(
                target=lambda: asyncio.run(self._serve(started)), name="simulator", daemon=True
            )
            self._thread.start()
            self._loop = started.result()
        return self

    def stop(self) -> None:
        with self._lock:
            if self._loop and self._thread:
                self._stopping.set()
                self._thread.join()
                self._loop = None

    def write_kubeconfig(self, path: str | os.PathLike[str]) -> Path:
        server = self.run(lambda world: self.url)
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "simulator",
            "contexts": [{"name": "simulator", "context": {"cluster": "simulator", "user": "gpufleet"}}],
            "clusters": [{"name": "simulator", "cluster": {"server": server}}],
            "users": [{"name": "gpufleet", "user": {"token": self.token}}],
        }
        file = Path(path)
        file.touch(mode=0o600)
        file.write_text(yaml.safe_dump(config))
        return file

    def ship_kernel_logs(self, url: str, token: str, cluster: str) -> None:
        """Send kernel lines, those logged so far included, to the gpufleet at `url`."""

        def begin(world: World) -> None:
            if self._shipping:
                self._shipping.cancel()
            self._shipping = asyncio.create_task(Shipper(url, token, cluster).run(world.unshipped))

        self.run(begin)

    def report_progress(self, url: str, tokens: Mapping[str, str]) -> None:
        """Have the training jobs report to the gpufleet at `url`. `tokens` are by namespace."""

        def begin(world: World) -> None:
            self._reporting = self._reporting or asyncio.create_task(Reporter(world, url, tokens).run())

        self.run(begin)

    def node_names(self) -> list[str]:
        """The GPU nodes that are in the cluster now."""
        return self.run(lambda world: list(world.hosts))

    def inject(self, fault: str, node: str | None = None) -> Injection:
        """Begin a fault; its later effects follow by themselves. Raises FaultError if it cannot apply."""
        return self.run(lambda world: faults.inject(world, fault, node))

    def run(self, action: Callable[[World], T]) -> T:
        """Call `action` in the simulator's thread, the only one that may touch the world."""

        async def call() -> T:
            return action(self._world)

        with self._lock:
            if not self._loop:
                raise RuntimeError("The simulator is not running.")
            return asyncio.run_coroutine_threadsafe(call(), self._loop).result()

    async def _serve(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        async with AsyncExitStack() as stack:
            try:
                populate(self._world, await self._serve_exporters(stack, self._world), self._pods)
                port = await listeners.serve_api(stack, api_server(self._world, self.token))
                metrics_port = await listeners.serve_api(stack, serving.prometheus(self._world))
            except Exception as error:
                started.set_exception(error)
                return
            self.url = f"http://{listeners.LOOPBACK}:{port}"
            self.prometheus_url = f"http://{listeners.LOOPBACK}:{metrics_port}"
            started.set_result(asyncio.get_running_loop())
            while not self._stopping.is_set():
                self._tick()
                await asyncio.sleep(TICK_SECONDS)

    def _tick(self) -> None:
        try:
            self._world.run_due()
        except Exception:
            logger.exception("A step of the simulation failed")
