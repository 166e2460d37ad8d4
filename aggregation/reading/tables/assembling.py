"""From a case's rows to the checked case, with each problem at its own line and column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from operator import itemgetter
from typing import Any

from aggregation.cases import Case, Judgment
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from aggregation.parsing import parse_case
from aggregation.parsing.case import case_around
from aggregation.parsing.keys import key_of
from aggregation.reading.entries import LINE_FIELD, OWN_FIELDS, Entry
from aggregation.reading.known_headers import TEXT_FIELDS
from aggregation.reading.options import ReadOptions
from aggregation.reading.recoding import recoded
from aggregation.reading.runs import of_run
from aggregation.reading.tables.cells import Cell, text_of
from aggregation.reading.tables.grouping import Groups, HeldGroups, rows_of
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rejects import split_reading
from aggregation.reading.tables.rows import Row
from aggregation.reading.tables.values import SCORE_FIELDS, Values
from aggregation.text import quote

_IN_JUDGMENT = re.compile(r"\w+\[([0-9]+)\]\.?(?:scores\.)?(.*)")
_REMEMBERED = 5_000
_cells_of = itemgetter(1)


class Assembler:
    def __init__(
        self,
        placement: Placement,
        values: Values,
        options: ReadOptions,
        groups: Groups | HeldGroups,
        *,
        can_shift: bool,
    ) -> None:
        """`can_shift` is for delimited text."""
        self._placement = placement
        self._values, self._options = values, options
        self._order, self._judge = options.label_order, options.judge
        self._ditto, self._could_continue = groups.ditto, groups.could_continue
        self._can_shift = can_shift
        self._width = len(placement.columns)
        self._name_field = placement.name_field
        readers = [
            (place, field, "text" if field in TEXT_FIELDS else field, values.readers[field])
            for field, place in placement.places.items()
        ]
        self._of_case = [each for each in readers if each[1] in placement.layout.case_fields]
        self._shown = {placement.columns[place].header: place for place in placement.field_places}
        self._of_judgment = [each for each in readers if each[1] not in placement.layout.case_fields]
        self._unknown = [
            (place, column.header)
            for place, column in enumerate(placement.columns)
            if not column.field and column.header not in OWN_FIELDS
        ]
        self._reading_place = placement.reading_place
        self._has_scores = any(field in placement.places for field in SCORE_FIELDS)
        # A panel's votes repeat, and one that is known by its source is the same value wherever it stands.
        places = [each[0] for each in self._of_judgment] + [place for place, _ in self._unknown]
        can_repeat = placement.kind.spec.keyed_by_source and "source" in placement.places
        is_plain = not self._ditto and self._reading_place is None and "key" not in placement.places
        self._vote_places = places if can_repeat and is_plain else []
        self._case_places = [*(each[0] for each in self._of_case), *self._shown.values()]
        self._known: dict[object, Judgment] = {}

    def entry(self, rows: list[Row]) -> Entry:
        columns = list(zip_longest(*map(_cells_of, rows))) if self._known else []
        known = self._of_known_votes(rows[0][0], columns) if len(columns) == self._width else None
        return Entry(rows[0][0], known, original=rows) if known else self._read_in_full(rows)

    def entry_by_column(self, lines: list[int], columns: list[Sequence[Cell]]) -> Entry:
        known = self._of_known_votes(lines[0], columns) if self._known else None
        return Entry(lines[0], known) if known else self._read_in_full(rows_of(lines, columns))

    def _read_in_full(self, rows: list[Row]) -> Entry:
        problems: list[Problem] = []
        record, given_on = self._case_fields(rows, problems)
        judged = [(line, self._judgment(line, cells, problems)) for line, cells in rows]
        if self._ditto and len(judged) > 1 and not judged[0][1].keys() - {"metadata"}:
            # The case has a heading row of its own, with its judgments beneath.
            record["metadata"] = judged.pop(0)[1].get("metadata")
        if not problems and not any(judgment.keys() - {"metadata"} for _, judgment in judged):
            if self._judge:
                record["metadata"], judged = judged[0][1].get("metadata"), []
            else:
                problems.append(Problem("", "the row holds no judgment", line=rows[0][0]))
        if self._name_field is None:
            self._check_one_video(judged, problems)
        if self._placement.kind.spec.keyed_by_source:
            self._check_votes(judged, problems)
        is_part = self._mark_as_part(rows, judged)
        record[self._placement.kind.spec.list_name] = [judgment for _, judgment in judged]
        try:
            sent = of_run(recoded(record, self._options), self._options.source)
            case = parse_case(sent, label_order=self._order, judge=self._judge)
        except InvalidInput as error:
            told = {problem.line for problem in problems}
            lines = [line for line, _ in judged or rows]
            placed = (self._placed(problem, lines, given_on) for problem in error.problems)
            problems += (problem for problem in placed if problem.line not in told)
        if not problems:
            self._remember(case, rows)
            return Entry(rows[0][0], case, original=rows, is_part=is_part)
        problems.sort(key=lambda problem: problem.line or 0)
        named = [replace(problem, case=record.get("id")) for problem in problems[:MAX_PROBLEMS]]
        return Entry(rows[0][0], None, named, original=rows)

    def _of_known_votes(self, line: int, columns: Sequence[Sequence[Cell]]) -> Case | None:
        """None if anything is new or amiss, which is then read and reported in full."""
        first, count = [column[0] for column in columns], len(columns[0])
        is_repeated = all(columns[place].count(first[place]) == count for place in self._case_places)
        # Only the lines of problems would be wrong, and those are found again.
        rows = [(line, first)] if is_repeated else rows_of([line] * count, columns)
        problems: list[Problem] = []
        record, _ = self._case_fields(rows, problems)
        try:
            written = zip(*map(columns.__getitem__, self._vote_places), strict=True)
            votes = tuple(map(self._known.__getitem__, written))
            return (
                None if problems else case_around(recoded(record, self._options), self._placement.kind, votes)
            )
        except (KeyError, InvalidInput):
            return None

    def _remember(self, case: Case, rows: list[Row]) -> None:
        if self._vote_places and len(self._known) < _REMEMBERED and len(case.judgments) == len(rows):
            source = self._placement.places["source"]
            for (_, cells), vote in zip(rows, case.judgments, strict=True):
                is_small = (
                    len(cells) == self._width and not vote.metadata and not getattr(vote, "reasoning", "")
                )
                if is_small and cells[source] != "" and vote.source and vote.key == key_of(vote.source):
                    self._known[tuple(cells[place] for place in self._vote_places)] = vote

    def _check_one_video(self, judged: list[tuple[int, dict[str, Any]]], problems: list[Problem]) -> None:
        seen: dict[tuple[object, ...], int] = {}
        for line, frame in judged:
            moment = (frame.get("source"), frame.get("index"), frame.get("time"))
            if (first := seen.setdefault(moment, line)) != line and moment[1:] != (None, None):
                message = (
                    f"repeats the frame of line {first}, as if there were several videos; add an id column"
                )
                self._report(problems, line, "", message)
                break

    def _check_votes(self, judged: list[tuple[int, dict[str, Any]]], problems: list[Problem]) -> None:
        seen: dict[object, int] = {}
        for line, vote in judged:
            if source := vote.get("source"):
                # A judge's row with no label is an abstention.
                vote.setdefault("label", "")
                if (first := seen.setdefault(source, line)) != line and self._name_field != "id":
                    message = (
                        f"has voted on line {first} too, as if there were several cases; add an id column"
                    )
                    self._report(problems, line, "source", message)

    def _fields(self, rows: list[Row], problems: list[Problem]) -> dict[str, str] | None:
        texts: dict[str, str] = {}
        for header, place in self._shown.items():
            given = [(line, text_of(cells[place])) for line, cells in rows if cells[place] != ""]
            for line, text in given:
                if texts.setdefault(header, text).split() != text.split():
                    message = f"differs from that of the same case on line {given[0][0]}"
                    self._report(problems, line, header, message)
        return texts or None

    def _mark_as_part(self, rows: list[Row], judged: list[tuple[int, dict[str, Any]]]) -> bool:
        """Rows that were handed back for want of an id are told from any equal judgment by their old lines."""
        if self._reading_place is None or "key" in self._placement.places:
            return False
        lines = {line: split_reading(cells[self._reading_place])[1] for line, cells in rows}
        if not all(lines.values()):
            return False
        for line, judgment in judged:
            judgment["metadata"] = judgment.get("metadata", {}) | {LINE_FIELD: lines[line]}
        return True

    def _case_fields(self, rows: list[Row], problems: list[Problem]) -> tuple[dict[str, Any], dict[str, int]]:
        record: dict[str, Any] = {}
        given_on: dict[str, int] = {}
        for place, field, name, read in self._of_case:
            before: Cell = ""
            for line, cells in rows:
                if (cell := cells[place]) == "":
                    if field == self._name_field and not (self._ditto and before != ""):
                        self._report(problems, line, field, self._why_unnamed(line))
                elif cell != before:
                    before = cell
                    try:
                        value = read(cell)
                    except ValueError as error:
                        self._report(problems, line, field, str(error))
                        continue
                    if value is not None and name not in record:
                        record[name], given_on[name] = value, line
                    elif value is not None and not self._same(field, value, record[name]):
                        other = f"line {given_on[name]} gives the same case {quote(record[name])}"
                        self._report(problems, line, field, f"is {quote(value)}, but {other}")
        if self._shown:
            record["fields"] = self._fields(rows, problems)
        return record, given_on

    def _why_unnamed(self, line: int) -> str:
        if self._could_continue(line):
            return "is empty; fill it in, or if such rows continue the case above, set the blank-ids option to above"
        return "is empty, and the row does not continue a case above it; fill it in"

    def _same(self, field: str, value: object, other: object) -> bool:
        if field == "gold":
            value, other = (
                self._placement.kind.spec.labels.named(str(each)) or each for each in (value, other)
            )
        return str(value).split() == str(other).split()

    def _judgment(self, line: int, cells: list[Cell], problems: list[Problem]) -> dict[str, Any]:
        judgment: dict[str, Any] = {}
        if len(cells) > self._width and self._can_shift:
            message = (
                f"has {len(cells)} cells under {self._width} headers; quote a cell that holds the delimiter"
            )
            self._report(problems, line, "", message)
            return judgment
        for place, field, name, read in self._of_judgment:
            if (cell := cells[place]) != "":
                try:
                    if (value := read(cell)) is not None:
                        judgment[name] = value
                except ValueError as error:
                    self._report(problems, line, field, str(error))
        if self._unknown or len(cells) > self._width:
            beyond = [(place, f"column {place + 1}") for place in range(self._width, len(cells))]
            kept = {
                name: text_of(cells[place]) for place, name in self._unknown + beyond if cells[place] != ""
            }
            judgment |= {"metadata": kept} if kept else {}
        if self._has_scores:
            self._gather_scores(line, judgment, problems)
        return judgment

    def _gather_scores(self, line: int, judgment: dict[str, Any], problems: list[Problem]) -> None:
        if not (scores := {field: judgment.pop(field) for field in SCORE_FIELDS if field in judgment}):
            return
        try:
            judgment["scores"] = scores = self._values.scores(scores)
        except ValueError as error:
            self._report(problems, line, next(iter(scores)), str(error))
            return
        missing = [field for field in SCORE_FIELDS if field not in scores]
        if missing and "label" not in judgment and 1 - sum(scores.values()) > max(scores.values()):
            self._report(problems, line, missing[0], "is needed, since it could be the highest score")

    def _report(self, problems: list[Problem], line: int, field: str, message: str) -> None:
        if len(problems) < MAX_PROBLEMS:
            problems.append(Problem(self._placement.header_of(field), message, line=line))

    def _placed(self, problem: Problem, lines: list[int], given_on: dict[str, int]) -> Problem:
        kind = self._placement.kind
        if found := _IN_JUDGMENT.fullmatch(problem.path):
            line, name, text_field = (
                lines[int(found[1])],
                found[2],
                self._placement.layout.judgment_text or "text",
            )
        else:
            line, name, text_field = given_on.get(problem.path, lines[0]), problem.path, kind.value
        return replace(
            problem, line=line, path=self._placement.header_of(text_field if name == "text" else name)
        )
