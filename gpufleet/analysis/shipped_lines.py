"""Dating pushed kernel lines, and telling new ones from those sent before."""

import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from gpufleet.domain.kernel import KernelEvent, KernelLog

# The newest lines of each sort are remembered one by one; anything older than those counts as seen.
REMEMBERED = 2000

# A line's position in its boot, which occurrence of identical lines it is, and a checksum of its text.
Mark = tuple[float, int, int]


def happened_at(
    event: KernelEvent, log: KernelLog, booted_at: datetime | None, arrived_at: datetime
) -> datetime:
    """Never later than its arrival, whatever the node's clock says.

    Without a known boot or zone, the newest line sent is dated on arrival and the others keep their
    distance from it: that is the latest they can have happened.
    """
    if event.logged_at:
        return min(event.logged_at, arrived_at)
    if event.uptime_seconds is not None:
        if booted_at:
            return min(booted_at + timedelta(seconds=event.uptime_seconds), arrived_at)
        return arrived_at - timedelta(seconds=max(0, (log.latest_uptime_seconds or 0) - event.uptime_seconds))
    if event.local_time and log.latest_local_time:
        return arrived_at - max(timedelta(), log.latest_local_time - event.local_time)
    return arrived_at


def clock_of(event: KernelEvent) -> tuple[str, float]:
    """Which clock the line carries, and its reading. Positions compare only on one clock."""
    if event.uptime_seconds is not None:
        return "uptime", event.uptime_seconds
    if event.logged_at:
        return "instant", event.logged_at.timestamp()
    if event.local_time:
        return "local", event.local_time.replace(tzinfo=UTC).timestamp()
    return "none", 0


def unseen(events: Sequence[KernelEvent], marks: Sequence[Mark]) -> tuple[list[KernelEvent], list[Mark]]:
    """The events that `marks` does not cover, and the marks that cover them too."""
    known = set(marks)
    floor = min(marks) if len(marks) >= REMEMBERED else None
    occurrences: Counter[tuple[float, int]] = Counter()
    new = []
    for event in events:
        position, checksum = clock_of(event)[1], zlib.crc32(_message(event).encode(errors="replace"))
        occurrences[position, checksum] += 1
        mark = (position, occurrences[position, checksum], checksum)
        if mark not in known and (floor is None or mark > floor):
            known.add(mark)
            new.append(event)
    return new, sorted(known)[-REMEMBERED:]


def _message(event: KernelEvent) -> str:
    """The line without its prefix, which differs between dmesg, the journal and /dev/kmsg."""
    return event.text[max(0, event.text.find("NVRM:"), event.text.find("SXid")) :].strip()
