"""The forms for a claim's sources and stances."""

from django import forms

from verdicts.formats.fact_checks import MAX_QUOTATION
from verdicts.kinds.claims import STANCES
from verdicts.kinds.forms import LongText, line
from verdicts.models import Case, User
from verdicts.usecases.fact_checking.sources import add_source, change_stance
from verdicts.web.judgments.edits import EditForm


class SourceForm(EditForm):
    title, done = "Add a source", "The source is added."
    url = line("Link")
    source = line("Name of the source")
    text = LongText(label="Quotation", rows=4, required=True, max_length=MAX_QUOTATION)
    stance = forms.ChoiceField(label="Stance", required=False, choices=[("", "Not chosen"), *STANCES])

    def apply(self, case: Case, by: User) -> None:
        add_source(case=case, by=by, **self.cleaned_data)


class StanceForm(EditForm):
    """One button has to name both, so `change` is the stance, a colon and the passage's key."""

    title, done = "Change a stance", "The stance is changed."
    change = forms.CharField(widget=forms.HiddenInput, strip=False)
    revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def apply(self, case: Case, by: User) -> None:
        stance, _, key = self.cleaned_data["change"].partition(":")
        change_stance(case=case, by=by, key=key, stance=stance, revision=self.cleaned_data["revision"])
