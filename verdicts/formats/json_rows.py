"""JSON rows with a key for each judge, at the top or inside one object, as a wide table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, BinaryIO, TypeAlias

from aggregation.errors import InvalidInput, Problem
from aggregation.parsing import list_names
from aggregation.reading.entries import OWN_FIELDS, READING_FIELD, CaseFile, Entry, Rejects, on_line
from aggregation.reading.layouts import ask_if_wide, first_rows
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.known_reading import Known, Recall, what_is_known
from aggregation.reading.tables.rows import MAX_COLUMNS, Row, Table
from aggregation.reading.tables.table_cases import SAMPLE_ROWS
from aggregation.reading.wide.judges import is_a_judgment
from aggregation.reading.wide.placing import is_wide
from aggregation.reading.wide.wide_cases import WideCases
from verdicts.formats.json_cases import JsonRejects, if_bare
from verdicts.formats.json_records import Record
from verdicts.formats.tools import recognise

# A key, and the key inside its object if that is taken apart.
Path: TypeAlias = tuple[str, str | None]

_WHOLE = ("metadata", "fields")


class JsonRows:
    """`records` starts a new pass over the file each time it is called."""

    def __init__(self, records: Callable[[], Iterator[Record]]) -> None:
        self._records = records
        self._opened: dict[str, bool] = dict.fromkeys(_WHOLE, False)
        self.places: dict[Path, int] = {}
        self.has_bad_lines = False

    def survey(self, *, is_declared: bool) -> bool:
        """Finds every key. False if the file holds cases as the desk or another tool writes them."""
        for _, record in self._records():
            if not isinstance(record, dict):
                self.has_bad_lines = True
            elif _is_a_case(record) or (not (self.places or is_declared) and _is_of_a_tool(record)):
                return False
            else:
                for path, _ in self._values(record):
                    self.places.setdefault(path, len(self.places))
                if len(self.places) > MAX_COLUMNS:
                    return False
        return bool(self.places)

    def table(self, format: str, encoding: str | None, *, partial: bool) -> Table:
        headers: list[Any] = [key if inner is None else f"{key}.{inner}" for key, inner in self.places]
        return Table(format, (0, headers), self._rows(), [], partial=partial, encoding=encoding)

    def bad_lines(self) -> Iterator[Entry]:
        for line, record in self._records() if self.has_bad_lines else ():
            if isinstance(record, InvalidInput):
                yield Entry(line, None, on_line(record, line).problems, original=record)
            elif not isinstance(record, dict):
                problem = Problem("", "a row should be an object", line=line)
                yield Entry(line, None, [problem], original={"row": record})

    def record_of(self, cells: Sequence[Any]) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for (key, inner), cell in zip(self.places, cells, strict=True):
            if cell != "" and key not in OWN_FIELDS:
                (record if inner is None else record.setdefault(key, {}))[inner or key] = cell
        return record

    def _rows(self) -> Iterator[Row]:
        for line, record in self._records():
            if isinstance(record, dict):
                cells: list[Any] = [""] * len(self.places)
                for path, value in self._values(record):
                    cells[self.places[path]] = value
                yield line, cells

    def _values(self, record: dict[str, Any]) -> Iterator[tuple[Path, Any]]:
        for key, value in record.items():
            if isinstance(value, dict) and value and key not in self._opened:
                self._opened[key] = not is_a_judgment(value)
            if isinstance(value, dict) and self._opened.get(key):
                yield from (((key, inner), each) for inner, each in value.items() if each is not None)
            elif value is not None and value != {}:
                yield (key, None), value


class JsonWideCases(WideCases):
    def __init__(
        self, rows: JsonRows, table: Table, sample: Sequence[Row], known: Known, stack: ExitStack
    ) -> None:
        self._rows = rows
        super().__init__(table, sample, known, stack)

    def _sources(self, headers: list[str]) -> list[str]:
        """A judge inside an object is known by its own key, unless another object has that key too."""
        paths = dict(zip((column.header for column in self.columns), self._rows.places, strict=True))
        own = [paths[header][1] or header for header in headers]
        return own if len(set(own)) == len(own) else headers

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        return rows

    def __iter__(self) -> Iterator[Entry]:
        yield from super().__iter__()
        yield from self._rows.bad_lines()

    def rejects(self, out: BinaryIO) -> Rejects:
        return _RowRejects(JsonRejects(out, self._reading), self._rows)


class _RowRejects:
    suffix = JsonRejects.suffix

    def __init__(self, lines: JsonRejects, rows: JsonRows) -> None:
        self._lines, self._rows = lines, rows

    def add(self, entry: Entry, problems: Sequence[Problem]) -> None:
        if not isinstance(entry.original, list):
            return self._lines.add(entry, problems)
        for _, cells in entry.original:
            self._lines.add(replace(entry, original=self._rows.record_of(cells)), problems)
        return None


def _is_a_case(record: dict[str, Any]) -> bool:
    if if_bare(record):
        return True
    lists = (record.get(name) for name in list_names())
    return any(isinstance(each, list) and any(isinstance(one, dict) for one in each) for each in lists)


def _is_of_a_tool(record: dict[str, Any]) -> bool:
    try:
        return READING_FIELD not in record and recognise(record) is not None
    except InvalidInput:
        return True


def json_row_cases(
    records: Callable[[], Iterator[Record]],
    table_of: Callable[[JsonRows], Table],
    options: ReadOptions,
    stack: ExitStack,
    recall: Recall | None,
) -> CaseFile | None:
    """None for JSON that is not of wide rows."""
    # In a project with a judge, an object with no list of judgments is a whole case, whatever else it has.
    if options.judge and not is_wide(options) and not (options.kind and options.kind.spec.has_own_labels):
        return None
    if not (rows := JsonRows(records)).survey(is_declared=is_wide(options)):
        if options.judgment_columns:
            message = "is for rows with a key for each judge, which this file does not hold; leave it out"
            raise InvalidInput.at("judgment_columns", message)
        return None
    table = table_of(rows)
    sample = first_rows(table)
    known = what_is_known(table.header, sample[:SAMPLE_ROWS], options, recall)
    if is_wide(known.options):
        return JsonWideCases(rows, table, sample, known, stack)
    ask_if_wide(table, sample, known.options)
    return None
