"""A table's bad cases as CSV, under their own headers, with each row's problems beside it."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from aggregation.errors import Problem
from verdicts.formats.entries import PROBLEMS_FIELD, Entry
from verdicts.formats.tables.placing import Placement
from verdicts.formats.tables.rows import Cell
from verdicts.formats.tables.values import Values, text_of

_NEEDS_GUARD = re.compile(r"'*(?:[=+@＝＋－＠]|-(?![0-9.]+$))")


def unguarded(cell: Cell) -> Cell:
    """A cell of a rejects file, without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if isinstance(cell, str) and cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


class TableRejects:
    suffix = ".csv"

    def __init__(self, out: BinaryIO, placement: Placement, values: Values) -> None:
        self._values = values
        self._headers = [column.header for column in placement.columns]
        self._writer = csv.writer(codecs.getwriter("utf-8-sig")(out, "replace"))
        self._started = False

    def add(self, entry: Entry, problems: Sequence[Problem]) -> None:
        if not self._started:
            self._write(PROBLEMS_FIELD, self._headers)
            self._started = True
        by_line = defaultdict(list)
        for problem in problems:
            by_line[problem.line or entry.line].append(str(problem))
        for line, cells in entry.original:
            self._write("; ".join(by_line[line]), [self._settled(*each) for each in enumerate(cells)])

    def _settled(self, place: int, cell: Cell) -> str:
        """Numbers and dates go out as they were read, since the rows that settled them are not in this file."""
        with suppress(KeyError, ValueError):
            value = self._values.typed[place].read(cell)
            # A fourth decimal keeps 1.234 from being taken for thousands.
            return re.sub(r"^-?[1-9][0-9]*\.[0-9]{3}$", r"\g<0>0", str(value))
        return text_of(cell)

    def _write(self, problems: str, cells: list[str]) -> None:
        # The problems come first, where a row with too many cells cannot push into them.
        headers = self._headers
        kept = [cell for place, cell in enumerate(cells) if headers[place : place + 1] != [PROBLEMS_FIELD]]
        self._writer.writerow(f"'{cell}" if _NEEDS_GUARD.match(cell) else cell for cell in (problems, *kept))
