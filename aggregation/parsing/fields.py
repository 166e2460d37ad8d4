"""Field types for input. They settle here what SQLite and PostgreSQL would treat differently."""

import json
import math
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from aggregation.limits import MAX_FIELDS, MAX_METADATA_DEPTH, MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from aggregation.own_labels import spell_label
from aggregation.parsing.metadata import storable
from aggregation.text import clean_text, quote

# Smaller numbers are likelier a year or 20260304 than a moment in early 1973.
_EARLIEST_TIMESTAMP = 100_000_000


def _limited(text: str, limit: int) -> str:
    if len(text) > limit:
        raise ValueError(f"has {len(text):,} characters, and the limit is {limit:,}")
    return text if text.isprintable() else clean_text(text)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"should be text, not {quote(value)}")
    return _limited(value, MAX_TEXT_LENGTH)


def _spelled(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if isinstance(value, int):
            return format(Decimal(value), "f")
        if math.isfinite(value):
            return format(Decimal(repr(value)).normalize(), "f")
    raise ValueError(f"should be text or a number, not {quote(value)}")


def read_name(value: object) -> str:
    """An id, key or source. They are text, so 7 is "7"."""
    return _limited(value if type(value) is str else _spelled(value), MAX_NAME_LENGTH)


def _text_or_number(value: object) -> str:
    return _limited(value if type(value) is str else _spelled(value), MAX_TEXT_LENGTH)


def read_label(value: object) -> str:
    if type(value) is str and len(value) <= MAX_NAME_LENGTH:
        return _text_as_a_label(value)
    return spell_label(read_name(str(value).lower() if isinstance(value, bool) else value))


@lru_cache(maxsize=1024)
def _text_as_a_label(text: str) -> str:
    return spell_label(read_name(text))


def read_fields(value: object) -> dict[str, str] | None:
    """Named texts. A number is its spelling, and a list or an object is shown as JSON."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise ValueError(f"should be an object of named texts, not {quote(value)}")
    if len(value) > MAX_FIELDS:
        raise ValueError(f"has {len(value):,} texts, and the limit is {MAX_FIELDS}")
    texts = ((name, storable(text, MAX_METADATA_DEPTH)) for name, text in value.items() if text is not None)
    return {
        read_name(name): _text(text if isinstance(text, str) else json.dumps(text, ensure_ascii=False))
        for name, text in texts
    }


def _texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise ValueError(f"should be a list of texts, not {quote(value)}")
    return tuple(map(_text, items))


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {quote(value)}")
    return value


def read_moment(value: object) -> datetime | None:
    """A moment in UTC. One without a time zone is taken to be in UTC already."""
    if value is None or value == "":
        return None
    try:
        if isinstance(value, str):
            value = datetime.fromisoformat(value.strip())
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        if isinstance(value, int | float) and value >= _EARLIEST_TIMESTAMP:
            return datetime.fromtimestamp(value, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    raise ValueError(f"should be a date like 2026-03-04 or 2026-03-04T10:30:00Z, not {quote(value)}")


def _text_schema(limit: int, *, or_number: bool = False) -> WithJsonSchema:
    text = {"type": "string", "maxLength": limit}
    return WithJsonSchema({"anyOf": [text, {"type": "number"}]} if or_number else text)


Text = Annotated[str, PlainValidator(_text), _text_schema(MAX_TEXT_LENGTH)]
Name = Annotated[str, PlainValidator(read_name), _text_schema(MAX_NAME_LENGTH, or_number=True)]
Label = Annotated[
    str,
    PlainValidator(read_label),
    WithJsonSchema(
        {"anyOf": [{"type": "string", "maxLength": MAX_NAME_LENGTH}, {"type": "number"}, {"type": "boolean"}]}
    ),
]
TextOrNumber = Annotated[str, PlainValidator(_text_or_number), _text_schema(MAX_TEXT_LENGTH, or_number=True)]
Texts = Annotated[tuple[str, ...], PlainValidator(_texts, json_schema_input_type=list[str] | str)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_not_boolean)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), BeforeValidator(_not_boolean)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_not_boolean)]
Count = Annotated[int, Field(ge=0, le=2**53), BeforeValidator(_not_boolean)]
Moment = Annotated[
    datetime | None,
    PlainValidator(read_moment, json_schema_input_type=str | float | None),
    Field(description="ISO 8601 (UTC unless it says otherwise), or seconds since 1970."),
]
