from datetime import UTC, datetime

from gpufleet.domain.fleet_kinds import FleetKind
from gpufleet.domain.signals import Origin, Signal

AT = datetime(2026, 3, 1, tzinfo=UTC)


def said(kind, **details):
    return Signal(kind, kind, Origin.FLEET, "It is so.", AT, AT, details={"matter": kind, **details})


EXAMPLES = [
    ("rollout_regression", False, [said(FleetKind.REGRESSION, part="driver", version="580", previous="570")]),
    ("rollout_regression", False, [said(FleetKind.REGRESSION, part="kernel", version="6.8", previous="6.5")]),
    ("rack_cooling_lost", False, [said(FleetKind.RACK_HEATING, rack="r1")]),
]
