"""Forms only parse. The services check the limits, for pages and the API alike."""

from typing import Any

from django import forms

from apps.accounts.models import Team, User
from apps.core.forms import Versioned, text_area
from apps.postmortems import selectors
from apps.postmortems.models import SECTIONS, Budget
from apps.postmortems.services.checks import MAX_NOTE_CHARACTERS, MAX_TEXT_CHARACTERS, MAX_TITLE_CHARACTERS
from gpufleet.domain.diagnosis import Severity

_HINTS = {
    "summary": f"Each section takes Markdown, up to {MAX_TEXT_CHARACTERS:,} characters.",
    "conditions": "What made it likely, or slow to end? Ask why each choice made sense then, not who erred.",
    "unknowns": "Say so where the evidence ran out.",
    "lessons": "What helped, what hindered, and where luck played a part.",
}


def _day() -> forms.DateField:
    return forms.DateField(label="Due date", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class Owned(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        people = User.objects.filter(pk__in=[user.pk for user in selectors.responders()]).order_by("username")
        self.fields["owner"] = forms.ModelChoiceField(people, label="Owner")
        self.order_fields(["title", "owner"])


class EditForm(Versioned):
    title = forms.CharField(max_length=MAX_TITLE_CHARACTERS)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in SECTIONS.items():
            self.fields[name] = text_area(label, _HINTS[name], rows=8, required=name == "summary")
        self.fields["discarded_gpu_hours"] = forms.FloatField(
            label="Discarded progress, in GPU-hours",
            help_text=(
                "Work since the last checkpoint that had to be done again. Leave it empty to go by the jobs'"
                " reports."
            ),
            required=False,
        )


class MilestoneForm(Versioned):
    at = forms.DateTimeField(
        label="When it really happened, in UTC",
        help_text="The stages and lost GPU-hours follow it. Leave it empty to keep the record's time.",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"),
    )
    note = text_area("Explanation", "Empty both fields to take an earlier amendment back.", required=False)


class AssignForm(Owned):
    due_on = _day()


class ActionForm(Owned):
    title = forms.CharField(label="What will change", max_length=MAX_TITLE_CHARACTERS)
    team = forms.ModelChoiceField(
        Team.objects.all(), required=False, help_text="Whose budget it counts against."
    )
    due_on = _day()
    effort_hours = forms.FloatField(label="Effort, in hours")
    test = text_area("The test that will show it works", "Something that another person can run or look up.")


class ActionEditForm(ActionForm, Versioned):
    pass


class DoneForm(forms.Form):
    note = text_area("What was done", f"Optional, up to {MAX_NOTE_CHARACTERS:,} characters.", required=False)


class DropForm(forms.Form):
    note = text_area("Why it is dropped")


class VerifyForm(Versioned):
    evidence = text_area(
        "Evidence from the test", "Its output, or where to find it. Secrets are masked.", rows=8
    )
    passed = forms.TypedChoiceField(
        label="Result",
        choices=[("yes", "The test passed"), ("no", "The test failed, so open the action again")],
        coerce=lambda word: word == "yes",
        initial="yes",
        widget=forms.RadioSelect,
    )


class ReasonForm(forms.Form):
    comment = text_area("Reason")


class RulesForm(Versioned):
    severity = forms.ChoiceField(
        label="Severity",
        choices=[*((level.value, f"At least {level}") for level in Severity), ("", "Never")],
        required=False,
    )
    gpu_hours = forms.FloatField(label="GPU-hours lost", help_text="Empty for never.", required=False)
    repeats = forms.IntegerField(
        label="Incidents with one cause", help_text="In one cluster. Empty for never.", required=False
    )
    repeat_days = forms.IntegerField(label="Within this many days")
    overrides = forms.BooleanField(label="Any emergency override", required=False)
    due_days = forms.IntegerField(label="Days until a review is due")
    cost_per_gpu_hour = forms.FloatField(
        label="Cost of a GPU-hour", help_text="Empty shows costs as unknown.", required=False
    )
    currency = forms.CharField(max_length=3)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hours = dict(Budget.objects.values_list("team", "hours"))
        self.teams = {f"team_{team.pk}": team for team in Team.objects.all()}
        for name, team in self.teams.items():
            self.fields[name] = forms.FloatField(label=team.name, initial=hours.get(team.pk), required=False)

    @property
    def budget_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.teams]

    def changes(self) -> dict[str, Any]:
        rules = {name: value for name, value in self.cleaned_data.items() if name not in self.teams}
        return rules | {"budgets": {team.name: self.cleaned_data[name] for name, team in self.teams.items()}}
