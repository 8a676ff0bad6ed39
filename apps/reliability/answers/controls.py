"""What a person or a program can ask of a study."""

from collections.abc import Mapping
from datetime import UTC, date, timedelta
from typing import Any

from django import forms
from django.utils import timezone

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
