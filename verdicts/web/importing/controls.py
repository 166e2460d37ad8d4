"""The preview's controls: what each column holds, and the options that settle an ambiguity."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from django import forms
from django.http import QueryDict

from aggregation.labels import Kind, NLILabel
from verdicts.formats.options import DELIMITERS
from verdicts.formats.reading import FIELDS, Column, ReadOptions, parse_read_options
from verdicts.formats.tables.fields import METADATA

# A form with more fields than a thousand is refused.
_MAX_COLUMNS = 300
_FOR_ANY_FILE = ("label_order", "encoding")


def _choice(label: str, choices: dict[str, str], blank: str = "From the file") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": blank} | choices)


class ReadingForm(forms.Form):
    label_order = _choice(
        "Label order, for LABEL_0 and unnamed scores",
        {",".join(order): ", ".join(order) for order in permutations(NLILabel)},
        blank="Not declared",
    )
    scale = _choice("Scale of confidences", {"1": "0 to 1", "100": "0 to 100"})
    decimal = _choice("Decimal mark", {"point": "Point: 0.5", "comma": "Comma: 0,5"})
    date_order = _choice("Date order", {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"})
    delimiter = _choice("Delimiter", {name: name.capitalize() for name in DELIMITERS})
    encoding = forms.CharField(
        required=False, widget=forms.TextInput({"placeholder": "Such as windows-1251"})
    )
    sheet = forms.CharField(
        required=False, widget=forms.TextInput({"placeholder": "Its name in the workbook"})
    )

    def __init__(self, values: dict[str, Any], kind: Kind, *, is_table: bool) -> None:
        if isinstance(order := values.get("label_order"), list):
            values = values | {"label_order": ",".join(order)}
        super().__init__(initial=values)
        if kind != Kind.CLAIM:
            del self.fields["label_order"]
        if not is_table:
            self.fields = {name: field for name, field in self.fields.items() if name in _FOR_ANY_FILE}


@dataclass(frozen=True)
class ColumnControl:
    """Each choice is a value that names both the header and the field, and its words."""

    column: Column
    choices: list[tuple[str, str]]
    chosen: str


def column_controls(columns: Sequence[Column], chosen: dict[str, str], kind: Kind) -> list[ColumnControl]:
    """A choice that was made stays open to change, also when it is why the columns cannot be read."""
    headers = {column.header for column in columns}
    unseen = [Column(header, field) for header, field in chosen.items() if header not in headers]
    return [
        _control(column, chosen.get(column.header), kind) for column in [*unseen, *columns][:_MAX_COLUMNS]
    ]


def _control(column: Column, chosen: str | None, kind: Kind) -> ColumnControl:
    found = "Automatic" if chosen else f"{column.field or METADATA} (automatic)"
    choices = [(json.dumps({column.header: field}), field) for field in (*FIELDS[kind], METADATA)]
    return ColumnControl(
        column, [("", found), *choices], json.dumps({column.header: chosen}) if chosen else ""
    )


def posted_columns(data: QueryDict) -> dict[str, str]:
    mappings = (parse_read_options({"columns": value}).columns for value in data.getlist("column"))
    return {header: field for mapping in mappings for header, field in mapping.items()}


def posted_options(data: QueryDict) -> ReadOptions:
    return parse_read_options(data.dict() | {"columns": posted_columns(data)})
