"""A table as rows of cells under a header, whatever it was saved as."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self, TypeAlias

from aggregation.errors import InvalidInput
from aggregation.kinds.columns import fold
from aggregation.labels import NLILabel, frame_label, nli_label
from aggregation.reading.entries import OWN_FIELDS
from aggregation.reading.known_headers import KNOWN_HEADERS
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.cells import Cell

Row: TypeAlias = tuple[int, list[Cell]]

_STANCES = {label.value for label in NLILabel}

MAX_ROW_LENGTH = 4 * 2**20
MAX_COLUMNS = 16_384
PREVIEW_ROWS = 20_000
_HEADER_WITHIN = 100


@dataclass
class Table:
    format: str
    header: Row
    rows: Iterator[Row]
    notes: list[str]
    # None in a workbook, where a stray delimiter cannot shift the cells.
    delimiter: str | None = None
    # Only the first rows are here, for a preview.
    partial: bool = False
    encoding: str | None = None
    # A DataFrame's cells, each column with its header first, so that a cell's place in it is its line.
    by_column: Sequence[list[Cell]] = ()

    @property
    def is_a_data_frame(self) -> bool:
        return bool(self.by_column)


def row_too_long(line: int) -> InvalidInput:
    message = f"a row is too long: the limit is {MAX_ROW_LENGTH // 2**20} MiB and {MAX_COLUMNS:,} cells"
    return InvalidInput.at("", f"{message}. Is a quote left open?", line=line)


class Top(NamedTuple):
    """A table's first rows, the header's place among them, and how many of its names are known."""

    rows: list[Row]
    place: int
    known: int

    @classmethod
    def of(cls, table: Iterator[Row], options: ReadOptions) -> Self | None:
        rows = list(islice(table, _HEADER_WITHIN))
        return cls(rows, *_find_header(rows, options)) if rows else None

    @property
    def header(self) -> Row:
        return self.rows[self.place]

    def notes(self) -> list[str]:
        """What is above the header is skipped, unless it looks like judgments that a sort has put there."""
        for line, cells in self.rows[: self.place]:
            is_wide = filled(cells) >= max(3, filled(self.header[1]) - 2)
            if is_wide and any(nli_label(t) or frame_label(t) or t.startswith("0.") for t in map(str, cells)):
                message = f"looks like a judgment, but is above the header on line {self.header[0]}"
                raise InvalidInput.at("", f"{message}; move the header up", line=line)
        return skipped(self.place, "title row")


def _find_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, int]:
    known = KNOWN_HEADERS.union(map(fold, (*options.columns, *options.judgment_columns, *OWN_FIELDS)))
    names = [{fold(str(cell)) for cell in cells} & known for _, cells in rows]
    # Under a column for each judge, a row of stances has more known words than its header.
    first = next((place for place, each in enumerate(names) if each), 0)
    counts = [
        0
        if place > first and each <= _STANCES and len(rows[place][1]) == filled(rows[first][1])
        else len(each)
        for place, each in enumerate(names)
    ]
    if max(counts) >= 2:
        return counts.index(max(counts)), max(counts)
    widths = [filled(cells) for _, cells in rows]
    place = next(place for place, width in enumerate(widths) if 2 * width > max(widths))
    return place, counts[place]


def skipped(count: int, what: str) -> list[str]:
    return [f"1 {what} was skipped." if count == 1 else f"{count:,} {what}s were skipped."] if count else []


def filled(cells: Sequence[Cell]) -> int:
    return len(cells) - cells.count("")
