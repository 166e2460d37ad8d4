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
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.frozen import maker_of
from aggregation.labels import Kind, NLILabel, Verdict
from aggregation.reading.scratch import scratch_database
from verdicts.formats.reading import Entry
from verdicts.usecases.importing.histories import Exported

# A judgment weighs 1, and so do this many bytes, so that long texts also make batches small.
_BYTES_A_JUDGMENT = 1_000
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


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.size = 0
        self.batch_count = 0

    def add(self, sent: Sent) -> None:
        is_plain = not (sent.has_history or sent.entry.is_part or sent.case.is_unjudged)
        # Pickle takes longer over the name of a class than over a judgment, so the usual case goes with few.
        is_bare = is_plain and sent.entry.original is None
        data = _pickled((sent.entry.line, sent.case) if is_bare else sent)
        weight = len(sent.case.judgments) + len(data) // _BYTES_A_JUDGMENT
        plain_judgments = len(sent.case.judgments) if is_plain else 0
        self._database.execute(
            "INSERT INTO sent VALUES (?, ?, ?, ?)", (sent.case.id, weight, plain_judgments, data)
        )
        self.size += 1

    def ids(self, at_a_time: int) -> Iterator[tuple[dict[str, int], dict[str, Plain]]]:
        """Each id with its weight, in order of first appearance, and those of them that are plain. Call it once."""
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
        line, case = found
        return Sent(case, None, Entry(line, case), has_history=False)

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


_SHAPES = (values.Evidence, values.Frame, values.Candidate, values.Vote)
_FIELDS_OF = {shape: attrgetter(*shape.__dataclass_fields__) for shape in _SHAPES}
_MAKERS = {shape: maker_of(shape) for shape in _SHAPES}
_ENUMS = (Kind, NLILabel, Verdict)
_MEMBERS = [each for names in _ENUMS for each in names]
_other_fields = attrgetter(*list(values.Case.__dataclass_fields__)[3:])


def _as_rows(case: values.Case) -> Any:
    """Its judgments are of one shape, so they can go as plain tuples, for which pickle calls no Python."""
    shape = type(case.judgments[0]) if case.judgments else values.Vote
    return _from_rows, (
        case.id,
        case.kind,
        shape,
        [*map(_FIELDS_OF[shape], case.judgments)],
        *_other_fields(case),
    )


def _member(place: int) -> object:
    """An enum pickles and finds its members through several calls."""
    return _MEMBERS[place]


def _from_rows(id_: str, kind: str, shape: Any, rows: list[tuple[Any, ...]], *others: Any) -> Any:
    return values.make_case(id_, kind, tuple(starmap(_MAKERS[shape], rows)), *others)


_REDUCERS = copyreg.dispatch_table | {shape: _by_its_fields(shape) for shape in (Sent, Ready, Entry)}
_REDUCERS[values.Case] = _as_rows
_REDUCERS |= {
    names: {
        each: (_member, (place,)) for place, each in enumerate(_MEMBERS) if type(each) is names
    }.__getitem__
    for names in _ENUMS
}


def _pickled(value: object) -> bytes:
    pickler = pickle.Pickler(out := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(value)
    return out.getvalue()
