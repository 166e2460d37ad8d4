"""Rows gathered into cases, on disk, since a case's rows can be anywhere in a table of any length."""

import hashlib
import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_JUDGMENTS, MAX_NAME_LENGTH
from verdicts.formats.json_records import MAX_CASE_LENGTH, too_long
from verdicts.formats.tables.rows import Row
from verdicts.formats.tables.values import text_of


class Groups:
    """A row with nothing in the naming column goes with the row above it."""

    def __init__(self, rows: Iterable[Row], name_place: int, database: sqlite3.Connection) -> None:
        self._database = database
        self._named = self.total = 0
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA cache_size = -16000")
        database.execute("CREATE TABLE rows (name BLOB, line INTEGER, cells BLOB)")
        database.executemany("INSERT INTO rows VALUES (?, ?, ?)", self._stored(rows, name_place))
        database.execute("CREATE INDEX by_name ON rows (name)")
        database.execute(
            "CREATE TABLE cases AS SELECT name, min(line) AS line, count(*) AS count, sum(length(cells)) AS size "
            "FROM rows GROUP BY name ORDER BY min(rowid)"
        )
        largest = "SELECT line, count, size FROM cases WHERE count > ? OR size > ? LIMIT 1"
        for line, count, size in database.execute(largest, (MAX_JUDGMENTS + 1, MAX_CASE_LENGTH)):
            _check_case(line, count, size)
        [cases] = database.execute("SELECT count(*) FROM cases WHERE length(name)").fetchone()
        # Where names are repeated on other rows, one that is missing is a slip and not a ditto.
        self.named_once: bool = cases == self._named

    def _stored(self, rows: Iterable[Row], name_place: int) -> Iterator[tuple[bytes, int, bytes]]:
        name = b""
        first = count = size = 0
        for line, cells in rows:
            if cells[name_place] != "":
                self._named += 1
                written = text_of(cells[name_place]).encode(errors="replace")
                if len(written) > MAX_NAME_LENGTH:
                    written = hashlib.sha256(written).digest()
                if written != name:
                    name, first, count, size = written, line, 0, 0
            packed = marshal.dumps(cells)
            self.total += 1
            count += 1
            size += len(packed)
            _check_case(first or line, count, size)
            yield name, line, packed

    def __iter__(self) -> Iterator[list[Row]]:
        stored = self._database.execute(
            "SELECT cases.rowid, rows.line, cells FROM cases CROSS JOIN rows USING (name) "
            "ORDER BY cases.rowid, rows.rowid"
        )
        for _, rows in groupby(stored, itemgetter(0)):
            yield [(line, marshal.loads(cells)) for _, line, cells in rows]


def _check_case(line: int, count: int, size: int) -> None:
    # One row more, since the first may hold only the case's own columns.
    if count > MAX_JUDGMENTS + 1:
        message = f"the case that starts here has too many judgments: the limit is {MAX_JUDGMENTS:,}"
        raise InvalidInput.at("", message, line=line)
    if size > MAX_CASE_LENGTH:
        raise too_long(line)
