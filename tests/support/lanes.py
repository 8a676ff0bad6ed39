"""Sharing the tests among workers.

End-to-end tests run against the real clock and often wait. One worker takes them all, so that they never
compete with one another, and the other workers use the time that it leaves.
"""

import os

from xdist.scheduler import LoadFileScheduling

END_TO_END = ("tests/e2e/", "tests/deploy/test_chart.py")
# So that no worker is left with a long file at the end.
SLOWEST = (*END_TO_END, "tests/pages/", "tests/remediation/")
NICENESS = 3


def place(nodeid):
    return next((at for at, start in enumerate(SLOWEST) if nodeid.startswith(start)), len(SLOWEST))


class Scheduler(LoadFileScheduling):
    """The rest go by file, since the tests of one file share their servers."""

    def _split_scope(self, nodeid):
        return "end to end" if nodeid.startswith(END_TO_END) else super()._split_scope(nodeid)


def give_way(nodeid):
    if "PYTEST_XDIST_WORKER" in os.environ and not nodeid.startswith(END_TO_END):
        os.nice(max(NICENESS - os.nice(0), 0))
