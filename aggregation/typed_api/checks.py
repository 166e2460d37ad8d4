"""Checking the results that callers build themselves, since building one checks nothing."""

from collections.abc import Callable
from numbers import Real
from typing import TypeVar

Label = TypeVar("Label")


def checked_confidence(index: int, confidence: object) -> float:
    if (
        isinstance(confidence, Real)
        and not isinstance(confidence, bool)
        and not confidence < 0
        and confidence <= 1
    ):
        return float(confidence)
    shown = repr(confidence) if isinstance(confidence, str) else confidence
    raise ValueError(f"Result at index {index} has invalid confidence: {shown}")


def checked_label(index: int, field: str, name: object, read: Callable[[str], Label | None]) -> Label:
    label = read(name) if isinstance(name, str) else None
    if label is None:
        raise ValueError(f"Result at index {index} has invalid {field}: {name!r}")
    return label
