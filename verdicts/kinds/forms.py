"""Parts for the forms that add a case. They only gather values: `parse_case` does the checking."""

from typing import Any

from django import forms

from aggregation.labels import Labels


class LongText(forms.CharField):
    def __init__(self, *, rows: int = 2, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        # Browsers send every line break as CRLF.
        return (super().to_python(value) or "").replace("\r\n", "\n")


def line(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, help_text=help_text)


def number(label: str, hint: str = "") -> forms.FloatField:
    return forms.FloatField(label=label, required=False, widget=forms.NumberInput({"placeholder": hint}))


def verdict(label: str, labels: Labels, blank: str) -> forms.ChoiceField:
    choices = [("", blank), *((name, labels.spoken(name)) for name in labels)]
    return forms.ChoiceField(label=label, required=False, choices=choices)


class CaseForm(forms.Form):
    id = line("Your id for it", "Optional. One is made from the content.")

    field_order = ["text"]
