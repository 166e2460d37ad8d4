"""Parsed cases, kept on disk between their check and their storing, so that a file is read only once.

Only this process can read the scratch database, so its pickles are safe.
"""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.reading.scratch import scratch_database
from verdicts.formats.reading import Entry
from verdicts.usecases.importing.histories import Exported
from verdicts.usecases.importing.pickling import flattened, pickler_of, rebuilt

# A judgment weighs 1, and so do this many bytes, so that long texts also make batches small.
_BYTES_A_JUDGMENT = 1_000
_WRITTEN_AT_ONCE = 2**19
_SCHEMA = """
    CREATE TABLE sent (id TEXT, weight INTEGER, plain_judgments INTEGER, data BLOB);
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
    is_plain: bool = False


class Plain(NamedTuple):
    """The only case with its id, whole, judged and without a history. If it is new, nothing can refuse it."""

    row: int
    judgments: int


_pickled = pickler_of(Sent, Ready, Entry)


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._waiting: list[tuple[str, int, int, bytes]] = []
        self.size = self._waiting_bytes = 0
        self.batch_count = 0

    def add(self, sent: Sent) -> None:
        is_plain = not (sent.has_history or sent.entry.is_part or sent.case.is_unjudged)
        is_bare = is_plain and sent.entry.original is None
        data = pickle.dumps((sent.entry.line, *flattened(sent.case))) if is_bare else _pickled(sent)
        weight = len(sent.case.judgments) + len(data) // _BYTES_A_JUDGMENT
        plain_judgments = len(sent.case.judgments) if is_plain else 0
        self._waiting.append((sent.case.id, weight, plain_judgments, data))
        self._waiting_bytes += len(data)
        self.size += 1
        if self._waiting_bytes > _WRITTEN_AT_ONCE:
            self._write()

    def _write(self) -> None:
        self._database.executemany("INSERT INTO sent VALUES (?, ?, ?, ?)", self._waiting)
        self._waiting, self._waiting_bytes = [], 0

    def ids(self, at_a_time: int) -> Iterator[tuple[dict[str, int], dict[str, Plain]]]:
        """Each id with its weight, in order of first appearance, and those of them that are plain. Call it once."""
        self._write()
        # Built in one go, it takes a fraction of the time.
        self._database.execute("CREATE INDEX sent_id ON sent (id, weight, plain_judgments)")
        rows = self._database.execute(
            "SELECT id, sum(weight), min(rowid), plain_judgments * (count(*) = 1) FROM sent GROUP BY id ORDER BY 3"
        )
        while found := rows.fetchmany(at_a_time):
            plain = {id_: Plain(row, judgments) for id_, _, row, judgments in found if judgments}
            yield {id_: weight for id_, weight, *_ in found}, plain

    def sent_as(self, id_: str) -> Iterator[Sent]:
        for (row,) in self._database.execute("SELECT rowid FROM sent WHERE id = ? ORDER BY rowid", (id_,)):
            yield self._sent(row)

    def add_batch(self, batch: list[Ready | Plain]) -> None:
        kept = [each.row if isinstance(each, Plain) else each for each in batch]
        self._database.execute("INSERT INTO ready VALUES (?)", (_pickled(kept),))
        self.batch_count += 1

    def batches(self) -> Iterator[list[Ready]]:
        for row in range(1, self.batch_count + 1):
            kept = self._load("SELECT data FROM ready WHERE rowid = ?", row)
            yield [each if isinstance(each, Ready) else self._as_sent(each) for each in kept]

    def _as_sent(self, row: int) -> Ready:
        sent = self._sent(row)
        return Ready(sent.entry.line, sent.case, None, is_plain=True)

    def _sent(self, row: int) -> Sent:
        if isinstance(found := self._load("SELECT data FROM sent WHERE rowid = ?", row), Sent):
            return found
        case = rebuilt(*found[1:])
        return Sent(case, None, Entry(found[0], case), has_history=False)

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
