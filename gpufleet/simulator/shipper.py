"""Pushes kernel lines to gpufleet, as a log agent on each node would."""

import asyncio
import heapq
import logging
import time
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count

import aiohttp

from gpufleet.simulator.world import KernelLines

logger = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 1, 2, 2, 4, 4, 8, 15, 30, 60)
TIMEOUT_SECONDS = 10
POLL_SECONDS = 0.05


@dataclass(order=True)
class _Delivery:
    # Faults sort first, so that they never wait behind a whole fleet's boot lines.
    routine: bool
    sequence: int
    lines: KernelLines = field(compare=False)
    failures: int = field(default=0, compare=False)


class Shipper:
    def __init__(
        self, url: str, token: str, cluster: str, retry_seconds: tuple[float, ...] = RETRY_SECONDS
    ) -> None:
        self.url = f"{url.rstrip('/')}/api/v1/ingest/logs/"
        self.token, self.cluster, self.retry_seconds = token, cluster, retry_seconds
        self._due: list[_Delivery] = []
        self._warned_at = float("-inf")

    async def run(self, unshipped: deque[KernelLines]) -> None:
        sequence = count()
        headers = {"Authorization": f"Bearer {self.token}"}
        async with aiohttp.ClientSession(
            headers=headers, timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS)
        ) as session:
            while True:
                while unshipped:
                    lines = unshipped.popleft()
                    heapq.heappush(self._due, _Delivery(lines.routine, next(sequence), lines))
                if self._due:
                    delivery = heapq.heappop(self._due)
                    if problem := await self._post(session, delivery.lines):
                        self._retry(delivery, problem)
                else:
                    await asyncio.sleep(POLL_SECONDS)

    async def _post(self, session: aiohttp.ClientSession, lines: KernelLines) -> str:
        """Return what went wrong, or ""."""
        body = {
            "cluster": self.cluster,
            "node": lines.node,
            "boot_id": lines.boot_id,
            "booted_at": datetime.fromtimestamp(lines.booted_at, UTC).isoformat(),
            "text": lines.text,
        }
        try:
            async with session.post(self.url, json=body, allow_redirects=False) as response:
                await response.read()
                return "" if response.status == 202 else f"HTTP {response.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return str(error) or type(error).__name__

    def _retry(self, delivery: _Delivery, problem: str) -> None:
        # A refusal is retried too: gpufleet may not have heard of the node yet.
        if delivery.failures < len(self.retry_seconds):
            delay = self.retry_seconds[delivery.failures]
            delivery.failures += 1
            asyncio.get_running_loop().call_later(delay, heapq.heappush, self._due, delivery)
        elif time.monotonic() - self._warned_at > 60:
            self._warned_at = time.monotonic()
            logger.warning("Gave up sending kernel lines of %s: %s", delivery.lines.node, problem)
