from decimal import Decimal
from typing import Any

from django import forms

from apps.core.forms import Versioned, text_area
from apps.inventory.models import Cluster
from apps.slos.models import Slo
from apps.slos.services.definitions import FIELDS
from gpufleet.domain.slos import Indicator

_USUAL_POLICY = "Changes to its nodes and its pods wait, unless they repair a fault."
_USUAL_EDGES = {
    Indicator.FIRST_OUTPUT: "0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5 and 10",
    Indicator.STREAMING: "0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75 and 1",
}


class SloForm(Versioned):
    cluster = forms.ModelChoiceField(
        Cluster.objects.exclude(connection=None), to_field_name="name", empty_label=None
    )
    service = forms.CharField(
        label="Service class", help_text="Such as “Interactive chat”. Its SLOs share an incident."
    )
    namespaces = forms.CharField(
        help_text="Where its pods run, with spaces or commas between.", required=False
    )
    match = forms.CharField(label="Labels", required=False, help_text='Narrows it, as in model_name="chat".')
    least_gpus = forms.IntegerField(label="Only jobs with at least this many GPUs", initial=1)
    exclusions = forms.CharField(required=False, help_text='Labels to leave out, as in pod=~"canary-.*".')
    threshold_seconds = forms.FloatField(label="Threshold, in seconds")
    target = forms.DecimalField(label="Target, in per cent", min_value=50, max_value=100, max_digits=12)
    period_days = forms.IntegerField(label="Period, in days", initial=30)
    fewest_events = forms.IntegerField(
        label="Fewest events for an alert", help_text="In the long window. Fewer open nothing."
    )
    policy = text_area(
        "When the budget is spent", "What you have agreed. Approvers see it before they stop this work."
    )
    good_query = text_area(
        "Query for good events",
        "In place of the preset for vLLM. Put $window for the range.",
        rows=2,
        required=False,
    )
    total_query = text_area("Query for all events", rows=2, required=False)

    def __init__(self, data: Any, indicator: Indicator, slo: Slo | None) -> None:
        about = indicator.about
        usual = {
            "threshold_seconds": about.seconds,
            "target": about.target,
            "fewest_events": about.fewest_events,
        }
        initial: dict[str, Any] = {"version": 0, "policy": _USUAL_POLICY, **usual}
        if slo:
            initial = {name: getattr(slo, name) for name in (*FIELDS, "version")}
            initial["namespaces"] = " ".join(slo.namespaces)
        super().__init__(data, initial=initial | {"target": f"{100 * initial['target']:.6g}"})
        unused = ["least_gpus"] if indicator.is_inference else ["match", "good_query", "total_query"]
        for name in (*unused, *["cluster"] * bool(slo), *["threshold_seconds"] * (about.seconds is None)):
            del self.fields[name]
        if edges := _USUAL_EDGES.get(indicator):
            hint = f"It must be an edge of the histogram's buckets. vLLM's include {edges}."
            self.fields["threshold_seconds"].help_text = hint
        if not indicator.is_inference:
            self.fields["service"].label, self.fields["service"].help_text = (
                "Class of jobs",
                "Such as “Large training”.",
            )
            self.fields["namespaces"].help_text = "With spaces or commas between. Empty for all."
            self.fields["exclusions"].help_text = "Names of jobs to leave out, as in debug-* smoke-test."

    def clean_namespaces(self) -> list[str]:
        return self.cleaned_data["namespaces"].replace(",", " ").split()

    def clean_target(self) -> float:
        return float(self.cleaned_data["target"] / Decimal(100))


class StudyForm(forms.Form):
    slo = forms.ModelChoiceField(
        Slo.objects.filter(indicator=Indicator.FIRST_OUTPUT),
        label="SLO",
        required=False,
        empty_label="None",
        help_text="While its budget burns, the finding joins its incident.",
    )
    budget_ms = forms.FloatField(
        label="Budget, in milliseconds", required=False, help_text="Empty for the SLO's threshold."
    )
