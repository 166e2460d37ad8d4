"""What every tool's converter needs: looking into a record, and naming the place of a problem."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_METADATA_BYTES, MAX_METADATA_DEPTH
from aggregation.parsing.metadata import storable
from aggregation.reading.options import ReadOptions
from aggregation.text import clean_text, quote, shorten
from verdicts.formats.json_records import Record

Fields: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Given:
    """What comes with a file's records: those of its prompts file, the options, and notes to add to."""

    prompts: Iterator[Record] | None
    options: ReadOptions
    notes: list[str]
    # For the reader to fill, with what the votes-from option can be.
    vote_choices: list[str]
    # Only the start of the file is here, for a preview.
    is_partial: bool


def convert_each(
    records: Iterator[Record], to_case: Callable[[object], object], *, id_field: str
) -> Iterator[Record]:
    """`to_case` gives None for a record that adds nothing. Its problems get the record's line and id."""
    for line, record in records:
        if isinstance(record, InvalidInput):
            yield line, record
            continue
        try:
            case = to_case(record)
        except InvalidInput as error:
            yield line, placed(error, line, dig(record, id_field))
        else:
            if case is not None:
                yield line, case


def placed(error: InvalidInput, line: int, name: object) -> InvalidInput:
    known = str(name) if isinstance(name, str | int) else None
    return InvalidInput(replace(problem, line=line, case=known) for problem in error.problems)


def dig(value: object, *steps: str | int) -> Any:
    """What lies at a path in JSON of any shape, or None."""
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def extras(**values: object) -> Fields:
    """Metadata from a tool's side notes. One that metadata cannot hold is dropped, so the case is still read."""
    kept: Fields = {}
    room = MAX_METADATA_BYTES
    for name, value in values.items():
        if value in (None, "", [], {}):
            continue
        try:
            entry = storable({name: value}, MAX_METADATA_DEPTH)
        except ValueError:
            continue
        if (size := len(json.dumps(entry, ensure_ascii=False).encode())) <= room:
            kept |= entry
            room -= size
    return kept


def failure(path: str, error: object) -> InvalidInput:
    """A service's own account of a failed request, however deep it wraps it."""
    while isinstance(error, dict) and error.get("error") and not error.get("message"):
        error = error["error"]
    words = (dig(error, "code"), dig(error, "message")) if isinstance(error, dict) else (error,)
    cause = ": ".join(str(word) for word in words if isinstance(word, str | int))
    return InvalidInput.at(path, f"the request failed: {clean_text(shorten(cause, 300)) or quote(error)}")
