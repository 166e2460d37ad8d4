"""Parsed cases, kept on disk between their check and their storing, so that a file is read only once.

Only this process can read the scratch database, so its pickles are safe.
"""

import copyreg
import io
import pickle
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.reading.scratch import scratch_database
from verdicts.formats.reading import Entry
from verdicts.usecases.importing.histories import Exported

# A judgment weighs 1, and so do this many bytes, so that long texts also make batches small.
_BYTES_A_JUDGMENT = 1_000
_SCHEMA = """
    CREATE TABLE sent (id TEXT, weight INTEGER, data BLOB);
    CREATE INDEX sent_id ON sent (id, weight);
    CREATE TABLE ready (data BLOB);
"""


@dataclass(frozen=True, slots=True)
class Sent:
    """A case that is sound in itself. `entry` is what the file of rejects needs."""

    case: values.Case
    exported: Exported | None
    entry: Entry
    has_history: bool


@dataclass(frozen=True, slots=True)
class Ready:
    """A case that fits what is stored. It has `exported` if its history is to be restored."""

    line: int
    case: values.Case
    exported: Exported | None


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.size = 0
        self.batch_count = 0

    def add(self, sent: Sent) -> None:
        data = _pickled(sent)
        weight = len(sent.case.judgments) + len(data) // _BYTES_A_JUDGMENT
        self._database.execute("INSERT INTO sent VALUES (?, ?, ?)", (sent.case.id, weight, data))
        self.size += 1

    def ids(self, at_a_time: int) -> Iterator[dict[str, int]]:
        """Each id with its weight, in order of first appearance."""
        rows = self._database.execute("SELECT id, sum(weight) FROM sent GROUP BY id ORDER BY min(rowid)")
        while found := rows.fetchmany(at_a_time):
            yield dict(found)

    def sent_as(self, id_: str) -> Iterator[Sent]:
        for (row,) in self._database.execute("SELECT rowid FROM sent WHERE id = ? ORDER BY rowid", (id_,)):
            yield self._load("SELECT data FROM sent WHERE rowid = ?", row)

    def add_batch(self, batch: list[Ready]) -> None:
        self._database.execute("INSERT INTO ready VALUES (?)", (_pickled(batch),))
        self.batch_count += 1

    def batches(self) -> Iterator[list[Ready]]:
        for row in range(1, self.batch_count + 1):
            yield self._load("SELECT data FROM ready WHERE rowid = ?", row)

    def _load(self, query: str, row: int) -> Any:
        return pickle.loads(self._database.execute(query, (row,)).fetchone()[0])


@contextmanager
def open_staging() -> Iterator[Staging]:
    try:
        with closing(scratch_database(_SCHEMA)) as database:
            yield Staging(database)
    except sqlite3.OperationalError as error:
        message = f"the temporary folder cannot hold the import ({error}); set TMPDIR to one with room"
        raise InvalidInput.at("", message) from None


def _by_its_fields(shape: Any) -> Callable[[Any], Any]:
    """Several times as fast as the way in which a frozen dataclass pickles itself."""
    fields_of = attrgetter(*shape.__dataclass_fields__)
    return lambda value: (shape, fields_of(value))


_REDUCERS = copyreg.dispatch_table | {
    shape: _by_its_fields(shape)
    for shape in (values.Evidence, values.Frame, values.Candidate, values.Vote, values.Case, Sent, Ready)
}


def _pickled(value: object) -> bytes:
    pickler = pickle.Pickler(out := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(value)
    return out.getvalue()
