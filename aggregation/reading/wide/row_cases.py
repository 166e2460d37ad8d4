"""From a row of plain values to its case. Nothing here needs Django or a file."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from aggregation.cases import Case, Judgment
from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.parsing.case import case_around, parse_judgment
from aggregation.parsing.keys import key_of
from aggregation.parsing.scores import LabelOrder
from aggregation.reading.tables.cells import Cell, text_of
from aggregation.reading.wide.plain_values import as_cell
from aggregation.text import quote

PlainRow: TypeAlias = tuple[int, Sequence[Any]]
Fields: TypeAlias = dict[str, Any]

# A judge gives few labels, and each needs checking only once.
_REMEMBERED = 200
_REMEMBERED_LENGTH = 60


class ValueColumn(NamedTuple):
    """`read` gives None for a value that is missing, and raises ValueError for a bad one."""

    place: int
    header: str
    name: str
    read: Callable[[Cell], object]


class JudgeColumn(NamedTuple):
    """`read` gives the fields of each judgment in a cell, its source among them."""

    place: int
    header: str
    read: Callable[[Any], list[Fields]]


@dataclass(frozen=True)
class Plan:
    """What each column holds. The places of `shown` and `kept` are by header."""

    kind: Kind
    judges: Sequence[JudgeColumn]
    of_case: Sequence[ValueColumn] = ()
    # What a row says of all its judgments, such as a frame's time.
    of_row: Sequence[ValueColumn] = ()
    shown: Mapping[str, int] = field(default_factory=dict)
    kept: Mapping[str, int] = field(default_factory=dict)
    label_order: LabelOrder | None = None


class RowReader:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._places = [column.place for column in plan.judges]
        # For each judge, what its texts gave, and apart from those its floats, since 1.0 equals True.
        self._known: list[dict[Cell, list[Judgment]]] = [{"": []} for _ in plan.judges]
        self._known_floats: list[dict[Cell, list[Judgment]]] = [{} for _ in plan.judges]

    def case(self, rows: Sequence[PlainRow]) -> Case:
        """Of one row, or of the rows of one video's frames or one claim's passages. It may have no judgments."""
        plan, line = self._plan, rows[0][0]
        problems: list[Problem] = []
        record = self._values(plan.of_case, rows, problems)
        if len(rows) == 1 and not plan.of_row:
            record["metadata"] = _named(plan.kept, rows[0][1], "metadata") or None
            judgments = self._judgments_alone(line, rows[0][1], problems)
        else:
            judgments = self._judgments_together(rows, record, problems)
        if plan.shown:
            record["fields"] = _named(plan.shown, rows[0][1], "fields") or None
        try:
            case = case_around(record, plan.kind, judgments)
        except InvalidInput as error:
            headers = {column.name: column.header for column in plan.of_case}
            problems += (replace(each, path=headers.get(each.path, each.path)) for each in error.problems)
        if problems:
            raise InvalidInput(
                replace(each, line=each.line or line, case=record.get("id")) for each in problems
            )
        return case

    def _values(
        self, columns: Sequence[ValueColumn], rows: Sequence[PlainRow], problems: list[Problem]
    ) -> Fields:
        values: Fields = {}
        for place, header, name, read in columns:
            for line, cells in rows:
                try:
                    if (cell := as_cell(cells[place])) == "" or (value := read(cell)) is None:
                        continue
                    if (first := values.setdefault(name, value)) != value:
                        raise ValueError(
                            f"is {quote(value)}, but an earlier row gives the case {quote(first)}"
                        )
                except ValueError as error:
                    problems.append(Problem(header, str(error), line=line))
        return values

    def _judgments_alone(self, line: int, cells: Sequence[Any], problems: list[Problem]) -> list[Judgment]:
        judgments: list[Judgment] = []
        try:
            for place, known in zip(self._places, self._known, strict=True):
                judgments += known[cells[place]]
        except (KeyError, TypeError):
            return self._judgments_afresh(line, cells, problems)
        return judgments

    def _judgments_afresh(self, line: int, cells: Sequence[Any], problems: list[Problem]) -> list[Judgment]:
        judgments: list[Judgment] = []
        for column, texts, floats in zip(self._plan.judges, self._known, self._known_floats, strict=True):
            if type(cell := cells[column.place]) is not str and not isinstance(cell, list | tuple | dict):
                cell = as_cell(cell)
            known = floats if type(cell) is float else texts
            is_short = type(cell) is float or (type(cell) is str and len(cell) < _REMEMBERED_LENGTH)
            if not is_short or (found := known.get(cell)) is None:
                found = self._parsed(column, line, cell, {}, Counter(), problems)
                if is_short and not problems and len(known) < _REMEMBERED:
                    known[cell] = found
            judgments += found
        return judgments

    def _judgments_together(
        self, rows: Sequence[PlainRow], record: Fields, problems: list[Problem]
    ) -> list[Judgment]:
        """A kept column that varies between the rows stays with each row's judgments."""
        kept = [_named(self._plan.kept, cells, "metadata") for _, cells in rows]
        common = {
            name: value for name, value in kept[0].items() if all(each.get(name) == value for each in kept)
        }
        record["metadata"] = common or None
        judgments: list[Judgment] = []
        counts: Counter[str] = Counter()
        for (line, cells), own in zip(rows, kept, strict=True):
            shared = self._values(self._plan.of_row, [(line, cells)], problems)
            if varying := {name: value for name, value in own.items() if name not in common}:
                shared["metadata"] = varying
            for column in self._plan.judges:
                judgments += self._parsed(column, line, cells[column.place], shared, counts, problems)
        return judgments

    def _parsed(
        self,
        column: JudgeColumn,
        line: int,
        cell: Any,
        shared: Fields,
        counts: Counter[str],
        problems: list[Problem],
    ) -> list[Judgment]:
        judgments = []
        try:
            for fields in column.read(cell):
                counts[source := fields["source"]] += 1
                key = key_of(source, counts[source])
                judgments.append(
                    parse_judgment(self._plan.kind, fields | shared, key, self._plan.label_order)
                )
        except InvalidInput as error:
            headers = {each.name: each.header for each in self._plan.of_row}
            within = isinstance(cell, dict | list)
            for problem in error.problems:
                path = problem.under(column.header).path if within else column.header
                problems.append(Problem(headers.get(problem.path, path), problem.message, line=line))
        except ValueError as error:
            problems.append(Problem(column.header, str(error), line=line))
        return judgments


def _named(places: Mapping[str, int], cells: Sequence[Any], whole: str) -> Fields:
    """The cells that are filled. An object under the header `whole` gives its own names."""
    named: Fields = {}
    for header, place in places.items():
        value = cells[place]
        if isinstance(value, dict | list):
            named |= value if header == whole and isinstance(value, dict) else {header: value}
        elif (cell := as_cell(value)) != "":
            named[header] = value if isinstance(value, int) else text_of(cell)
    return named
