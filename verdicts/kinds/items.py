"""Items on the desk."""

from typing import Any

from django import forms

from verdicts.kinds.desk_kind import DeskKind
from verdicts.kinds.forms import CaseForm, LongText, line, number

_FIELDS = {"first": "response", "second": "reference"}


class ItemForm(CaseForm):
    text = LongText(label="Item", required=True, help_text="The prompt, question or post that was judged.")
    first_name = line("Name of the first field", "Optional. It is “response” if you leave it empty.")
    first = LongText(label="First field", rows=3, help_text="Optional. A text for the reviewer to read.")
    second_name = line("Name of the second field", "Optional. It is “reference” if you leave it empty.")
    second = LongText(label="Second field", rows=3, help_text="Optional.")
    gold = line("Known label", "Optional.")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        fields = [
            (given.pop(f"{each}_name", "") or name, given.pop(each, "")) for each, name in _FIELDS.items()
        ]
        if len({name for name, text in fields if text}) < sum(bool(text) for _, text in fields):
            self.add_error("second_name", "The two fields need different names.")
        given["fields"] = {name: text for name, text in fields if text} or None
        return given


class VoteForm(forms.Form):
    source = line("Judge")
    label = forms.CharField(label="Label")
    confidence = number("Confidence", "0 to 1")
    reasoning = LongText(label="Reasoning", rows=1)


KIND = DeskKind(
    about="Anything that a panel of judges labels in your own terms: correct or not, A or B, a grade, a category.",
    table="Vote",
    presenter="verdicts.web.presenters.items.present",
    demo="verdicts.demo.items.ITEMS",
    forms=(ItemForm, VoteForm),
    forms_with_a_judge=(ItemForm, VoteForm),
    example={
        "text": "Which planet is largest?",
        "fields": {"response": "Jupiter"},
        "votes": [{"source": f"judge-{name}", "label": "correct"} for name in "ab"],
    },
    judgment_needs="a label",
)
