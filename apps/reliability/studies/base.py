"""What every study is made of, so that its page, its CSV files and its API come from one description."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from apps.core import figures
from apps.core.figures import Figure, Trace
from apps.inventory.models import Cluster
from apps.reliability.answers.controls import Asked, Controls
from apps.reliability.studies.tables import Table
from gpufleet.analysis.rates import Rate

Result = TypeVar("Result", bound=msgspec.Struct)


@dataclass(frozen=True)
class Study(Generic[Result]):
    name: str
    title: str
    measures: str
    leaves_out: str
    controls: type[Controls]
    result: type[Result]
    run: Callable[[Cluster, Asked], Result]
    charts: Callable[[Result], Mapping[str, Figure]]
    tables: Sequence[Table]

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None)


def rate_bars(
    name: str,
    labels: Sequence[object],
    rates: Sequence[Rate | None],
    colour: str | list[str],
    *,
    across: bool = False,
) -> Trace:
    bars = figures.bars(name, labels, [rate.value if rate else None for rate in rates], colour, across=across)
    return figures.with_intervals(
        bars, [(rate.value, rate.low, rate.high) if rate else None for rate in rates]
    )


def names_axis(title: str = "", **more: Any) -> dict[str, Any]:
    return figures.axis(title, type="category", showgrid=False, **more)
