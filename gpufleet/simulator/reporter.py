"""Sends the training jobs' reports to gpufleet, at the pace that it asks for."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

import aiohttp
import msgspec

from gpufleet.domain.progress import Report
from gpufleet.simulator.training import HANG_SECONDS, Course
from gpufleet.simulator.world import World

RETRY_SECONDS = 5


class Reporter:
    """`tokens` are by namespace."""

    def __init__(self, world: World, url: str, tokens: Mapping[str, str]) -> None:
        self._world, self._url, self._tokens = world, f"{url.rstrip('/')}/api/v1/ingest/progress/", tokens
        # By run, rank and whether it had stalled.
        self._due: dict[tuple[str, int, bool], float] = {}

    async def run(self) -> None:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session:
            while True:
                for course in self._world.courses:
                    if course.workload.program.namespace in self._tokens:
                        await self._visit(session, course)
                await asyncio.sleep(1)

    async def _visit(self, session: aiohttp.ClientSession, course: Course) -> None:
        now = self._world.now
        if not course.is_running:
            return
        past = list(course.catch_up(sent_at := now()))
        # The present comes first, or an old run would for a moment be the latest, and seem hung.
        for report in [course.report(0, sent_at), *past] if past else ():
            await self._post(session, course, report)
        for rank in range(len(course.seats) if course.all_ranks else 1):
            run, is_stalled = course.run, bool(course.stuck and now() - course.stuck[1] > HANG_SECONDS / 2)
            # The world moves on while a report is on its way.
            if not (run and course.is_running and course.workload.pods[0].uid == course.pod_uids[0]):
                return
            if self._due.get(key := (run.key, rank, is_stalled), 0) <= sent_at:
                wait = await self._post(session, course, course.report(rank, now()))
                self._due[key] = now() + (wait or RETRY_SECONDS)
                if wait and rank == 0:
                    run.unsent.clear()

    async def _post(self, session: aiohttp.ClientSession, course: Course, report: Report) -> float | None:
        token = self._tokens[course.workload.program.namespace]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        body = msgspec.json.encode(report)
        with suppress(aiohttp.ClientError, TimeoutError):
            async with session.post(self._url, data=body, headers=headers, allow_redirects=False) as response:
                return (await response.json())["next_seconds"] if response.status == 202 else None
        return None
