"""One incident from its page to a verified change, in a real browser, with real receivers."""

import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from gpufleet.simulator import Simulator
from gpufleet.simulator.host import BUSES
from tests.paging.receivers import Hook, Mailbox
from tests.support.product import Product
from tests.support.visiting import assert_usable, visitor

PASSWORD = "a long enough phrase"
NODE = "gpu-node-01"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def product(tmp_path):
    with Simulator(4) as simulator, Product(tmp_path, PAGE_DELAY_SECONDS=0).migrated() as product:
        product.env["GPUFLEET_PUBLIC_URL"] = product.url
        for role in ("viewer", "responder", "manager"):
            product.run("user", "add", role, "--role", role, "--password-stdin", stdin=PASSWORD)
        product.token = product.run("token", "add", "responder")
        product.run("team", "add", "Research", "--namespace", "research")
        product.run(
            "cluster", "add", "lab", "--kubeconfig", simulator.write_kubeconfig(tmp_path / "kubeconfig")
        )
        product.host = simulator.run(lambda world: world.hosts[NODE])
        yield product
    assert "Traceback" not in product.output


def sign_in(page, name, url="/"):
    page.goto(url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label(f"Menu for {name}")).to_be_visible()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def refused(page, where, control, path, api_path, **body):
    """They are offered no such control, and neither the page's address nor the API's lets them."""
    page.goto(where)
    expect(page.locator("main").get_by_text(control, exact=True)).to_have_count(0)
    token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
    headers = {"X-CSRFToken": token}
    for reply in (
        page.request.post(path, form={"csrfmiddlewaretoken": token, **body}, headers=headers),
        page.request.post(f"/api/v1{api_path}", data=body, headers=headers),
    ):
        assert (reply.status, "CSRF" in reply.text()) == (403, False), reply.url


def test_from_a_page_to_a_verified_action_each_step_by_the_right_role(browser, product):
    with ExitStack() as stack:
        pager, mailbox = stack.enter_context(Hook()), stack.enter_context(Mailbox())
        product.run("route", "add", "on-call", stdin=pager.url("pages"))
        product.run("route", "add", "mail", "--takes", "update", "--team", "Research", stdin=mailbox.url())
        product.serve()
        viewer, responder, manager = (stack.enter_context(visitor(browser, product)) for _ in range(3))
        sign_in(viewer, "viewer")
        sign_in(manager, "manager")
        product.eventually(lambda: [node["telemetry"] for node in product.list("nodes")] == ["fresh"] * 4)
        line = f"NVRM: Xid (PCI:0000:{BUSES[0]}:00): 48, An uncorrectable double bit error {MARKUP}"
        product.send_log("lab", product.host, line)

        # The page, and its acknowledgement.
        [page] = product.eventually(lambda: pager.at("pages"))
        link = re.search(r"http://\S+", page["message"])[0]
        incident = link.removeprefix(product.url)
        refused(viewer, incident, "Acknowledge", f"{incident}acknowledge/", f"{incident}acknowledge/")
        sign_in(responder, "responder", link)
        expect(responder.locator("h1")).to_contain_text(NODE)
        press(responder, "Acknowledge")
        expect(responder.locator("#owner")).to_have_text("responder")
        responder.get_by_label("New note").fill(f"**Replayed** from a test rig {MARKUP}")
        responder.get_by_role("button", name="Add the note").click()
        expect(responder.locator("#note-list strong", has_text="Replayed")).to_be_visible()
        expect(responder.get_by_label("New note")).to_have_value("")
        responder.locator("#more summary").click()
        responder.get_by_role("link", name="Set the severity").click()
        responder.get_by_label("Severity").select_option("critical")
        responder.get_by_label("Why?").fill("The largest job is at risk")
        press(responder, "Set the severity")

        # The customer's update.
        refused(viewer, incident, "Write", f"{incident}updates/write/", f"{incident}updates/")
        responder.get_by_role("link", name="Write to Research").click()
        expect(responder.get_by_label("Update", exact=True)).to_have_value(
            re.compile("not confirmed the cause")
        )
        responder.get_by_label("Subject").fill(f"Your job {MARKUP}")
        press(responder, "Send the update")
        [mail] = product.eventually(lambda: mailbox.got)
        assert (mail["Subject"], mail.get_content_type()) == (f"Your job {MARKUP}", "text/plain")
        assert "Next update: by" in mail.get_content()

        # The resolution.
        refused(viewer, incident, "Resolve", f"{incident}resolve/", f"{incident}resolve/", note="Done")
        responder.goto(incident)
        responder.locator("#correct summary").click()
        responder.get_by_label("The true cause").select_option("false_alarm")
        press(responder, "Save the cause")
        responder.locator("#resolve summary").click()
        responder.locator("#note").fill("The line came from a test rig.")
        press(responder, "Resolve")

        # The review that its severity calls for.
        responder.get_by_role("link", name="Open the review").click()
        review = responder.url.removeprefix(product.url)
        refused(viewer, review, "Send for sign-off", f"{review}submit/", f"{review}submit/")
        responder.get_by_role("link", name="Add a corrective action").click()
        responder.get_by_label("What will change").fill("Give the test rig its own cluster name")
        responder.get_by_label("Owner").select_option(label="responder")
        responder.get_by_label("Due date").fill(f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%d}")
        responder.get_by_label("Effort, in hours").fill("2")
        responder.get_by_label("The test that will show it works").fill("A replay opens no incident")
        press(responder, "Add the action")
        responder.get_by_role("button", name="Send for sign-off").click()
        expect(responder.locator("#review-state")).to_have_text("In review")
        assert_usable(responder)

        # Its sign-off.
        seen = product.request("GET", f"/api/v1{review}").json()["seen"]
        refused(
            responder,
            review,
            "Sign off",
            f"{review}decide/",
            f"{review}sign-off/",
            seen=seen,
            decision="sign_off",
        )
        manager.goto(review)
        manager.get_by_role("button", name="Sign off").click()
        expect(manager.locator("#review-state")).to_have_text("Signed off")

        # Done on its owner's word, and verified on another's evidence.
        [action] = product.list("corrective-actions")
        path, api_path = f"/reviews/actions/{action['id']}/", f"/corrective-actions/{action['id']}/"
        refused(manager, review, "Mark done", f"{path}done/", f"{api_path}done/")
        responder.goto(review)
        responder.get_by_role("link", name="Mark done").click()
        press(responder, "Mark done")
        [action] = product.list("corrective-actions")
        proof = {"evidence": "Trust me", "passed": "yes", "version": action["version"]}
        for wrong in (viewer, responder):
            refused(wrong, review, "Verify", f"{path}verify/", f"{api_path}verify/", **proof)
        manager.goto(review)
        manager.get_by_role("link", name="Verify").click()
        manager.get_by_label("Evidence from the test").fill("Replayed 40 lines: no incident")
        press(manager, "Record the result")
        expect(manager.locator("#actions .badge")).to_have_text("Verified")
        assert [title.startswith("[high]") for title in pager.titles("pages")] == [True, False]
