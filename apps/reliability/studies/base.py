"""What every study is made of, so that its page, its CSV files and its API come from one description."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import Any, Generic, TypeVar

import msgspec
from django import forms
from django.utils import timezone

from apps.core import figures
from apps.core.figures import Figure, Trace
from apps.inventory.models import Cluster
from apps.reliability.studies.tables import Table
from gpufleet.analysis.rates import Rate

Result = TypeVar("Result", bound=msgspec.Struct)
Asked = Mapping[str, Any]


class Controls(forms.Form):
    """Every field may be left out. It then has its `initial`, or else the study takes it from the data."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        usual = {name: field.initial for name, field in self.base_fields.items()}
        super().__init__(usual | {name: data[name] for name in usual if data.get(name)})
        for field in self.fields.values():
            field.required = False

    @property
    def asked(self) -> Asked:
        """A wrong value counts as left out."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return {name: given.get(name, field.initial) for name, field in self.fields.items()}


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


def choice(label: str, names: Mapping[str, str], initial: str | None = None) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(names.items()), initial=initial)


def amount(label: str, least: float, most: float, initial: float | None = None) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=least, max_value=most, initial=initial)


def whole(label: str, least: int, most: int, initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, initial=initial)


def period(
    names: Mapping[int | str, str], initial: int | None = None, most: int = 10_000
) -> forms.IntegerField:
    """The page offers a few lengths, and the API takes any."""
    widget = forms.Select(choices=list(names.items()))
    return forms.IntegerField(label="Period", min_value=1, max_value=most, initial=initial, widget=widget)


LONG_PERIODS: dict[int | str, str] = {
    "": "The whole record",
    365: "Last 365 days",
    90: "Last 90 days",
    30: "Last 30 days",
}
SHORT_PERIODS: dict[int | str, str] = {1: "Today, in UTC", 7: "Last 7 days", 30: "Last 30 days"}


def first_day(days: int) -> date:
    return timezone.now().astimezone(UTC).date() - timedelta(days=days - 1)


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
