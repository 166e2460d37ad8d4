"""Adding to cases' histories."""

from collections.abc import Iterable
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_TEXT_LENGTH
from aggregation.text import clean_text
from verdicts.models import Case, Event, EventKind, User
from verdicts.models.bulk import insert_rows


def read_text(text: str, path: str) -> str:
    """What a person wrote, as it can be stored, exported and imported again."""
    if len(text := clean_text(text).strip()) > MAX_TEXT_LENGTH:
        raise InvalidInput.at(path, f"is too long: the limit is {MAX_TEXT_LENGTH:,} characters")
    return text


def required_text(text: str, path: str, purpose: str) -> str:
    if cleaned := read_text(text, path):
        return cleaned
    raise InvalidInput.at(path, f"is required: {purpose}")


def record(
    cases: Iterable[Case], kind: EventKind, *, by: User | None, note: str = "", **details: Any
) -> None:
    rows = ((case.pk, kind, case.revision, by.pk if by else None, note, details) for case in cases)
    insert_rows(Event, ("case", "kind", "revision", "by", "note", "details"), rows)
