"""A simulated world on a clock that the test turns, read as gpufleet would read it."""

from collections import defaultdict

import msgspec

from gpufleet.domain import kube
from gpufleet.parsers.exporter import parse_metrics
from gpufleet.parsers.kernel import parse_kernel_log
from gpufleet.simulator import faults, store
from gpufleet.simulator.exporter import answer_scrape
from gpufleet.simulator.host import GPU
from gpufleet.simulator.population import populate
from gpufleet.simulator.world import World


class Fleet:
    def __init__(self, nodes=64, seed=1):
        self.time = 1_800_000_000.0
        self.world = World(nodes, seed, lambda: self.time)
        populate(self.world, defaultdict(lambda: 9400))

    def advance(self, seconds):
        for _ in range(seconds * 2):
            self.time += 0.5
            self.world.run_due()

    def inject(self, fault, node=None):
        return faults.inject(self.world, fault, node)

    def all(self, resource, shape):
        return [msgspec.convert(found, shape) for found in self.world.store[resource].values()]

    def node(self, name):
        return msgspec.json.decode(msgspec.json.encode(self.world.store[store.NODES][name]), type=kube.Node)

    def pod(self, key):
        return msgspec.convert(self.world.store[store.PODS][key], kube.Pod)

    def gpu_pods(self):
        return [pod for pod in self.all(store.PODS, kube.Pod) if pod.metadata.namespace != "gpu-operator"]

    def allocatable(self, node):
        return int(self.node(node).status.allocatable[GPU])

    def ready(self, node):
        return kube.condition(self.node(node).status.conditions, "Ready").status

    def scrape(self, node):
        status, text = answer_scrape(self.world.hosts[node], self.time)
        return parse_metrics(text.encode()) if status == 200 else None

    def gpus(self, node):
        return {gpu.uuid: gpu for gpu in self.scrape(node).gpus}

    def kernel_log(self, node):
        return parse_kernel_log("".join(lines.text for lines in self.world.unshipped if lines.node == node))

    def last_log(self, key):
        return self.world.pods[key].ended_log
