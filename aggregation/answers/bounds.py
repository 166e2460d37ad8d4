"""Bounds on the work spent on a model that was caught in a loop."""

from typing import TypeVar

_T = TypeVar("_T")

LONGEST_ANSWER = 10_000
MAX_REPEATS = 500


def first_and_last(items: list[_T]) -> list[_T]:
    """The answer stands before a loop or after it."""
    return items if len(items) <= 2 * MAX_REPEATS else items[:MAX_REPEATS] + items[-MAX_REPEATS:]
