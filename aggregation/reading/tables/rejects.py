"""A table's bad cases as CSV: the user's own cells, between each row's problems and how the table was read."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import BinaryIO

from aggregation.errors import Problem
from aggregation.reading.carrying import Reading
from aggregation.reading.entries import LINE_FIELD, OWN_FIELDS, PROBLEMS_FIELD, READING_FIELD, Entry
from aggregation.reading.tables.cells import Cell, text_of
from aggregation.reading.tables.placement import Placement

_NEEDS_GUARD = re.compile(r"'*(?:[=+@＝＋－＠]|-(?![0-9.,]+$))")
_HAD_GUARD = re.compile(r"'+[-=+@＝＋－＠]")
_LOST_LINE = re.compile(rf"&{LINE_FIELD}=([0-9]{{1,12}})$")


def unguarded(cell: Cell) -> Cell:
    """A cell of a rejects file, without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if isinstance(cell, str) and _HAD_GUARD.match(cell) else cell


def split_reading(cell: Cell) -> tuple[str, int | None]:
    """A row's reading, and the line that the row came from if it was handed back without its case."""
    reading, *rest = _LOST_LINE.split(str(cell))
    return reading, int(rest[0]) if rest else None


class TableRejects:
    suffix = ".csv"

    def __init__(
        self, out: BinaryIO, placement: Placement, reading: Reading, *, are_parts: bool = True
    ) -> None:
        """`are_parts` if a row that lacks its id is only a part of some case."""
        self._are_parts = are_parts
        self._placement, self._reading = placement, str(reading)
        self._reading_place = placement.reading_place
        self._headers = [column.header for column in placement.columns]
        self._own = {place for place, header in enumerate(self._headers) if header in OWN_FIELDS}
        self._writer = csv.writer(codecs.getwriter("utf-8-sig")(out, "replace"))
        self._started = False

    def add(self, entry: Entry, problems: Sequence[Problem]) -> None:
        if not self._started:
            self._write(PROBLEMS_FIELD, self._headers, READING_FIELD)
            self._started = True
        by_line = defaultdict(list)
        for problem in problems:
            by_line[problem.line or entry.line].append(str(problem))
        name = self._placement.name_place
        is_lost = (
            self._are_parts and name is not None and all(cells[name] == "" for _, cells in entry.original)
        )
        for line, cells in entry.original:
            earlier = None if self._reading_place is None else split_reading(cells[self._reading_place])[1]
            came_from = earlier or (line if is_lost else None)
            reading = f"{self._reading}&{LINE_FIELD}={came_from}" if came_from else self._reading
            self._write("; ".join(by_line[line]), list(map(_as_written, cells)), reading)

    def _write(self, problems: str, cells: list[str], reading: str) -> None:
        # The problems come first, where a row with too many cells cannot push into them.
        kept = (cell for place, cell in enumerate(cells) if place not in self._own)
        row = (problems, *kept, reading)
        self._writer.writerow(
            f"'{cell}" if _NEEDS_GUARD.match(cell) or _HAD_GUARD.match(cell) else cell for cell in row
        )


def _as_written(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if abs(cell) >= 1e15:
        return f"{cell:.14E}"
    # As text, a workbook's 1.234 could be taken for thousands, and with a fourth decimal it cannot.
    return re.sub(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$", r"\g<0>0", text_of(cell))
