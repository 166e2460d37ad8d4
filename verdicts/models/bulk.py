"""Writing and reading many rows at once.

`bulk_create` and `bulk_update` spend several times as long building instances and SQL as the database spends
storing them, and SQLite's one write lock is held meanwhile.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models

from verdicts.models.fields import JSONTextField, NameSetField

# Under this many rows, a COPY costs more to set up than it saves.
_WORTH_A_COPY = 20
# The least that any SQLite allows in a statement.
_MAX_PARAMETERS = 999


class _Columns(NamedTuple):
    """Values as the driver takes them, by quoted column. Most columns have one value in all rows of a batch."""

    shared: dict[str, Any]
    varied: dict[str, Sequence[Any]]


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of values for the fields `names`. The other fields get their defaults."""
    if columns := list(zip(*rows, strict=True)):
        insert_columns(model, dict(zip(names, columns, strict=True)))


def insert_columns(model: type[models.Model], given: Mapping[str, Sequence[Any]]) -> None:
    """The same, for values that come field by field."""
    if not (count := len(next(iter(given.values())))):
        return
    connection = connections[DEFAULT_DB_ALIAS]
    defaults = {
        field.name: [field.get_default()]
        for field in model._meta.concrete_fields
        if field.name not in given and not field.primary_key
    }
    shared, varied = _columns(model, {**given, **defaults})
    if not varied:
        column, value = shared.popitem()
        varied[column] = [value] * count
    target = f"{_quoted(model._meta.db_table)} ({', '.join([*shared, *varied])})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            _insert_in_runs(cursor, target, [*shared.values()], [*varied.values()])
            return
        rows = zip(*(repeat(value, count) for value in shared.values()), *varied.values(), strict=True)
        if count < _WORTH_A_COPY:
            one = f"({_places(len(shared) + len(varied))})"
            cursor.execute(f"INSERT INTO {target} VALUES {', '.join([one] * count)}", [*chain(*rows)])
        else:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def _insert_in_runs(cursor: Any, target: str, shared: list[Any], varied: list[Sequence[Any]]) -> None:
    """Many rows to a statement, since SQLite pays for each statement, and lets other threads in between two."""
    width, values = len(varied), list(chain.from_iterable(zip(*varied, strict=True)))
    size = (_MAX_PARAMETERS - len(shared)) // width * width
    runs = (shared + values[start : start + size] for start in range(0, len(values), size))
    for length, alike in groupby(runs, len):
        rows = ", ".join([f"({_places(width)})"] * ((length - len(shared)) // width))
        cursor.executemany(
            f"INSERT INTO {target} SELECT {'%s, ' * len(shared)}* FROM (VALUES {rows})", list(alike)
        )


def _places(count: int) -> str:
    return ", ".join(["%s"] * count)


def update_rows(instances: Sequence[models.Model], names: Sequence[str]) -> None:
    """Save the fields `names` of instances of one model."""
    if not instances:
        return
    model = type(instances[0])
    given = {name: list(map(attrgetter(_field(model, name).attname), instances)) for name in names}
    shared, varied = _columns(model, given)
    # Binding takes longer than storing, and a null takes longest.
    nulls = [column for column, value in shared.items() if value is None]
    bound = varied | {
        column: [value] * len(instances) for column, value in shared.items() if value is not None
    }
    assignments = [*(f"{column} = NULL" for column in nulls), *(f"{column} = %s" for column in bound)]
    sql = f"UPDATE {_quoted(model._meta.db_table)} SET {', '.join(assignments)} WHERE id = %s"
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(sql, list(zip(*bound.values(), map(attrgetter("id"), instances), strict=True)))


def expect_many_writes() -> None:
    """For a process that does little else. Each batch changes pages all over an index, so SQLite keeps them longer."""
    if (connection := connections[DEFAULT_DB_ALIAS]).vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size = -32000")


def snapshot(instances: Sequence[models.Model], names: Sequence[str]) -> dict[str, list[Any]]:
    """For fields whose values are replaced, and never changed in place."""
    return {name: list(map(attrgetter(name), instances)) for name in names}


def changed_since(earlier: dict[str, list[Any]], instances: Sequence[models.Model]) -> list[str]:
    """The fields that need saving. SQLite rewrites an index for any column that an update names."""
    return [name for name, now in snapshot(instances, list(earlier)).items() if now != earlier[name]]


def writes_so_far() -> tuple[int, ...]:
    """On SQLite. While this stays the same, nothing has been written, by this connection or by another."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        (by_others,) = cursor.execute("PRAGMA data_version").fetchone()
    return id(connection.connection), by_others, connection.connection.total_changes


def read_rows(rows: "models.QuerySet[Any]", names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """What `values_list` gives."""
    return zip(*read_columns(rows, names), strict=True)


def read_columns(rows: "models.QuerySet[Any]", names: Sequence[str]) -> list[Sequence[Any]]:
    """The same, field by field. A column that is null throughout needs no converting."""
    connection = connections[DEFAULT_DB_ALIAS]
    compiler = rows.values_list(*names).query.get_compiler(connection=connection)
    try:
        sql, parameters = compiler.as_sql()
    except EmptyResultSet:
        return [()] * len(names)
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        columns: list[Sequence[Any]] = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(names)
    selected = [expression for expression, *_ in compiler.select]
    for place, (converters, expression) in compiler.get_converters(selected).items():
        for convert in converters if columns[place].count(None) < len(columns[place]) else ():
            columns[place] = _converted(columns[place], convert, expression, connection)
    return columns


def _converted(values: Sequence[Any], convert: Callable[..., Any], *context: Any) -> list[Any]:
    """Rows that were stored together mostly share their times and flags. They must not share a dict or a list."""
    if values.count(values[0]) == len(values):
        if isinstance(one := convert(values[0], *context), Hashable):
            return [one] * len(values)
        if not one:
            return list(map(type(one).copy, repeat(one, len(values))))
    return [convert(value, *context) for value in values]


def _columns(model: type[models.Model], given: Mapping[str, Sequence[Any]]) -> _Columns:
    columns = _Columns({}, {})
    for name, values in given.items():
        field, first = _field(model, name), values[0]
        prepare = _preparer(field)
        # Equal JSON can differ in its order and its spelling.
        is_comparable = first in (None, {}, [], ()) or not isinstance(field, JSONTextField)
        if is_comparable and values[-1] == first and values.count(first) == len(values):
            columns.shared[_quoted(field.column)] = prepare(first) if prepare else first
        else:
            columns.varied[_quoted(field.column)] = tuple(map(prepare, values)) if prepare else values
    return columns


def _preparer(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """None where the driver takes the value as it is."""
    if isinstance(field, models.DateTimeField):
        # The rows of a batch mostly share their times.
        return cache(connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value)
    if isinstance(field, models.CharField) and field.choices:
        # Drivers are slow over the members of an enum.
        return cache(lambda choice: choice if choice is None else str(choice))
    return field.get_prep_value if isinstance(field, JSONTextField | NameSetField) else None


@cache
def _field(model: type[models.Model], name: str) -> "models.Field[Any, Any]":
    return next(field for field in model._meta.concrete_fields if field.name == name)


def _quoted(name: str | None) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(str(name))
