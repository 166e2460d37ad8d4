"""Cases from a table. All of it is read on opening, so that nothing is guessed from the first rows."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice, pairwise, zip_longest
from typing import BinaryIO

from aggregation.errors import InvalidInput
from verdicts.formats.carrying import Reading, is_reading
from verdicts.formats.cautions import Cautions
from verdicts.formats.entries import OWN_FIELDS, READING_FIELD, CaseFile, Entry, Rejects, UnplacedColumns
from verdicts.formats.options import ReadOptions
from verdicts.formats.scratch import scratch_database
from verdicts.formats.tables.assembling import Assembler
from verdicts.formats.tables.cells import Cell
from verdicts.formats.tables.column_mapping import place_columns
from verdicts.formats.tables.grouping import SCHEMA, Groups
from verdicts.formats.tables.known_reading import Recall, what_is_known
from verdicts.formats.tables.pitfalls import cautions, check_header, check_sample, score_cautions
from verdicts.formats.tables.rejects import TableRejects, split_reading, unguarded
from verdicts.formats.tables.rows import Row, Table, filled, skipped
from verdicts.formats.tables.truth import check_rivals, check_truth, check_unjudged
from verdicts.formats.tables.values import Values
from verdicts.kinds.columns import METADATA, fold

_CARRIED = ("label_order", "label_numbers", "score_as", "decimal", "source")
_OWN_NAMES = {fold(name): name for name in OWN_FIELDS}
_SAMPLE_ROWS = 20
_END: Row = (0, [])
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


class TableCases(CaseFile):
    def __init__(
        self, table: Table, options: ReadOptions, stack: ExitStack, recall: Recall | None = None
    ) -> None:
        # Tidying a sheet's headers must not turn the rejects' own columns into the user's.
        table.header[1][:] = (_OWN_NAMES.get(fold(str(cell)), cell) for cell in table.header[1])
        self._table = table
        self._done = 0
        self._skipped = {"repeated header": 0, "comment row": 0, "total row": 0}
        sample = list(islice(table.rows, _SAMPLE_ROWS))
        known = what_is_known(table.header, sample, options, recall)
        self._options, self._carried = known.options, known.carried
        check_header(table.header, self._options)
        self._placement = placement = place_columns(table.header, sample, self._options)
        self.format, self.columns, self.partial = table.format, placement.columns, table.partial
        self.encoding = table.encoding
        if not known.carried:
            self.mapping = known.headers_name, self._fields_of(placement.chosen)
        self.notes = table.notes + known.notes + placement.notes()
        try:
            self._read(sample, stack)
        except InvalidInput as error:
            # Another choice of columns may be the way out.
            raise UnplacedColumns(error.problems, self.columns) from None

    def _read(self, sample: list[Row], stack: ExitStack) -> None:
        table, placement, options = self._table, self._placement, self._options
        if not self._carried:
            check_sample(placement, sample, options, table.delimiter)
        self._values = Values(placement, options.listed)
        database = stack.enter_context(closing(scratch_database(SCHEMA)))
        self._groups = groups = Groups(
            self._body(chain(sample, table.rows)), placement, database, options.blank_ids
        )
        if not groups.total:
            raise InvalidInput.at("", "the table has a header, but holds no cases", line=table.header[0])
        self.notes += self._values.settle(
            options, table.delimiter, self._carried.settled if self._carried else {}
        )
        self.notes += cautions(placement)
        self.notes += (note for what, count in self._skipped.items() for note in skipped(count, what))
        self.notes += self._grouping_notes()
        self._assembler = Assembler(
            placement, self._values, options, groups, can_shift=table.delimiter is not None
        )
        if options.judge:
            check_unjudged(placement, cases=groups.cases, rows=groups.total)
        if not options.score_as:
            check_truth(placement, groups, self._assembler.entry)
        check_rivals(placement, groups, sample, options)

    def _grouping_notes(self) -> Iterator[str]:
        name = self._placement.name_field
        if name is None:
            yield "No column names a video, so all rows are frames of one."
        elif name != "id":
            shown = " and fields" if self._placement.field_places else ""
            yield f"There is no id column, so rows with the same {name}{shown} form a case."
        if self._groups.ditto and self._groups.unnamed:
            yield f"Rows with no {name} were read as part of the case above: {self._groups.unnamed:,}."

    @property
    def progress(self) -> float:
        return self._done / self._groups.total

    def __iter__(self) -> Iterator[Entry]:
        seen = Cautions()
        for rows in self._groups:
            self._done += len(rows)
            # In a preview, the last of several cases is probably cut short.
            if not (self._table.partial and len(rows) < self._done == self._groups.total):
                entry = self._assembler.entry(rows)
                if entry.case:
                    seen.see(entry.case, entry.line)
                yield entry
        self.cautions = [*score_cautions(self._placement), *seen.notes()]

    def rejects(self, out: BinaryIO) -> Rejects:
        placement = self._placement
        reading = Reading.of(self._options, *_CARRIED)
        reading.options.update(kind=placement.kind, blank_ids="above" if self._groups.ditto else "bad")
        # The vote too, since among the rejects alone it could look like the truth.
        renamed = (
            place
            for field, place in placement.places.items()
            if fold(placement.header_of(field)) != fold(field) or field == placement.layout.two_faced
        )
        reading.columns.update(self._fields_of(placement.chosen.union(renamed)))
        reading.settled.update(self._values.settled)
        return TableRejects(out, placement, reading)

    def _fields_of(self, places: Iterable[int]) -> dict[str, str]:
        columns = (self._placement.columns[place] for place in sorted(places))
        return {each.header: each.field or METADATA for each in columns if each.header not in OWN_FIELDS}

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows of judgments, each as wide as the header unless it has more to say."""
        header = self._table.header[1]
        width = len(header)
        is_mended = any(name in header for name in OWN_FIELDS)
        for (line, cells), following in pairwise(chain(rows, [_END])):
            while len(cells) > width and cells[-1] == "":
                cells.pop()
            cells += [""] * (width - len(cells))
            if is_mended:
                cells = self._as_sent(line, cells)
                if not any(cell for name, cell in zip_longest(header, cells) if name not in OWN_FIELDS):
                    continue
            if what := self._filler(cells, header, following is _END):
                self._skipped[what] += 1
                continue
            if len(cells) == width or self._table.delimiter is None:
                self._values.see(line, cells)
            yield line, cells

    def _as_sent(self, line: int, cells: list[Cell]) -> list[Cell]:
        """A row of rejects, with its reading in its own column even if the cells before it have moved."""
        cells = list(map(unguarded, cells))
        found = next((place for place, cell in enumerate(cells) if is_reading(cell)), None)
        if found is not None and (place := self._placement.reading_place) is not None:
            if Reading.parse(split_reading(cells[found])[0]) != self._carried:
                message = "differs from that of the first row; import the rejects of each file on their own"
                raise InvalidInput.at(READING_FIELD, message, line=line)
            if found > place:
                cells.insert(place, cells.pop(found))
            elif found < place:
                cells[found], cells[place] = "", cells[found]
            while len(cells) > len(self.columns) and cells[-1] == "":
                cells.pop()
        return cells

    def _filler(self, cells: list[Cell], header: list[Cell], is_last: bool) -> str | None:
        if cells == header:
            return "repeated header"
        first = str(cells[0])
        if first.startswith(("# ", "//", "```")) and filled(cells) == 1:
            return "comment row"
        # Above the last row, "mean" or "sum" is as likely a case's id.
        if _TOTAL.fullmatch(first) and (is_last or "total" in first.lower()):
            worded = set(self._placement.places.values()) - self._values.typed.keys() - {0}
            if self._options.label_numbers or self._options.label_order:
                # Labels that are numbers get added up with the rest.
                labels = (place for name in ("label", "gold") if (place := self._placement.places.get(name)))
                worded -= {place for place in labels if not any(map(str.isalpha, str(cells[place])))}
            if all(cells[place] == "" for place in worded):
                return "total row"
        return None
