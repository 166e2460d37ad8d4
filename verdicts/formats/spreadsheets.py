"""Rows as CSV and XLSX, in which text stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, TypeAlias

from aggregation.text import shorten

Cell: TypeAlias = str | float | bool | datetime | None

_CHUNK = 2**16
_LIKE_A_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")
# Excel's own limits.
CELL_LENGTH = 32_767
_SHEET_ROWS = 1_048_576


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    # Without the mark, Excel reads UTF-8 as a local code page.
    yield codecs.BOM_UTF8
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    for row in rows:
        writer.writerow(map(_csv_cell, row))
        if buffer.tell() > _CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _csv_cell(cell: Cell) -> object:
    if isinstance(cell, str):
        is_formula = _LIKE_A_FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell)
        return f"'{cell}" if is_formula else cell
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if isinstance(cell, datetime) else cell


def xlsx_chunks(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """Built on disk a row at a time, and sent once it is whole."""
    from xlsxwriter import Workbook  # Slow to load.

    with TemporaryDirectory() as scratch, TemporaryFile() as file:
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True, "tmpdir": scratch}
        with Workbook(file, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
            sheet, number = _new_sheet(book, header), 0
            for row in rows:
                number += 1
                if number == _SHEET_ROWS:
                    sheet, number = _new_sheet(book, header), 1
                _write_row(sheet, number, row)
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.set_column(0, len(header) - 1, 20)
    sheet.write_row(0, 0, header, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 1)
    return sheet


def _write_row(sheet: Any, number: int, row: Sequence[Cell]) -> None:
    for column, cell in enumerate(row):
        if cell is None or cell == "":
            continue
        if isinstance(cell, str):
            # The library copies text of this shape into the file as markup, unescaped.
            is_like_markup = cell.startswith("<r>") and cell.endswith("</r>")
            sheet.write_string(number, column, shorten(f"{cell} " if is_like_markup else cell, CELL_LENGTH))
        else:
            sheet.write(number, column, cell)
