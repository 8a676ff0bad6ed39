import zoneinfo
from datetime import UTC, tzinfo

from django import forms

from apps.core.errors import Invalid
from apps.reliability.services.imports import MOST_DAYS, MOST_NODES, Options
from gpufleet.parsers.history.reading import DATE_ORDERS
from gpufleet.parsers.history.sheet import MAX_GPUS


class ImportForm(forms.Form):
    """The page, the API and the command all give their options through it."""

    cluster = forms.CharField(max_length=100, help_text="A new name makes a cluster that has only history.")
    nodes = forms.IntegerField(
        label="Nodes in the fleet",
        min_value=1,
        max_value=MOST_NODES,
        required=False,
        help_text="With those that never failed.",
    )
    start = forms.DateField(
        label="First day of the record",
        input_formats=["%Y-%m-%d"],
        required=False,
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Write it like 2025-03-14."},
    )
    days = forms.IntegerField(label="Days that it covers", min_value=1, max_value=MOST_DAYS, required=False)
    gpus_per_node = forms.IntegerField(
        label="GPUs in a node", min_value=1, max_value=MAX_GPUS, required=False
    )
    date_order = forms.ChoiceField(
        label="Order of dates",
        choices=[("", "Ask if unclear"), *((k, v.capitalize()) for k, v in DATE_ORDERS.items())],
        required=False,
    )
    time_zone = forms.CharField(
        max_length=60, required=False, help_text="Such as Europe/Berlin. Empty for UTC."
    )

    def clean_time_zone(self) -> tzinfo:
        name = self.cleaned_data["time_zone"]
        if name in ("", "UTC"):
            return UTC
        if name not in zoneinfo.available_timezones():
            raise forms.ValidationError("Name a zone such as Europe/Berlin.")
        return zoneinfo.ZoneInfo(name)

    def clean(self) -> None:
        if (start := self.cleaned_data.get("start")) and not 2000 <= start.year <= 2999:
            self.add_error("start", "Give a day from the year 2000 on.")

    def options(self) -> Options:
        if not self.is_valid():
            raise Invalid(
                " ".join(f"{name}: {' '.join(map(str, said))}" for name, said in self.errors.items())
            )
        return Options(**self.cleaned_data)
