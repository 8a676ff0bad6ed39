"""One machine and its eight GPUs, as the driver knows them."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random
from typing import NamedTuple

from gpufleet.domain.actions import OPERATOR_SERVICES
from gpufleet.simulator import names

GPU = "nvidia.com/gpu"
DRA_DRIVER = "gpu.nvidia.com"
PLUGIN = OPERATOR_SERVICES["nvidia.com/gpu.deploy.device-plugin"]
EXPORTER = OPERATOR_SERVICES["nvidia.com/gpu.deploy.dcgm-exporter"]
KERNEL_LOG_LINES = 1000
BUSES = ("18", "2a", "3a", "5d", "9a", "ab", "ba", "db")
DRIVERS = ("570.172.08", "580.95.05", "580.126.20")
TIME_SLICES = 4
MIG_GPUS = 6
MIG_INSTANCES = {1: "3g.40gb", 5: "2g.20gb", 13: "1g.10gb"}


@dataclass(frozen=True)
class Model:
    name: str
    family: str
    memory_mib: int
    idle_watts: float
    limit_watts: float
    idle_mhz: int
    boost_mhz: int
    memory_mhz: int
    tflops: float
    bus_gb_per_s: float


H100 = Model("NVIDIA H100 80GB HBM3", "hopper", 81559, 72, 700, 345, 1980, 2619, 660, 470)
A100 = Model("NVIDIA A100-SXM4-80GB", "ampere", 81920, 61, 400, 210, 1410, 1593, 265, 232)


class Sharing(StrEnum):
    WHOLE = "whole"
    MIG = "mig"
    TIME_SLICED = "time-sliced"
    DRA = "dra"


class Device(NamedTuple):
    """What a pod can be given: a GPU, a MIG instance or a time slice."""

    gpu: int
    resource: str
    mig_instance: int | None = None


class Load(NamedTuple):
    """How a program works a GPU. `level` and `memory` are shares of the whole."""

    level: float = 0.96
    memory: float = 0.86
    swing: float = 0.01
    checkpoints: bool = False
    # Pods of one job share a phase, so that they speed up and pause together.
    phase: float = 0.0


class Holder(NamedTuple):
    namespace: str
    pod: str
    container: str = "main"
    load: Load = Load()


@dataclass(eq=False)
class Host:
    name: str
    random: Random
    booted_at: float
    model: Model = H100
    sharing: Sharing = Sharing.WHOLE
    rack: str = ""
    zone: str = ""
    pool: str = ""
    nvlink_domain: str = ""
    driver: str = DRIVERS[0]
    new_metric_names: bool = False
    health_fields: bool = False
    ships_logs: bool = True
    exporter_ip: str = "127.0.0.1"

    up: bool = True
    exporter_up: bool = True
    # It accepts connections, and answers none.
    exporter_hangs: bool = False
    plugin_up: bool = True
    fabric_manager_up: bool = True
    adapter_up: bool = True
    disk_full: bool = False
    cooling_lost_at: float = math.inf
    # Since when its driver has made all compute slower.
    slow_driver_since: float = math.inf
    # The GPU Operator's services that run here. Each holds every GPU open.
    services: frozenset[str] = frozenset(OPERATOR_SERVICES.values())
    kernel_log: deque[str] = field(default_factory=lambda: deque(maxlen=KERNEL_LOG_LINES))
    # By position in `devices`, which on a node of whole GPUs is the GPU's index.
    holders: dict[int, Holder] = field(default_factory=dict)

    # The rest is by GPU index.
    lost: set[int] = field(default_factory=set)
    # Since when its clock has been held down, with no reason given.
    held_clocks: dict[int, float] = field(default_factory=dict)
    # Since when its NVLink has had errors, and how many a second.
    noisy_nvlink: dict[int, tuple[float, float]] = field(default_factory=dict)
    miscounting: set[int] = field(default_factory=set)
    withheld: set[int] = field(default_factory=set)
    dead_links: set[int] = field(default_factory=set)
    announced: set[int] = field(default_factory=set)
    xids: dict[int, int] = field(default_factory=dict)
    recovery_actions: dict[int, int] = field(default_factory=dict)
    memory_errors_since_boot: Counter[int] = field(default_factory=Counter)
    memory_errors: Counter[int] = field(default_factory=Counter)
    energy_meters: dict[int, tuple[float, float]] = field(default_factory=dict)

    # Flaws in the hardware, which outlast any reset or reboot.
    hot_since: dict[int, float] = field(default_factory=dict)
    worn_memory: set[int] = field(default_factory=set)
    noisy_pcie: set[int] = field(default_factory=set)
    fails_under_load: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.boot_id = names.uid(self.random)
        self.uuids = [f"GPU-{names.uid(self.random)}" for _ in BUSES]
        self.devices = [device for gpu in range(len(BUSES)) for device in _devices(self.sharing, gpu)]

    @property
    def flawed(self) -> set[int]:
        return {*self.hot_since, *self.worn_memory, *self.noisy_pcie, *self.fails_under_load}

    @property
    def awaiting_reset(self) -> set[int]:
        return {*self.recovery_actions, *+self.memory_errors_since_boot, *self.dead_links}

    @property
    def sound(self) -> bool:
        working = self.up and self.exporter_up and self.fabric_manager_up and self.adapter_up
        return working and not (
            self.disk_full or self.lost or self.withheld or self.awaiting_reset or self.flawed
        )

    @property
    def driver_banner(self) -> str:
        return f"NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64  {self.driver}  Release Build"

    def serial(self, gpu: int) -> str:
        return f"165{int(self.uuids[gpu][-12:], 16) % 10**10:010d}"

    def capacity(self) -> Counter[str]:
        return Counter(device.resource for device in self.devices)

    def offered(self, resource: str) -> list[int]:
        """The devices that the device plugin calls healthy."""
        if not (self.plugin_up and PLUGIN in self.services):
            return []
        return [
            number
            for number, device in enumerate(self.devices)
            if device.resource == resource and device.gpu not in self.withheld
        ]

    def free(self, resource: str) -> list[int]:
        return [number for number in self.offered(resource) if number not in self.holders]

    def release(self, namespace: str, pod: str) -> None:
        # Replaced whole, because a scrape in another thread may be reading it.
        self.holders = {number: held for number, held in self.holders.items() if held[:2] != (namespace, pod)}

    def set_load(self, device: int, load: Load) -> None:
        self.holders = self.holders | {device: self.holders[device]._replace(load=load)}

    def kernel_line(self, text: str, at: float) -> str:
        """Add a line to this boot's log, and return it."""
        line = f"[{at - self.booted_at:12.6f}] {text}\n"
        self.kernel_log.append(line)
        return line

    def start_service(self, app: str) -> None:
        if app == PLUGIN:
            # A new plugin knows of no earlier fault, but it cannot find a GPU that is off the bus.
            self.withheld = set(self.lost)
        self.services |= {app}

    def stop_service(self, app: str) -> None:
        self.services -= {app}

    def raise_xid(self, gpu: int, code: int, text: str) -> str:
        """Set the gauge, which keeps the last code, and return the driver's message."""
        self.xids[gpu] = code
        return f"NVRM: Xid (PCI:0000:{BUSES[gpu]}:00): {code}, {text}"

    def reset_gpu(self, gpu: int) -> None:
        """Clear a GPU's error state. Lifetime counters stay, and so does the device plugin's opinion."""
        self.xids.pop(gpu, None)
        self.recovery_actions.pop(gpu, None)
        self.dead_links.discard(gpu)
        del self.memory_errors_since_boot[gpu]

    def reload_driver(self) -> None:
        """Forget everything that the driver and the device plugin knew, and start Fabric Manager again."""
        for gpu in range(len(BUSES)):
            self.reset_gpu(gpu)
        self.announced.clear()
        self.withheld = set(self.lost)
        self.fabric_manager_up = True

    def boot(self, at: float) -> None:
        self.boot_id, self.booted_at, self.up = names.uid(self.random), at, True
        self.disk_full, self.adapter_up = False, True
        self.lost.clear()
        self.kernel_log.clear()
        self.energy_meters.clear()
        self.reload_driver()

    def mend(self, *gpus: int) -> None:
        """What only hands on the machine can do."""
        for gpu in gpus:
            self.hot_since.pop(gpu, None)
            for flaw in (self.worn_memory, self.noisy_pcie, self.fails_under_load):
                flaw.discard(gpu)

    def replace_gpu(self, gpu: int) -> None:
        self.miscounting.discard(gpu)
        self.uuids[gpu] = f"GPU-{names.uid(self.random)}"
        del self.memory_errors[gpu]
        self.mend(gpu)


def _devices(sharing: Sharing, gpu: int) -> list[Device]:
    if sharing is Sharing.MIG and gpu < MIG_GPUS:
        return [Device(gpu, f"nvidia.com/mig-{profile}", number) for number, profile in MIG_INSTANCES.items()]
    if sharing is Sharing.TIME_SLICED:
        return [Device(gpu, GPU)] * TIME_SLICES
    return [Device(gpu, DRA_DRIVER if sharing is Sharing.DRA else GPU)]
