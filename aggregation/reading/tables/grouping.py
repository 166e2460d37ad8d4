"""Rows gathered into cases, on disk, since a case's rows can be anywhere in a table of any length."""

import hashlib
import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, starmap
from operator import itemgetter

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_CASE_LENGTH, MAX_JUDGMENTS, MAX_NAME_LENGTH
from aggregation.reading.entries import too_long
from aggregation.reading.tables.cells import Cell, text_of
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rows import Row

# Each of `rows` is a run of the table's rows that have one name and one text. A row with no name is a run of its own.
SCHEMA = """
    PRAGMA cache_size = -16000;
    CREATE TABLE rows (
        name BLOB, is_named INTEGER, text INTEGER, line INTEGER, count INTEGER, size INTEGER, cells BLOB
    );
"""
# No text is encoded with this byte, so no name starts with it.
_STRAY = b"\xff"
_RUN_BYTES = 2**16
# What a row's number adds to its packed cells, which does not count towards a case's length.
_LINE_BYTES = len(marshal.dumps((2, []))) - len(marshal.dumps([]))
# A row with no name is bad. The one case that has its text is held back with it, as it would be for any bad row.
_SET_APART = """
    CREATE TABLE strays (line INTEGER PRIMARY KEY);
    INSERT OR IGNORE INTO strays SELECT line FROM rows WHERE substr(name, 1, 1) = x'ff';
    CREATE TABLE owners AS SELECT text, name FROM rows WHERE is_named AND text IS NOT NULL
        GROUP BY text HAVING min(name) = max(name);
    CREATE INDEX by_text ON owners (text);
    UPDATE rows SET name = coalesce(
        (SELECT name FROM owners WHERE owners.text = rows.text), CAST(x'ff' || line AS BLOB)
    ) WHERE NOT is_named;
"""


class Groups:
    """With `ditto`, a row with no name goes with the case above, unless it has another text."""

    def __init__(
        self, rows: Iterable[Row], placement: Placement, database: sqlite3.Connection, blank_ids: str | None
    ) -> None:
        self._database = database
        self._placement = placement
        self.total = self.unnamed = self._continued = 0
        self._texts_are_dittos = placement.text_place is not None
        database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)", self._runs(rows))
        self.ditto = blank_ids == "above" if blank_ids else self._is_plainly_ditto()
        if self.unnamed and not self.ditto:
            database.executescript(_SET_APART)
        database.execute("CREATE INDEX by_name ON rows (name)")
        database.execute(
            "CREATE TABLE cases AS SELECT name, min(line) AS line, sum(count) AS count, sum(size) AS size "
            "FROM rows GROUP BY name ORDER BY min(rowid)"
        )
        [self.cases] = database.execute("SELECT count(*) FROM cases").fetchone()
        largest = "SELECT line, count, size FROM cases WHERE count > ? OR size > ? LIMIT 1"
        for line, count, size in database.execute(largest, (MAX_JUDGMENTS + 1, MAX_CASE_LENGTH)):
            _check_case(line, count, size)

    def could_continue(self, line: int) -> bool:
        """Whether a row that is bad for want of a name would have gone with the case above, given `ditto`."""
        stray = "SELECT 1 FROM strays WHERE line = ?"
        return not self.ditto and self._database.execute(stray, (line,)).fetchone() is None

    def _is_plainly_ditto(self) -> bool:
        """Where names are repeated, or few cases go on without one, a name that is missing is a slip."""
        if not self._continued:
            return False
        [cases] = self._database.execute("SELECT count(DISTINCT name) FROM rows WHERE is_named").fetchone()
        if cases < self.total - self.unnamed:
            return False
        if self._texts_are_dittos:
            return self._continued > 1 or cases <= 2
        return 2 * self._continued > int(cases)

    def _runs(self, rows: Iterable[Row]) -> Iterator[tuple[bytes, bool, int | None, int, int, int, bytes]]:
        name_place, text_place = self._placement.name_place, self._placement.text_place
        name, text_above, was_named = _STRAY, None, False
        # With no id, the same prompt with another response is another case.
        shown = self._placement.field_places if self._placement.name_field != "id" else []
        first = count = size = 0
        for (line, cells), run in _runs_of(rows, name_place, [text_place, *shown]):
            text = None if text_place is None else _mark_of(cells[text_place])
            written = name
            if is_named := name_place is None or cells[name_place] != "":
                written, text_above = b"" if name_place is None else _name_of(cells[name_place]), text
                if shown:
                    written = _name_of(repr([written, *(cells[place] for place in shown)]))
            elif text is not None and text != text_above:
                written, text_above = _STRAY + str(line).encode(), text
            elif was_named:
                self._continued += 1
                self._texts_are_dittos &= text_above is not None
            if written != name:
                name, first, count, size = written, line, 0, 0
            length, was_named = sum(map(len, run)) - len(run) * _LINE_BYTES, is_named
            self.total += len(run)
            self.unnamed += not is_named
            count += len(run)
            size += length
            _check_case(first or line, count, size)
            yield name, is_named, text, line, len(run), length, marshal.dumps(run)

    def __iter__(self) -> Iterator[list[Row]]:
        stored = self._database.execute(
            "SELECT cases.rowid, cells FROM cases CROSS JOIN rows USING (name) "
            "ORDER BY cases.rowid, rows.rowid"
        )
        for _, runs in groupby(stored, itemgetter(0)):
            yield [row for _, run in runs for row in map(marshal.loads, marshal.loads(run))]


