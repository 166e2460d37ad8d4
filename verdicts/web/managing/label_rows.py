"""The policy editor's rows for a project's own labels."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from aggregation.limits import MAX_NAME_LENGTH
from aggregation.own_labels import label_key
from aggregation.policy import MAX_LABELS, Policy
from verdicts.web.managing.forms import Rows


class LabelForm(forms.Form):
    name = forms.CharField(label="Label", max_length=MAX_NAME_LENGTH)
    meaning = forms.CharField(label="What it means", max_length=500, required=False)
    aliases = forms.CharField(
        label="Other spellings",
        required=False,
        widget=forms.TextInput({"placeholder": "With commas between"}),
    )

    def clean_aliases(self) -> list[str]:
        names = next(
            csv.reader([" ".join(self.cleaned_data["aliases"].splitlines())], skipinitialspace=True), []
        )
        return [name for name in names if name.strip()]


def label_rows(data: QueryDict | None, labels: Iterable[str], rules: Policy) -> Rows:
    names: dict[str, str] = {}
    for name in (*labels, *rules.aliases.values(), *rules.label_descriptions):
        names.setdefault(label_key(name), name)
    meanings = {label_key(name): meaning for name, meaning in rules.label_descriptions.items()}
    rows = [
        {
            "name": name,
            "meaning": meanings.get(key, ""),
            "aliases": _with_commas(
                alias for alias, label in rules.aliases.items() if label_key(label) == key
            ),
        }
        for key, name in names.items()
    ]
    return Rows(LabelForm, "label", data, rows, limit=MAX_LABELS)


def label_changes(rows: Rows, *, is_listed: bool) -> dict[str, Any]:
    given = [row.cleaned_data for row in rows.filled]
    return {
        "labels": [each["name"] for each in given] if is_listed else None,
        "label_descriptions": {each["name"]: each["meaning"] for each in given if each["meaning"]},
        "aliases": {alias: each["name"] for each in given for alias in each["aliases"]},
    }


def refuse_shared_aliases(rows: Rows) -> None:
    owners: dict[str, forms.Form] = {}
    for row in filter(forms.Form.is_valid, rows.filled):
        if any(owners.setdefault(label_key(alias), row) is not row for alias in row.cleaned_data["aliases"]):
            row.add_error("aliases", "One of these is also a spelling of another label.")


def _with_commas(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()
