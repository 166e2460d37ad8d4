"""Rows that are each a case, kept until the whole table has been seen. `place` is that of the id, if there is one."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace

from aggregation.cases import Case
from aggregation.reading.tables.cells import Cell, text_of
from aggregation.reading.tables.rows import Row


class LoneRows:
    def __init__(self, rows: Iterable[Row], place: int | None, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE lone (id BLOB, line INTEGER, cells BLOB)")
        packed = ((_id_in(cells, place), line, marshal.dumps(cells)) for line, cells in rows)
        database.executemany("INSERT INTO lone VALUES (?, ?, ?)", packed)

    def repeats(self) -> int:
        """How many have the id of an earlier one."""
        return int(self._database.execute("SELECT count(id) - count(DISTINCT id) FROM lone").fetchone()[0])

    def __iter__(self) -> Iterator[list[Row]]:
        stored = self._database.execute("SELECT line, cells FROM lone ORDER BY rowid")
        return ([(line, marshal.loads(cells))] for line, cells in stored)


class HeldRows:
    """The same for rows that are in memory already."""

    def __init__(self, rows: Iterable[Row], place: int | None) -> None:
        self._rows, self._place = list(rows), place

    def repeats(self) -> int:
        ids = [id_ for _, cells in self._rows if (id_ := _id_in(cells, self._place))]
        return len(ids) - len(set(ids))

    def __iter__(self) -> Iterator[list[Row]]:
        return ([row] for row in self._rows)


class MadeIds:
    """An id that is made from the content is the same for equal rows, which are still cases of their own."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE made (id TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID")

    def told_apart(self, case: Case) -> Case:
        counting = "INSERT INTO made VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET count = count + 1"
        self._database.execute(counting, (case.id,))
        [number] = self._database.execute("SELECT count FROM made WHERE id = ?", (case.id,)).fetchone()
        return case if number == 1 else replace(case, id=f"{case.id}-{number}")


def _id_in(cells: list[Cell], place: int | None) -> bytes | None:
    return None if place is None else text_of(cells[place]).encode(errors="replace") or None
