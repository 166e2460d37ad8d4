"""A pandas or Polars DataFrame as a table of cases, and results as one. Neither library is imported here."""

import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from aggregation.cases import Case
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.many.row_messages import at_its_row, in_python
from aggregation.parsing import list_names
from aggregation.parsing.python_values import is_narrow, plain
from aggregation.progress import Progress
from aggregation.reading.entries import Column
from aggregation.reading.layouts import table_cases
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.rows import Row, Table, skipped
from aggregation.reading.wide.placing import JUDGING, is_wide
from aggregation.reading.wide.plain_values import as_cell
from aggregation.result import Result
from aggregation.text import quote

RESULT_COLUMNS = ("id", "kind", "verdict", "needs_review")
_FIRST_ROWS = 20
_LEADING = (
    "id",
    "text",
    "verdict",
    "confidence",
    "probability",
    "needs_review",
    "flags",
    "explanation",
    "gold",
    "correct",
)


def library_of(given: object) -> Any:
    """The module whose DataFrame this is, if it is one."""
    modules = (sys.modules.get(name) for name in ("pandas", "polars"))
    return next((each for each in modules if each and isinstance(given, each.DataFrame)), None)


def records_in(frame: Any, *, or_results: bool = False) -> list[dict[str, Any]] | None:
    """Its rows, if each holds a whole case, or with `or_results` a whole result, in the shape that JSON has."""
    names = set(map(str, frame.columns))
    is_of_results = or_results and names >= set(RESULT_COLUMNS)
    if not is_of_results and names.isdisjoint(list_names()):
        return None
    columns = {name: _values(column) for name, column in _columns(frame)}
    lists = (cell for name in list_names() for cell in columns.get(name, ()) if isinstance(cell, list))
    if not is_of_results and not any(isinstance(each, dict) for cell in lists for each in cell):
        return None
    rows = zip(*columns.values(), strict=True)
    return [{name: cell for name, cell in zip(columns, row, strict=True) if cell is not None} for row in rows]


def column_of_lists(frame: Any) -> str | None:
    """`candidates` or `votes`, if that column holds each case's answers or labels."""
    named = (name for name, kind in list_names().items() if kind.spec.bare_judgment and name in frame.columns)
    return next(
        (name for name in named if any(isinstance(cell, list) for cell in _values(frame[name]))), None
    )


@dataclass
class FrameCases:
    cases: list[Case]
    # Where each case is a row, that row's position.
    rows: list[int] | None
    notes: list[str]
    cautions: list[str]


def read_frame(frame: Any, options: ReadOptions, progress: Progress) -> FrameCases:
    """One bad case refuses the whole. Messages name a row by its position, from 0."""
    if not len(frame):
        raise InvalidInput.at("", "the DataFrame has no rows")
    names, columns = zip(*_columns(frame), strict=True) if len(frame.columns) else ((), ())
    if not is_wide(options):
        _refuse_objects(names, columns, list_names())
    blank: list[int] = []
    cells = [[name.strip(), *_cells(column)] for name, column in zip(names, columns, strict=True)]
    table = Table("DataFrame", (0, [each[0] for each in cells]), _rows(cells, blank), [], by_column=cells)
    cases: list[Case] = []
    rows: list[int] = []
    problems: list[Problem] = []
    try:
        with ExitStack() as stack:
            entries = table_cases(table, options, stack)
            for entry in entries:
                progress("Reading", entries.progress)
                problems += entry.problems
                if len(problems) >= MAX_PROBLEMS:
                    break
                if entry.case:
                    cases.append(entry.case)
                    rows.append(entry.line - 1 if entries.is_wide and len(entry.original) == 1 else -1)
    except InvalidInput as error:
        problems = error.problems
    if problems:
        refusal = InvalidInput(map(at_its_row, problems))
        if not options.kind and not is_wide(options):
            refusal.add_note(f"If the kind of case was mistaken, give kind as one of {', '.join(Kind)}.")
        raise refusal
    cautions = [*map(in_python, entries.cautions), *_repeated(names, columns, entries.columns)]
    if not entries.is_wide:
        voting = {
            "label",
            "answer",
            *(case.kind.spec.columns.judgment_text for case in cases[:1] if case.kind.spec.has_answers),
        }
        _refuse_objects(names, columns, {each.header for each in entries.columns if each.field in voting})
        cautions += _lists_as_labels(columns, entries.columns)
    return FrameCases(
        cases,
        None if -1 in rows else rows,
        [*map(in_python, entries.notes), *skipped(len(blank), "empty row")],
        cautions,
    )


def _refuse_objects(names: Sequence[str], columns: Sequence[Any], voting: Container[str]) -> None:
    """Counted as its text, an object would vote with its source and its score as part of the answer."""
    for name, column in zip(names, columns, strict=True):
        if name in voting and any(isinstance(each, dict) for each in _first(column)):
            raise InvalidInput.at(
                name,
                "has an object in each row, as explode leaves it; keep each case's list in one row, or give each of "
                "the objects' fields a column, with pandas's json_normalize or Polars's unnest",
            )


