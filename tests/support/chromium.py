"""The machine's own Chromium, driven by Playwright."""

import os
import shutil
from contextlib import closing, contextmanager
from unittest import mock

import pytest

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Left alone, Chromium calls its maker's servers at every start.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # Slow to import, and most tests have no use for it.

    path = next(filter(None, map(shutil.which, NAMES)), None) or pytest.skip(
        "Neither chromium nor google-chrome is on PATH. conda-forge has no build of them: "
        "install one with your system's package manager."
    )
    # Until it stops, Playwright leaves an event loop marked as running in this thread. Django would
    # take the test for async code and refuse its queries.
    with (
        mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"),
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=FLAGS)) as browser,
    ):
        yield browser
