"""InfiniBand and RoCE ports, from sysfs."""

import re
from pathlib import Path

from gpufleet.domain.agent import Port

COUNTERS = (
    "symbol_error",
    "port_rcv_errors",
    "link_downed",
    "link_error_recovery",
    "local_link_integrity_errors",
    "excessive_buffer_overrun_errors",
)
TRAFFIC = ("port_rcv_data", "port_xmit_wait")


def read(host_root: Path) -> list[Port]:
    folders = sorted((host_root / "sys/class/infiniband").glob("*/ports/*"))
    # A virtual function only mirrors its adapter, and comes and goes with pods.
    own = (folder for folder in folders if not (folder.parents[1] / "device/physfn").exists())
    return [port for port in map(_port, own) if port.state][:128]


def _port(folder: Path) -> Port:
    adapter = folder.parents[1]
    rate = re.match(r"[0-9]{1,5}(\.[0-9])?", _text(folder / "rate"))
    counters = {name: _text(folder / "counters" / name) for name in COUNTERS}
    traffic = {name: _text(folder / "counters" / name) for name in TRAFFIC}
    return Port(
        name=re.sub(r"[^!-~]", "?", f"{adapter.name}/{folder.name}"),
        state=_text(folder / "state").rpartition(": ")[2].lower(),
        physical=_text(folder / "phys_state").rpartition(": ")[2].lower(),
        layer=_text(folder / "link_layer").lower(),
        model=_text(adapter / "hca_type"),
        gigabits=float(rate[0]) if rate else 0,
        counters={name: int(text) for name, text in counters.items() if re.fullmatch(r"[0-9]{1,15}", text)},
        traffic={name: float(text) for name, text in traffic.items() if re.fullmatch(r"[0-9]{1,19}", text)},
    )


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").replace("\0", "").strip()[:64]
    except OSError:
        return ""
