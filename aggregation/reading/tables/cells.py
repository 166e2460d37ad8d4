"""What a cell says, whichever column it is in."""

import re
from collections.abc import Set
from decimal import Decimal
from typing import TypeAlias

from aggregation.own_labels import label_key
from aggregation.text import quote

# Text is stripped. Only a workbook or Parquet has floats, and they are never in doubt as written numbers can be.
Cell: TypeAlias = str | float

_NOTHING = frozenset(
    {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "nil", "\\n", "-", "–", "—"}
)
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]{2}")
_SHEET_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|ERROR!)")
_SPELLED_GRADE = re.compile(r"-?(?:[０-９]{1,9}|[0-9]{1,9},0{1,2}|[0-9](?:\.[0-9]{1,20})?[eE][+-][0-9]{2})")
WITH_A_COMMA = re.compile(r"[+-]?(?:[0-9]{1,40}|[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,9}),[0-9]{1,40}")


def text_of(cell: Cell) -> str:
    if not isinstance(cell, str):
        # A spreadsheet shows 15 digits; the rest is the noise of binary arithmetic.
        return format(Decimal(f"{cell:.15g}"), "f")
    forced = cell.startswith("=") and _FORCED_TEXT.fullmatch(cell)
    return forced[1] if forced else cell


def name_in(cell: Cell) -> str:
    if _ROUNDED.fullmatch(cell) if isinstance(cell, str) else abs(cell) >= 1e15:
        raise ValueError(
            f"a spreadsheet or a column of floats has rounded {quote(cell)}; "
            "format the column as text and fill it again"
        )
    return text_of(cell)


def is_nothing(cell: object) -> bool:
    """Whether it is one of the marks that tools write for a missing value."""
    return isinstance(cell, str) and len(cell) < 5 and cell.lower() in _NOTHING


def own_label_in(cell: Cell, listed: Set[str]) -> str | None:
    """`listed` has the keys of the user's labels. `none` is a usual category, and so counts without being listed."""
    text = text_of(cell)
    if is_nothing(text) and text.lower() != "none" and label_key(text) not in listed:
        return None
    if _SHEET_ERROR.fullmatch(text) and label_key(text) not in listed:
        raise ValueError(f"holds a spreadsheet's error, {quote(text)}, and not a label")
    # A grade can be typed in full-width digits, saved with a decimal comma, or written by numpy as 2.0e+00.
    if _SPELLED_GRADE.fullmatch(text):
        return format(Decimal(text.replace(",", ".")).normalize(), "f")
    return text
