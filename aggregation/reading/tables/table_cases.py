"""Cases from a table. All of it is read on opening, so that nothing is guessed from the first rows."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import BinaryIO

from aggregation.errors import InvalidInput
from aggregation.kinds.columns import METADATA, fold
from aggregation.reading.carrying import Reading
from aggregation.reading.cautions import Cautions
from aggregation.reading.entries import OWN_FIELDS, CaseFile, Entry, Rejects, UnplacedColumns
from aggregation.reading.scratch import scratch_database
from aggregation.reading.tables.assembling import Assembler
from aggregation.reading.tables.body import Body
from aggregation.reading.tables.column_mapping import place_columns
from aggregation.reading.tables.grouping import SCHEMA, Groups, HeldGroups
from aggregation.reading.tables.known_reading import Known
from aggregation.reading.tables.pitfalls import cautions, check_header, check_sample, score_cautions
from aggregation.reading.tables.rejects import TableRejects
from aggregation.reading.tables.rows import Row, Table
from aggregation.reading.tables.truth import check_rivals, check_truth, check_unjudged
from aggregation.reading.tables.values import Values

_CARRIED = ("label_order", "label_numbers", "score_as", "decimal", "source")
SAMPLE_ROWS = 20


class TableCases(CaseFile):
    def __init__(self, table: Table, known: Known, stack: ExitStack) -> None:
        self._table = table
        self._done = 0
        self.doubts: list[str] = []
        sample = list(islice(table.rows, SAMPLE_ROWS))
        self._options, self._carried = known.options, known.carried
        check_header(table.header, self._options)
        self._placement = placement = place_columns(table.header, sample, self._options)
        if self._options.takes_bare and placement.is_bare:
            self._options = self._options.for_bare_cases()
            self._placement = placement = place_columns(table.header, sample, self._options)
        self.format, self.columns, self.partial = table.format, placement.columns, table.partial
        self.encoding, self.kind = table.encoding, placement.kind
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
        body = self._body()
        self._groups = groups = self._grouped(body, chain(sample, table.rows), stack)
        if not groups.total:
            raise InvalidInput.at("", "the table has a header, but holds no cases", line=table.header[0])
        self.notes += self._values.settle(
            options, table.delimiter, self._carried.settled if self._carried else {}
        )
        self.notes += cautions(placement)
        self.notes += body.notes()
        self.doubts += body.doubts()
        self.notes += self._grouping_notes()
        self._assembler = Assembler(
            placement, self._values, options, groups, can_shift=table.delimiter is not None
        )
        if options.judge:
            check_unjudged(placement, cases=groups.cases, rows=groups.total)
        if not options.score_as:
            check_truth(placement, groups, self._assembler.entry)
        check_rivals(placement, groups, sample, options)

    def _grouped(self, body: Body, rows: Iterator[Row], stack: ExitStack) -> Groups | HeldGroups:
        columns, place = self._table.by_column, self._placement.places.get("id")
        is_plain = columns and body.passes_all(islice(columns[0], 1, None))
        if is_plain and place is not None and (held := HeldGroups(columns, place)).are_sound:
            for line, cells in rows if self._values.has_to_see else ():
                self._values.see(line, cells)
            return held
        rows = self._seen(body.of(rows)) if self._values.has_to_see else body.of(rows)
        database = stack.enter_context(closing(scratch_database(SCHEMA, in_memory=bool(columns))))
        return Groups(rows, self._placement, database, self._options.blank_ids)

    @property
    def has_one_row_each(self) -> bool:
        return bool(self._groups.cases == self._groups.total)

    @property
    def is_vote_chosen(self) -> bool:
        placement = self._placement
        return any(placement.places.get(field) in placement.chosen for field in placement.layout.voting)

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
        for entry in self._entries():
            if entry.case:
                seen.see(entry.case, entry.line)
            yield entry
        self.cautions = [*self.doubts, *score_cautions(self._placement), *seen.notes()]

    def _entries(self) -> Iterator[Entry]:
        if isinstance(self._groups, HeldGroups):
            for lines, columns in self._groups.by_column():
                self._done += len(lines)
                yield self._assembler.entry_by_column(lines, columns)
            return
        for rows in self._groups:
            self._done += len(rows)
            # In a preview, the last of several cases is probably cut short.
            if not (self._table.partial and len(rows) < self._done == self._groups.total):
                yield self._assembler.entry(rows)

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

    def _body(self) -> Body:
        places = self._placement.places
        worded = set(places.values()) - self._values.typed.keys()
        # Labels that are numbers get added up with the rest.
        are_numbered = (
            self._options.label_numbers or self._options.label_order or self.kind.spec.has_own_labels
        )
        numbered = {places[name] for name in ("label", "gold") if are_numbered and name in places}
        return Body(self._table, self._placement, self._carried, worded, numbered)

    def _seen(self, rows: Iterator[Row]) -> Iterator[Row]:
        see, width = self._values.see, len(self.columns)
        for row in rows:
            if len(row[1]) == width or self._table.delimiter is None:
                see(row[0], row[1])
            yield row
