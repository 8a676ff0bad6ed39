import signal
import stat

import pytest

from tests.support.product import PATIENCE, Product


@pytest.fixture
def product(tmp_path):
    with Product(tmp_path) as product:
        yield product


def test_a_first_serve_says_what_to_do_keeps_its_folder_to_itself_and_stops_cleanly(product):
    server = product.serve()
    product.eventually(
        lambda: "gpufleet user add" in product.output and "gpufleet cluster add" in product.output
    )
    assert stat.S_IMODE((product.folder / "data").stat().st_mode) == 0o700
    assert "already serving" in product.run("serve", "--bind", "127.0.0.1:0", status=1)

    product.add_responder()
    assert product.list("nodes") == []
    assert product.request("POST", "/demo/sign-in/on-call/").status == 404
    assert b"Sign in as" not in product.request("GET", "/accounts/login/").data
    oversized = product.request("POST", "/api/v1/ingest/logs/", {"text": "x" * 11 * 2**20})
    assert (oversized.status, "10,485,760 bytes" in oversized.json()["detail"]) == (413, True)

    server.send_signal(signal.SIGINT)
    assert (server.wait(PATIENCE), "Traceback" in product.output) == (0, False)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("SCRAPE_INTERVAL_SECONDS", "soon"), ("DATABASE_URL", "mysql://127.0.0.1/x"), ("SECRET_KEY", "short")],
)
def test_a_malformed_setting_is_named(product, setting, value):
    product.env[f"GPUFLEET_{setting}"] = value
    assert f"GPUFLEET_{setting}" in product.run("serve", status=2)


def test_a_worker_needs_a_broker_and_the_demo_needs_loopback(product):
    product.migrated()
    assert "GPUFLEET_BROKER_URL" in product.run("worker", status=2)
    assert "loopback" in product.run("demo", "--bind", "0.0.0.0:8000", status=2)
