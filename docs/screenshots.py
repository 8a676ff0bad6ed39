"""Retake the manual's pictures from the demo: `.venv/bin/python -m docs.screenshots`."""

import tempfile
from pathlib import Path

from tests.support.chromium import chromium
from tests.support.product import Product

IMAGES = Path(__file__).with_name("images")

with tempfile.TemporaryDirectory() as folder, Product(Path(folder)) as demo, chromium() as browser:
    demo.serve("demo")
    page = browser.new_page(base_url=demo.url, viewport={"width": 1366, "height": 860})
    page.set_default_timeout(90_000)
    page.goto("/")
    page.get_by_role("button", name="Sign in as on-call").click()
    page.locator("#tour").get_by_role("link").click()
    page.locator("#gist").get_by_text("Hurt").wait_for()
    page.get_by_role("link", name="Open the plan").wait_for()
    page.screenshot(path=IMAGES / "incident.png")

    page.locator("#tour").get_by_role("button").click()
    page.locator("#decision").wait_for()
    page.set_viewport_size({"width": 390, "height": 844})
    page.screenshot(path=IMAGES / "approval.png")

    page.set_viewport_size({"width": 1366, "height": 860})
    page.goto("/reliability/cohorts/")
    page.locator(".figure .main-svg").first.wait_for()
    page.screenshot(path=IMAGES / "reliability.png")
