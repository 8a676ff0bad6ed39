"""The state of a simulated fleet, and its clock. Only one thread may touch it."""

import sched
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from gpufleet.simulator import names
from gpufleet.simulator.host import Host
from gpufleet.simulator.layout import MAX_NODES, lay_out
from gpufleet.simulator.store import EVENTS, Object, Resource, Store, key_of, timestamp
from gpufleet.simulator.training import Course
from gpufleet.simulator.workloads import Pod

EVENT_LIFETIME_SECONDS = 3600

# A generator that acts, yields the seconds to wait, and acts again.
Script = Iterator[float]


@dataclass(frozen=True)
class KernelLines:
    node: str
    boot_id: str
    booted_at: float
    text: str
    routine: bool


@dataclass(frozen=True, eq=False)
class Mistake:
    """Something that no repair of a node puts right. `correction` says what does."""

    correction: str


class World:
    def __init__(self, nodes: int, seed: int, clock: Callable[[], float] = time.time) -> None:
        self.now = clock
        self.random = Random(seed)
        self.store = Store()
        self.hosts = {host.name: host for host in lay_out(nodes, self.random, clock())}
        self.pods: dict[str, Pod] = {}
        # The key of each of the GPU Operator's pods, by node and app.
        self.operator_pods: dict[tuple[str, str], str] = {}
        self.exporter_ports: dict[str, int] = {}
        # Nodes that cannot pull the device plugin's image.
        self.without_plugin_image: set[str] = set()
        # What the pod of each Job on a host has printed, by the pod's key.
        self.job_logs: dict[str, str] = {}
        # What each node is in the middle of, such as "rebooting".
        self.busy: dict[str, str] = {}
        # Nodes that wait for a repair, oldest first.
        self.broken: dict[str, Host] = {}
        # The jobs that report their progress, and from when until when each replica was slow.
        self.courses: list[Course] = []
        self.slow_replicas: dict[Pod, tuple[float, float]] = {}
        # Oldest first.
        self.mistakes: list[Mistake] = []
        # Every node that a fault has been aimed at.
        self.disturbed: set[str] = set()
        self.unshipped: deque[KernelLines] = deque(maxlen=2 * MAX_NODES)
        self._agenda = sched.scheduler(clock, lambda seconds: None)

    def later(self, seconds: float, action: Callable[..., object], *arguments: object) -> None:
        self._agenda.enter(seconds, 0, action, arguments)

    def play(self, script: Script) -> None:
        """Run a script up to its first wait now, and the rest when it falls due."""
        if (seconds := next(script, None)) is not None:
            self.later(seconds, self.play, script)

    def run_due(self) -> None:
        self._agenda.run(blocking=False)

    def pods_on(self, host: Host) -> list[Pod]:
        """The pods that hold a device of this host."""
        keys = dict.fromkeys(f"{holder.namespace}/{holder.pod}" for holder in host.holders.values())
        return [self.pods[key] for key in keys]

    def exists(self, resource: Resource, found: Object) -> bool:
        """False too when another object has taken its name."""
        stored = self.store[resource].get(key_of(found))
        return stored is not None and stored["metadata"]["uid"] == found["metadata"]["uid"]

    def note_recovery(self, host: Host) -> None:
        if host.sound:
            self.broken.pop(host.name, None)

    def metadata(self, name: str, namespace: str = "", at: float | None = None) -> Object:
        meta = {"name": name, "uid": names.uid(self.random), "creationTimestamp": timestamp(at or self.now())}
        return meta | ({"namespace": namespace} if namespace else {})

    def record_event(
        self,
        resource: Resource,
        key: str,
        reason: str,
        message: str,
        *,
        source: str = "kubelet",
        warning: bool = False,
        at: float | None = None,
    ) -> None:
        about, at = self.store[resource][key]["metadata"], at or self.now()
        name = f"{about['name']}.{self.random.getrandbits(64):016x}"
        reference = {part: about[part] for part in ("namespace", "name", "uid") if part in about}
        event: Object = {
            "metadata": self.metadata(name, about.get("namespace", "default"), at),
            "involvedObject": {"kind": resource.kind, "apiVersion": resource.api_version, **reference},
            "type": "Warning" if warning else "Normal",
            "reason": reason,
            "message": message,
            "reportingComponent": source,
        }
        # The scheduler writes the newer form of event, which has no count and other times.
        if source == "default-scheduler":
            event |= {"eventTime": timestamp(at).replace("Z", ".000000Z")}
            event |= {"firstTimestamp": None, "lastTimestamp": None}
        else:
            event |= {"firstTimestamp": timestamp(at), "lastTimestamp": timestamp(at), "count": 1}
        self.store.put(EVENTS, event)
        self.later(EVENT_LIFETIME_SECONDS, self.store.delete, EVENTS, key_of(event))
