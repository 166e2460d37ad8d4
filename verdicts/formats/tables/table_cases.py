"""Cases from a table. All of it is read on opening, so that nothing is guessed from the first rows."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice, pairwise
from typing import BinaryIO

from aggregation.errors import InvalidInput
from verdicts.formats.entries import PROBLEMS_FIELD, CaseFile, Entry, Rejects
from verdicts.formats.options import ReadOptions
from verdicts.formats.tables.assembling import Assembler
from verdicts.formats.tables.grouping import Groups
from verdicts.formats.tables.pitfalls import cautions, check_header, check_sample
from verdicts.formats.tables.placing import place_columns
from verdicts.formats.tables.rejects import TableRejects, unguarded
from verdicts.formats.tables.rows import Cell, Row, Table, filled, skipped
from verdicts.formats.tables.values import Values

_SAMPLE_ROWS = 20
_END: Row = (0, [])
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


class TableCases(CaseFile):
    def __init__(self, table: Table, options: ReadOptions, stack: ExitStack) -> None:
        self._table = table
        self._done = 0
        self._skipped = {"repeated header": 0, "comment row": 0, "total row": 0}
        sample = list(islice(table.rows, _SAMPLE_ROWS))
        check_header(table.header, options)
        self._placement = placement = place_columns(table.header, sample, options)
        check_sample(placement, sample, options, table.delimiter)
        self._values = Values(placement)
        name_field = placement.name_field or "id"
        self._name_place = placement.places[name_field]
        # An empty name makes SQLite use a file that it deletes itself.
        database = stack.enter_context(closing(sqlite3.connect("", check_same_thread=False)))
        self._groups = Groups(self._body(chain(sample, table.rows)), self._name_place, database)
        if not self._groups.total:
            raise InvalidInput.at("", "the table has a header, but holds no cases", line=table.header[0])
        self.format = table.format
        self.columns = placement.columns
        self.notes = table.notes + placement.notes() + self._values.settle(options, table.delimiter)
        self.notes += cautions(placement)
        self.notes += (note for what, count in self._skipped.items() for note in skipped(count, what))
        if name_field != "id":
            self.notes.append(f"There is no id column, so rows with the same {name_field} form a case.")
        self._assembler = Assembler(
            placement,
            self._values,
            options,
            ditto=self._groups.named_once,
            can_shift=table.delimiter is not None,
        )

    @property
    def progress(self) -> float:
        return self._done / self._groups.total

    def __iter__(self) -> Iterator[Entry]:
        for rows in self._groups:
            self._done += len(rows)
            # In a preview, the last of several cases is probably cut short.
            if not (self._table.partial and len(rows) < self._done == self._groups.total):
                yield self._assembler.entry(rows)

    def rejects(self, out: BinaryIO) -> Rejects:
        return TableRejects(out, self._placement, self._values)

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows of judgments, each as wide as the header unless it has more to say."""
        header = self._table.header[1]
        width = len(header)
        is_mended = PROBLEMS_FIELD in header
        for (line, cells), following in pairwise(chain(rows, [_END])):
            while len(cells) > width and cells[-1] == "":
                cells.pop()
            cells += [""] * (width - len(cells))
            if is_mended:
                cells = list(map(unguarded, cells))
            if what := self._filler(cells, header, following is _END):
                self._skipped[what] += 1
                continue
            if len(cells) == width or self._table.delimiter is None:
                self._values.see(line, cells)
            yield line, cells

    def _filler(self, cells: list[Cell], header: list[Cell], is_last: bool) -> str | None:
        if cells == header:
            return "repeated header"
        first = str(cells[0])
        if first.startswith(("# ", "//", "```")) and filled(cells) == 1:
            return "comment row"
        # Above the last row, "mean" or "sum" is as likely a case's id.
        if _TOTAL.fullmatch(first) and (is_last or "total" in first.lower()):
            worded = set(self._placement.places.values()) - self._values.typed.keys() - {0}
            if all(cells[place] == "" for place in worded):
                return "total row"
        return None
