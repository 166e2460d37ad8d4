"""From what a Python program holds, numpy's and pandas's values among it, to what JSON would have carried."""

import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from aggregation.limits import MAX_METADATA_DEPTH
from aggregation.parsing.case import list_names

_PLAIN = frozenset({str, int, bool, type(None)})
# pandas's marks for a missing value, by name so that it need not be imported.
_MISSING = frozenset({"NAType", "NaTType"})
# What lies deeper is left for parsing to refuse.
_DEEPEST = MAX_METADATA_DEPTH + 5


def as_sent(case: Any) -> Any:
    """A case in its JSON shape. A list of answers is a question, and a lone value among its judgments is one."""
    case = plain(case)
    if isinstance(case, list) and case and not any(isinstance(each, dict | list) for each in case):
        case = {"candidates": case}
    if not isinstance(case, dict):
        return case
    # Beside another kind's list, `votes` is the sender's own metadata.
    name = next((name for name in list_names() if isinstance(case.get(name), list) and case[name]), None)
    if name and (wrap := list_names()[name].spec.bare_judgment):
        given = (each for each in case[name] if each is not None)
        case[name] = [each if isinstance(each, dict | list) else wrap(each) for each in given]
    return case


def plain(value: Any, *, of_a_column: bool = False, depth: int = 0) -> Any:
    """A copy in which NaN and its like are None.

    Every object of a column has all the keys of any, so those that are None go. What JSON cannot carry is text there.
    """
    if type(value) in _PLAIN or depth > _DEEPEST:
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, dict | Mapping):
        copy = dict(value)
        for name, each in value.items():
            # Most values are plain already, and a call for each would slow every case.
            if type(each) not in _PLAIN and not (type(each) is float and each == each):
                copy[name] = plain(each, of_a_column=of_a_column, depth=depth + 1)
        return {name: each for name, each in copy.items() if each is not None} if of_a_column else copy
    if isinstance(value, list | tuple):
        return [plain(each, of_a_column=of_a_column, depth=depth + 1) for each in value]
    if type(value).__name__ in _MISSING:
        return None
    if hasattr(value, "dtype") and not hasattr(value, "columns"):
        return plain(_unwrapped(value), of_a_column=of_a_column, depth=depth + 1)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if not of_a_column or isinstance(value, str | int):
        return plain(float(value)) if isinstance(value, Decimal) else value
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _unwrapped(value: Any) -> Any:
    """An array's or a series' items, or the value of a numpy scalar."""
    if getattr(value, "ndim", 1):
        return list(value.to_numpy() if is_narrow(value.dtype) and hasattr(value, "to_numpy") else value)
    if is_narrow(value.dtype) and hasattr(value, "astype"):
        return float(value.astype(str))
    if getattr(value.dtype, "kind", "") in ("M", "m"):
        # In nanoseconds it would come out as a bare number.
        value = value.astype(f"{value.dtype.kind}8[us]")
    return value.item()


def is_narrow(dtype: object) -> bool:
    """Widened as it is, such a float's 0.92 would be 0.9200000166893005."""
    return str(dtype).lower() in ("float16", "float32", "float[pyarrow]")
