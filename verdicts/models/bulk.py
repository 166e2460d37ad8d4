"""Writing many rows through `executemany`.

`bulk_create` and `bulk_update` spend several times as long building instances and SQL as the database spends
storing them, and SQLite's one write lock is held meanwhile.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from verdicts.models.fields import JSONTextField, NameSetField


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of values for the fields `names`. The other fields get their defaults."""
    connection = connections[DEFAULT_DB_ALIAS]
    given = [_field(model, name) for name in names]
    others = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    columns = [_quoted(field.column) for field in (*given, *others)]
    places = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {_quoted(model._meta.db_table)} ({', '.join(columns)}) VALUES ({places})"
    _execute(sql, given, ([*row, *defaults] for row in rows))


def update_rows(instances: Sequence[models.Model], names: Sequence[str]) -> None:
    """Save the fields `names` of instances of one model."""
    if not instances:
        return
    model = type(instances[0])
    fields = [_field(model, name) for name in names]
    assignments = ", ".join(f"{_quoted(field.column)} = %s" for field in fields)
    sql = f"UPDATE {_quoted(model._meta.db_table)} SET {assignments} WHERE id = %s"
    _execute(
        sql, fields, ([*(getattr(each, field.attname) for field in fields), each.pk] for each in instances)
    )


def _execute(sql: str, fields: Sequence["models.Field[Any, Any]"], rows: Iterable[list[Any]]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    prepared = list(rows)
    for place, field in enumerate(fields):
        if prepare := _preparer(field, connection):
            for row in prepared:
                if row[place] is not None:
                    row[place] = prepare(row[place])
    if prepared:
        with connection.cursor() as cursor:
            cursor.executemany(sql, prepared)


def _preparer(field: "models.Field[Any, Any]", connection: Any) -> Callable[[Any], Any] | None:
    """None where the driver takes the value as it is."""
    if isinstance(field, models.DateTimeField):
        # The rows of a batch mostly share their times.
        return cache(connection.ops.adapt_datetimefield_value)
    return field.get_prep_value if isinstance(field, JSONTextField | NameSetField) else None


def _field(model: type[models.Model], name: str) -> "models.Field[Any, Any]":
    return next(field for field in model._meta.concrete_fields if field.name == name)


def _quoted(name: str | None) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(str(name))
