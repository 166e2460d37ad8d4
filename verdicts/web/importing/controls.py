"""The preview's controls: what each column holds, and the options that settle an ambiguity."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django import forms
from django.http import QueryDict

from aggregation.errors import InvalidInput
from aggregation.kinds.columns import FIELDS, JUDGMENT, METADATA, REAL_SCORE
from aggregation.labels import Kind
from aggregation.reading.advice import CHOICES, LABELS
from aggregation.reading.entries import OWN_FIELDS
from aggregation.reading.options import split_list
from aggregation.reading.wide.placing import wide_choices
from verdicts.formats.reading import Column, ReadOptions, parse_read_options
from verdicts.usecases.importing.file_policies import PolicyChoice
from verdicts.usecases.importing.preview import ImportPreview

# A form with more fields than a thousand is refused.
_MAX_COLUMNS = 300
# These are never worked out from a file.
_DECLARED = {"label_numbers", "label_order", "score_as"}
FIELD_WORDS = {"gold": "gold (the truth)", JUDGMENT: "a judge’s own column", FIELDS: "read by reviewers"}
_EXAMPLES = {"encoding": "windows-1251", "source": "judge-b"}
_FOR_TABLES = {"blank_ids", "decimal", "date_order", "delimiter"}


class ReadingForm(forms.Form):
    """The options that can matter to this file, and any that is set."""

    def __init__(self, values: dict[str, Any], kind: Kind, preview: ImportPreview) -> None:
        super().__init__(initial={name: _as_typed(values.get(name)) for name in LABELS})
        hidden = set(kind.spec.columns.unused_options) | (
            {"delimiter", "encoding"} if preview.sheets else {"sheet"}
        )
        hidden |= set() if preview.is_wide else {"lists"}
        hidden |= set() if preview.vote_choices else {"votes_from"}
        if preview.columns:
            hidden |= {"targets"}
        elif preview.vote_choices or not preview.faults:
            hidden |= _FOR_TABLES
        choices = CHOICES | {
            "sheet": {name: name for name in preview.sheets},
            "votes_from": {names: ", ".join(split_list(names)) for names in preview.vote_choices},
            "label_numbers": _numberings(kind),
        }
        for name, label in LABELS.items():
            if (chosen := self.initial[name]) or name not in hidden:
                self.fields[name] = _field(name, label, choices.get(name), chosen)
        if preview.encoding and "encoding" in self.fields:
            self.fields["encoding"].widget.attrs["placeholder"] = f"Read as {preview.encoding}"

    def mark(self, targets: Collection[str]) -> None:
        for name, field in self.fields.items():
            if f"id_{name}" in targets:
                field.widget.attrs["class"] = "pointed-at"


def _as_typed(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{code}={name}" for code, name in value.items())
    return ",".join(value) if isinstance(value, list) else str(value or "")


def _numberings(kind: Kind) -> dict[str, str]:
    numbered = [list(enumerate(labels)) for labels in kind.spec.columns.numberings]
    return {
        ",".join(f"{n}={label}" for n, label in pairs): ", ".join(f"{n} {label}" for n, label in pairs)
        for pairs in numbered
    }


def _field(name: str, label: str, choices: dict[str, str] | None, chosen: str) -> forms.Field:
    if choices is None:
        widget = forms.TextInput({"placeholder": f"Such as {_EXAMPLES[name]}"})
        return forms.CharField(label=label, required=False, widget=widget)
    # The route takes values that the page does not offer.
    blank = "Not declared" if name in _DECLARED else "From the file"
    offered = {"": blank} | ({chosen: chosen} if chosen else {}) | choices
    return forms.ChoiceField(label=label, required=False, choices=offered)


@dataclass(frozen=True)
class ColumnControl:
    """Each choice is a value that names both the header and the field, and its words."""

    column: Column
    choices: list[tuple[str, str]]
    chosen: str
    is_pointed_at: bool = False

    def pointed_at(self, *, is_a_question: bool) -> Self:
        """A column that is asked about has no automatic field."""
        choices = [("", "Choose…"), *self.choices[1:]] if is_a_question else self.choices
        return replace(self, choices=choices, is_pointed_at=True)


def column_controls(preview: ImportPreview, chosen: dict[str, str], kind: Kind) -> list[ColumnControl]:
    """A choice that was made stays open to change, also when it is why the columns cannot be read."""
    headers = {column.header for column in preview.columns}
    unseen = [Column(header, field) for header, field in chosen.items() if header not in headers]
    shown = [column for column in (*unseen, *preview.columns) if column.header not in OWN_FIELDS]
    if not preview.is_wide:
        others = [JUDGMENT, *([FIELDS] if kind.spec.has_fields else []), METADATA]
        fields = [*kind.spec.columns.choices, *others]
        return [_control(column, chosen.get(column.header), kind, fields) for column in shown[:_MAX_COLUMNS]]
    # The gold has a question of its own.
    fields = [field for field in wide_choices(kind) if field != "gold"]
    rest = [each for each in shown if (each.field or chosen.get(each.header)) != "gold"][:_MAX_COLUMNS]
    return [_control(each, chosen.get(each.header) or _role_of(each), kind, fields) for each in rest]


def _role_of(column: Column) -> str | None:
    """Of a column that a pattern or the last import placed, which the form has to repeat."""
    return column.field if column.field in (JUDGMENT, REAL_SCORE, FIELDS) else None


def choices_beyond(preview: ImportPreview, controls: Sequence[ColumnControl]) -> str:
    """The roles of the columns that are too many to have controls."""
    shown = {each.column.header for each in controls}
    rest = (column for column in preview.columns if column.header not in shown)
    return json.dumps({column.header: role for column in rest if (role := _role_of(column))})


def _control(column: Column, chosen: str | None, kind: Kind, fields: list[str]) -> ColumnControl:
    found = "Automatic" if chosen else f"{column.field or METADATA} (automatic)"
    chances = kind.spec.columns.chances
    words = FIELD_WORDS | {name: f"{name} (chance of {what})" for name, what in chances.items()}
    offered = dict.fromkeys([*fields, *filter(None, [chosen])])
    choices = [(json.dumps({column.header: field}), words.get(field, field)) for field in offered]
    return ColumnControl(
        column, [("", found), *choices], json.dumps({column.header: chosen}) if chosen else ""
    )


def posted_columns(data: QueryDict) -> dict[str, str]:
    if "by_rows" in data:
        return parse_read_options({"columns": data["by_rows"]}).columns
    if data.get("truth") == "":
        raise InvalidInput.at("", "say which column holds the truth, or that none does")
    values = [*data.getlist("column"), *data.getlist("truth")]
    mappings = (parse_read_options({"columns": value}).columns for value in values)
    return {header: field for mapping in mappings for header, field in mapping.items()}


def posted_options(data: QueryDict) -> ReadOptions:
    given: dict[str, Any] = data.dict() | {"columns": posted_columns(data)}
    if "by_rows" in data:
        given |= {"labels": None, "ordered": None}
    elif given.get("labels") == "":
        given["labels"] = []
    return parse_read_options(given)


def posted_policy(data: QueryDict) -> PolicyChoice | None:
    return next((choice for choice in PolicyChoice if choice == data.get("policy")), None)
