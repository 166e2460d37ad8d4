"""Adding to cases' histories."""

from collections.abc import Iterable
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.text import clean_text
from verdicts.models import Case, Event, EventKind, User
from verdicts.models.bulk import insert_rows


def required_text(text: str, path: str, purpose: str) -> str:
    if cleaned := clean_text(text).strip():
        return cleaned
    raise InvalidInput.at(path, f"is required: {purpose}")


def record(
    cases: Iterable[Case], kind: EventKind, *, by: User | None, note: str = "", **details: Any
) -> None:
    rows = ((case.pk, kind, case.revision, by.pk if by else None, note, details) for case in cases)
    insert_rows(Event, ("case", "kind", "revision", "by", "note", "details"), rows)
