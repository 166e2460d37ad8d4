"""Column types that behave the same on SQLite and PostgreSQL."""

import json
from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models.lookups import Contains
from pydantic_core import to_json

_encode = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")
).encode
_EMPTY: dict[type, str] = {dict: "{}", list: "[]", tuple: "[]"}


class JSONTextField(models.Field[Any, Any]):
    """JSON kept as text. PostgreSQL's jsonb would reorder keys and respell numbers, and nothing queries inside."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        if value is None:
            return None
        # Most of these columns are empty, in most rows.
        return _EMPTY[type(value)] if type(value) in _EMPTY and not value else _encode(value)

    def from_db_value(self, value: str | None, *_: object) -> Any:
        if value is None:
            return None
        return {} if value == "{}" else [] if value == "[]" else json.loads(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)


class ResultField(JSONTextField):
    """Written five times as fast. Other JSON must keep Python's spelling of numbers, by which filters find it."""

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else to_json(value).decode()


class NameSetField(models.Field[Iterable[str], tuple[str, ...]]):
    """A few fixed names, kept as `,tie,undecided,` so that `field__has="tie"` needs no join."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return f",{names}," if (names := ",".join(dict.fromkeys(value or ()))) else ""

    def from_db_value(self, value: str | None, *_: object) -> tuple[str, ...]:
        return tuple(value.strip(",").split(",")) if value else ()

    def value_to_string(self, obj: models.Model) -> Any:
        return list(self.value_from_object(obj))


@NameSetField.register_lookup
class Has(Contains):
    lookup_name = "has"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return Contains(self.lhs, f",{self.rhs},").as_sql(compiler, connection)
