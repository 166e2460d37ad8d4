"""A table as rows of cells under a header, whatever it was saved as."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from aggregation.errors import InvalidInput
from aggregation.labels import NLILabel, frame_label, nli_label
from verdicts.formats.entries import OWN_FIELDS
from verdicts.formats.options import ReadOptions
from verdicts.formats.tables.cells import Cell
from verdicts.kinds import KNOWN_HEADERS
from verdicts.kinds.columns import fold

Row: TypeAlias = tuple[int, list[Cell]]

_STANCES = {label.value for label in NLILabel}

MAX_ROW_LENGTH = 4 * 2**20
MAX_COLUMNS = 16_384
HEADER_WITHIN = 100
PREVIEW_ROWS = 20_000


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


def row_too_long(line: int) -> InvalidInput:
    message = f"a row is too long: the limit is {MAX_ROW_LENGTH // 2**20} MiB and {MAX_COLUMNS:,} cells"
    return InvalidInput.at("", f"{message}. Is a quote left open?", line=line)


def find_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, int]:
    """The header's place among a table's first rows, and how many of its names are known."""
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


def title_notes(above: Sequence[Row], header: Row) -> list[str]:
    """What is above the header is skipped, unless it looks like judgments that a sort has put there."""
    for line, cells in above:
        texts = [str(cell) for cell in cells]
        is_wide = filled(cells) >= max(3, filled(header[1]) - 2)
        if is_wide and any(nli_label(text) or frame_label(text) or text.startswith("0.") for text in texts):
            message = (
                f"looks like a judgment, but is above the header on line {header[0]}; move the header up"
            )
            raise InvalidInput.at("", message, line=line)
    return skipped(len(above), "title row")


def skipped(count: int, what: str) -> list[str]:
    return [f"1 {what} was skipped." if count == 1 else f"{count:,} {what}s were skipped."] if count else []


def filled(cells: Sequence[Cell]) -> int:
    return len(cells) - cells.count("")
