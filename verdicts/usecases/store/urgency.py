"""Reading a case's priority and deadline from its metadata. A value that cannot be read is noted on the case."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

from aggregation.parsing.fields import read_moment
from aggregation.policy import Policy
from aggregation.text import quote
from verdicts.models import Case, Project

_SETTINGS = ("priority_field", "due_field", "due_hours")
_YEARS = range(1900, 9000)


def urgency_settings(rules: Policy) -> dict[str, Any] | None:
    return {name: value for name in _SETTINGS if (value := getattr(rules, name))} or None


def read_urgency(project: Project, case: Case) -> None:
    """The caller has locked the project, so its settings are those in force, and saves `Case.URGENCY_FIELDS`."""
    settings: Mapping[str, Any] = project.urgency or {}
    urgency = {"hours": settings["due_hours"]} if "due_hours" in settings else {}
    problems = []
    for name, setting, read in (("priority", "priority_field", _priority), ("due", "due_field", _deadline)):
        if (field := settings.get(setting)) and (value := case.metadata.get(field)) not in (None, ""):
            try:
                urgency[name] = read(value)
            except ValueError as error:
                problems.append(f"The metadata field {quote(field)} {error}.")
    case.urgency, case.urgency_problem = urgency or None, " ".join(problems) or None


def _priority(value: object) -> float:
    """A table's cells arrive as text."""
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := float(value)):
                return number
    raise ValueError(f"should be a number, not {quote(value)}")


def _deadline(value: object) -> str:
    moment = read_moment(value)
    if moment is None or moment.year not in _YEARS:
        raise ValueError(f"should be in the years {_YEARS.start} to {_YEARS.stop - 1}, not {quote(value)}")
    with suppress(ValueError):
        # What is due on a day is not late until that day is over.
        moment = datetime.combine(date.fromisoformat(str(value).strip()), time(23, 59, 59), UTC)
    return moment.isoformat()
