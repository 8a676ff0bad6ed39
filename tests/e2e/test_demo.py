"""The demo, in a real browser."""

import re
from itertools import cycle

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.product import Product
from tests.support.visiting import assert_fits, assert_usable, visitor

LOST_GPU = re.compile(r"GPU \d on gpu-node-\d+ fell off the bus")

REFRESHED = """() => new Promise((done) => addEventListener("live:updated", () => done(), { once: true }))"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    # Settings meant for a real installation must not reach the demo.
    with Product(tmp_path_factory.mktemp("demo"), DATABASE_URL="postgresql://127.0.0.1:1/real") as product:
        product.serve("demo")
        yield product
    assert "Traceback" not in product.output


@pytest.fixture
def page(browser, demo):
    with visitor(browser, demo) as page:
        yield page


def sign_in(page, name="on-call"):
    page.goto("/")
    page.get_by_role("button", name=f"Sign in as {name}").click()
    expect(page.get_by_role("heading", name="Fleet", exact=True)).to_be_visible()


def test_from_sign_in_to_the_lost_gpus_raw_kernel_line(page, demo):
    sign_in(page)
    expect(page.get_by_label("Demo")).to_contain_text("simulated")
    page.locator("#tour").get_by_role("link", name="See why a training job").click()

    node = re.search(r"gpu-node-\d+", page.locator("h1").inner_text())[0]
    expect(page.get_by_text(f"Isolate {node} now")).to_be_visible()
    expect(page.locator("#remedy")).to_contain_text(f"Reboot and return: {node}")
    raw = page.locator("#evidence").get_by_text(re.compile(r"NVRM: Xid \(PCI:.+\): 79, .*fallen off the bus"))
    expect(raw).to_be_hidden()
    page.locator("#evidence").get_by_text("Xid 79: GPU fell off the bus").click()
    expect(raw).to_be_visible()

    page.get_by_role("link", name=re.compile(r"^GPU-[0-9a-f]{8}-")).first.click()
    expect(page.locator("main")).to_contain_text(re.search(r"PCI:(.+?)\)", raw_text(page))[1])
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    assert demo.url in demo.output


def raw_text(page):
    line = page.locator("#signals pre.raw", has_text="fallen off the bus").first
    expect(line).to_be_visible()
    return line.inner_text()


def test_every_page_fits_its_screen_and_axe_finds_nothing_serious(page):
    sign_in(page, "manager")
    incident = page.locator("#attention").get_by_role("link", name=LOST_GPU).first.get_attribute("href")
    [device] = page.request.get("/api/v1/devices/?cluster=simulated&limit=1").json()["results"]
    node = f"/nodes/{device['cluster']}/{device['node']}/"
    page.goto(node)
    choices = page.get_by_role("link", name="Request an action").get_attribute("href")
    page.goto(incident)
    page.get_by_role("link", name="Open the plan").wait_for()
    [action] = page.request.get("/api/v1/actions/?kind=drain&state=proposed&limit=1").json()["results"]
    [review] = page.request.get("/api/v1/reviews/?limit=1").json()["results"]
    paths = (
        "/",
        "/incidents/",
        incident,
        "/nodes/",
        node,
        f"/devices/{device['uuid']}/",
        "/sources/",
        "/diagnose/",
        "/incidents/search/?q=Xid+79",
        "/causes/?domain=driver",
        "/causes/gpu_off_bus/",
        "/causes/xids/?q=79",
        "/causes/accuracy/",
        "/demo/faults/",
        "/approvals/",
        f"/approvals/actions/{action['id']}/",
        "/approvals/policy/",
        "/nodes/out-of-service/",
        f"/nodes/{action['cluster']}/{action['node']}/",
        choices,
        f"{choices}plan/reset/",
        choices.replace("request", "repair"),
        f"{incident}timeline/",
        f"{incident}updates/write/?audience=",
        "/search/?q=gpu-node",
        "/paging/load/",
        "/reviews/",
        "/reliability/",
        "/reliability/spares/",
        f"/reviews/{review['id']}/",
    )
    # Axe is slow, so each page meets it on one screen, having loaded on the other.
    for path, (width, scheme) in zip(paths, cycle([(390, "dark"), (1366, "light")])):
        assert page.goto(path).ok
        expect(page.locator(".live-content > .muted", has_text="Loading…")).to_have_count(0)
        assert_fits(page)
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert_usable(page)


# After those that need the lost GPU still to be lost.
def test_two_people_take_the_lost_gpu_from_diagnosis_to_service(browser, demo):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "color_scheme": "dark"}
    with visitor(browser, demo) as on_call, visitor(browser, demo, **phone) as approver:
        sign_in(on_call)
        on_call.locator("#attention").get_by_role("link", name=LOST_GPU).first.click()
        incident, node = on_call.url, re.search(r"gpu-node-\d+", on_call.locator("h1").inner_text())[0]
        expect(on_call.locator("#remedy .stepper")).to_be_in_viewport()
        on_call.locator("#suspect").get_by_role("link", name=node).click()
        on_call.get_by_role("button", name=f"Take {node}").click()
        expect(on_call.locator("#verdict")).to_contain_text("on-call")
        on_call.get_by_role("link", name="Open the plan").click()
        expect(on_call.locator("#decision")).to_contain_text("Approving needs the approver role")

        approver.goto(on_call.url)
        approver.get_by_role("button", name="Sign in as approver").tap()
        expect(approver.locator("h1")).to_contain_text(f"Reboot and return: {node}")
        expect(approver.locator("#why")).to_contain_text("Xid 79")
        approver.locator("#reject summary").tap()
        approver.locator("#reject-reason").fill("On second thou")
        approver.evaluate(REFRESHED)
        expect(approver.locator("#reject-reason")).to_have_value("On second thou")
        assert_usable(approver)
        approver.get_by_role("button", name="Approve all 6 steps").tap()
        expect(approver.get_by_text("You approved")).to_be_visible()

        on_call.goto(incident)
        # A step at a time, so that no one wait has to cover the whole plan.
        for step in ("Drain", "Reboot", "Validate", "Return to service"):
            expect(approver.locator(".stepper")).to_contain_text(f"{step}: Done")
        expect(approver.locator("#outcomes .badge")).to_contain_text(["Yes", "Yes"])
        assert_usable(approver)
        expect(on_call.locator("#suspect")).to_contain_text("Healthy")
        expect(on_call.locator("#suspect")).to_contain_text("Not cordoned")
        expect(on_call.locator("#timeline")).to_contain_text(f"Return to service on {node}: succeeded")
        on_call.locator("#tour").get_by_role("button", name="Read the review, as the manager").click()
        expect(on_call.locator("h1")).to_contain_text(LOST_GPU)
        expect(on_call.locator("#tour")).to_contain_text("That is all")


def test_a_hang_a_straggler_and_a_burning_slo_are_each_found(page):
    sign_in(page)

    def open_incident(title):
        page.goto("/incidents/")
        page.get_by_role("link", name=re.compile(title)).click()

    open_incident(r"A slow replica on gpu-node-\d+ holds back Interactive chat")
    expect(page.locator("#slo-card")).to_contain_text("Burning")
    expect(page.locator("#replicas")).to_contain_text("The others can take its load")
    wide = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.locator("#replicas .table-wrap").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    assert page.locator("#replicas").bounding_box()["y"] < page.locator("#affected").bounding_box()["y"]
    page.set_viewport_size(wide)
    page.locator("#slo-card").get_by_role("link").click()
    expect(page.locator(".figure .main-svg").first).to_be_visible()
    assert_usable(page)
    open_incident(r"hangs: rank \d+ on gpu-node-\d+ is stuck outside the collective")
    expect(page.locator("#ranks-card")).to_contain_text("Waiting in all_reduce")
    open_incident(r"Rank \d+ on gpu-node-\d+ slows .* in its compute phase")
    page.get_by_role("link", name="The heat map").click()
    expect(page.locator("#heat .main-svg").first).to_be_visible()
    page.get_by_label("What was changed").select_option("machine")
    page.get_by_label("What happened").select_option("machine")
    page.evaluate(REFRESHED)
    page.get_by_role("button", name="Record the result").click()
    expect(page.locator("#swap .list")).to_contain_text("stayed with the machine")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#goodput .main-svg").first).to_be_visible()
    assert_usable(page)


def test_a_bad_cohort_a_bad_rollout_and_a_hot_rack_are_each_found(page):
    sign_in(page, "manager")
    page.goto("/reliability/cohorts/")
    expect(page.locator(".callout")).to_have_text(
        re.compile(r"rack-05 has \d.* times the faults of the rest")
    )
    page.goto("/incidents/")
    page.get_by_role("link", name=re.compile("Cooling is failing in rack-")).click()
    expect(page.locator("#cooling-card .main-svg").first).to_be_visible()
    page.goto("/incidents/")
    page.get_by_role("link", name=re.compile("The new driver .* does worse than")).click()
    expect(page.locator("#remedy")).to_contain_text("Hold driver upgrades")
    page.get_by_role("link", name="The whole comparison").click()
    expect(page.locator("#steps .main-svg").first).to_be_visible()
    assert_usable(page)


def test_a_manager_uploads_a_sheet_and_is_asked_what_its_dates_mean(page):
    sign_in(page, "manager")
    page.goto("/reliability/imports/")
    sheet = b"Host;Down since;Back up\nn1;03/02/2025;04/02/2025\n"
    page.get_by_label("File").set_input_files({"name": "o.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_role("textbox", name="Cluster").fill("the-old-site")
    page.get_by_label("Nodes in the fleet").fill("500")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="It is 3 February 2025").click()
    page.get_by_role("button", name="Import into the new cluster").click()
    expect(page.locator("#outage-rate")).to_contain_text("1 in 1,000 node-days")


def test_an_injected_fault_appears_in_the_list_without_a_reload(page):
    sign_in(page, "approver")
    page.goto("/incidents/")
    other = page.context.new_page()
    other.goto("/demo/faults/")
    other.locator("button[value=uncorrectable_memory]").click()
    expect(other.get_by_role("status")).to_be_visible()
    other.close()
    expect(page.get_by_role("link", name=re.compile("Uncorrectable memory error in GPU"))).to_be_visible()


def test_faults_of_other_families_each_get_their_own_cause(page):
    sign_in(page, "approver")
    titles = {
        "greedy_neighbour": r"notebooks lost .* to another process",
        "model_too_large": r"has a model too large for its GPUs",
        "corrected_pcie_errors": r"PCIe link to GPU \d on gpu-node-\d+ is correcting errors",
    }
    page.goto("/demo/faults/")
    for fault in titles:
        with page.expect_navigation():
            page.locator(f"button[value={fault}]").click()
    page.goto("/incidents/")
    # The quota is one of the opening faults.
    for title in (*titles.values(), r"quota for GPUs"):
        expect(page.get_by_role("link", name=re.compile(title))).to_have_count(1)


def test_a_dropped_file_opens_an_incident_whose_cause_a_responder_confirms(page):
    sign_in(page)
    page.get_by_role("link", name="Incidents", exact=True).click()
    page.get_by_role("main").get_by_role("link", name="Diagnose a log").click()
    dropped = page.evaluate_handle(
        "text => { const files = new DataTransfer(); files.items.add(new File([text], 'kern.log')); return"
        " files }",
        "\n[ 91.000200] NVRM: Xid (PCI:0000:18:00): 119, Timeout after 6s of waiting for RPC response\n",
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Diagnose").click()
    expect(page.get_by_text("kern.log, line 2")).to_be_visible()
    assert [
        v["id"] for v in Axe().run(page).response["violations"] if v["impact"] in ("serious", "critical")
    ] == []

    page.get_by_label("The node that the files came from").fill("gpu-node-52")
    page.get_by_role("button", name="Open or join the incident").click()
    expect(page.get_by_text("Isolate gpu-node-52 now")).to_be_visible()
    page.get_by_role("button", name="Confirm the cause").click()
    expect(page.locator("#given-verdict")).to_contain_text("Confirmed")
