"""Cases from a wide table. All of it is read on opening, so that nothing is guessed from the first rows."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from typing import Any, BinaryIO

from aggregation.errors import InvalidInput, Problem
from aggregation.kinds.columns import FIELDS, JUDGMENT, METADATA, fold, says_real
from aggregation.reading.advice import set_column
from aggregation.reading.carrying import Reading
from aggregation.reading.entries import OWN_FIELDS, CaseFile, Entry, Rejects, UnplacedColumns
from aggregation.reading.known_headers import TEXT_FIELDS
from aggregation.reading.scratch import scratch_database
from aggregation.reading.tables.body import Body
from aggregation.reading.tables.column_mapping import distinct_headers
from aggregation.reading.tables.grouping import SCHEMA, Groups
from aggregation.reading.tables.known_reading import Known
from aggregation.reading.tables.rejects import TableRejects
from aggregation.reading.tables.rows import Row, Table
from aggregation.reading.tables.values import Values
from aggregation.reading.wide.headers import may_be_the_truth
from aggregation.reading.wide.judges import Sampler, check_direction, judge_for
from aggregation.reading.wide.lone_rows import HeldRows, LoneRows, MadeIds
from aggregation.reading.wide.placing import JUDGING, judge_places, place_wide
from aggregation.reading.wide.plain_values import as_cell, list_in
from aggregation.reading.wide.row_cases import JudgeColumn, Plan, RowReader, ValueColumn
from aggregation.text import quote
from aggregation.wording import amount, listing

_CARRIED = ("label_order", "label_numbers", "decimal", "source", "lists")
_NAMED = 20


class WideCases(CaseFile):
    is_wide = True

    def __init__(self, table: Table, sample: Sequence[Row], known: Known, stack: ExitStack) -> None:
        """`sample` has the first of the rows, which the table no longer gives."""
        self._table, self._options, self._carried = table, known.options, known.carried
        self._placement = placement = place_wide(
            table.header[0], distinct_headers(table.header), sample, known.options
        )
        self.format, self.columns, self.partial = table.format, placement.columns, table.partial
        self.encoding = table.encoding
        if not known.carried:
            self.mapping = known.headers_name, self._roles(placement.chosen.union(judge_places(placement)))
        self.notes = [*table.notes, *known.notes, *self._column_notes()]
        self._done = self._total = 0
        self._doubts: list[str] = []
        self._made_ids: MadeIds | None = None
        try:
            self._read(chain(sample, table.rows), stack)
        except InvalidInput as error:
            raise UnplacedColumns(error.problems, self.columns) from None

    def _read(self, rows: Iterator[Row], stack: ExitStack) -> None:
        placement, options = self._placement, self._options
        places, make = judge_places(placement), judge_for(placement.kind)
        sources = self._sources([self.columns[place].header for place in places])
        self._judges = {
            place: make(
                placement.kind, self.columns[place].header, source, options, self.columns[place].field
            )
            for place, source in zip(places, sources, strict=True)
        }
        self._values = Values(placement, options.listed)
        self._golds: Counter[bool] = Counter()
        database = stack.enter_context(
            closing(scratch_database(SCHEMA, in_memory=self._table.is_a_data_frame))
        )
        self._hold(self._seen(self._body(rows)), database)
        if not self._total:
            raise InvalidInput.at(
                "", "the table has a header, but holds no cases", line=self._table.header[0]
            )
        self._settle()
        self._reader = RowReader(self._plan())

    def _sources(self, headers: list[str]) -> list[str]:
        return headers

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        worded = {place for field, place in self._placement.places.items() if field in TEXT_FIELDS | {"id"}}
        body = Body(self._table, self._placement, self._carried, worded, self._judges.keys())
        yield from body.of(rows)
        self.notes += body.notes()
        self._doubts += body.doubts()

    def _seen(self, rows: Iterator[Row]) -> Iterator[Row]:
        judges = [(place, judge.see) for place, judge in self._judges.items() if judge.sees]
        places, gold = self._placement.places.values(), self._placement.places.get("gold")
        for line, cells in rows:
            self._total += 1
            for place in places:
                cells[place] = as_cell(cells[place])
            if not self._is_shifted(cells):
                self._values.see(line, cells)
                for place, see in judges:
                    if cells[place] not in ("", None):
                        see(line, cells[place])
                if gold is not None and judges and cells[gold] != "":
                    self._golds[list_in(cells[gold]) is not None] += 1
            yield line, cells

    def _hold(self, rows: Iterator[Row], database: sqlite3.Connection) -> None:
        """Only a video's frames and a claim's passages take several rows."""
        placement, name = self._placement, self._placement.places.get("id")
        layout, self._groups = placement.layout, None
        if layout.row_fields and (name is not None or placement.places.keys() & set(layout.row_fields)):
            if placement.name_field is None and not self._options.asked_kind:
                raise InvalidInput.at(
                    "", f"no column is the id or the {placement.kind}, so rows cannot be grouped"
                )
            self._groups = Groups(rows, placement, database, self._options.blank_ids)
            return
        is_held = self._table.is_a_data_frame
        self._lone = HeldRows(rows, name) if is_held else LoneRows(rows, name, database)
        if name is None:
            self._made_ids = MadeIds(database)
            self.notes.append(
                "There is no id column, so each row is a case, with an id made from its content."
            )
        elif repeats := self._lone.repeats():
            self._doubts.append(
                f"In {amount(repeats, 'row')} the id is that of an earlier row, so it is the same case sent again. "
                f"If each row is a case of its own, {set_column(placement.header_of('id'), METADATA)}."
            )

    def _settle(self) -> None:
        carried = self._carried.settled if self._carried else {}
        self.notes += self._values.settle(self._options, self._table.delimiter, carried)
        for place, judge in self._judges.items():
            judge.settle(carried.get(judge.header))
            is_chosen = fold(judge.header) in map(fold, self._options.columns)
            is_real = self.columns[place].field == JUDGMENT and says_real(judge.header)
            check_direction(judge, says_real=is_real, is_chosen=is_chosen)
            self.notes += judge.notes
        self._doubts += [caution for judge in self._judges.values() for caution in judge.cautions][:3]
        lists = [
            each.header for each in self._judges.values() if isinstance(each, Sampler) and each.holds_lists
        ]
        if lists and self._golds[True] > self._golds[False] and not (self._options.lists or self._carried):
            message = "holds lists, and so does the gold. Is each list several samples, or one answer?"
            raise InvalidInput.at(
                lists[0], f"{message} To say which, set the lists option to samples or answer"
            )
        if lists:
            self.notes.append(f"Each list in {_listed(lists)} was read as several samples.")

    def _plan(self) -> Plan:
        placement, layout = self._placement, self._placement.layout
        values = {
            field: ValueColumn(
                place, self.columns[place].header, "text" if field in TEXT_FIELDS else field, read
            )
            for field, place in placement.places.items()
            for read in [self._values.readers[field]]
        }
        if "gold" in values and placement.kind.spec.labels:
            values["gold"] = values["gold"]._replace(read=next(iter(self._judges.values())).value_in)
        places = {
            each.header: place for place, each in enumerate(self.columns) if each.header not in OWN_FIELDS
        }
        return Plan(
            placement.kind,
            [JudgeColumn(place, judge.header, judge.judgments) for place, judge in self._judges.items()],
            [column for field, column in values.items() if field in layout.case_fields],
            [column for field, column in values.items() if field not in layout.case_fields],
            {header: place for header, place in places.items() if self.columns[place].field == FIELDS},
            {header: place for header, place in places.items() if self.columns[place].field is None},
            self._options.label_order,
        )

    @property
    def progress(self) -> float:
        return self._done / self._total

    def __iter__(self) -> Iterator[Entry]:
        unjudged = first = 0
        for rows in self._groups or self._lone:
            self._done += len(rows)
            entry = self._entry(rows)
            if entry.case and not entry.case.judgments and not self._options.judge:
                unjudged, first = unjudged + len(rows), first or entry.line
            else:
                yield entry
        if unjudged == self._total:
            raise UnplacedColumns([Problem("", "the judges' columns are empty on every row")], self.columns)
        if unjudged:
            were = "was" if unjudged == 1 else "were"
            self.notes.append(
                f"{amount(unjudged, 'row')} with nothing from any judge {were} skipped, the first on line {first}."
            )
        self.cautions = self._doubts

    def _entry(self, rows: list[Row]) -> Entry:
        try:
            self._check_rows(rows)
            case = self._reader.case(rows)
            if self._made_ids:
                case = self._made_ids.told_apart(case)
            return Entry(rows[0][0], case, original=rows)
        except InvalidInput as error:
            return Entry(rows[0][0], None, error.problems, original=rows)

    def _check_rows(self, rows: list[Row]) -> None:
        name = self._placement.name_place if self._groups else self._placement.places.get("id")
        for line, cells in rows:
            if self._is_shifted(cells):
                message = f"has {len(cells)} cells under {len(self.columns)} headers"
                raise InvalidInput.at("", f"{message}; quote a cell that holds the delimiter", line=line)
            continues = self._groups and self._groups.ditto and line != rows[0][0]
            if name is not None and cells[name] == "" and not continues:
                raise InvalidInput.at(self.columns[name].header, "is empty; fill it in", line=line)

    def _is_shifted(self, cells: Sequence[Any]) -> bool:
        return len(cells) > len(self.columns)

    def rejects(self, out: BinaryIO) -> Rejects:
        return TableRejects(out, self._placement, self._reading(), are_parts=False)

    def _reading(self) -> Reading:
        reading = Reading.of(self._options, *_CARRIED)
        reading.options.update(kind=self._placement.kind)
        reading.columns.update(self._roles(range(len(self.columns))))
        reading.settled.update(self._values.settled)
        reading.settled.update({each.header: each.settled for each in self._judges.values() if each.settled})
        return reading

    def _roles(self, places: Iterable[int]) -> dict[str, str]:
        columns = (self.columns[place] for place in sorted(places))
        return {each.header: each.field or METADATA for each in columns if each.header not in OWN_FIELDS}

    def _column_notes(self) -> Iterator[str]:
        placement = self._placement
        judges = [each.header for each in self.columns if each.field in JUDGING]
        yield f"The cases are {placement.kind}s, with {amount(len(judges), 'column')} of judgments: {_listed(judges)}."
        for field, place in placement.places.items():
            if fold(header := self.columns[place].header) != fold(field):
                yield f"The column {quote(header)} was read as {field}."
        if placement.layout.chances:
            turned = [
                each.header for each in self.columns if each.field in JUDGING and each.field != JUDGMENT
            ]
            but = f", but in {_listed(turned)} the chance that it is real" if turned else ""
            yield f"A score was read as the chance that the frame is generated{but}."
        if shown := [self.columns[place].header for place in placement.field_places]:
            yield f"Reviewers read {_listed(shown)}."
        if kept := [each.header for each in self.columns if not each.field and each.header not in OWN_FIELDS]:
            yield f"Kept as each case's metadata: {_listed(kept)}."
        votes = {value for each in self.columns if each.field in JUDGING for value in each.samples}
        truths = [self.columns[place] for place, name in placement.unplaced.items() if may_be_the_truth(name)]
        truth = next((each.header for each in truths if votes.intersection(each.samples)), None)
        if truth and "gold" not in placement.places:
            yield f"No column is the gold. If {quote(truth)} is, {set_column(truth, 'gold')}."


def _listed(headers: list[str]) -> str:
    more = [f"{len(headers) - _NAMED:,} more"] if len(headers) > _NAMED else []
    return listing([*map(quote, headers[:_NAMED]), *more])
