"""Rates by model, rack, age, driver and policy."""

import msgspec

from apps.inventory.models import Cluster
from apps.reliability import record as records
from apps.reliability.answers import controls
from apps.reliability.answers.controls import Asked, Controls
from gpufleet.analysis.fleet.cohorts import DIMENSIONS, Cohort, Comparison

_BY = {name: name.capitalize() for name in DIMENSIONS}


class CohortControls(Controls):
    days = controls.period(controls.LONG_PERIODS)
    measure = controls.choice("Rate of", {"faults": "Faults", "replacements": "GPU replacements"}, "faults")
    by = controls.choice("By", _BY, "rack")
    alike_in = controls.choice("Allow for", {"": "Nothing else", **_BY})


class Cohorts(msgspec.Struct, frozen=True):
    measure: str
    by: str
    alike_in: str | None
    # How many comparisons share the 5% chance of a false alarm.
    tests: int
    # Of the device-years, those of nodes that are in no cohort.
    unknown_share: float | None
    # Those that are higher than the rest, in any dimension and either measure.
    findings: list[Cohort]
    cohorts: list[Cohort]


def run(cluster: Cluster, asked: Asked) -> Cohorts:
    found, by, measure = Comparison(records.of(cluster, asked["days"])), asked["by"], asked["measure"]
    alike_in = asked["alike_in"] if asked["alike_in"] != by else None
    cohorts = found.cohorts(by, measure, alike_in or "")
    return Cohorts(
        measure, by, alike_in, found.tests, found.unknown_share(by, measure), found.findings(), cohorts
    )
