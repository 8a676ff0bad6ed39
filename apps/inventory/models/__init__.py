from apps.inventory.models.clusters import Cluster
from apps.inventory.models.devices import ClaimedDevice, Device, DeviceSlice, Slot
from apps.inventory.models.nodes import Health, HealthPeriod, Node, NodeFact, Removal, Telemetry
from apps.inventory.models.pods import DisruptionBudget, Holding, Pod

__all__ = [
    "ClaimedDevice",
    "Cluster",
    "Device",
    "DeviceSlice",
    "DisruptionBudget",
    "Health",
    "HealthPeriod",
    "Holding",
    "Node",
    "NodeFact",
    "Pod",
    "Removal",
    "Slot",
    "Telemetry",
]
