"""A table's rows without what people put between them: repeated headers, comments and totals."""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import chain, pairwise, zip_longest

from aggregation.errors import InvalidInput
from aggregation.reading.carrying import Reading, is_reading
from aggregation.reading.entries import OWN_FIELDS, READING_FIELD
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rejects import split_reading, unguarded
from aggregation.reading.tables.rows import Row, Table, filled, skipped
from aggregation.text import quote

_END: Row = (0, [])
_USUAL_STARTS, _USUAL_LENGTH = 20_000, 200
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_ODD_START = re.compile(rf"# |//|```|(?:{_TOTAL.pattern})$", re.IGNORECASE)


class Body:
    def __init__(
        self,
        table: Table,
        placement: Placement,
        carried: Reading | None,
        worded: Set[int],
        numbered: Set[int],
    ) -> None:
        """A row of totals is empty at the places that are `worded`, and has no words at those that are `numbered`."""
        self._header, self._placement, self._carried = table.header[1], placement, carried
        self._is_a_data_frame = table.is_a_data_frame
        self._total: Cell = ""
        self._is_mended = any(name in self._header for name in OWN_FIELDS)
        self._worded, self._numbered = worded - numbered - {0}, numbered - {0}
        self._skipped = {"repeated header": 0, "comment row": 0, "total row": 0}

    def of(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Each is as wide as the header, unless it has more to say."""
        header = self._header
        width = len(header)
        is_mended = self._is_mended
        usual: set[str] = set()
        for row, following in pairwise(chain(rows, [_END])):
            line, cells = row
            # Most rows need none of what follows, and many start alike. An object's cell may be a list.
            if len(cells) == width and not is_mended and type(first := cells[0]) is str:
                if first in usual:
                    yield row
                    continue
                if len(first) < _USUAL_LENGTH and self._is_usual(first):
                    if len(usual) == _USUAL_STARTS:
                        usual.clear()
                    usual.add(first)
                    yield row
                    continue
            while len(cells) > width and cells[-1] == "":
                cells.pop()
            cells += [""] * (width - len(cells))
            if is_mended:
                cells = self._as_sent(line, cells)
                if not any(cell for name, cell in zip_longest(header, cells) if name not in OWN_FIELDS):
                    continue
            if what := self._filler(cells, following is _END):
                self._skipped[what] += 1
                self._total = cells[0] if what == "total row" else self._total
            else:
                yield line, cells

    def passes_all(self, starts: Iterable[Cell]) -> bool:
        """Whether `of` would leave alone all whole rows that have these first cells."""
        return not self._is_mended and all(map(self._is_usual, set(starts)))

    def _is_usual(self, start: Cell) -> bool:
        return start != self._header[0] and not _ODD_START.match(str(start))

    def doubts(self) -> list[str]:
        """A spreadsheet often has a row of totals. In a DataFrame it is as likely a case, and notes can be off."""
        if not (self._is_a_data_frame and self._skipped["total row"]):
            return []
        return [
            f"The row that starts with {quote(self._total)} was skipped as totals. If it is a case, rename it."
        ]

    def notes(self) -> list[str]:
        return [note for what, count in self._skipped.items() for note in skipped(count, what)]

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
            while len(cells) > len(self._header) and cells[-1] == "":
                cells.pop()
        return cells

    def _filler(self, cells: list[Cell], is_last: bool) -> str | None:
        if cells == self._header:
            return "repeated header"
        first = str(cells[0])
        if first.startswith(("# ", "//", "```")) and filled(cells) == 1:
            return "comment row"
        # Above the last row, "mean" or "sum" is as likely a case's id.
        if _TOTAL.fullmatch(first) and (is_last or "total" in first.lower()):
            has_words = any(letter.isalpha() for place in self._numbered for letter in str(cells[place]))
            if not has_words and all(cells[place] == "" for place in self._worded):
                return "total row"
        return None
