"""Signals that only the whole fleet's record can show. Each has the detail `job_kinds.MATTER`."""

from enum import StrEnum


class FleetKind(StrEnum):
    # rollout_id, part (`driver`, `kernel` or `firmware`), version, previous
    REGRESSION = "rollout_regression"
    # One of the nodes that it rests on.
    ON_NEW_VERSION = "on_new_version"
    # rack, reference_celsius, watts, doubted_since
    RACK_HEATING = "rack_heating"
    NODE_HEATING = "node_heating"
