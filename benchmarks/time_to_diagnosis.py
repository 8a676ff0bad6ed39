"""How long from a fault to its right diagnosis in the API, on a simulated fleet.

    .venv/bin/python -m benchmarks.time_to_diagnosis [--nodes 64] [--rounds 3] [--postgres]

The clock starts when the simulator begins the fault, which is before the pod fails.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from gpufleet.simulator import Injection, Simulator
from tests.support.bed import wait
from tests.support.postgres import fresh_database, postgres_server
from tests.support.product import Product
from tests.support.redis_server import redis_server

EXPECTED = {
    "gpu_off_bus": "gpu_off_bus",
    "gpu_off_bus_no_kernel_log": "gpu_off_bus",
    "uncorrectable_memory": "uncorrectable_memory",
    "illegal_access": "illegal_access",
    "gpu_oom": "gpu_out_of_memory",
    "host_oom": "host_out_of_memory",
}


def diagnosed(product: Product, injection: Injection) -> bool:
    """The right cause, with the failed pod, and for a hardware fault with the right GPU."""
    for incident in product.list("incidents", f"cause={EXPECTED[injection.fault]}&node={injection.node}"):
        named = incident["diagnosis"]["domain"] != "hardware" or incident["devices"] == [injection.gpu_uuid]
        failed = any(signal["kind"] == "pod_failed" for signal in incident["diagnosis"]["signals"])
        if named and failed and injection.pod in incident["pods"]:
            return True
    return False


def start(stack: ExitStack, folder: Path, simulator: Simulator, postgres: bool) -> Product:
    servers = {}
    if postgres:
        servers["DATABASE_URL"] = stack.enter_context(fresh_database(stack.enter_context(postgres_server())))
        servers["BROKER_URL"] = stack.enter_context(redis_server(folder))
    product = Product(folder, **servers)
    stack.callback(product.kill)
    product.add_responder()
    product.run("cluster", "add", "fleet", "--kubeconfig", simulator.write_kubeconfig(folder / "kubeconfig"))
    if postgres:
        product.spawn("worker")
        product.spawn("beat")
    product.serve()
    if not wait(lambda: time.sleep(1) or all_fresh(product), 600):
        raise SystemExit(f"The fleet was not scraped in ten minutes.\n{product.output}")
    simulator.ship_kernel_logs(product.url, product.token, "fleet")
    return product


def all_fresh(product: Product) -> bool:
    def any_node(telemetry: str) -> bool:
        return bool(product.request("GET", f"/api/v1/nodes/?limit=1&telemetry={telemetry}").json()["results"])

    return any_node("fresh") and not any_node("missing") and not any_node("stale")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--postgres", action="store_true", help="separate processes on PostgreSQL and Redis")
    options = parser.parse_args()
    seconds: dict[str, list[float]] = {fault: [] for fault in EXPECTED}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        simulator = stack.enter_context(Simulator(options.nodes))
        product = start(stack, folder, simulator, options.postgres)
        for fault in list(EXPECTED) * options.rounds:
            began, injection = time.monotonic(), simulator.inject(fault)
            # The one rack without kernel lines can run out of jobs to kill.
            if not injection.pod:
                continue
            if not wait(lambda injection=injection: diagnosed(product, injection), 120):
                raise SystemExit(f"No right diagnosis in two minutes: {injection}\n{product.output}")
            seconds[fault].append(time.monotonic() - began)
    for fault, times in seconds.items():
        print(
            f"{fault:28} median {statistics.median(times):4.1f} s, slowest {max(times):4.1f} s of"
            f" {len(times)}"
        )


if __name__ == "__main__":
    main()
