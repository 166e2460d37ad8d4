"""A row's values as Python, JSON or a table has them: one value, or a list of samples."""

import ast
import json
import math
import re
import warnings
from contextlib import suppress
from typing import Any

from aggregation.reading.tables.cells import Cell

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BARE = r"[+-]?[0-9][0-9.eE+-]*+|True|False|None|nan"
_ITEM = re.compile(rf"{_STRING}|{_BARE}", re.DOTALL)
# As pandas writes a list, or an array, which has no commas. Python itself would join an array's strings into one.
_WRITTEN_BY_PANDAS = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})(?:\s*+,\s*+|\s++|(?=\])))*+\]", re.DOTALL)
_FAILURES = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def as_cell(value: Any) -> Cell:
    """Empty for None and NaN. A list or an object is its JSON."""
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else value if math.isfinite(value) else str(value)
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).strip()


def list_in(value: Any) -> list[Any] | None:
    """The list that a value is, or that its text spells."""
    if not isinstance(value, str):
        return list(value) if isinstance(value, list | tuple) else None
    if not (value.startswith("[") and value.endswith("]")):
        return None
    with suppress(ValueError, RecursionError):
        return list(json.loads(value))
    with suppress(*_FAILURES), warnings.catch_warnings(action="ignore"):
        if _WRITTEN_BY_PANDAS.fullmatch(value):
            return [None if item == "nan" else ast.literal_eval(item) for item in _ITEM.findall(value)]
        if value[1:].lstrip().startswith("{"):
            return list(ast.literal_eval(value))
    return None
