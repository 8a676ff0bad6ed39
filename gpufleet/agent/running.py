"""The agent's three loops. They are apart so that neither a hung GPU nor a slow server loses a line."""

import logging
import random
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from gpufleet.agent import ports
from gpufleet.agent.gathering import Gathering
from gpufleet.agent.kmsg import Kmsg
from gpufleet.agent.server import NotTaken, Server
from gpufleet.agent.smi import Smi
from gpufleet.agent.spool import Spool
from gpufleet.domain.agent import Readings, Report

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.2
# How long a batch stays open: for the rest of a fault's lines, in a flood, and for routine lines.
URGENT_SECONDS, FLOOD_SECONDS, ROUTINE_SECONDS = 0.15, 1.0, 30.0
# Past this share of the spool, routine lines are left out. At the bound, reading stops, and lines wait in
# the kernel's own buffer. Either way the first lines are kept, and they tell the cause.
ONLY_URGENT_FROM = 0.75
# With the last batch, still under the megabyte that proxies allow by default.
REPORT_BYTES, REPORT_BATCHES = 256 * 1024, 200
LONGEST_PAUSE_SECONDS = 30


@dataclass(frozen=True)
class Options:
    cluster: str
    node: str
    boot_id: str
    version: str
    kmsg: Path
    host_root: Path
    read_seconds: int
    report_seconds: int


class Agent:
    def __init__(self, options: Options, spool: Spool, server: Server) -> None:
        self._options, self._spool, self._server = options, spool, server
        self._kmsg = Kmsg(options.kmsg)
        self._readings: Readings | None = None
        self._news = threading.Event()
        self.stopping = threading.Event()

    def run(self) -> bool:
        """Until `stopping` is set. False if a loop died instead."""
        helpers = [threading.Thread(target=loop, daemon=True) for loop in (self._read_devices, self._send)]
        for thread in helpers:
            thread.start()
        gathering, sealed_at, problem = Gathering(self._options.boot_id, self._spool.last_line()), 0.0, None
        while not self.stopping.is_set() and all(thread.is_alive() for thread in helpers):
            has_more = self._gather(gathering)
            now = time.monotonic()
            urgent = max(gathering.urgent_at + URGENT_SECONDS, sealed_at + FLOOD_SECONDS)
            if gathering.is_full or now >= min(urgent, gathering.began_at + ROUTINE_SECONDS):
                self._spool.put(gathering.take(), self._kmsg.drift)
                sealed_at = now
                self._news.set()
            if problem != self._kmsg.problem:
                if problem := self._kmsg.problem:
                    logger.warning("%s", problem)
                self._news.set()
            self.stopping.wait(0 if has_more else LOOK_SECONDS)
        # The node may be going down, and its last lines with it.
        if gathering.began_at <= time.monotonic():
            self._spool.put(gathering.take(), self._kmsg.drift)
        return self.stopping.is_set()

    def _gather(self, gathering: Gathering) -> bool:
        """Whether more lines may be waiting."""
        fullness, until = self._spool.fullness, time.monotonic() + LOOK_SECONDS
        for record in self._kmsg.records() if fullness < 1 else ():
            gathering.add(record, only_urgent=fullness >= ONLY_URGENT_FROM)
            if gathering.is_full or time.monotonic() > until:
                return True
        return False

    def _read_devices(self) -> None:
        smi = Smi(self._options.host_root)
        while True:
            before, self._readings = (
                self._readings,
                replace(smi.read(), ports=ports.read(self._options.host_root)),
            )
            if before is None or _gist(before) != _gist(self._readings):
                self._news.set()
            time.sleep(self._options.read_seconds)

    def _send(self) -> None:
        failures, told = 0, ""
        # Spread out, or agents that were started together would report together for ever.
        pause = self._options.report_seconds * random.uniform(0.1, 1)
        while True:
            self._news.wait(0 if failures or self._spool.size else pause)
            self._news.clear()
            try:
                self._report()
            except NotTaken as error:
                if str(error) != told:
                    logger.warning("Lines wait in the spool. %s", told := str(error))
                failures += 1
                time.sleep(min(2 ** min(failures - 1, 10), LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1))
            else:
                if failures:
                    logger.info("The server takes reports again.")
                failures, told, pause = 0, "", self._options.report_seconds * random.uniform(0.9, 1)

    def _report(self) -> None:
        options = self._options
        batches, taken = self._spool.oldest(REPORT_BYTES, REPORT_BATCHES)
        report = Report(
            cluster=options.cluster,
            node=options.node,
            boot_id=options.boot_id,
            version=options.version,
            clock=time.time(),
            next_seconds=options.report_seconds,
            kernel_problem=self._kmsg.problem,
            spool_bytes=self._spool.size_after(taken),
            batches=batches,
            readings=self._readings,
        )
        self._server.send(report)
        self._spool.drop(taken)


def _gist(readings: Readings) -> Readings:
    """Without the counters that creep up on a working node, which can wait for the next report."""
    return replace(
        readings,
        gpus=[replace(gpu, corrected=None) for gpu in readings.gpus],
        ports=[replace(port, counters={}, traffic={}) for port in readings.ports],
    )