class HeldGroups:
    """The same for a table that is in memory by column."""

    ditto, unnamed = False, 0

    def __init__(self, columns: Sequence[list[Cell]], place: int) -> None:
        self._columns = columns
        self._lines: dict[Cell, list[int]] = defaultdict(list)
        for line, name in islice(enumerate(columns[place]), 1, None):
            self._lines[name].append(line)
        self.total, self.cases = len(columns[place]) - 1, len(self._lines)

    @property
    def are_sound(self) -> bool:
        """Whether every row has an id, and no id is written in two ways."""
        return "" not in self._lines and len(set(map(text_of, self._lines))) == self.cases

    def could_continue(self, line: int) -> bool:
        return False

    def by_column(self) -> Iterator[tuple[list[int], list[Sequence[Cell]]]]:
        """Each case's lines, and its part of each column."""
        for lines in self._lines.values():
            part_of = itemgetter(*lines) if len(lines) > 1 else itemgetter(slice(lines[0], lines[0] + 1))
            yield lines, list(map(part_of, self._columns))

    def __iter__(self) -> Iterator[list[Row]]:
        return starmap(rows_of, self.by_column())


def rows_of(lines: list[int], columns: Sequence[Sequence[Cell]]) -> list[Row]:
    return list(zip(lines, map(list, zip(*columns, strict=True)), strict=True))


def _runs_of(
    rows: Iterable[Row], name: int | None, others: list[int | None]
) -> Iterator[tuple[Row, list[bytes]]]:
    """Each run's first row, and all of its rows packed. They have a name, and the same cells at these places."""
    places = [place for place in (name, *others) if place is not None]
    cells_of = itemgetter(*places) if places else lambda _: ()
    head: Row = (0, [])
    run: list[bytes] = []
    shared, room = None, 0
    for row in rows:
        if room <= 0 or cells_of(row[1]) != shared:
            if run:
                yield head, run
            head, run, shared = row, [], cells_of(row[1])
            room = _RUN_BYTES if name is None or row[1][name] != "" else 0
        run.append(packed := marshal.dumps(row))
        room -= len(packed)
    if run:
        yield head, run


def _name_of(cell: Cell) -> bytes:
    written = text_of(cell).encode(errors="replace")
    return hashlib.sha256(written).hexdigest().encode() if len(written) > MAX_NAME_LENGTH else written


def _mark_of(text: Cell) -> int | None:
    return None if text == "" else hash(tuple(text_of(text).split()))


def _check_case(line: int, count: int, size: int) -> None:
    # One row more, since the first may hold only the case's own columns.
    if count > MAX_JUDGMENTS + 1:
        message = f"the case that starts here has too many judgments: the limit is {MAX_JUDGMENTS:,}"
        raise InvalidInput.at("", message, line=line)
    if size > MAX_CASE_LENGTH:
        raise too_long(line)