def _lists_as_labels(columns: Sequence[Any], read: Sequence[Column]) -> list[str]:
    return [
        f"Each list in the column {quote(each.header)} was counted as one label. "
        f"If it holds several votes, pass judgment_columns=[{each.header!r}]."
        for each, column in zip(read, columns, strict=False)
        if each.field == "label" and any(isinstance(cell, list) for cell in _first(column))
    ]


def _first(column: Any) -> list[Any]:
    return _values(getattr(column, "iloc", column)[:_FIRST_ROWS])


def _repeated(names: Sequence[str], columns: Sequence[Any], read: Sequence[Column]) -> Iterator[str]:
    """A name means the first column that has it. A copy of the id, as a concat leaves, is harmless."""
    firsts: dict[str, int] = {}
    for place, (name, column) in enumerate(zip(names, read, strict=False)):
        first = firsts.setdefault(name, place)
        field = read[first].field
        if (
            field
            and not column.field
            and (field in JUDGING or _first(columns[first]) != _first(columns[place]))
        ):
            yield f"Several columns are named {quote(name)}, and only the first was used. Give each a name of its own."


def results_frame(
    frame: Any, cases: Sequence[Case], results: Sequence[Result], rows: list[int] | None
) -> Any:
    """In the library that `frame` is of. Under pandas, a case that was a row keeps that row's place in the index.

    Other cases are indexed by id. Numbered from 0, they would line up with rows that are not theirs.
    """
    names = dict.fromkeys(chain(_LEADING, *dict.fromkeys(map(tuple, results))))
    columns: dict[str, list[Any]] = {name: [result.get(name) for result in results] for name in names}
    columns |= {"text": [case.text for case in cases], "gold": [case.gold for case in cases]}
    for name in ("text", "gold", "correct"):
        if all(value is None for value in columns[name]):
            del columns[name]
    library = library_of(frame)
    if not hasattr(frame, "index"):
        listed = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return library.from_dicts(listed, infer_schema_length=None).cast(
            dict.fromkeys(("confidence", "probability"), library.Float64)
        )
    # Without its names, since `id` as both an index and a column would make a merge ambiguous.
    index = columns["id"] if rows is None else frame.index[rows].set_names([None] * frame.index.nlevels)
    types = {"confidence": float, "probability": float} | (
        {"correct": "boolean"} if "correct" in columns else {}
    )
    return library.DataFrame(columns, index=index).astype(types)


def _columns(frame: Any) -> list[tuple[str, Any]]:
    """A pandas index is a column too, if it has a name that no column has."""
    if not hasattr(frame, "index"):
        return [(column.name, column) for column in frame.get_columns()]
    levels = (name for name in frame.index.names if name is not None and name not in frame.columns)
    named = [*((name, frame.index.get_level_values(name)) for name in levels), *frame.items()]
    return [(header_of(name), column) for name, column in named]


def header_of(name: object) -> str:
    """A pivot's columns have a name in several parts."""
    return ".".join(filter(None, map(str, name))) if isinstance(name, tuple | list) else str(name)


def _raw(column: Any) -> list[Any]:
    return list(column.to_numpy()) if is_narrow(column.dtype) else column.to_list()


def _values(column: Any) -> list[Any]:
    return [plain(value, of_a_column=True) for value in _raw(column)]


def _cell(value: Any) -> Any:
    # Python's own spelling, which is also what these libraries write into a CSV file.
    return str(value) if type(value := plain(value, of_a_column=True)) is bool else as_cell(value)


def _cells(column: Any) -> list[Any]:
    dtype = column.dtype
    if getattr(dtype, "kind", None) == "i" or (
        getattr(dtype, "storage", None) == "pyarrow" and dtype.type is str
    ):
        import numpy as np

        # pandas finds the different values without making an object of each. A missing one has the code -1.
        codes, found = column.factorize()
        cells: list[Any] = np.array([*map(_cell, found.to_list()), ""], object).take(codes).tolist()
        return cells
    values = _raw(column)
    types = set(map(type, values))
    # A judge gives few labels, and each needs spelling only once. But 1 equals True, so types must not be mixed.
    if types in ({int}, {bool}) or types <= {str, float, type(None)}:
        spelled: Mapping[Any, Any] = {value: _cell(value) for value in set(values)}
        return list(map(spelled.__getitem__, values))
    return list(map(_cell, values))


def _rows(columns: Sequence[list[Cell]], blank: list[int]) -> Iterator[Row]:
    for line, cells in islice(enumerate(zip(*columns, strict=True)), 1, None):
        if cells.count("") < len(cells):
            yield line, list(cells)
        else:
            blank.append(line)
