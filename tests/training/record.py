"""Makes `recordings/` from real PyTorch jobs of four ranks, on the CPU with Gloo.

    pip install torch py-spy      # in an environment of their own: gpufleet needs neither
    python -m tests.training.record

Each job uses gpufleet's client. What the client sent, each rank's flight recorder and py-spy's view of
it are saved.
"""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gpufleet.client import Reporter

FOLDER = Path(__file__).parent / "recordings"
RANKS, STEPS, FAULT_STEP, HANG_SECONDS = 4, 30, 6, 4
# What goes wrong, and in which rank.
HANGS = {"late": 2, "mismatched": 1, "stopped": 3, "stalled": 1}
OTHERS = {"healthy": None, "slow_input": 3, "slow_compute": 1, "corrupt": 2}


def read_shard(seconds):
    time.sleep(seconds)


def train(scenario, rank, folder):
    import torch
    import torch.distributed as dist

    recorder = torch._C._distributed_c10d

    def save_dumps():
        while not ((folder / "dump").exists() or (folder / f"dump-{rank}").exists()):
            time.sleep(0.1)
        (folder / f"trace_rank_{rank}").write_bytes(recorder._dump_fr_trace(includeStackTraces=False))
        (folder / f"trace_rank_{rank}.json").write_bytes(recorder._dump_fr_trace_json())

    torch.set_num_threads(1)
    torch.manual_seed(0)
    dist.init_process_group("gloo", timeout=timedelta(minutes=5))
    threading.Thread(target=save_dumps, daemon=True).start()
    report = Reporter(
        pod=f"train-{rank}", hang_seconds=HANG_SECONDS, flight_recorder=recorder._dump_fr_trace_json
    )
    model, probe = torch.nn.Linear(64, 64), torch.ones(8, 64)
    is_odd = rank == {**HANGS, **OTHERS}[scenario]
    for step in range(1, STEPS + 1):
        fault = scenario if is_odd and (step == FAULT_STEP or scenario in OTHERS) else ""
        with report.phase("input"):
            read_shard({"late": 3600, "slow_input": 0.06}.get(fault, 0.02))
        with report.phase("compute"):
            model(torch.randn(8, 64)).square().mean().backward()
            # Sleeping stands for the GPU's work, since four ranks may share fewer cores.
            time.sleep(0.13 if fault == "slow_compute" else 0.1)
        if fault == "stopped":
            os.kill(os.getpid(), signal.SIGSTOP)
        if step % 10 == 0:
            output = model(probe).detach()
            if fault == "corrupt" and step == 20:
                output.view(torch.int32)[0, 0] ^= 1 << 22
            digest = hashlib.sha256(output.numpy().tobytes()).hexdigest()
            report.result("probe", step, digest=digest, value=output.sum().item(), deterministic=True)
        with report.phase("communication"):
            if fault == "mismatched":
                dist.broadcast(model.weight.grad, src=0)
            elif fault == "stalled":
                # It enters the call and is frozen there, as if its GPU or its link had stopped.
                (folder / "entered").touch()
                dist.all_reduce(model.weight.grad)
            else:
                while scenario == "stalled" and step == FAULT_STEP and not (folder / "frozen").exists():
                    time.sleep(0.05)
                dist.all_reduce(model.weight.grad)
        report.step(step)
        if step % 10 == 0:
            with report.checkpoint(step):
                torch.save(model.state_dict(), os.devnull)
    (folder / "dump").touch()
    time.sleep(0.5)
    report.finished()


def record(scenario):
    folder, reports = FOLDER / scenario, []
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reports.append({"received": time.monotonic(), "report": body})
            self.send_response(202)
            self.end_headers()
            self.wfile.write(b'{"next_seconds": 2}')

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server, socket.socket() as spare:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        spare.bind(("127.0.0.1", 0))
        env = os.environ | {
            "GPUFLEET_URL": f"http://127.0.0.1:{server.server_port}",
            "GPUFLEET_TOKEN": "recording",
            "MASTER_ADDR": "127.0.0.1",
            "MASTER_PORT": str(spare.getsockname()[1]),
            "GLOO_SOCKET_IFNAME": "lo",
            "WORLD_SIZE": str(RANKS),
            "TORCH_FR_BUFFER_SIZE": "12",
        }
        spare.close()
        ranks = [
            subprocess.Popen(
                [sys.executable, "-m", "tests.training.record", scenario],
                env=env | {"RANK": str(rank), "LOCAL_RANK": "0"},
            )
            for rank in range(RANKS)
        ]
        try:
            if scenario in HANGS:
                look_at_hang(scenario, folder, ranks, reports)
            else:
                for process in ranks:
                    process.wait(120)
        finally:
            for process in ranks:
                process.kill()
                process.wait()
            server.shutdown()
    first = reports[0]["received"]
    lines = (json.dumps(each | {"received": round(each["received"] - first, 3)}) for each in reports)
    (folder / "reports.jsonl").write_text(without_paths("\n".join(lines)) + "\n")
    for marker in (*folder.glob("dump*"), folder / "entered", folder / "frozen"):
        marker.unlink(missing_ok=True)
    if scenario not in (*HANGS, "healthy"):
        for dump in folder.glob("trace_*"):
            dump.unlink()


def look_at_hang(scenario, folder, ranks, reports):
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "The job never got there."
            time.sleep(0.1)

    def stalled():
        return {each["report"]["rank"] for each in reports if each["report"]["stall"]}

    if scenario == "stalled":
        # The others wait outside the call until this rank has entered it, been dumped and been frozen.
        wait((folder / "entered").exists)
        time.sleep(0.3)
        (folder / f"dump-{HANGS[scenario]}").touch()
        time.sleep(0.4)
        ranks[HANGS[scenario]].send_signal(signal.SIGSTOP)
        (folder / "frozen").touch()
    wait(lambda: len(stalled()) >= RANKS - (scenario in ("stopped", "stalled")))
    time.sleep(HANG_SECONDS + 2)
    (folder / "dump").touch()
    time.sleep(1)
    spy = [Path(sys.executable).with_name("py-spy"), "dump", "--nonblocking", "--pid"]
    for rank, process in enumerate(ranks):
        flags, ending = (["--json"], "json") if rank == 0 else ([], "txt")
        with suppress(subprocess.SubprocessError):
            seen = subprocess.run(
                [*spy, str(process.pid), *flags], capture_output=True, text=True, check=True
            )
            (folder / f"stack_rank_{rank}.{ending}").write_text(without_paths(seen.stdout))


def without_paths(text):
    text = text.replace(str(Path.cwd()), "/workspace").replace(sys.prefix, "/opt/venv")
    return text.replace(sys.base_prefix, "/usr")


if __name__ == "__main__":
    if "RANK" in os.environ:
        train(sys.argv[1], int(os.environ["RANK"]), FOLDER / sys.argv[1])
    else:
        for name in sys.argv[1:] or (*HANGS, *OTHERS):
            record(name)
