"""A table's bad cases as a workbook."""

import csv
import io
from typing import IO, BinaryIO

from aggregation.errors import InvalidInput
from aggregation.reading.tables.rejects import TableRejects, unguarded
from aggregation.reading.tables.rows import MAX_ROW_LENGTH
from verdicts.formats.spreadsheets import CELL_LENGTH, xlsx_chunks


def write_workbook(rejects: BinaryIO, suffix: str, out: IO[bytes]) -> None:
    """The same rejects with every cell as text. Opening CSV, a spreadsheet turns 007 into 7 and 1/2 into a date."""
    if suffix != TableRejects.suffix:
        raise InvalidInput.at("", "only a table's bad cases can be written as a workbook")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    with io.TextIOWrapper(rejects, "utf-8-sig", newline="") as text:
        rows = map(_for_a_sheet, csv.reader(text))
        out.writelines(xlsx_chunks(next(rows, []), rows))


def _for_a_sheet(cells: list[str]) -> list[str]:
    if any(len(cell) > CELL_LENGTH for cell in cells):
        raise InvalidInput.at("", f"a cell is longer than Excel's {CELL_LENGTH:,} characters; take the CSV")
    # Text in a workbook is never run. A guard stays only before an apostrophe of the user's own.
    return [cell if cell.startswith("''") else str(unguarded(cell)) for cell in cells]
