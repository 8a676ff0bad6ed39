import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.product import Product

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    with Product(tmp_path) as product:
        # Ahead of the checkout on the path; the dependencies still come from this environment.
        product.env["PYTHONPATH"] = str(site)
        where = [sys.executable, "-c", "import apps, gpufleet; print(apps.__file__, gpufleet.__file__)"]
        assert subprocess.check_output(where, env=product.env, cwd=tmp_path, text=True).count(str(site)) == 2
        product.serve("demo", "--nodes", "8")
        assert product.request("GET", "/static/css/base.css").status == 200
        product.env["GPUFLEET_DATA_DIR"] += "/gpufleet-demo"
        product.token = product.run("token", "add", "on-call")
        assert product.eventually(lambda: product.list("incidents", "cause=gpu_off_bus"))
