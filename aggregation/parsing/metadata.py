"""Metadata: whatever the sender wants kept, including the fields that this package does not know."""

import json
import math
from collections.abc import Mapping, Set
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_METADATA_BYTES, MAX_METADATA_DEPTH
from aggregation.text import clean_text, quote

# Kept quietly as metadata, a misspelling of one of these would change the verdict.
_COSTLY_TO_MISSPELL = ("confidence", "evidence", "candidates")


def gather_metadata(fields: Mapping[str, Any], known: Set[str]) -> dict[str, Any] | None:
    """The object's `metadata` with its unknown fields added; None if it has neither."""
    given = fields.get("metadata")
    if given is None and fields.keys() <= known:
        return None
    if given is not None and not isinstance(given, Mapping):
        raise InvalidInput.at("metadata", f"should be an object, not {quote(given)}")
    gathered = dict(given or {})
    for name, value in fields.items():
        if name not in known:
            _refuse_misspelling(str(name))
            while name in gathered and gathered[name] != value:
                name = f"{name}_"
            gathered[name] = value
    return _checked(gathered)


def _refuse_misspelling(name: str) -> None:
    for meant in _COSTLY_TO_MISSPELL:
        if name != meant and _within_one_edit(name.lower(), meant):
            raise InvalidInput.at(clean_text(name), f"is not a known field; did you mean '{meant}'?")


def _within_one_edit(typed: str, meant: str) -> bool:
    """An edit adds, drops or changes a letter, or swaps two neighbours."""
    if abs(len(typed) - len(meant)) > 1:
        return False
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])


def _checked(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        cleaned: dict[str, Any] = storable(metadata, MAX_METADATA_DEPTH)
        size = len(json.dumps(cleaned, ensure_ascii=False, separators=(",", ":")).encode())
    except ValueError as error:
        raise InvalidInput.at("metadata", str(error)) from None
    if size > MAX_METADATA_BYTES:
        raise InvalidInput.at(
            "metadata", f"has {size:,} bytes, and the limit is {MAX_METADATA_BYTES // 1024} KiB"
        )
    return cleaned


def storable(value: object, max_depth: int, depth: int = 1) -> Any:
    """JSON values with their text cleaned. Raises ValueError for what JSON or a database cannot hold."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"holds {value}, which is not a finite number")
    if value is None or isinstance(value, int | float):
        return value
    if depth > max_depth:
        raise ValueError(f"is nested too deep: the limit is {max_depth} levels")
    if isinstance(value, Mapping):
        return {clean_text(str(name)): storable(item, max_depth, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, max_depth, depth + 1) for item in value]
    raise ValueError(f"holds {quote(value)}, which JSON cannot carry")
